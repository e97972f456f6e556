"""`tf.initializers`."""

from fuseflow.frontend import initializers as _classes
from fuseflow.frontend.initializers import he_normal, he_uniform, lecun_normal, lecun_uniform
from fuseflow.frontend.variables import groups as _groups
from fuseflow.namespaces import late_names as _late_names

__all__ = [
    "constant", "global_variables", "glorot_normal", "glorot_uniform", "he_normal", "he_uniform", "identity",
    "lecun_normal", "lecun_uniform", "local_variables", "ones", "orthogonal", "random_normal", "random_uniform",
    "truncated_normal", "uniform_unit_scaling", "variables", "variance_scaling", "zeros",
]  # fmt: skip

constant = _classes.Constant
glorot_normal = _classes.GlorotNormal
glorot_uniform = _classes.GlorotUniform
identity = _classes.Identity
ones = _classes.Ones
orthogonal = _classes.Orthogonal
random_normal = _classes.RandomNormal
random_uniform = _classes.RandomUniform
truncated_normal = _classes.TruncatedNormal
uniform_unit_scaling = _classes.UniformUnitScaling
variance_scaling = _classes.VarianceScaling
zeros = _classes.Zeros

global_variables = _groups.global_variables_initializer
local_variables = _groups.local_variables_initializer
variables = _groups.variables_initializer

__getattr__ = _late_names(__name__)
