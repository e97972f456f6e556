"""What the compiler's commands read and write: IR text, and reports."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Callable
from typing import Any

from fuseflow import errors
from fuseflow.formats import files, paths
from fuseflow.formats.message_files import decode_text
from fuseflow.ir import Module, ParseError, VerifyError, parse_module, verify

_STARTS_AS_IR = re.compile(r"(\s*#[^\n]*\n)*\s*module\s*[({]")
_COLOURS = {"===": 1, "kernel ": 1, "+": 32, "-": 31, "@@": 36}  # by how a line starts


class _AbsentFunctions(dict[str, Callable[..., Any]]):
    """Text has just the names of its host functions. That is enough for the passes."""

    def __bool__(self) -> bool:
        return True

    def __contains__(self, name: object) -> bool:
        return True

    def __missing__(self, name: str) -> Callable[..., Any]:
        def absent(*operands: Any) -> Any:
            raise errors.UnimplementedError(None, None, "IR text does not hold the functions of its host calls")

        absent.__name__ = name
        return self.setdefault(name, absent)


def holds_ir(path: str) -> bool:
    if path == "-" or not files.isfile(path):
        return path == "-"
    with files.reading(path) as file:
        return bool(_STARTS_AS_IR.match(decode_text(file.read(2**16), "replace")))


def read_ir(path: str) -> Module:
    """From a file, or with "-" from standard input."""
    name = "standard input" if path == "-" else path
    try:
        text = sys.stdin.read().removeprefix("\ufeff") if path == "-" else decode_text(files.read_bytes(path))
        if not text.strip():
            raise ValueError(f"{name} is empty")
        verify(module := parse_module(text, _AbsentFunctions()))
    except UnicodeDecodeError:
        raise ValueError(f"{name} is not IR text. `fuseflow dump --stage ir` prints that of a model") from None
    except (ParseError, VerifyError) as error:
        hint = "\n`fuseflow dump --constants` writes large constants out" if "constant ..." in str(error) else ""
        raise ValueError(f"{name}: {error}{hint}") from None
    return module


def refuse_replacing(source: str, output: str | None) -> None:
    """A slip in a command must not cost the model or the script that it reads."""
    if output is None or "-" in (source, output) or not files.isfile(source) or not files.isfile(output):
        return
    first, second = paths.local(source), paths.local(output)
    if os.path.samefile(first, second) if first and second else source == output:
        raise ValueError(f"The output would replace {source}, which is what this command reads")


def write(text: str, path: str | None, coloured: bool = False) -> None:
    """To a file, or to standard output; there in colour, if it is a terminal."""
    text = text if text.endswith("\n") or not text else f"{text}\n"
    if path is not None and path != "-":
        files.write_bytes(path, text.encode(errors="backslashreplace"))
        return
    if coloured and sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb":
        for start, code in _COLOURS.items():
            text = re.sub(f"(?m)^{re.escape(start)}.*", f"\x1b[{code}m\\g<0>\x1b[0m", text)
    sys.stdout.write(text)
