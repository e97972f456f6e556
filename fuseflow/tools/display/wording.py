"""Short texts for a graph's tensors and attributes, and the one way that any text gets into markup."""

from __future__ import annotations

import html
import re
import sys
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from fuseflow.frontend.graph.tensor import Tensor

MAX_VALUE_LENGTH = 200


def printable(text: str) -> str:
    """A graph's text may hold anything. This escapes control characters, and lone surrogates, which UTF-8 forbids."""
    return text if text.isprintable() else "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def escaped(text: str) -> str:
    """One line as the content of an HTML or SVG element, or as a quoted attribute."""
    return html.escape(printable(text))


def shortened(text: str, length: int) -> str:
    """Cuts out the middle, since names differ at either end."""
    text, half = printable(text), (length - 1) // 2
    return text if len(text) <= length else f"{text[:half]}…{text[-half:]}"


def cell_name(path: str) -> str | None:
    """Such as `In[3]`, if `path` is the temporary name that IPython gave to a cell."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    describe = getattr(shell and shell.compile, "format_code_name", None)  # old versions lack it
    label = describe(path) if describe else None
    return label[1] if label else None


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def type_text(tensor: Tensor) -> str:
    """As in the IR: `f32[?,784]`. An unknown rank is `[…]`."""
    dtype = re.sub(r"^(f|i|u)(?:loat|nt|int)(?=\d)", r"\1", tensor.dtype.base_dtype.name)
    sizes = tensor.shape.sizes
    return f"{dtype}[{'…' if sizes is None else ','.join('?' if size is None else str(size) for size in sizes)}]"


def value_text(value: Any) -> str:
    if isinstance(value, np.ndarray):
        head = ", ".join(value_text(item) for item in value.flat[:8]) + (", …" if value.size > 8 else "")
        value = f"[{head}]" if value.ndim else head
    elif isinstance(value, bytes):
        value = repr(value[: 2 * MAX_VALUE_LENGTH])[1:]
    elif isinstance(value, list | tuple):
        value = f"[{', '.join(map(value_text, value[:MAX_VALUE_LENGTH]))}]"
    return shortened(str(getattr(value, "name", value)), MAX_VALUE_LENGTH)
