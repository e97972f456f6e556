"""`tf.app`."""

from __future__ import annotations

import sys as _sys
from collections.abc import Callable as _Callable
from typing import Any as _Any

from fuseflow import flags as flags
from fuseflow.namespaces import late_names as _late_names


def run(main: _Callable[[list[str]], _Any] | None = None, argv: list[str] | None = None) -> None:
    """Parses the flags, calls `main` (by default the script's own) with the other arguments, and exits."""
    from absl import app

    app.run(main or _sys.modules["__main__"].main, argv, flags_parser=_parse_known_flags)


def _parse_known_flags(argv: list[str]) -> list[str]:
    return flags.FLAGS(argv, known_only=True)


__getattr__ = _late_names(__name__)
