"""Regular expressions, on RE2 as in TensorFlow: patterns and strings are UTF-8, and matching takes linear time."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from fuseflow import dtypes, errors
from fuseflow.exports import export
from fuseflow.frontend.graph.shape_rules import always
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.frontend.lowering.lowering import Lowering
from fuseflow.frontend.ops.strings.mapping import as_bytes, for_all, make_string_op, string_op
from fuseflow.ir import Value

__all__ = ["regex_replace"]

# What RE2 steps over as one character, which includes the surrogates. Any other byte stands alone.
_LONG_CHARACTER = re.compile(
    rb"(?:[\xc2-\xdf]|\xe0[\xa0-\xbf]|(?:[\xe1-\xef]|\xf0[\x90-\xbf]|[\xf1-\xf3][\x80-\xbf]|\xf4[\x80-\x8f])[\x80-\xbf])"
    rb"[\x80-\xbf]"
)

# The commonest patterns: plain text, or one character of a class or a run of them, perhaps as a group.
_PLAIN = re.compile(rb"(?:[^\\^$.|?*+()\[\]{}]|\\[!-/:-@\[-`{-~])+")
_CLASS = re.compile(rb"(\()?(\[\^?+(?:[^\\\[\]]|\[(?!:)|\\[ -~])+\]|\\[dswDSWnrt]|\\[pP]\{\w+\}|[ .])(\+?)(?(1)\))")


@functools.lru_cache(256)
def _compiled(pattern: bytes) -> Any:
    import re2

    options = re2.Options()
    options.log_errors = False
    try:
        return re2.compile(pattern, options)
    except re2.error as error:
        text, reason = (as_bytes(x).decode(errors="backslashreplace") for x in (pattern, error.args[0]))
        raise errors.InvalidArgumentError(None, None, f"Invalid pattern: {text}, error: {reason}") from None


@export("strings.regex_full_match")
def regex_full_match(input: Any, pattern: Any, name: str | None = None) -> Tensor:
    """Whether the pattern matches the whole of each string."""
    return make_string_op("RegexFullMatch", {"input": input, "pattern": pattern}, name)


def _matches(strings: np.ndarray, pattern: np.ndarray) -> np.ndarray:
    return np.fromiter(map(bool, map(_compiled(pattern.item()).fullmatch, strings.tolist())), bool, len(strings))


def _scalar(b: Lowering, text: str | bytes) -> Value:
    return b.constant(np.array(as_bytes(text), object))


@string_op("RegexFullMatch", signature="string string -> bool", dtype=always(dtypes.bool))
def lower_full_match(b: Lowering, x: Value, pattern: Value) -> Any:
    return for_all(b, _matches, x, b.conform(pattern, []))


@string_op("StaticRegexFullMatch", signature="string -> bool; pattern:str", dtype=always(dtypes.bool))
def lower_static_full_match(b: Lowering, x: Value, *, pattern: str | bytes) -> Any:
    return for_all(b, _matches, x, _scalar(b, pattern))


@export("regex_replace", "strings.regex_replace")
def regex_replace(
    input: Any, pattern: Any, rewrite: Any, replace_global: bool = True, name: str | None = None
) -> Tensor:
    r"""Each string with its matches, or only the first, replaced. In `rewrite`, \1 to \9 are groups and \0 is all."""
    inputs = {"input": input, "pattern": pattern, "rewrite": rewrite}
    return make_string_op("RegexReplace", inputs, name, replace_global=bool(replace_global))


@functools.lru_cache(256)
def _template(rewrite: bytes, groups: int, is_global: bool) -> list[bytes | int] | None:
    """The texts and the numbers of groups that make up a replacement, or None if RE2 would replace nothing.

    As in TensorFlow 1.15, a group that the pattern lacks is empty. A backslash before anything but a digit or another
    backslash ends the rewrite where all matches are replaced, and voids it where only the first is.
    """
    pieces = re.split(rb"\\(.?)", rewrite, flags=re.DOTALL)
    parts: list[bytes | int] = [pieces[0]]
    for escaped, text in zip(pieces[1::2], pieces[2::2]):
        if escaped.isdigit():
            parts += [int(escaped) if int(escaped) <= groups else b"", text]
        elif escaped == b"\\":
            parts += [escaped, text]
        else:
            return parts if is_global else None
    return parts


@functools.lru_cache(256)
def _for_ascii(pattern: bytes) -> re.Pattern[bytes] | None:
    """One of Python's that matches alike in ASCII text, in linear time. A match costs a tenth of a call of RE2."""
    if _PLAIN.fullmatch(pattern):
        return re.compile(pattern)
    if not (found := _CLASS.fullmatch(pattern)):
        return None
    members = bytes(byte for byte in range(128) if _compiled(found[2]).fullmatch(bytes([byte])))
    run = b"[%s]%s" % (re.escape(members), found[3])
    return re.compile(b"(%s)" % run if found[1] else run) if members else None


def _all_matches(regex: Any, item: bytes) -> Iterator[tuple[Any, int, int]]:
    """As RE2 replaces them, with their spans.

    After an empty match its `finditer` differs: it steps by bytes, and gives empty matches that touch another.
    """
    at, last_end = 0, None
    while at <= len(item):
        for match in regex.finditer(item, at):
            start, at = match.span()
            if at != last_end:
                yield match, start, at
            last_end = at
            if start == at:
                break
        else:
            return
        character = _LONG_CHARACTER.match(item, at)
        at = character.end() if character else at + 1


def _replaced(strings: np.ndarray, pattern: np.ndarray, rewrite: np.ndarray, is_global: bool) -> np.ndarray:
    regex = _compiled(pattern.item())
    if (template := _template(rewrite.item(), regex.groups, is_global)) is None:
        return strings.copy()

    quick = _for_ascii(pattern.item())
    spelt = b"".join(part.replace(b"\\", rb"\\") if isinstance(part, bytes) else rb"\g<%d>" % part for part in template)

    def replace(item: bytes) -> bytes:
        if quick and item.isascii():
            return quick.sub(spelt, item, not is_global)
        pieces, done = [], 0
        for match, start, end in _all_matches(regex, item):
            pieces.append(item[done:start])
            for part in template:
                pieces.append(part if isinstance(part, bytes) else match[part] or b"")
            done = end
            if not is_global:
                break
        return b"".join([*pieces, item[done:]]) if pieces else item

    return np.fromiter(map(replace, strings.tolist()), object, len(strings))


@string_op("RegexReplace", signature="string string string -> string; replace_global=True")
def lower_replace(b: Lowering, x: Value, pattern: Value, rewrite: Value, *, replace_global: bool) -> Any:
    replace = functools.partial(_replaced, is_global=replace_global)
    return for_all(b, replace, x, b.conform(pattern, []), b.conform(rewrite, []))


@string_op("StaticRegexReplace", signature="string -> string; pattern:str rewrite:str replace_global=True")
def lower_static_replace(b: Lowering, x: Value, *, pattern: str, rewrite: str, replace_global: bool) -> Any:
    replace = functools.partial(_replaced, is_global=replace_global)
    return for_all(b, replace, x, _scalar(b, pattern), _scalar(b, rewrite))
