"""`tf.app`."""

from __future__ import annotations

import sys
from collections.abc import Callable
from typing import Any

from fuseflow.exports import export
from fuseflow.libraries.platform import flags


@export("app.run")
def run(main: Callable[[list[str]], Any] | None = None, argv: list[str] | None = None) -> None:
    """Parses the flags, calls `main` (by default the script's own) with the other arguments, and exits."""
    from absl import app

    app.run(main or sys.modules["__main__"].main, argv, flags_parser=_parse_known_flags)


def _parse_known_flags(argv: list[str]) -> list[str]:
    return flags.FLAGS(argv, known_only=True)
