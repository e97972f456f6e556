"""Whether fusing pays: what is cheap enough to compute again, and how large a loop body may grow."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from fuseflow.ir import PRIMITIVES, Instr, Kind, Shape, Value, dims
from fuseflow.ir.memos import memoised
from fuseflow.ir.stages import estimate
from fuseflow.passes.accesses import lead_of

MAX_REPEATED_COST = 4  # vector instructions: about what storing and loading a value costs
MAX_EXTRA_READ = 1.5  # computing a value again may read this many times what loading it would
MAX_GROUP_COST = 400  # beyond this, registers spill and LLVM's time grows faster than the body
MAX_EXTRA_VISITS = 1.1  # so that a border, where a padded value is computed in vain, is no reason to store it
MAX_PAD_VISITS = 4  # to each element, by a reduction
MAX_SIBLING_DISTANCE = 8  # groups
MAX_SEARCHED_INPUTS = 48
MAX_ACCESSES = 9  # of one value in one loop body
MAX_INDEX_DIVISIONS = 64  # each reshape of a transpose may double them


@memoised
def is_intricate(index: Shape) -> bool:
    """Whether an index has grown too large to be taken through another view."""
    return sum(map(len, map(dims.compounds_of, index))) > MAX_INDEX_DIVISIONS


# Even a free instruction counts a little, as a load, so that no body grows without end.
COSTS = {op: max(1, primitive.cost) for op, primitive in PRIMITIVES.items()}
FREE = frozenset(op for op, primitive in PRIMITIVES.items() if primitive.kind in (Kind.SOURCE, Kind.VIEW))
_POINTWISE = frozenset(op for op, primitive in PRIMITIVES.items() if primitive.kind in (Kind.ELEMENTWISE, Kind.VIEW))
_REPEATABLE = FREE | {op for op in (*_POINTWISE, "pad") if PRIMITIVES[op].cost <= MAX_REPEATED_COST}

elements = memoised(estimate)


def cheap_values(instrs: Iterable[Instr]) -> set[Value]:
    """The values that are better computed wherever they are used than stored."""
    recipes: dict[Value, tuple[int, dict[Value, int]]] = {}  # the cost, and the elements read of each stored value
    for instr in instrs:
        if (op := instr.op) not in _REPEATABLE:
            continue
        size, cost = elements(instr.result.size), PRIMITIVES[op].cost
        reads = {instr.result: size} if op == "constant" and size > 1 else {}
        for operand in dict.fromkeys(instr.operands):
            if operand in recipes:
                more, read = recipes[operand]
                cost += more
                for value, count in read.items():
                    reads[value] = count if count < size else size
            else:
                reads[operand] = min(elements(operand.size), size)
        if op in FREE or (cost <= MAX_REPEATED_COST and sum(reads.values()) <= MAX_EXTRA_READ * size):
            recipes[instr.result] = cost, reads
    return set(recipes)


def shared_inputs(root: Instr, producers: Mapping[Value, Instr]) -> set[Value]:
    """The near values, as large as its loops, that `root` is computed from. Two roots gain by sharing any."""
    least = elements(lead_of(root).size)
    found = [x for x in root.operands[root.kind is Kind.UPDATE :] if elements(x.size) >= least]
    seen, shared = set(found), set()
    for value in found:
        producer = producers.get(value)
        if producer is None or producer.op not in ("constant", "broadcast"):
            shared.add(value)
        if producer is not None and producer.op in _POINTWISE and len(found) < MAX_SEARCHED_INPUTS:
            for operand in producer.operands:
                if operand not in seen and elements(operand.size) >= least:
                    found.append(operand)
            seen.update(producer.operands)
    return shared
