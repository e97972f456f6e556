"""Ops on strings. All run on the host."""

from fuseflow.frontend.ops.strings import decoding, files, patterns, text
from fuseflow.frontend.ops.strings.decoding import *
from fuseflow.frontend.ops.strings.files import *
from fuseflow.frontend.ops.strings.patterns import *
from fuseflow.frontend.ops.strings.text import *

__all__ = [name for family in (decoding, files, patterns, text) for name in family.__all__]
