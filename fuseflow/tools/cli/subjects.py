"""Finds the step that `dump` and `profile` are about: in a script, a model's files or IR text."""

from __future__ import annotations

import argparse
import sys
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from fuseflow.backends.cpu.executable import CpuExecutable
from fuseflow.frontend.graph.graph import Graph
from fuseflow.frontend.graph.scopes import get_default_graph
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.frontend.lowering.pruning import needed_ops
from fuseflow.frontend.lowering.steps import LoweredStep
from fuseflow.frontend.saving import meta_graph
from fuseflow.ir import Module, dims
from fuseflow.ir.executable import Turn
from fuseflow.ir.stages import estimate
from fuseflow.passes.complex_parts import split_complex
from fuseflow.passes.placement import Placement
from fuseflow.runtime.compiler import whole_module
from fuseflow.runtime.devices.devices import process_gpu
from fuseflow.runtime.devices.drivers import cpu_target
from fuseflow.runtime.session import Session
from fuseflow.tools.cli import models, requests, scripts, streams
from fuseflow.tools.inspection.compiled import Compiled, initializers_for
from fuseflow.tools.inspection.hooks import ToolHooks
from fuseflow.tools.inspection.pass_lists import default_passes, pass_of, pipeline_of
from fuseflow.tools.inspection.placements import by_cost, by_default
from fuseflow.tools.inspection.profiles import Profile, profile_of
from fuseflow.tools.inspection.stages import Stages, ops_of

T = TypeVar("T")


@dataclass(frozen=True)
class Subject:
    graph: Graph | None
    stages: Callable[[], Stages]
    profile: Callable[[int | None], Profile]


def _made_up(shape: Sequence[int], dtype: np.dtype) -> np.ndarray:
    """Floats are random. Integers are 0, which is a valid index."""
    if dtype.kind in "fc":
        return np.asarray(np.random.default_rng(0).random(shape), dtype)
    return np.full(shape, b"" if dtype.kind == "O" else 0, dtype)


def _guessed_shape(x: Tensor) -> list[int]:
    if x.shape.rank is None:
        raise ValueError(f"The rank of {x.op.name} is unknown. Give --shape {x.op.name}=... or --feed {x.op.name}=...")
    shape = [1 if size is None else size for size in x.shape.as_list()]
    if not x.shape.is_fully_defined():
        print(f"fuseflow: taking {x.op.name} to have shape {shape}; --shape gives another", file=sys.stderr)
    return shape


def _refuse(args: argparse.Namespace, what: str, *options: str) -> None:
    for option in options:
        if getattr(args, option):
            raise ValueError(f"{'Arguments after --' if option == 'words' else f'--{option}'} cannot go with {what}")


def _requested(
    model: models.Model, args: argparse.Namespace, session: Session, passes: list[str], known: Mapping[Tensor, Any]
) -> Subject:
    """`known` has values for inputs that the options do not mention."""
    request = requests.Request(model, args)
    for name, shape in args.shape:
        x = request.input_named(name)
        request.feeds[x] = _made_up(shape, x.dtype.numpy)
    fetches, feeds = [*request.fetches.values()], request.feeds
    feeds.update((x, known[x]) for x in request.missing if x in known)

    def compiled() -> Compiled:
        feeds.update({x: _made_up(_guessed_shape(x), x.dtype.numpy) for x in request.missing})
        store = session._store
        if args.source.endswith(".py"):
            session.run([op for op in initializers_for(model.graph, fetches, feeds) if not _is_set(op, store.arrays)])
        absent = (op for op in needed_ops(fetches, feeds) if op.type == "VariableV2" and op not in store.arrays)
        store.replace((op, _made_up(_guessed_shape(op.outputs[0]), op.outputs[0].dtype.numpy)) for op in absent)
        return Compiled(fetches, [*feeds], passes, session, None)

    def profile(runs: int | None) -> Profile:
        for x in fetches:
            meta_graph.refuse_writing(x)
        return compiled().profile(*feeds.values(), runs=runs)

    return Subject(model.graph, lambda: compiled().stages(*feeds.values()), profile)


def _is_set(initializer: Any, variables: Mapping[Any, Any]) -> bool:
    return bool(initializer.inputs) and initializer.inputs[0].op in variables


class _OnTheSameArrays(Turn):
    def __init__(self) -> None:
        self.tables: dict[int, dict[Any, Any]] = {}

    def forms_of(self, position: int, array: Any) -> dict[Any, Any]:
        return self.tables.setdefault(position, {})


def _of_ir(module: Module, passes: list[str]) -> Subject:
    if any(instr.op == "fused" for instr in module.body.walk()):
        raise ValueError("This IR has been through `fuse` already. Give it as it was before the passes")
    target, pipeline = cpu_target(), pipeline_of(passes)

    def profile(runs: int | None) -> Profile:
        sizes = {symbol: estimate(symbol.dim) for symbol in module.symbols}
        arrays = [_made_up([dims.evaluate(n, sizes) for n in x.shape], x.dtype) for x in module.body.params]
        hooks = ToolHooks(pipeline, timed=True)
        real = split_complex(module) if module.has_complex else module  # pairs have the bytes of complex arrays
        runner = hooks.build(real, target, lambda plan: CpuExecutable(plan, module.updates, target.threads)).runner
        run, turn = runner(sizes), _OnTheSameArrays()
        return profile_of(lambda: run([*arrays], turn), runs)

    return Subject(None, lambda: Stages(module, (), pipeline, target, lambda: by_default({})), profile)


def _of_script(args: argparse.Namespace, passes: list[str], action: Callable[[Subject], T], runs_it: bool) -> T:
    pipeline = pipeline_of(passes)
    if not args.fetch:
        _refuse(args, "a script's own step; name the step's results with --fetch", "feed", "shape")

        def at_step(step: LoweredStep, placement: Placement | None, run: Callable[[], object]) -> T:
            ops, gpu = ops_of(step), process_gpu() if "GPU" in step.device else None
            placed = by_cost(placement) if placement else by_default({op.name: op.device or step.device for op in ops})
            stages = Stages(whole_module(step), ops, pipeline, gpu.target if gpu else cpu_target(), lambda: placed)
            return action(Subject(ops[0].graph, lambda: stages, lambda runs: profile_of(run, runs)))

        return scripts.run_until(args, pipeline, runs_it, at_step, None)

    def with_state(step: LoweredStep | None, *unused: object) -> T:
        ops = ops_of(step) if step else []
        graph = ops[0].graph if ops else get_default_graph()
        with Session(graph=graph) as session:
            session._store.replace(step.inputs.variables.items() if step else ())
            known = step.inputs.feeds if step else {}
            return action(_requested(models.Model(graph, Counter()), args, session, passes, known))

    return scripts.run_until(args, pipeline, False, with_state, with_state)


def examine(args: argparse.Namespace, action: Callable[[Subject], T], runs_it: bool = False) -> T:
    """What `action` makes of the step. It is called while the step's session is open."""
    left_out = [pass_of(name).name for name in args.without.replace(",", " ").split()]
    passes = [name for name in default_passes() if name not in left_out]
    if args.source.endswith(".py"):
        _refuse(args, "a script", "signature", "tags")
        return _of_script(args, passes, action, runs_it)
    if streams.holds_ir(args.source):
        _refuse(args, "IR text", "feed", "fetch", "shape", "signature", "tags", "step", "words")
        return action(_of_ir(streams.read_ir(args.source), passes))
    _refuse(args, "a model", "step", "words")
    model, path = requests.open_model(args.source, args.tags)
    for op in model.graph.get_operations():
        op.source = "", 0  # not the line of this command that imported it
    with Session(graph=model.graph) as session:
        requests.restore(session, model, path)
        return action(_requested(model, args, session, passes, {}))
