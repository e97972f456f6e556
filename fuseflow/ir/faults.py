"""Errors that name the op and the user's line that made it."""

from __future__ import annotations

import linecache
from collections.abc import Sequence
from typing import Any

import numpy as np

from fuseflow import errors
from fuseflow.ir.program import Instr, Origin


def op_error(error: type[errors.OpError], message: str, origin: Origin | None) -> errors.OpError:
    make: Any = error
    if origin is None:
        return make(None, None, message)
    message = f'{origin.type} "{origin.name}": {message}'
    if origin.file:
        source = linecache.getline(origin.file, origin.line).strip()
        message += f"\n  made at {origin.file}:{origin.line}   {source}".rstrip()
    return make(None, origin.operation, message)


def fill_in(message: str, details: Sequence[Any]) -> str:
    """`message` with each `{}` replaced by the next detail. Other braces are text."""
    pieces = message.split("{}", len(details))
    return "".join(piece + _show(detail) for piece, detail in zip(pieces, details)) + pieces[-1]


def _show(detail: Any) -> str:
    if isinstance(detail, np.ndarray):
        if detail.ndim:
            return np.array2string(detail, separator=", ", threshold=12)
        detail = detail[()]
    return detail.decode(errors="replace") if isinstance(detail, bytes) else str(detail)


def failure_of(check: Instr, details: Sequence[np.ndarray]) -> errors.OpError:
    """The error that a failed `check` raises."""
    return op_error(check.attrs["error"], fill_in(check.attrs["message"], details), check.origin)


def call_host(host: Instr, operands: Sequence[np.ndarray]) -> list[np.ndarray]:
    """Run a `host` instruction's function; its results have the dtypes and ranks that were promised."""
    try:
        results = [np.asarray(result) for result in host.attrs["function"](*operands)]
    except errors.OpError as error:
        if error.op is not None:
            raise
        raise op_error(type(error), error.message, host.origin) from error.__cause__
    except (ArithmeticError, LookupError, TypeError, ValueError) as error:  # a GraphDef can hold any types and attrs
        raise op_error(errors.InvalidArgumentError, f"cannot compute this: {error}", host.origin) from error
    if [(r.dtype, r.ndim) for r in results] != [(r.dtype, r.rank) for r in host.results]:
        got = ", ".join(f"{r.dtype.name}{list(r.shape)}" for r in results)
        raise op_error(errors.InvalidArgumentError, f"returned [{got}] in place of {list(host.results)}", host.origin)
    return results
