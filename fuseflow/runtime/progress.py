"""Tells someone who is watching that a long silence is a compilation. A pipe or a file gets nothing."""

from __future__ import annotations

import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from fuseflow.frontend.graph.tensor import Operation, Tensor

QUIET_SECONDS = 2.0
MAX_NAME_LENGTH = 50


def _is_watched(stream: Any) -> bool:
    is_notebook = type(stream).__module__.startswith("ipykernel")
    return is_notebook or (not getattr(stream, "closed", True) and stream.isatty())


@contextmanager
def showing_progress(fetches: Sequence[Tensor | Operation]) -> Iterator[None]:
    """One line, which is finished when the compilation is."""
    if not fetches or not _is_watched(stream := sys.stderr):
        yield
        return
    has_begun = threading.Event()

    def begin() -> None:
        others = f" and {len(fetches) - 1} more" if len(fetches) > 1 else ""
        print(f"fuseflow: compiling {fetches[0].name[:MAX_NAME_LENGTH]!a}{others} ...", end="", file=stream, flush=True)
        has_begun.set()

    timer = threading.Timer(QUIET_SECONDS, begin)
    timer.daemon = True
    timer.start()
    outcome = "stopped"
    try:
        yield
        outcome = "done"
    finally:
        timer.cancel()
        timer.join()
        if has_begun.is_set():
            print(f" {outcome}", file=stream, flush=True)
