"""Random ops. With seeds, their streams are TensorFlow's. It may import the front end's core and the other ops."""

from fuseflow.frontend.ops.random.choices import categorical as categorical
from fuseflow.frontend.ops.random.choices import multinomial, random_crop, random_shuffle
from fuseflow.frontend.ops.random.distributions import random_normal, random_uniform, truncated_normal
from fuseflow.frontend.ops.random.gamma import random_gamma
from fuseflow.frontend.ops.random.seeds import get_seed, set_random_seed

__all__ = [
    "get_seed", "multinomial", "random_crop", "random_gamma", "random_normal", "random_shuffle", "random_uniform",
    "set_random_seed", "truncated_normal",
]  # fmt: skip
