"""`tf.strings`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.frontend.ops.printing import (string_format as format)
from fuseflow.frontend.ops.strings.decoding import (as_string as as_string, string_to_number as to_number)
from fuseflow.frontend.ops.strings.hashing import (
    string_to_hash_bucket as to_hash_bucket, string_to_hash_bucket_fast as to_hash_bucket_fast,
    string_to_hash_bucket_strong as to_hash_bucket_strong,
)
from fuseflow.frontend.ops.strings.patterns import (
    regex_full_match as regex_full_match, regex_replace as regex_replace,
)
from fuseflow.frontend.ops.strings.pieces import (
    bytes_split as bytes_split, ngrams as ngrams, unsorted_segment_join as unsorted_segment_join,
)
from fuseflow.frontend.ops.strings.text import (
    string_join as join, length as length, lower as lower, reduce_join as reduce_join, split as split,
    string_strip as strip, substr as substr, upper as upper,
)
from fuseflow.frontend.ops.strings.unicode import (
    unicode_decode as unicode_decode, unicode_decode_with_offsets as unicode_decode_with_offsets,
    unicode_encode as unicode_encode, unicode_script as unicode_script, unicode_split as unicode_split,
    unicode_split_with_offsets as unicode_split_with_offsets, unicode_transcode as unicode_transcode,
)

__all__ = [
    "as_string", "bytes_split", "format", "join", "length", "lower", "ngrams", "reduce_join", "regex_full_match",
    "regex_replace", "split", "strip", "substr", "to_hash_bucket", "to_hash_bucket_fast", "to_hash_bucket_strong",
    "to_number", "unicode_decode", "unicode_decode_with_offsets", "unicode_encode", "unicode_script", "unicode_split",
    "unicode_split_with_offsets", "unicode_transcode", "unsorted_segment_join", "upper",
]
