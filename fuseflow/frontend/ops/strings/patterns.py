"""Regular expressions. TensorFlow's are RE2's, which are respelt for Python's `re`."""

from __future__ import annotations

import functools
import re
import warnings
from typing import Any

from fuseflow import dtypes, errors
from fuseflow.frontend.lowering import Lowering
from fuseflow.frontend.ops.strings.mapping import as_bytes, as_text, for_each, make_string_op, string_op
from fuseflow.frontend.shape_rules import always
from fuseflow.frontend.tensor import Tensor
from fuseflow.ir import Value

__all__ = ["regex_replace"]

_NAMED_CLASSES = {
    "alnum": "0-9A-Za-z", "alpha": "A-Za-z", "ascii": r"\x00-\x7f", "blank": r"\t ", "cntrl": r"\x00-\x1f\x7f",
    "digit": "0-9", "graph": "!-~", "lower": "a-z", "print": " -~", "punct": r"!-/:-@\[-`{-~", "space": r"\t-\r ",
    "upper": "A-Z", "word": r"\w", "xdigit": "0-9A-Fa-f",
}  # fmt: skip
_TOKEN = r"\\.|\[\^?\]?(?:\[:\^?\w+:\]|\\.|[^\]])*\]|\$"  # an escape, a class or an anchor


@functools.lru_cache(256)
def _compiled(pattern: bytes) -> re.Pattern[str]:
    text = as_text(pattern)
    is_multiline = re.match(r"\(\?\w*m", text)

    def respelt(token: re.Match[str]) -> str:
        if token[0] == r"\z" or (token[0] == "$" and not is_multiline):
            return r"\Z"
        return token[0][0] + re.sub(r"\[:(\^?\w+):\]", lambda named: _NAMED_CLASSES[named[1]], token[0][1:])

    try:
        with warnings.catch_warnings(action="ignore", category=FutureWarning):
            return re.compile(re.sub(_TOKEN, respelt, text), re.ASCII)
    except (KeyError, re.error) as error:
        raise errors.InvalidArgumentError(None, None, f"Invalid or unsupported pattern: {text}, {error}") from None


def regex_full_match(input: Any, pattern: Any, name: str | None = None) -> Tensor:
    """Whether the pattern matches the whole of each string."""
    return make_string_op("RegexFullMatch", {"input": input, "pattern": pattern}, name)


@string_op("RegexFullMatch", dtype=always(dtypes.bool))
def lower_full_match(b: Lowering, x: Value, pattern: Value) -> Any:
    return for_each(b, lambda item, each: bool(_compiled(each).fullmatch(as_text(item))), x, b.conform(pattern, []))


def regex_replace(
    input: Any, pattern: Any, rewrite: Any, replace_global: bool = True, name: str | None = None
) -> Tensor:
    r"""Each string with its matches, or only the first, replaced. In `rewrite`, \1 to \9 are groups and \0 is all."""
    inputs = {"input": input, "pattern": pattern, "rewrite": rewrite}
    return make_string_op("RegexReplace", inputs, name, replace_global=bool(replace_global))


def _replaced(item: bytes, pattern: bytes, rewrite: bytes, is_global: bool) -> bytes:
    end = -1

    def expand(match: re.Match[str]) -> str:
        nonlocal end
        if end == (end := match.end()):  # RE2 skips an empty match that touches the one before
            return ""
        return re.sub(r"\\([\d\\])", lambda x: x[1] if x[1] == "\\" else match[int(x[1])] or "", as_text(rewrite))

    try:
        return as_bytes(_compiled(pattern).sub(expand, as_text(item), count=0 if is_global else 1))
    except IndexError:
        raise errors.InvalidArgumentError(None, None, f"{rewrite!r} names a group that {pattern!r} lacks") from None


@string_op("RegexReplace")
def lower_replace(b: Lowering, x: Value, pattern: Value, rewrite: Value, *, replace_global: bool) -> Any:
    replace = functools.partial(_replaced, is_global=replace_global)
    return for_each(b, replace, x, b.conform(pattern, []), b.conform(rewrite, []))


@string_op("StaticRegexReplace")
def lower_static_replace(b: Lowering, x: Value, *, pattern: str, rewrite: str, replace_global: bool) -> Any:
    return for_each(b, lambda item: _replaced(item, as_bytes(pattern), as_bytes(rewrite), replace_global), x)
