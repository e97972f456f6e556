"""`tf.experimental`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.libraries.platform.behaviour import (
    function_executor_type as function_executor_type, output_all_intermediates as output_all_intermediates,
)

__all__ = [
    "function_executor_type", "output_all_intermediates",
]
