"""The If op and its lowering."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from fuseflow import errors
from fuseflow.frontend.control.blocks import Chooser, Holder, captures, holder_op, visible
from fuseflow.frontend.control.histories import History, Tape, as_part
from fuseflow.frontend.control.records import (
    Element,
    Local,
    Part,
    as_value,
    bound,
    covering,
    defined_by,
    is_local,
    outer_shape,
    parts_of,
    rebuilt,
)
from fuseflow.frontend.control.regions import Outcome, as_predicate, lower_block, lower_block_or_fail
from fuseflow.frontend.graph.graph import Block
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.lowering.lowering import Lowering, VariableRef
from fuseflow.frontend.lowering.pruning import Target, needed_ops, prune, with_inner
from fuseflow.ir import Instr, Region, Value


class Branch(NamedTuple):
    block: Block
    results: list[Tensor]


class Conditional(Holder):
    """An If op. Its inputs are the predicate and what the branches capture."""

    def __init__(self, predicate: Tensor, if_true: Branch, if_false: Branch) -> None:
        super().__init__()
        self.predicate, self.branches = visible(predicate), (if_true, if_false)
        self.blocks = (if_true.block, if_false.block)
        self.captured = list(dict.fromkeys(captures(*if_true) + captures(*if_false)))
        pairs = zip(if_true.results, if_false.results, strict=True)
        types = [(x.dtype, x.shape.most_specific_compatible_shape(y.shape)) for x, y in pairs]
        self.create("If", [self.predicate, *self.captured], types)

    def targets(self, branch: Branch, wanted: frozenset[int]) -> dict[int, Tensor]:
        """The tensors of one branch that give these outputs."""
        return {i: x for i, x in enumerate(branch.results) if i in wanted} | self.histories(wanted, branch.block)

    def find_needs(self, wanted: frozenset[int]) -> Sequence[Target]:
        needs: list[Target] = [self.predicate]
        for branch in self.branches:
            needs += prune(self.targets(branch, wanted).values(), (), branch.block).outside
        return needs

    def wait_for(self, choose: Chooser) -> None:
        for block, results in self.branches:
            results[0] = self._after(choose(list(block.ops)), results[0], block)


@holder_op("If")
def lower_if(b: Lowering, wanted: frozenset[int], *, regions: Conditional) -> Mapping[int, Any]:
    predicate = as_predicate(b, b.result(regions.predicate))
    if (known := b.known(predicate)) is not None:
        outcome = _lower_taken(b, regions, wanted, regions.branches[not known])
    else:
        outcome = _lower_both(b, regions, wanted, predicate)
    for ref, value in outcome.written.items():
        b.write(ref, value)
    return dict.fromkeys(wanted, History()) | outcome.elements


def _lower_taken(b: Lowering, regions: Conditional, wanted: frozenset[int], branch: Branch) -> Outcome:
    outcome = lower_block(b, branch.block, regions.targets(branch, wanted))
    for i in regions.histories(wanted, branch.block):
        outcome.elements[i] = Tape([], [], ()).history(outcome.elements[i], {})
    return outcome


class _Side:
    """One branch on its way to a region."""

    def __init__(self, b: Lowering, regions: Conditional, wanted: frozenset[int], branch: Branch) -> None:
        self.instrs: list[Instr] = []
        self.results: list[Value] = []
        with b.resumed(self.instrs):
            outcome = lower_block_or_fail(b, branch.block, regions.targets(branch, wanted))
        self.error = outcome.error
        self.kept = {} if self.error else {i: outcome.elements.pop(i) for i in regions.histories(wanted, branch.block)}
        self.elements: dict[Any, Element] = {**outcome.elements, **outcome.written}


def _stand_in(b: Lowering, part: Part, local: Local) -> Part:
    """What one branch gives for a part that only the other has."""
    if not is_local(part, local):
        return part
    return b.empty(outer_shape(part.shape, local), part.dtype) if isinstance(part, Value) else 0


def _is_only_user(b: Lowering, regions: Conditional, variable: Operation) -> bool:
    """Whether nothing of the step but this cond can see the variable, which may so go without a value."""
    inside, tensor = set(with_inner(regions.op)), variable.outputs[0]
    reached = {part for op in needed_ops(b.fetches, b.inputs.feeds) for part in with_inner(op)}
    outside = (op for op in tensor.consumers() if op in reached and op not in inside)
    return tensor not in b.fetches and all(op.type == "If" and regions.op in with_inner(op) for op in outside)


def _left_unset(b: Lowering, variable: Operation) -> None:
    """Has a run that comes here take away the stand-in that it gives the variable."""
    unset = b.inputs.unset
    unset.setdefault(variable, False)

    def note() -> list[Any]:
        unset[variable] = True
        return []

    b.host(note, [], [])


def _match(b: Lowering, regions: Conditional, side: _Side, other: _Side, local: Local, predicate: Value) -> None:
    """Gives `side` each element that `other` has, in the same form."""
    for key, element in other.elements.items():
        if key in side.elements:
            side.elements[key] = covering(b, side.elements[key], element, local)
        elif side.error:
            side.elements[key] = rebuilt(element, {k: _stand_in(b, x, local) for k, x in parts_of(element).items()})
        elif b.is_initialised(key, latest=True):
            side.elements[key] = b.latest(key)
        elif isinstance(element, Value) and not b.inputs.is_shared and _is_only_user(b, regions, key.owner):
            _left_unset(b, key.owner)
            side.elements[key] = b.zeros(outer_shape(element.shape, local), element.dtype)
        else:
            b.static(predicate, f"the predicate of a cond that initialises {key.owner.name} in only one branch")


def _declared_rank(output: Tensor) -> int | None:
    copies = [user.outputs[0] for user in output.consumers() if user.type == "Identity"]
    return next((x.shape.rank for x in (output, *copies) if x.shape.rank is not None), None)


def _refuse_undeclared_ranks(b: Lowering, regions: Conditional, sides: Sequence[_Side], predicate: Value) -> None:
    """Of two branches whose ranks differ, the one that breaks a `set_shape` fails, and only when it is taken."""
    for i, output in enumerate(regions.op.outputs):
        ranks = [x.rank for side in sides if isinstance(x := side.elements.get(i), Value)]
        if len(set(ranks)) == 2 and (declared := _declared_rank(output)) in ranks:
            with suppress(errors.UnimplementedError):
                b.static(predicate, "the predicate")  # a fed one picks its branch
            side, rank = next(pair for pair in zip(sides, ranks) if pair[1] != declared)
            message = f"a branch gives a tensor of rank {rank} where rank {declared} is declared"
            with b.resumed(side.instrs):
                b.check(b.constant(False), message, error=errors.UnimplementedError)
            side.error, side.elements, side.kept = b.error(errors.UnimplementedError, message), {}, {}


def _lower_both(b: Lowering, regions: Conditional, wanted: frozenset[int], predicate: Value) -> Outcome:
    sides = first, second = [_Side(b, regions, wanted, branch) for branch in regions.branches]
    if first.error and second.error:
        with suppress(errors.UnimplementedError):
            b.static(predicate, "the predicate")  # a fed one then picks its own error
        raise first.error
    _refuse_undeclared_ranks(b, regions, sides, predicate)
    for side, other in ((first, second), (second, first)):
        with b.resumed(side.instrs):
            _match(b, regions, side, other, defined_by(first.instrs + second.instrs), predicate)
    local = defined_by(first.instrs + second.instrs)

    pairs: dict[Any, tuple[Part, Part]] = {}
    for key, element in first.elements.items():
        others = parts_of(second.elements[key])
        pairs |= {(key, name): (x, others[name]) for name, x in parts_of(element).items()}
    tapes = [Tape(side.kept.values(), side.instrs, local) for side in sides]
    for side, other, tape in zip(sides, (second, first), tapes):
        with b.resumed(other.instrs):
            for item in tape.stored:
                own, absent = as_part(item), _stand_in(b, as_part(item), local)
                pairs[item] = (own, absent) if side is first else (absent, own)

    differing = {key: pair for key, pair in pairs.items() if pair[0] != pair[1]}
    for pair in differing.values():
        for side, part in zip(sides, pair):
            with b.resumed(side.instrs):
                side.results.append(as_value(b, part))
        if first.results[-1].rank != second.results[-1].rank:
            b.static(predicate, "the predicate of a cond whose branches give tensors of different ranks")
    values = b.cond(predicate, *(Region((), tuple(side.instrs), tuple(side.results)) for side in sides))
    results = dict(zip(differing, values))

    outcome = Outcome()
    for key, element in first.elements.items():
        merged = {name: results[key, name] for name in parts_of(element) if (key, name) in results}
        parts = {name: x if isinstance(pairs[key, name][0], Value) else bound(b, x) for name, x in merged.items()}
        into: dict[Any, Any] = outcome.written if isinstance(key, VariableRef) else outcome.elements
        into[key] = rebuilt(element, parts)
    for side, tape in zip(sides, tapes):
        outcome.elements |= {i: tape.history(element, results) for i, element in side.kept.items()}
    return outcome
