"""Turns the region of a `fused` instruction into a loop nest. Its buffers are the parameters, then the results."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from fuseflow import errors
from fuseflow.ir import PRIMITIVES, Dim, Instr, Kind, Region, Value, dims
from fuseflow.ir.plan import held_as
from fuseflow.ir.program import BOOL, INT64, STRING, symbols_in
from fuseflow.ir.stages import LoopNest, Node, Store
from fuseflow.passes.accesses import Access, Domain, pad_source


class _NestBuilder:
    def __init__(self, region: Region) -> None:
        self.region, self.root = region, region.instrs[-1]
        self.domain = Domain(self.root)
        self.nodes: dict[Node, int] = {}
        self.elements: dict[tuple[Value, Access | None], int] = {}
        self.buffers = {value: number for number, value in enumerate(region.params + region.results)}

    def node(self, op: str, dtype: np.dtype, *args: int, **fields: Any) -> int:
        return self.nodes.setdefault(Node(op, held_as(dtype), args, **fields), len(self.nodes))

    def constant(self, value: Any, dtype: np.dtype) -> int:
        return self.node("constant", dtype, data=np.asarray(value, held_as(dtype)).tobytes())

    def index(self, dim: Dim, dtype: np.dtype) -> int:
        return self.node("index", dtype, offset=dim)

    def element(self, value: Value, access: Access | None) -> int:
        if access is not None and (value, access) not in self.elements:
            offset = dims.flatten_index(access.index, value.shape)
            return self.node("load", value.dtype, data=self.buffers[value], offset=offset, guard=access.guard)
        return self.elements[value, access]

    def look_up(self, instr: Instr, access: Access, indices: Sequence[Value], reads: Sequence[Access | None]) -> int:
        """Bind the symbols of indices that come from data, as 0 if out of range; gives whether all are in range."""
        valid = None
        for value, read, symbol, size in zip(
            indices, reads, self.domain.lookups[instr, access], instr.operands[0].shape
        ):
            index, zero = self.element(value, read), self.constant(0, value.dtype)
            if value.dtype != INT64 and dims.bounds(size)[1] >= 2**31:
                index, zero = self.node("cast", INT64, index), self.constant(0, INT64)
            dtype = value.dtype if dims.bounds(size)[1] < 2**31 else INT64
            inside = self.node(
                "and",
                BOOL,
                self.node("less_equal", BOOL, zero, index),
                self.node("less", BOOL, index, self.index(size, dtype)),
            )
            self.node("lookup", dtype, self.node("select", dtype, inside, index, zero), data=symbol)
            valid = inside if valid is None else self.node("and", BOOL, valid, inside)
        assert valid is not None
        return valid

    def compute(self, instr: Instr, access: Access, reads: Sequence[Access | None]) -> int:
        dtype, operands = instr.result.dtype, instr.operands
        match instr.op:
            case "constant" | "empty":
                return self.constant(instr.attrs.get("value", 0), dtype)
            case "iota":
                return self.index(access.index[0], dtype)
            case "dims":
                position, values = dims.flatten_index(access.index, instr.result.shape), instr.attrs["values"]
                chosen = self.index(values[0], dtype)
                for i, value in enumerate(values[1:], 1):
                    here = self.node("inside", BOOL, guard=((position - i, 1),))
                    chosen = self.node("select", dtype, here, self.index(value, dtype), chosen)
                return chosen
            case "gather":
                valid = self.look_up(instr, access, operands[1:], reads[1:])
                return self.node("select", dtype, valid, self.element(operands[0], reads[0]), self.constant(0, dtype))
        if PRIMITIVES[instr.op].compares and operands[0].dtype == STRING:  # equal strings may have different numbers
            raise errors.UnimplementedError(None, None, f"No kernel computes {instr.op} of strings, only a host call")
        args = [self.element(operand, read) for operand, read in zip(operands, reads)]
        if instr.op == "pad":
            guard, nodes = pad_source(instr, access.index).guard, list(self.nodes)
            is_zero = nodes[args[1]].op == "constant" and not any(nodes[args[1]].data)
            if not guard or (is_zero and nodes[args[0]].op == "load" and set(guard) <= set(nodes[args[0]].guard)):
                return args[0]
            return self.node("select", dtype, self.node("inside", BOOL, guard=guard), *args)
        if instr.kind is Kind.REDUCTION:
            return self.node("reduce" if instr.op == "reduce" else "scan", dtype, *args, data=instr.attrs["combine"])
        return (
            args[0] if instr.kind is Kind.VIEW or instr.op in ("assign", "copy") else self.node(instr.op, dtype, *args)
        )

    def root_stores(self, root: Instr, access: Access, reads: Sequence[Access | None]) -> list[Store]:
        buffer, shape = self.buffers[root.result], root.result.shape
        if root.op == "concat":
            axis, index = root.attrs["axis"], access.index
            places = [
                (*index[:axis], index[axis] + i * part.shape[axis], *index[axis + 1 :])
                for i, part in enumerate(root.operands)
            ]
            return [
                Store(buffer, dims.flatten_index(at, shape), self.element(part, access))
                for at, part in zip(places, root.operands)
            ]
        offset = dims.flatten_index(self.domain.stored_index(root, access), shape)
        store = Store(buffer, offset, self.element(root.operands[1], access))
        if root.op == "update":
            return [store]
        return [
            store._replace(combine=root.attrs["combine"], when=self.look_up(root, access, root.operands[2:], reads[2:]))
        ]

    def build(self) -> LoopNest:
        demands: dict[Value, dict[Access, Any]] = defaultdict(dict)
        demands[self.root.result][self.domain.root] = None
        for instr in reversed(self.region.instrs):
            if not demands[instr.result]:
                demands[instr.result][self.domain.alongside(instr)] = None
            for access in demands[instr.result]:
                demands[instr.result][access] = reads = self.domain.operand_accesses(instr, access)
                for operand, read in zip(instr.operands, reads):
                    if read is not None:
                        demands[operand][read] = None
        stores = []
        for instr in self.region.instrs:
            value = instr.result
            for access, reads in demands[value].items():
                if instr.kind in (Kind.UPDATE, Kind.CONCAT):
                    stores += self.root_stores(instr, access, reads)
                    continue
                self.elements[value, access] = self.compute(instr, access, reads)
                if value in self.buffers:
                    inner = instr.op == "cumulative" or self.domain.covers(value, access) == 1
                    offset = dims.flatten_index(access.index, value.shape)
                    stores.append(Store(self.buffers[value], offset, self.elements[value, access], inner))
        return LoopNest(tuple(self.domain.axes), tuple(self.domain.inner_axes), tuple(self.nodes), tuple(stores))


def _lookups_first(nest: LoopNest) -> LoopNest:
    """A gather's table may be computed in the same nest, from offsets that only the gather's own nodes define."""
    unbound = {node.data for node in nest.nodes if node.op == "lookup"}
    if not unbound:
        return nest
    moved: dict[int, int] = {}
    waiting = list(enumerate(nest.nodes))
    while waiting:
        candidates, waiting = waiting, []
        for i, node in candidates:
            is_bound = (node.offset == 0 and not node.guard) or unbound.isdisjoint(symbols_in(tuple(node.dims())))
            if is_bound and all(map(moved.__contains__, node.args)):
                moved[i] = len(moved)
                unbound.discard(node.data)
            else:
                waiting.append((i, node))
    if list(moved) == sorted(moved):
        return nest
    nodes = tuple(nest.nodes[i]._replace(args=tuple(moved[arg] for arg in nest.nodes[i].args)) for i in moved)
    stores = (s._replace(value=moved[s.value], when=None if s.when is None else moved[s.when]) for s in nest.stores)
    return replace(nest, nodes=nodes, stores=tuple(stores))


def loop_nest_of(region: Region) -> LoopNest:
    return _lookups_first(_NestBuilder(region).build())
