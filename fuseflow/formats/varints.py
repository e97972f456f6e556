"""Unsigned integers in base 128, low digits first, as the formats store lengths."""

from __future__ import annotations


def encode(value: int) -> bytes:
    digits = bytearray()
    while value >= 0x80:
        digits.append(value & 0x7F | 0x80)
        value >>= 7
    digits.append(value)
    return bytes(digits)


def read(data: bytes | memoryview, position: int) -> tuple[int, int]:
    """The integer at `position`, and the position after it."""
    value = 0
    for index, digit in enumerate(data[position : position + 10]):
        value |= (digit & 0x7F) << 7 * index
        if digit < 0x80:
            return value, position + index + 1
    raise ValueError("a stored length is cut short or malformed")


def read_many(data: bytes | memoryview, position: int, count: int) -> tuple[list[int], int]:
    """The `count` integers at `position`, and the position after them."""
    values = []
    for _ in range(count):
        value, position = read(data, position)
        values.append(value)
    return values, position
