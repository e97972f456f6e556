"""What every program needs loaded, and the few places where a lower layer calls a tool without knowing of it."""

from __future__ import annotations

import importlib
from collections.abc import Callable
from typing import Any

import fuseflow.frontend.ops.arrays  # these two give tensors their operators
import fuseflow.frontend.ops.maths  # noqa: F401
from fuseflow.frontend.graph.graph import Graph
from fuseflow.runtime import compile_hooks
from fuseflow.runtime.session import Session


def _tool(module: str, name: str) -> Callable[..., Any]:
    """A function of `tools`, which is imported at its first call."""
    return lambda *arguments: getattr(importlib.import_module(f"fuseflow.tools.{module}"), name)(*arguments)


def connect_layers() -> None:
    Graph._repr_html_ = _tool("display.drawing", "graph_as_html")
    Session._traced_run = _tool("inspection.tracing", "traced_run")
    compile_hooks.debugging_hooks = _tool("inspection.hooks", "debugging_hooks")
