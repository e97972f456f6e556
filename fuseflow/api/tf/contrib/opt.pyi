"""`tf.contrib.opt`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.libraries.contrib.opt import (
    ExternalOptimizerInterface as ExternalOptimizerInterface, ScipyOptimizerInterface as ScipyOptimizerInterface,
)

__all__ = [
    "ExternalOptimizerInterface", "ScipyOptimizerInterface",
]
