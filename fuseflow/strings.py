"""`tf.strings`."""

from fuseflow.frontend.ops.strings.decoding import as_string
from fuseflow.frontend.ops.strings.decoding import string_to_number as to_number
from fuseflow.frontend.ops.strings.patterns import regex_full_match, regex_replace
from fuseflow.frontend.ops.strings.text import length, lower, reduce_join, split, substr, upper
from fuseflow.frontend.ops.strings.text import string_join as join
from fuseflow.frontend.ops.strings.text import string_strip as strip
from fuseflow.frontend.ops.strings.text import string_to_hash_bucket_fast as to_hash_bucket_fast
from fuseflow.namespaces import late_names as _late_names

__all__ = [
    "as_string", "join", "length", "lower", "reduce_join", "regex_full_match", "regex_replace", "split", "strip",
    "substr", "to_hash_bucket_fast", "to_number", "upper",
]  # fmt: skip

__getattr__ = _late_names(__name__)
