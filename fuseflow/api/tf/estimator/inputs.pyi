"""`tf.estimator.inputs`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.libraries.estimator.inputs import (numpy_input_fn as numpy_input_fn, pandas_input_fn as pandas_input_fn)

__all__ = [
    "numpy_input_fn", "pandas_input_fn",
]
