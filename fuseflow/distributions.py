"""`tf.distributions`: probability distributions, with samples, densities and divergences."""

from fuseflow.frontend.distributions.base import (
    FULLY_REPARAMETERIZED,
    NOT_REPARAMETERIZED,
    Distribution,
    RegisterKL,
    ReparameterizationType,
    kl_divergence,
)
from fuseflow.frontend.distributions.continuous import Beta, Exponential, Gamma, Laplace, Normal, StudentT, Uniform
from fuseflow.frontend.distributions.discrete import Bernoulli, Categorical, Multinomial
from fuseflow.frontend.distributions.vectors import Dirichlet
from fuseflow.namespaces import late_names as _late_names

__all__ = [
    "Bernoulli", "Beta", "Categorical", "Dirichlet", "Distribution", "Exponential", "FULLY_REPARAMETERIZED", "Gamma",
    "Laplace", "Multinomial", "NOT_REPARAMETERIZED", "Normal", "RegisterKL", "ReparameterizationType", "StudentT",
    "Uniform", "kl_divergence",
]  # fmt: skip

__getattr__ = _late_names(__name__)
