"""`tf.random`."""

from fuseflow.frontend.ops.random import categorical, get_seed, multinomial, set_random_seed, truncated_normal
from fuseflow.frontend.ops.random import random_gamma as gamma
from fuseflow.frontend.ops.random import random_normal as normal
from fuseflow.frontend.ops.random import random_shuffle as shuffle
from fuseflow.frontend.ops.random import random_uniform as uniform

__all__ = [
    "categorical", "gamma", "get_seed", "multinomial", "normal", "set_random_seed", "shuffle", "truncated_normal",
    "uniform",
]  # fmt: skip
