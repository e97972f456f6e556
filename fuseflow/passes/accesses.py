"""Which elements of its operands an instruction reads for one element of its result."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from fuseflow.ir import Dim, Instr, Kind, Shape, Symbol, Value, dims
from fuseflow.ir.memos import memoised
from fuseflow.ir.program import symbols_in
from fuseflow.ir.stages import Guard


class Access(NamedTuple):
    """An element. Where the guard fails, the index may be out of range and the value is not used."""

    index: Shape  # type: ignore[assignment]
    guard: Guard = ()


SCALAR = Access(())


@memoised
def _reshaped(index: Shape, shape: Shape, source: Shape) -> Shape:
    # Axes that are the same at either end keep their index, in range or not.
    front = back = 0
    while front < min(len(shape), len(source)) and shape[front] == source[front]:
        front += 1
    while back < min(len(shape), len(source)) - front and shape[-1 - back] == source[-1 - back]:
        back += 1
    end = len(shape) - back
    offset = dims.flatten_index(index[front:end], shape[front:end])
    return index[:front] + dims.unflatten_index(offset, source[front : len(source) - back]) + index[end:]


@memoised
def _stepped(index: Shape, starts: Shape, steps: tuple[int, ...]) -> Shape:
    return tuple([start + step * i for start, step, i in zip(starts, steps, index)])


def stepped(instr: Instr, index: Shape) -> Shape:
    return _stepped(index, instr.attrs["starts"], instr.attrs["steps"])


@memoised
def _unbroadcast(index: Shape, shape: Shape, source: Shape) -> Shape:
    ends = zip(index[len(shape) - len(source) :], shape[len(shape) - len(source) :], source)
    return tuple([0 if own == 1 else i if own == size else dims.minimum(i, own - 1) for i, size, own in ends])


def view_index(instr: Instr, index: Shape) -> Shape:
    source, shape = instr.operands[0].shape, instr.result.shape
    match instr.op:
        case "reshape":
            return _reshaped(index, shape, source)
        case "broadcast":
            return _unbroadcast(index, shape, source)
        case "slice":
            return stepped(instr, index)
    result, attrs = list(index[: len(source)]), instr.attrs
    if instr.op == "transpose":
        for axis, i in zip(attrs["perm"], index):
            result[axis] = i
    else:
        for axis, step, dilation, i in zip(attrs["axes"], attrs["steps"], attrs["dilations"], index[len(source) :]):
            result[axis] = result[axis] * step + i * dilation
    return tuple(result)


def offset_through_views(value: Value, index: Shape, producers: Mapping[Value, Instr]) -> tuple[Value, Dim]:
    """The value that `value` is a view of, and the element's offset there."""
    while (instr := producers.get(value)) is not None and instr.kind is Kind.VIEW:
        value, index = instr.operands[0], view_index(instr, index)
    return value, dims.flatten_index(index, value.shape)


def pad_source(instr: Instr, index: Shape) -> Access:
    """The element that a pad holds here, guarded by whether it holds one."""
    return _unpadded(index, instr.attrs["starts"], instr.attrs["steps"], instr.operands[0].shape)


@memoised
def _unpadded(index: Shape, starts: Shape, steps: tuple[int, ...], shape: Shape) -> Access:
    source: list[Dim] = []
    guard: list[tuple[Dim, Dim]] = []
    for i, start, step, size in zip(index, starts, steps, shape):
        source.append((i - start) // step)
        guard += [(source[-1], size), ((i - start) % step, 1)]
    return Access(tuple(source), open_conditions(guard))


def open_conditions(guard: Sequence[tuple[Dim, Dim]]) -> Guard:
    return tuple(pair for pair in dict.fromkeys(guard) if not dims.proves_within(*pair))


def lead_of(root: Instr) -> Value:
    """The value that has one element for each point of the loops that `root` needs."""
    return root.operands[1] if root.kind is Kind.UPDATE else root.operands[0] if root.op == "concat" else root.result


@memoised
def _loops(shape: Shape, scanned: int | None) -> tuple[tuple[Symbol, ...], tuple[Symbol, ...], Access]:
    """The parallel axes and the inner one that run over `shape`, and the element that they are at."""
    axes = {i: dims.axis(position, shape[i]) for position, i in enumerate(i for i, n in enumerate(shape) if n != 1)}
    index = tuple(axes[i].dim if i in axes else 0 for i in range(len(shape)))
    inner = (axes.pop(scanned),) if scanned in axes else ()
    return tuple(axes.values()), inner, Access(index)


class Domain:
    """The loops of a group of instructions. Its root, the last, sets the parallel axes; a reduction adds inner ones."""

    def __init__(self, root: Instr) -> None:
        lead = lead_of(root)
        axes, inner_axes, self.root = _loops(lead.shape, root.attrs["axis"] if root.op == "cumulative" else None)
        self.axes, self.inner_axes = axes, list(inner_axes)
        self.lookups: dict[tuple[Instr, Access], tuple[Symbol, ...]] = {}
        self.has_reduction = False
        self._symbols = len(axes) + len(inner_axes)  # how many it has made
        # The sizes and offsets of values that have one element for each point: outside the inner loops, then inside.
        self.points = [(lead.size, dims.flatten_index(self.root.index, lead.shape))]

    def _new_symbol(self, size: Dim, name: str) -> Symbol:
        self._symbols += 1
        return dims.axis(self._symbols - 1, size, name)

    def _inner_index(self, size: Dim) -> Dim:
        if size == 1:
            return 0
        self.inner_axes.append(self._new_symbol(size, "i"))
        return self.inner_axes[-1].dim

    def alongside(self, sibling: Instr) -> Access:
        """The element that another root, with as many points, computes at the same time."""
        return Access(dims.unflatten_index(self.points[0][1], lead_of(sibling).shape))

    def covers(self, value: Value, access: Access) -> int | None:
        """Whether the access visits each element once, in order: 0 if outside the inner loops, 1 if inside."""
        point = value.size, dims.flatten_index(access.index, value.shape)
        return self.points.index(point) if not access.guard and point in self.points else None

    def visits(self, access: Access) -> Dim:
        """How often an access is evaluated."""
        if not (used := symbols_in(access.index)):
            return 1
        is_inside = self.lookups or (self.inner_axes and not set(used).isdisjoint(self.inner_axes))
        return self.points[-1 if is_inside else 0][0]

    def _look_up(self, instr: Instr, access: Access, count: int) -> Shape:
        if (instr, access) not in self.lookups:
            self.lookups[instr, access] = tuple(self._new_symbol(size, "j") for size in instr.operands[0].shape[:count])
        return tuple(symbol.dim for symbol in self.lookups[instr, access])

    def stored_index(self, root: Instr, access: Access) -> Shape:
        """Where an update or a scatter writes."""
        if root.op == "update":
            return stepped(root, access.index)
        indices = root.operands[2:]
        return self._look_up(root, access, len(indices)) + access.index[indices[0].rank :]

    def operand_accesses(self, instr: Instr, access: Access) -> Sequence[Access | None]:
        """None for the operand that an update writes into. For a reduction, this is asked only once."""
        operands = instr.operands
        if instr.kind is Kind.ELEMENTWISE:
            return [access if operand.rank else SCALAR for operand in operands]
        index, guard = access
        match instr.kind:
            case Kind.VIEW:
                return [Access(source, guard) if (source := view_index(instr, index)) else SCALAR]
            case Kind.LOOKUP if instr.op == "pad":
                source, inside = pad_source(instr, index)
                return [Access(source, tuple(dict.fromkeys(guard + inside))), SCALAR]
            case Kind.LOOKUP:
                rank, count = operands[1].rank, len(operands) - 1
                not_empty = open_conditions([(0, size) for size in operands[0].shape[:count]])
                table = Access(self._look_up(instr, access, count) + index[rank:], guard + not_empty)
                return [table] + [Access(index[:rank], guard) if rank else SCALAR] * count
            case Kind.UPDATE:
                return [None, access, *(Access(index[: x.rank]) for x in operands[2:])]
            case Kind.REDUCTION:
                self.has_reduction = True
                if instr.op == "reduce":
                    (x,), kept, axes = operands, iter(index), instr.attrs["axes"]
                    index = tuple(self._inner_index(n) if i in axes else next(kept) for i, n in enumerate(x.shape))
                    self.points.append((x.size, dims.flatten_index(index, x.shape)))
                return [Access(index)]
        return [access if operand.rank else SCALAR for operand in operands]
