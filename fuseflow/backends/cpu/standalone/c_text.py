"""Spells text and names in C, so that whatever a graph holds stays text."""

from __future__ import annotations

import re
from collections.abc import Iterable

MAX_NAME_LENGTH = 60
_PLAIN = frozenset(range(0x20, 0x7F)) - frozenset(b'"\\?*')  # `??/` is a backslash, and `*/` ends a comment
# The keywords of C and C++, and the macros in lower case that compilers and the usual headers define.
_TAKEN = frozenset(
    """
    alignas alignof and and_eq asm assert auto bitand bitor bool break case catch char class co_await co_return
    co_yield compl complex concept const const_cast consteval constexpr constinit continue decltype default delete do
    double dynamic_cast else enum errno explicit export extern false float for friend goto if imaginary inline int
    linux long math_errhandling mutable namespace new noexcept noreturn not not_eq nullptr operator or or_eq private
    protected public register reinterpret_cast requires restrict return short signed sizeof static static_assert
    static_cast stderr stdin stdout struct switch template this thread_local throw true try typedef typeid typename
    typeof typeof_unqual union unix unsigned using virtual void volatile while xor xor_eq
    """.split()  # noqa: SIM905
)


def quoted(text: str) -> str:
    """A string literal, which may also stand in a comment."""
    data = text.encode(errors="backslashreplace")
    return '"' + "".join(chr(byte) if byte in _PLAIN else f"\\{byte:03o}" for byte in data) + '"'


def identifier(text: str, stand_in: str) -> str:
    """In lower case, since any name in capitals may be some header's macro."""
    word = re.sub(r"[^a-z0-9]+", "_", text.lower())[:MAX_NAME_LENGTH].strip("_")
    return word if word[:1].isalpha() else f"{stand_in}_{word}".rstrip("_")


def field_names(texts: Iterable[str], stand_in: str) -> list[str]:
    """One for each text, and all different."""
    words = [identifier(text, stand_in) for text in texts]
    words = [f"{word}_" if word in _TAKEN or word.endswith("_t") else word for word in words]
    wanted, names = set(words), dict[str, None]()
    for word in words:
        name, number = word, 1
        while name in names or (number > 1 and name in wanted):
            name = f"{word.rstrip('_')}_{(number := number + 1)}"
        names[name] = None
    return list(names)
