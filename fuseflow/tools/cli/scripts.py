"""Runs a user's script in this process, until it comes to a certain step."""

from __future__ import annotations

import argparse
import os
import runpy
import sys
import threading
import traceback
from collections.abc import Callable, Mapping, Sequence
from contextlib import redirect_stdout
from typing import Any, TypeVar

from fuseflow.api.aliasing import install_as_tensorflow
from fuseflow.formats import files
from fuseflow.frontend.lowering.steps import LoweredStep
from fuseflow.ir import Kind, Symbol
from fuseflow.ir.executable import Executable, Runner, Turn
from fuseflow.passes.placement import Placement
from fuseflow.runtime import compile_hooks
from fuseflow.tools.inspection.hooks import ToolHooks, switches_in_force
from fuseflow.tools.inspection.pass_lists import Pass

T = TypeVar("T")
AtStep = Callable[[LoweredStep, Placement | None, Callable[[], object]], T]  # the function runs the step once


class _Reached(BaseException):
    """Ends the script, past its `except Exception` and through its `finally`."""


def _computes(step: LoweredStep) -> bool:
    """Not if it gives variables their first values, or only moves data, as saving and restoring do."""
    if any(owner not in step.inputs.variables for owner in step.written):
        return False
    moves = (Kind.SOURCE, Kind.EFFECT, Kind.VIEW)
    return any(instr.kind not in moves and instr.op != "assign" for instr in step.module.body.instrs)


class _Intercepted:
    def __init__(self, executable: Executable, visit: Callable[[Callable[[], object]], None]) -> None:
        self.executable, self.visit = executable, visit
        self.in_place, self.adopt = executable.in_place, executable.adopt

    def runner(self, sizes: Mapping[Symbol, int]) -> Runner:
        run = self.executable.runner(sizes)

        def intercept(arguments: list[Any], turn: Turn) -> Sequence[Any]:
            run([*arguments], turn)  # a step that proves to be for the wrong ranks fails here, and is compiled again
            self.visit(lambda: run([*arguments], turn))
            raise _Reached

        return intercept


class _Watcher:
    """Counts the steps that the script's main thread compiles."""

    def __init__(self, wanted: int, passes: Sequence[Pass], runs_it: bool, at_step: AtStep[Any]) -> None:
        self.wanted, self.passes, self.runs_it, self.at_step = wanted, passes, runs_it, at_step
        self.thread, self.count = threading.current_thread(), 0
        self.last: LoweredStep | None = None
        self.results: list[Any] = []
        self.error: Exception | None = None
        self.has_arrived = False

    def is_wanted(self, step: LoweredStep) -> bool:
        if self.has_arrived or threading.current_thread() is not self.thread:
            return False
        self.last, computes = step, _computes(step)
        self.count += computes
        return computes and self.count >= self.wanted

    def visit(self, step: LoweredStep, placement: Placement | None, run: Callable[[], object]) -> None:
        self.has_arrived = True
        try:
            self.results.append(self.at_step(step, placement, run))
        except Exception as error:  # the script must not handle it
            self.error = error
        step.inputs.resources.close()  # so that threads which fill its queues end


class _ScriptHooks(ToolHooks):
    def __init__(self, watcher: _Watcher) -> None:
        super().__init__(watcher.passes, switches_in_force(), always_compiles=True)
        self.watcher = watcher
        self.placement: Placement | None = None

    def placed(self, placement: Placement) -> None:
        self.placement = placement

    def compile(self, step: LoweredStep, make: Callable[[LoweredStep], Executable]) -> Executable:
        watcher, placement, self.placement = self.watcher, self.placement, None
        self.timed = self.always_compiles = watcher.is_wanted(step)
        if not self.timed:
            try:
                return super().compile(step, make)
            finally:
                self.always_compiles = True  # so that the next step's placement is simulated
        if watcher.runs_it:
            return _Intercepted(make(step), lambda run: watcher.visit(step, placement, run))
        watcher.visit(step, placement, lambda: None)
        raise _Reached


def _run_script(path: str, words: Sequence[str]) -> None:
    saved = sys.argv, sys.path[:]
    sys.argv = [path, *words]
    sys.path.insert(0, os.path.dirname(os.path.abspath(path)))
    try:
        with redirect_stdout(sys.stderr):
            runpy.run_path(path, run_name="__main__")
    except _Reached:
        pass
    except SystemExit as stop:
        if stop.code:
            raise ValueError(f"{path} exited with {stop.code!r}") from None
    except Exception as error:
        frames = error.__traceback__
        while frames and frames.tb_frame.f_code.co_filename != path:
            frames = frames.tb_next
        raise ValueError(
            f"{path} failed:\n{''.join(traceback.format_exception(None, error, frames)).rstrip()}"
        ) from None
    finally:
        sys.argv, sys.path[:] = saved


def run_until(
    args: argparse.Namespace,
    passes: Sequence[Pass],
    runs_it: bool,
    at_step: AtStep[T],
    at_end: Callable[[LoweredStep | None], T] | None,
) -> T:
    """What `at_step` gives. If the script ends first, `at_end` is given the last step of any kind."""
    files.read_bytes(args.source)  # for the usual error
    install_as_tensorflow()
    watcher = _Watcher(args.step or 1, passes, runs_it, at_step)
    with compile_hooks.for_new_sessions(lambda: _ScriptHooks(watcher)):
        try:
            _run_script(args.source, args.words)
        except ValueError:
            if not watcher.has_arrived:  # what goes wrong as a stopped script cleans up is our doing
                raise
    if watcher.error:
        raise watcher.error
    if watcher.results:
        return watcher.results[0]
    if at_end is None or args.step:
        advice = "" if args.step else ". Name tensors of its graph with --fetch"
        raise ValueError(f"{args.source} ended after compiling {watcher.count} steps that compute something{advice}")
    return at_end(watcher.last)
