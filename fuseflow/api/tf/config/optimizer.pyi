"""`tf.config.optimizer`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.libraries.platform.config import (
    get_experimental_options as get_experimental_options, get_jit as get_jit,
    set_experimental_options as set_experimental_options, set_jit as set_jit,
)

__all__ = [
    "get_experimental_options", "get_jit", "set_experimental_options", "set_jit",
]
