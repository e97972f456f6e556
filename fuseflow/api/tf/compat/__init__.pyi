"""`tf.compat`: conversions between bytes and text. `tf.compat.v1` is fuseflow itself."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.api.tf.compat import (v1 as v1)
from fuseflow.frontend.graph.tensor_shape import (
    dimension_at_index as dimension_at_index, dimension_value as dimension_value,
)
from fuseflow.libraries.platform.behaviour import (
    forward_compatibility_horizon as forward_compatibility_horizon, forward_compatible as forward_compatible,
)
from fuseflow.libraries.platform.compat import (
    as_bytes as as_bytes, as_text as as_str, as_str_any as as_str_any, as_text as as_text,
    bytes_or_text_types as bytes_or_text_types, complex_types as complex_types, integral_types as integral_types,
    path_to_str as path_to_str, real_types as real_types,
)

__all__ = [
    "as_bytes", "as_str", "as_str_any", "as_text", "bytes_or_text_types", "complex_types", "dimension_at_index",
    "dimension_value", "forward_compatibility_horizon", "forward_compatible", "integral_types", "path_to_str",
    "real_types", "v1",
]
