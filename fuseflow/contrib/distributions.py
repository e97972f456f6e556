"""`tf.contrib.distributions`: those of `tf.distributions`, and a few more."""

from fuseflow import distributions as _core
from fuseflow.distributions import *  # noqa: F403
from fuseflow.frontend.distributions.discrete import OneHotCategorical, RelaxedOneHotCategorical
from fuseflow.frontend.distributions.vectors import Independent, MultivariateNormalDiag
from fuseflow.namespaces import late_names as _late_names

__all__ = ["Independent", "MultivariateNormalDiag", "OneHotCategorical", "RelaxedOneHotCategorical"]
__all__ += _core.__all__

__getattr__ = _late_names(__name__)
