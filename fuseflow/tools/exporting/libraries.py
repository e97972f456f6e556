"""Compiles a step ahead of time, and writes its library and header."""

from __future__ import annotations

import os
import re
import shutil
import tempfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from fuseflow import errors
from fuseflow.backends.cpu.machine import usable_cores
from fuseflow.backends.cpu.standalone import building
from fuseflow.backends.cpu.standalone.c_text import identifier
from fuseflow.backends.cpu.standalone.contents import Contents, Port, Version
from fuseflow.backends.cpu.standalone.header import FIRST_WORDS
from fuseflow.backends.cpu.standalone.processors import processor_named
from fuseflow.formats import files
from fuseflow.frontend.graph.garbage import collection_paused
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.lowering.kept_writes import keeping_writes
from fuseflow.frontend.lowering.steps import LoweredStep
from fuseflow.ir import Instr, Module, Region
from fuseflow.ir import plan as p
from fuseflow.ir.program import STRING
from fuseflow.ir.target import Target
from fuseflow.passes.complex_parts import split_complex
from fuseflow.passes.pipeline import plan_of
from fuseflow.runtime.devices.drivers import target_for
from fuseflow.runtime.feeds import check_feed_shape, feed_array
from fuseflow.runtime.variables import VariableStore, on_host
from fuseflow.tools.exporting.versions import Versions, guards_of, host_ops_error

MAX_THREADS = 1024
# The C library has its own `timer_create`, `sem_destroy` and so on.
_TAKEN_NAMES = ("cnd", "epoll", "memfd", "mtx", "pthread", "sem", "thrd", "timer", "tss")

Planner = Callable[[Module, Target], p.Plan]


@dataclass(frozen=True)
class Step:
    """What is to be exported. The inputs and the outputs have their names for the header."""

    inputs: Mapping[Tensor, str]
    outputs: Sequence[tuple[Tensor, str]]
    targets: Sequence[Operation]
    examples: Mapping[Tensor, Any]
    constants: Mapping[Tensor, Any]
    keeps_variables: bool


def _arrays(values: Mapping[Tensor, Any]) -> dict[Tensor, np.ndarray]:
    arrays = {x: feed_array(x, value) for x, value in values.items()}
    for x, array in arrays.items():
        check_feed_shape(x, array.shape)
    return arrays


def _shape_of(x: Tensor, examples: Mapping[Tensor, np.ndarray]) -> tuple[int | None, ...]:
    if not x.dtype.is_numpy_compatible:
        raise ValueError(f"{x.name} has a type that cannot be fed")
    if x.shape.rank is None and x not in examples:
        raise ValueError(f"The rank of {x.name} is unknown, so exporting needs its shape or an example of it")
    return (None,) * examples[x].ndim if x.shape.rank is None else tuple(x.shape.as_list())


def _with_constants(step: LoweredStep, values: Mapping[Operation, np.ndarray]) -> Module:
    """The step's module, in which these variables are constants. The passes can then lay them out for good."""
    module, params = keeping_writes(step.module, step.written, step), step.inputs.params
    constants = [
        Instr("constant", (), (params[owner],), {"value": x}) for owner, x in values.items() if owner in params
    ]
    kept = tuple(param for source, param in params.items() if source not in values)
    positions = {param: position for position, param in enumerate(kept)}
    updates = {i: positions[module.body.params[position]] for i, position in module.updates.items()}
    return Module(Region(kept, (*constants, *module.body.instrs), module.body.results), module.symbols, updates)


def _output(name: str, position: int, steps: Sequence[LoweredStep]) -> Port:
    results = [step.module.body.results[position] for step in steps]
    axes = zip(*(result.shape for result in results))
    shape = tuple(sizes[0] if isinstance(sizes[0], int) and len(set(sizes)) == 1 else None for sizes in axes)
    return Port(name, results[0].dtype, shape)


def _default_plan(module: Module, target: Target) -> p.Plan:
    return plan_of(split_complex(module) if module.has_complex else module, target)


class Exporter:
    """Making one checks the settings, so that a mistake in them is told before a model is read."""

    def __init__(self, path: str | os.PathLike[str], cpu: str | None, threads: int | None, name: str | None) -> None:
        self.path = os.fsdecode(path)
        stem, self.suffix = os.path.splitext(self.path)
        if self.suffix not in building.SUFFIXES:
            raise ValueError(f"The output must be a .so, a .a or a .o file, not {self.path}")
        self.header = f"{stem}.h"
        self.name = identifier(os.path.basename(stem), "model") if name is None else name
        if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]*", self.name):
            raise ValueError(f"The name {name!r} must be a letter, then letters, digits and underscores")
        if self.name in _TAKEN_NAMES:
            raise ValueError(f"The C library has functions whose names begin with {self.name}_; choose another name")
        if threads is not None and (not isinstance(threads, int | np.integer) or not 1 <= threads <= MAX_THREADS):
            raise ValueError(f"The number of threads must be from 1 to {MAX_THREADS}, not {threads!r}")
        self.processor = processor_named(cpu)
        self.target = target_for(self.processor.machine, int(threads or usable_cores()))
        self.compiler = building.compiler_for(self.processor)
        self._check_places()

    def _check_places(self) -> None:
        if (folder := os.path.dirname(self.path)) and "://" not in folder and not files.isdir(folder):
            raise ValueError(f"There is no folder {folder} to write {os.path.basename(self.path)} in")
        if folders := [path for path in (self.path, self.header) if files.isdir(path)]:
            raise ValueError(f"{folders[0]} is a folder")
        if files.exists(self.header):
            with files.reading(self.header) as file:
                if file.read(len(FIRST_WORDS)) != FIRST_WORDS.encode():
                    raise ValueError(f"The header would replace {self.header}, which fuseflow did not write")

    def _contents(self, step: Step, store: VariableStore, planner: Planner) -> Contents:
        fetches: list[Tensor | Operation] = [*(x for x, _ in step.outputs), *step.targets]
        examples = _arrays(step.examples)
        shapes = {x: _shape_of(x, examples) for x in step.inputs}
        constants = {x: array.copy() for x, array in _arrays(step.constants).items()}
        versions = Versions(fetches, shapes, {x: array.shape for x, array in examples.items()}, constants, store)
        steps, serves_all_sizes = versions.lower()

        written = {owner: None for each in steps for owner in each.written}
        read = [source for each in steps for source in each.inputs.params if isinstance(source, Operation)]
        if unset := [owner.name for owner in written if owner not in versions.variables]:
            message = f"A variable needs a value before it is exported, but these have none: {', '.join(unset)}"
            raise errors.FailedPreconditionError(None, None, message)
        values = {owner: np.array(on_host(versions.variables[owner])) for owner in dict.fromkeys([*read, *written])}
        random_states = {owner for each in steps for owner in each.inputs.hidden}
        is_frozen = not step.keeps_variables and random_states.issuperset(written)
        frozen = {owner: value for owner, value in values.items() if is_frozen and owner not in written}
        owners = sorted(values.keys() - frozen.keys(), key=lambda owner: owner.name)

        inputs = [Port(name, x.dtype.numpy, shapes[x]) for x, name in step.inputs.items()]
        outputs = [_output(name, position, steps) for position, (_, name) in enumerate(step.outputs)]
        variables = [Port(owner.name, values[owner].dtype, values[owner].shape) for owner in owners]
        if strings := [f'"{port.name}"' for port in (*inputs, *outputs, *variables) if port.dtype == STRING]:
            message = f"A library holds no strings, but these are strings: {', '.join(strings)}"
            raise errors.UnimplementedError(None, None, message)

        sources = {source: number for number, source in enumerate([*step.inputs, *owners])}
        places = {owner: number for number, owner in enumerate(owners, len(outputs))}
        compiled = []
        for each in steps:
            plan = planner(module := _with_constants(each, frozen), self.target)
            if hosts := [command.instr for command in p.walk(plan.commands) if isinstance(command, p.Host)]:
                raise host_ops_error(hosts)  # which the passes have made
            params = [sources[source] for source in each.inputs.params if source not in frozen]
            results = [*range(len(outputs)), *(places[owner] for owner in each.written)]
            compiled.append(Version(plan, guards_of(each), params, results, module.updates))
        first_values = [values[owner] for owner in owners]
        ports = inputs, outputs, variables
        return Contents(self.name, self.processor, self.target, *ports, first_values, compiled, serves_all_sizes)

    def export(self, step: Step, store: VariableStore, planner: Planner = _default_plan) -> Contents:
        """Files that are there already stay as they are until both new ones are whole."""
        if store.is_shared:
            raise errors.UnimplementedError(None, None, "Exporting needs a session without a target")
        if not step.outputs and not step.targets:
            raise ValueError("There is nothing to export: the step has no fetches")
        with collection_paused():
            contents = self._contents(step, store, planner)
        with tempfile.TemporaryDirectory(prefix="fuseflow-") as folder:
            built = building.build(contents, self.suffix, self.compiler, Path(folder))
            with files.replacing(self.header) as header, files.replacing(self.path) as library:
                for source, destination in zip(built, (library, header)):
                    with open(source, "rb") as file:
                        shutil.copyfileobj(file, destination)
                    destination.flush()
        return contents
