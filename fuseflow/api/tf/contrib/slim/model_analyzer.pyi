"""`tf.contrib.slim.model_analyzer`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.libraries.contrib.slim.model_analyzer import (
    analyze_vars as analyze_vars, tensor_description as tensor_description,
)
from tf_slim.model_analyzer import (analyze_ops as analyze_ops)

__all__ = [
    "analyze_ops", "analyze_vars", "tensor_description",
]
