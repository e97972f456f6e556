"""Writes what the C files need to know of one step, in the types of `tables.h`, and the file of its arrays."""

from __future__ import annotations

import itertools
import math
import os
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, BinaryIO

import numpy as np
import xxhash

from fuseflow import errors
from fuseflow.backends.cpu.bytecode import RESUME, Bytecode
from fuseflow.backends.cpu.pools import LINE, Header, Own, Shared, Walker
from fuseflow.backends.cpu.routines import Routine, invocation_of
from fuseflow.backends.cpu.standalone.c_text import quoted
from fuseflow.backends.cpu.standalone.contents import Contents, Port, Version
from fuseflow.backends.cpu.standalone.header import status_of
from fuseflow.backends.exits import results_in_place
from fuseflow.backends.strings import Strings
from fuseflow.ir import Dim, Expr, Instr, dims
from fuseflow.ir import plan as p
from fuseflow.ir.alignment import ALIGNMENT
from fuseflow.ir.faults import fill_in
from fuseflow.ir.program import STRING

DATA_FILE = "written_data.bin"
MAX_DATA_BYTES = 2**31 - 2**26  # code and data must lie within 2 GiB of each other


def _braced(*items: Any) -> str:
    return f"{{{', '.join(map(str, items))}}}"


def _record(**fields: Any) -> str:
    return _braced(*(f".{name} = {value}" for name, value in fields.items()))


def _list(type_: str, items: Iterable[Any]) -> str:
    return f"(const {type_}[]){{{text}}}" if (text := ",\n".join(map(str, items))) else "NULL"


def _words_of(ports: Sequence[Port]) -> list[int]:
    """Where each begins in the header's structure, and where that ends."""
    return [*itertools.accumulate((1 + len(port.shape) for port in ports), initial=0)]


class Tables:
    """It writes the arrays to `data` as it meets them, and gathers the `routines` that must be compiled."""

    def __init__(self, contents: Contents, data: BinaryIO) -> None:
        self.contents, self._data = contents, data
        self.routines: dict[str, Routine] = {}  # by their names in a Session; their own are the library's
        self._offsets: dict[bytes, int] = {}

    def symbol_of(self, routine: Routine) -> str:
        """Named after the library, so that several can be linked into one program."""
        renamed = routine._replace(name=f"fuseflow_{self.contents.name}_{len(self.routines)}")
        return self.routines.setdefault(routine.name, renamed).name

    def address_of(self, array: np.ndarray) -> str:
        """Versions share the arrays that they have in common."""
        data = np.ascontiguousarray(array).reshape(-1).view(np.uint8).data
        if (digest := xxhash.xxh3_128_digest(data)) not in self._offsets:
            self._data.write(bytes(-self._data.tell() % ALIGNMENT))
            self._offsets[digest] = offset = self._data.tell()
            if offset + len(data) > MAX_DATA_BYTES:
                message = f"A library holds at most {MAX_DATA_BYTES >> 20} MiB of weights, and this step has more"
                raise errors.ResourceExhaustedError(None, None, message)
            self._data.write(data)
        return f"DATA + {self._offsets[digest]}"

    def _infos(self, name: str, ports: Sequence[Port]) -> str:
        records = (
            _braced(
                quoted(port.name),
                quoted(port.dtype.name),
                port.dtype.itemsize,
                math.prod(size or 0 for size in port.shape) * port.dtype.itemsize,
                len(port.shape),
                _list("int64_t", (-1 if size is None else size for size in port.shape)),
            )
            for port in ports
        )
        return f"static const PUBLIC(info) {name}[] = {_braced(*records, '{0}')};"

    def _numbers(self) -> dict[str, int]:
        contents = self.contents
        layouts = {
            f"{kind.__name__.upper()}_{word.name}": word.value for kind in (Header, Shared, Own) for word in kind
        }
        return layouts | {
            "LINE": LINE,
            "RESUME": RESUME,
            "ALIGNMENT": ALIGNMENT,
            "MAX_THREADS": contents.target.threads,
            "INPUT_COUNT": len(contents.inputs),
            "INPUT_WORDS": _words_of(contents.inputs)[-1],
            "OUTPUT_COUNT": len(contents.outputs),
            "VARIABLE_COUNT": len(contents.variables),
            "VERSION_COUNT": len(contents.versions),
        }

    def text(self) -> str:
        contents, name = self.contents, self.contents.name
        walk, work = (self.symbol_of(Routine(entry.value, entry)) for entry in (Walker.WALK, Walker.WORK))
        versions = [_VersionTable(self, version).text() for version in contents.versions]
        written = {number - len(contents.outputs) for version in contents.versions for number in version.results}
        initials = [_braced(self.address_of(value), int(i in written)) for i, value in enumerate(contents.values)]
        features = [_braced(quoted(need.name), *need[1:]) for need in contents.processor.needs]
        expectations = [quoted(f"but must be {port.type_text}") for port in contents.inputs]
        data = f"fuseflow_{name}_data"
        embedding = f'.pushsection .rodata; .balign {ALIGNMENT}; {data}: .incbin "{DATA_FILE}"; .byte 0; .popsection'
        lines = [
            f"#define PUBLIC(word) {name}_##word",
            f"#define STATUS(word) {name.upper()}_##word",
            f"#define PROCESSOR {quoted(contents.processor.description)}",
            f"#define DATA {data}",
            f"#define WALK {walk}",
            f"#define WORK {work}",
            f"enum {_braced(*(f'{key} = {number}' for key, number in self._numbers().items()))};",
            f"__asm__({quoted(embedding)});",
            "extern HIDDEN const char DATA[];",
            "HIDDEN int64_t WALK(void *frame, void *arrays);",
            *(f"HIDDEN void {routine.name}(void *);" for routine in self.routines.values() if routine.name != walk),
            self._infos("inputs", contents.inputs),
            self._infos("outputs", contents.outputs),
            self._infos("variables", contents.variables),
            f"static const int input_words[] = {_braced(*_words_of(contents.inputs))};",
            f"static const char *const expectations[] = {_braced(*expectations, 'NULL')};",
            f"static const struct initial initials[] = {_braced(*initials, '{0}')};",
            f"static const struct feature features[] = {_braced(*features, '{0}')};",
            f"static const struct version versions[] = {_braced(*versions)};",
        ]
        return "\n".join(lines) + "\n"


class _VersionTable:
    def __init__(self, tables: Tables, version: Version) -> None:
        self.tables, self.contents, self.version, self.plan = tables, tables.contents, version, version.plan
        self.bytecode = Bytecode(version.plan, lambda stage: invocation_of(stage, tables.contents.target))

    def _sizes(self, sizes: Iterable[Dim]) -> str:
        start, registers = self.bytecode.formula(sizes)
        return _braced(start, len(registers), _list("int", registers))

    def _array(self, buffer: p.Buffer, dtype: np.dtype, shape: Sequence[Dim]) -> str:
        address = self.bytecode.register(buffer)
        return _braced(address, int(not shape), f"'{dtype.kind}'", dtype.itemsize, self._sizes(shape))

    def _result(self, position: int, placed: p.Placed, route: str) -> str:
        number, outputs = self.version.results[position], self.contents.outputs
        port = outputs[number] if number < len(outputs) else self.contents.variables[number - len(outputs)]
        shape = placed.value.shape[: len(port.shape)]
        if number >= len(outputs) and (
            shape != port.shape or placed.value.rank > len(shape) + (port.dtype.kind == "c")
        ):
            message = f'The step may change the shape of the variable "{port.name}", which in a library is fixed'
            raise errors.UnimplementedError(None, None, message)
        return _braced(number, route, self._array(placed.buffer, port.dtype, shape))

    def _results(self) -> Iterator[str]:
        plan = self.plan
        in_place = results_in_place(plan, self.version.updates.items())
        unclaimed = {p.Placed(p.Buffer(p.Space.OUTPUT, number), value) for number, value in enumerate(plan.outputs)}
        for position, placed in enumerate(plan.results):
            route = "IN_PLACE" if position in in_place else "DIRECT" if placed in unclaimed else "COPIED"
            unclaimed.discard(placed)
            yield self._result(position, placed, route)
        assert not unclaimed

    def _piece(self, piece: str | p.Placed | Instr) -> str:
        if isinstance(piece, str):
            return _record(text=quoted(piece))
        if isinstance(piece, Instr):
            sizes = self._sizes(piece.attrs["values"])
            return _record(detail=_braced("NONE", int(not piece.result.rank), "'i'", 8, sizes))
        if piece.buffer.space is p.Space.CONSTANT:
            array = self.plan.constants[piece.buffer.number]
            if array.size == piece.value.size:
                return self._piece(fill_in("{}", [array.reshape(piece.value.shape)]))
        if piece.value.dtype == STRING:  # one that the run chooses; the library has only its number
            return self._piece("...")
        return _record(detail=self._array(piece.buffer, piece.value.dtype, piece.value.shape))

    def _check(self, check: p.Check) -> str:
        """Its message has the name of the user's file, but not its folder nor its text: a library is handed on."""
        texts, origin = check.instr.attrs["message"].split("{}", len(check.details)), check.instr.origin
        pieces = [*itertools.chain.from_iterable(zip(texts, check.details)), texts[-1]]
        if origin:
            pieces.insert(0, f'{origin.type} "{origin.name}": ')
        if origin and origin.file.endswith(".py"):
            pieces.append(f"\n  made at {os.path.basename(origin.file)}:{origin.line}")
        shown = [self._piece(piece) for piece in pieces if piece != ""]
        kept = [self._result(position, placed, "COPIED") for position, placed in check.kept]
        lists = _list("struct piece", shown), check.finished, len(kept), _list("struct result", kept)
        return _list("struct check", [_braced(status_of(check), len(shown), *lists)])

    def _slot(self, slot: p.Buffer) -> str:
        return _braced(self.bytecode.register(slot), self.bytecode.capacity(slot))

    def _exit(self, reason: object) -> str:
        if isinstance(reason, p.Check):
            return _record(check=self._check(reason))
        if isinstance(reason, p.Reserve):
            return _braced("NULL", self._slot(reason.slot), self._sizes([reason.size]))
        return "{0}"

    def _axes(self) -> Iterator[str]:
        inputs, starts = self.contents.inputs, _words_of(self.contents.inputs)
        for number, param in zip(self.version.params, self.plan.params):
            for axis in range(len(inputs[number].shape) if number < len(inputs) else 0):
                size = param.shape[axis]
                _, (register,) = self.bytecode.formula([size])
                assert not isinstance(size, Expr) or dims.as_atom(size) in self.plan.symbols
                yield _braced(starts[number] + 1 + axis, register, int(isinstance(size, Expr)))

    def _links(self) -> Iterator[str]:
        bytecode = self.bytecode
        for routines in (bytecode.routines, *bytecode.sides.values()):
            yield from (_braced(bytecode.register(key), self.tables.symbol_of(one)) for key, one in routines.items())
        for number, array in enumerate(map(Strings().encode, self.plan.constants)):
            yield _braced(bytecode.register(p.Buffer(p.Space.CONSTANT, number)), self.tables.address_of(array))

    def text(self) -> str:
        bytecode, plan = self.bytecode, self.plan
        arguments = [bytecode.register(p.Buffer(p.Space.ARGUMENT, i)) for i in range(len(plan.params))]
        lists = {
            ("link", "links"): [*self._links()],
            ("axis", "axes"): [*self._axes()],
            ("param", "params"): [_braced(*pair) for pair in zip(self.version.params, arguments)],
            ("slot", "slots"): [self._slot(p.Buffer(p.Space.SLOT, number)) for number in range(plan.slot_count)],
            ("result", "results"): [*self._results()],
        }
        exits, guards = [*map(self._exit, bytecode.exits)], self._sizes(self.version.guards)
        for side in bytecode.sides:
            bytecode.registers[bytecode.register(side)] = 1
        # These come last, since each formula has added to them.
        words = {"code": bytecode.words, "launches": bytecode.launches, "registers": bytecode.registers}
        return _record(
            **{key: f"(const int64_t *)({self.tables.address_of(np.array(x, np.int64))})" for key, x in words.items()},
            **{f"{kind}_count": len(items) for (kind, _), items in lists.items()},
            **{field: _list(f"struct {kind}", items) for (kind, field), items in lists.items()},
            register_count=len(bytecode.registers),
            order=_list("int", plan.order),
            exits=_list("struct exit", exits),
            guards=guards,
            has_blocks=int(bytecode.has_blocks),
        )
