"""Whether fusing pays: what is cheap enough to compute again, and how large a loop body may grow."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from fuseflow.ir import PRIMITIVES, Instr, Kind, Shape, Value, dims
from fuseflow.ir.stages import estimate
from fuseflow.passes.accesses import lead_of

MAX_REPEATED_COST = 4  # vector instructions: about what storing and loading a value costs
MAX_EXTRA_READ = 1.5  # computing a value again may read this many times what loading it would
MAX_GROUP_COST = 400  # beyond this, registers spill and LLVM's time grows faster than the body
MAX_EXTRA_VISITS = 1.1  # so that a border, where a padded value is computed in vain, is no reason to store it
MAX_SIBLING_DISTANCE = 8  # groups
MAX_SEARCHED_INPUTS = 48
MAX_ACCESSES = 9  # of one value in one loop body
MAX_INDEX_DIVISIONS = 64  # each reshape of a transpose may double them


def is_intricate(index: Shape) -> bool:
    """Whether an index has grown too large to be taken through another view."""
    return sum(1 for dim in index for _ in dims.compounds_of(dim)) > MAX_INDEX_DIVISIONS


def cost_of(instr: Instr) -> int:
    """Even a free instruction counts a little, as a load, so that no body grows without end."""
    return max(1, PRIMITIVES[instr.op].cost)


def cheap_values(instrs: Iterable[Instr]) -> set[Value]:
    """The values that are better computed wherever they are used than stored."""
    recipes: dict[Value, tuple[int, dict[Value, int]]] = {}  # the cost, and the elements read of each stored value
    for instr in instrs:
        if instr.kind not in (Kind.SOURCE, Kind.VIEW, Kind.ELEMENTWISE) and instr.op != "pad":
            continue
        size, cost = estimate(instr.result.size), PRIMITIVES[instr.op].cost
        reads = {instr.result: size} if instr.op == "constant" and size > 1 else {}
        for operand in dict.fromkeys(instr.operands):
            more, read = recipes.get(operand) or (0, {operand: estimate(operand.size)})
            cost += more
            reads.update((value, min(count, size)) for value, count in read.items())
        is_free = instr.kind in (Kind.SOURCE, Kind.VIEW)
        if is_free or (cost <= MAX_REPEATED_COST and sum(reads.values()) <= MAX_EXTRA_READ * size):
            recipes[instr.result] = cost, reads
    return set(recipes)


def shared_inputs(root: Instr, producers: Mapping[Value, Instr]) -> set[Value]:
    """The near values, as large as its loops, that `root` is computed from. Two roots gain by sharing any."""
    least = estimate(lead_of(root).size)
    found = [x for x in root.operands[root.kind is Kind.UPDATE :] if estimate(x.size) >= least]
    seen = set(found)
    for value in found:
        producer = producers.get(value)
        if producer and producer.kind in (Kind.ELEMENTWISE, Kind.VIEW) and len(found) < MAX_SEARCHED_INPUTS:
            found += [x for x in producer.operands if x not in seen and estimate(x.size) >= least]
            seen.update(producer.operands)
    return {x for x in found if x not in producers or producers[x].op not in ("constant", "broadcast")}
