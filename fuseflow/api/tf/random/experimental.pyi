"""`tf.random.experimental`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.frontend.variables.random_generator import (
    Generator as Generator, create_rng_state as create_rng_state, get_global_generator as get_global_generator,
    set_global_generator as set_global_generator,
)

__all__ = [
    "Generator", "create_rng_state", "get_global_generator", "set_global_generator",
]
