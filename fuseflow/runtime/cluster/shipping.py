"""Pickles a step's segments for a task in another process.

Their host calls are closures, which refer to the ops that made them. Those ops go as records with no edges, so that the
graph stays behind. Only a dataset takes along all that it depends on, since the task compiles its functions.
"""

from __future__ import annotations

import functools
import importlib
import io
import pickle
from collections.abc import Iterable
from typing import Any

import cloudpickle

from fuseflow.frontend.graph.graph import Graph
from fuseflow.frontend.graph.registry import OpDef, is_defined, op_def
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.ir import Expr, Origin, Symbol, dims

_EDGES = ("inputs", "control_inputs", "block", "definition")


def _polynomial(terms: list[tuple[tuple[dims.Atom, ...], int]]) -> Expr:
    return Expr({tuple(sorted(atoms, key=lambda atom: atom.key)): factor for atoms, factor in terms})


def _definition(module: str, op_type: str) -> OpDef:
    importlib.import_module(module)
    return op_def(op_type)


def _cached(function: Any, size: int | None) -> Any:
    return functools.lru_cache(size)(function)


class _Packer(cloudpickle.Pickler):
    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file, protocol=pickle.HIGHEST_PROTOCOL)
        self.seen: set[Operation] = set()
        self.unsent: list[Operation] = []

    def persistent_id(self, x: Any) -> Any:
        """An op is only named here, and follows later: a long chain of them would overflow the stack."""
        if isinstance(x, Operation | Tensor):
            op = x if isinstance(x, Operation) else x.op
            if op not in self.seen:
                self.seen.add(op)
                self.unsent.append(op)
            return x.name
        return "" if isinstance(x, Graph) else None

    def reducer_override(self, x: Any) -> Any:
        match x:
            case Origin():
                return Origin, (x.type, x.name, x.file, x.line, x.name)  # an error finds its op again by that name
            case Symbol():  # it gets a serial number of the task's
                return Symbol, (x.name, x.low, x.limit, x.seen)
            case dims.Compound():
                return dims.Compound, (x.op, x.left, x.right)
            case Expr():
                return _polynomial, (list(x.terms.items()),)
            case OpDef() if not x.is_users and x.lower.__module__.startswith("fuseflow.") and is_defined(x.type):
                return _definition, (x.lower.__module__, x.type)
            case functools._lru_cache_wrapper() if "<locals>" in x.__wrapped__.__qualname__:
                return _cached, (x.__wrapped__, x.cache_info().maxsize)
        return super().reducer_override(x)


def _without_edges(op: Operation) -> dict[str, Any]:
    """The rules of a user's op are applied when it runs, and look at its inputs."""
    fields = {name: value for name, value in vars(op).items() if name not in _EDGES}
    return fields | {"inputs": op.inputs} if op.definition.is_users else fields


def pack(content: Any, symbols: Iterable[Symbol], with_edges: bool) -> bytes:
    """`symbols` are those of the content. They go first, since normal forms depend on their order."""
    file = io.BytesIO()
    packer = _Packer(file)
    packer.dump((sorted(symbols, key=lambda symbol: symbol.key), content))
    while packer.unsent:
        ops, packer.unsent = packer.unsent, []
        records: list[tuple[Any, Any]] = [(op, vars(op) if with_edges else _without_edges(op)) for op in ops]
        packer.dump(records + [(y, vars(y) | {"_consumers": []}) for op in ops for y in op.outputs])
    packer.dump([])
    return file.getvalue()


class Unpacker:
    """For one session. An op that comes twice is one object."""

    def __init__(self) -> None:
        self._named: dict[str, Any] = {"": Graph()}

    def _element(self, name: str) -> Any:
        return self._named.setdefault(name, object.__new__(Tensor if ":" in name else Operation))

    def unpack(self, data: bytes) -> Any:
        class Reader(pickle.Unpickler):
            persistent_load = staticmethod(self._element)

        reader = Reader(io.BytesIO(data))
        _, content = reader.load()
        while records := reader.load():
            for element, fields in records:
                if "definition" not in vars(element):  # which comes with the edges
                    vars(element).update(fields)
        return content
