"""`tf.contrib.stateless`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.frontend.ops.random.stateless import (
    stateless_multinomial as stateless_multinomial, stateless_random_normal as stateless_random_normal,
    stateless_random_uniform as stateless_random_uniform, stateless_truncated_normal as stateless_truncated_normal,
)

__all__ = [
    "stateless_multinomial", "stateless_random_normal", "stateless_random_uniform", "stateless_truncated_normal",
]
