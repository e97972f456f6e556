"""Drafts: slow code that is cheap to get, for the small loop nests of a step that will probably run only once.

A draft is a nest whose sizes, strides and most scalars are parameters, so it serves every nest of the same form. It is
scalar and not optimised, and gives the very bits that the nest's own code would: it adds up in the order of that code's
lanes, and it gives up where it meets a NaN or a denormal, the only values whose bits LLVM's rewrites may change.
"""

from __future__ import annotations

import os
from collections import Counter, deque
from typing import NamedTuple

import numpy as np

from fuseflow.backends.cpu.bytecode import HUGE
from fuseflow.backends.cpu.linking import is_linked
from fuseflow.backends.cpu.routines import Invocation, Routine, own_routine
from fuseflow.ir import Dim, Symbol, dims
from fuseflow.ir import plan as p
from fuseflow.ir.dims import Atom, Compound
from fuseflow.ir.program import FLOAT16, FLOAT32, INT32
from fuseflow.ir.stages import LoopNest, Node, extent
from fuseflow.ir.target import Target

MAX_DRAFT_WORK = 500_000  # operations on elements, in all of a nest's calls: with more, running costs what LLVM would
MIN_SINGLE_RUNS = 2  # so many steps in a row must have been run only once, as in a notebook or a test suite
_ARITHMETIC = ("add", "sub", "mul", "div")  # these are generated alike whatever the value of a constant operand


class Draft(NamedTuple):
    nest: LoopNest  # its sizes are the parameters. One more follows them: the lanes of its reduction


class Usage:
    """How often a step has been run."""

    runs = 0  # exact up to 2


_recent: deque[Usage] = deque(maxlen=MIN_SINGLE_RUNS)


def expects_single_run(usage: Usage) -> bool:
    """Guesses from the steps before this one. A wrong guess only costs time."""
    expects = sum(earlier.runs == 1 for earlier in list(_recent)) >= MIN_SINGLE_RUNS
    _recent.append(usage)
    choices = {"": expects, "always": True, "never": False}
    if (choice := os.environ.get("FUSEFLOW_DRAFTS", "")) not in choices:
        raise ValueError(f"FUSEFLOW_DRAFTS must be always or never, not {choice!r}")
    return choices[choice]


def can_be_repeated(plan: p.Plan) -> bool:
    """Whether a run does nothing but compute its results, and each command at most once."""
    for command in p.walk(plan.commands):
        if isinstance(command, p.Host | p.Loop):
            return False
        calls = command.calls if isinstance(command, p.Kernel) else ()
        if any(buffer.space is p.Space.ARGUMENT for call in calls for buffer in call.written):
            return False
    return not plan.variables


class _Generaliser:
    def __init__(self) -> None:
        self.parameters: dict[Symbol, int] = {}
        self.symbols: dict[Atom, Symbol] = {}

    def parameter(self, value: int) -> Symbol:
        self.parameters[symbol := Symbol("n", 0 if value >= 0 else -np.inf)] = value
        return symbol

    def axes(self, axes: tuple[Symbol, ...]) -> tuple[Symbol, ...]:
        self.symbols.update((axis, Symbol("i", 0, self.dim(extent(axis)))) for axis in axes)
        return tuple(self.symbols[axis] for axis in axes)

    def atom(self, atom: Atom) -> Atom:
        if isinstance(atom, Compound):
            return Compound(atom.op, self.dim(atom.left), self.dim(atom.right))
        return self.symbols[atom]

    def dim(self, dim: Dim) -> Dim:
        terms: dict[tuple[Atom, ...], int] = {}
        for monomial, coefficient in dims.sorted_terms(dim) if dim != 0 else ():
            factors = [*map(self.atom, monomial)]
            if coefficient != 1 or not factors:
                factors.append(self.parameter(coefficient))
            terms[tuple(sorted(factors, key=lambda atom: atom.key))] = 1
        return dims.from_terms(terms)

    def nest(self, nest: LoopNest, inner_axes: tuple[Symbol, ...]) -> LoopNest:
        axes, inner_axes = self.axes(nest.axes), self.axes(inner_axes)
        literals = {arg for node in nest.nodes if node.op not in _ARITHMETIC for arg in node.args}
        nodes: list[Node] = []
        moved: list[int] = []
        for position, node in enumerate(nest.nodes):
            if node.op == "constant" and node.dtype == FLOAT32 and position not in literals:
                bits = self.parameter(int(np.frombuffer(node.data, np.uint32)[0]))
                nodes += [Node("index", INT32, offset=bits.dim), Node("bitcast", FLOAT32, (len(nodes),))]
            else:
                if node.op == "lookup":
                    self.symbols[node.data] = Symbol("k", -np.inf)
                data = self.symbols[node.data] if node.op == "lookup" else node.data
                args, offset = tuple(moved[arg] for arg in node.args), self.dim(node.offset)
                guard = tuple((self.dim(index), self.dim(size)) for index, size in node.guard)
                nodes.append(Node(node.op, node.dtype, args, data, offset, guard))
            moved.append(len(nodes) - 1)
        stores = tuple(store._replace(offset=self.dim(store.offset), value=moved[store.value]) for store in nest.stores)
        return LoopNest(axes, inner_axes, tuple(nodes), stores, nest.row_rank)


def _order_of_terms(nest: LoopNest, target: Target) -> tuple[tuple[Symbol, ...], int] | None:
    """The inner axes as the nest's own code nests them, and the lanes that the last is dealt into.

    None if that code adds in blocks.
    """
    from fuseflow.backends.cpu.vectorising import choose_vector_axis, lanes_across
    from fuseflow.backends.reducing import adds_in_blocks

    if nest.reduction is None or (node := nest.nodes[nest.reduction]).dtype.kind != "f":
        return nest.inner_axes, 1
    axis, lanes = choose_vector_axis(nest, target)
    lanes = lanes_across(axis, lanes) if axis is not None and axis in nest.inner_axes else 1
    if adds_in_blocks(node, dims.product(map(extent, nest.inner_axes)) // lanes):
        return None
    return tuple(sorted(nest.inner_axes, key=lambda other: other is axis)), lanes


def _invocation(nest: LoopNest, target: Target) -> Invocation | None:
    # The order in which a scatter's rows collide, and how float16 is rounded between nodes, are up to the generator.
    if any(store.when is not None for store in nest.stores) or any(node.dtype == FLOAT16 for node in nest.nodes):
        return None
    if (order := _order_of_terms(nest, target)) is None:
        return None
    general = (generaliser := _Generaliser()).nest(nest, order[0])
    parameters = *(generaliser.parameters[symbol] for symbol in general.sizes), order[1]
    if max(map(abs, parameters)) > HUGE:  # the walker's registers hold no more
        return None
    return Invocation((Routine(f"draft_{general.digest}", Draft(general), is_optimised=False),), (), parameters)


def drafts_of(plan: p.Plan, target: Target) -> dict[str, Invocation]:
    """By their digests, for the nests that are worth it."""
    kernels = (command for command in p.walk(plan.commands) if isinstance(command, p.Kernel))
    stages = [call.stage for kernel in kernels for call in kernel.calls]
    calls = Counter(stage.digest for stage in stages)
    nests = {stage.digest: stage for stage in stages if isinstance(stage, LoopNest) and not stage.sizes}
    drafts = {}
    for digest, nest in nests.items():
        is_small = dims.evaluate(nest.work, {}) * calls[digest] <= MAX_DRAFT_WORK
        if is_small and not is_linked(own_routine(nest)) and (invocation := _invocation(nest, target)):
            drafts[digest] = invocation
    return drafts
