"""`tf.contrib.distributions`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.api.tf.contrib.distributions import (bijectors as bijectors)
from fuseflow.frontend.distributions.base import (
    Distribution as Distribution, FULLY_REPARAMETERIZED as FULLY_REPARAMETERIZED,
    NOT_REPARAMETERIZED as NOT_REPARAMETERIZED, RegisterKL as RegisterKL,
    ReparameterizationType as ReparameterizationType, kl_divergence as kl_divergence,
)
from fuseflow.frontend.distributions.continuous import (
    Beta as Beta, Exponential as Exponential, Gamma as Gamma, Laplace as Laplace, Normal as Normal,
    StudentT as StudentT, Uniform as Uniform,
)
from fuseflow.frontend.distributions.discrete import (
    Bernoulli as Bernoulli, Categorical as Categorical, DirichletMultinomial as DirichletMultinomial,
    Multinomial as Multinomial, OneHotCategorical as OneHotCategorical,
    RelaxedOneHotCategorical as RelaxedOneHotCategorical,
)
from fuseflow.frontend.distributions.vectors import (
    Dirichlet as Dirichlet, Independent as Independent, MultivariateNormalDiag as MultivariateNormalDiag,
)
from fuseflow.libraries.contrib.distributions.scalar_bijectors import (softplus_inverse as softplus_inverse)
from fuseflow.libraries.contrib.distributions.transformed import (TransformedDistribution as TransformedDistribution)

__all__ = [
    "Bernoulli", "Beta", "Categorical", "Dirichlet", "DirichletMultinomial", "Distribution", "Exponential",
    "FULLY_REPARAMETERIZED", "Gamma", "Independent", "Laplace", "Multinomial", "MultivariateNormalDiag",
    "NOT_REPARAMETERIZED", "Normal", "OneHotCategorical", "RegisterKL", "RelaxedOneHotCategorical",
    "ReparameterizationType", "StudentT", "TransformedDistribution", "Uniform", "bijectors", "kl_divergence",
    "softplus_inverse",
]
