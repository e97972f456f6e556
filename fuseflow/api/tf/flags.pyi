"""`tf.flags`: absl's flags, with a `FLAGS` that parses the command line when a flag is first read."""
# Written by tools/generate_api.py. Do not edit it.
from absl.flags import *
from fuseflow.libraries.platform.flags import (
    DEFINE_bool as DEFINE_bool, DEFINE_boolean as DEFINE_boolean, DEFINE_float as DEFINE_float,
    DEFINE_integer as DEFINE_integer, DEFINE_string as DEFINE_string, FLAGS as FLAGS,
)

__all__ = [
    "DEFINE_bool", "DEFINE_boolean", "DEFINE_float", "DEFINE_integer", "DEFINE_string", "FLAGS",
]
