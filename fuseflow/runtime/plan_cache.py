"""Keeps Plans, in this process and on disk, so that a module which was seen before skips the passes.

The key is a digest of all that the passes can see: the module with its constants, the target, and their own source.
An entry refers by number to what belongs to one graph: its symbols, source lines, host functions and constants. For a
folded constant it has the recipe. So it holds no weights, and serves any graph that lowers to the same module.
"""

from __future__ import annotations

import functools
import io
import pickle
import threading
import zlib
from collections import OrderedDict
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

import numpy as np
import xxhash

from fuseflow.ir import Expr, Module, Origin, Region, Symbol, Value, dims
from fuseflow.ir.plan import Plan
from fuseflow.ir.recipes import RecipeBook, cooked
from fuseflow.ir.target import Target
from fuseflow.native import cache

T = TypeVar("T")

MAX_REMEMBERED_BYTES = 2**25  # of entries, in this process
MIN_STORED_INSTRS = 24  # the passes are done with fewer about as soon as a file is read

_remembered: OrderedDict[str, bytes] = OrderedDict()


def _digest_of(array: np.ndarray) -> str:
    data = repr(array.tolist()).encode() if array.dtype == object else array.reshape(-1).view(np.uint8).data
    return xxhash.xxh3_128_hexdigest(data)


class _Outline:
    """A module as plain data, with everything that has an identity numbered in order of appearance."""

    def __init__(self, module: Module) -> None:
        self.symbols: dict[Symbol, int] = {}
        self.arrays: list[np.ndarray] = []
        self.objects: list[Any] = []  # origins and host functions
        self.numbers: dict[int, int] = {}  # by the identity of one of `arrays` or `objects`
        self.instr_count = 0
        self._values: dict[Value, int] = {}
        self._exprs: dict[Expr, Any] = {}
        self.words: list[Any] = [[*map(self._symbol, module.symbols)], sorted(module.updates.items()), module.steady]
        self._region(module.body)
        self.words.append([self.symbols[symbol] for symbol in sorted(self.symbols, key=lambda symbol: symbol.key)])

    def _symbol(self, symbol: Symbol) -> Any:
        if symbol in self.symbols:
            return self.symbols[symbol]
        self.symbols[symbol] = len(self.symbols)
        return symbol.name, symbol.low, self._plain(symbol.limit), symbol.seen

    def _atom(self, atom: Any) -> Any:
        if isinstance(atom, Symbol):
            return self._symbol(atom)
        return [atom.op, self._plain(atom.left), self._plain(atom.right)]

    def _plain(self, x: Any) -> Any:
        if type(x) is tuple:
            return [item if type(item) is int else self._plain(item) for item in x]
        if isinstance(x, Expr):
            if x in self._exprs:
                return "e", self._exprs[x]
            terms = [([*map(self._atom, atoms)], factor) for atoms, factor in dims.sorted_terms(x)]
            self._exprs[x] = len(self._exprs)
            return "terms", terms
        if isinstance(x, np.ndarray):
            is_new = id(x) not in self.numbers
            return "array", self._number(x, self.arrays), _digest_of(x) if is_new else None
        return ("function", self._number(x, self.objects)) if callable(x) and not isinstance(x, type) else x

    def _number(self, x: Any, kind: list[Any]) -> int:
        if id(x) not in self.numbers:
            self.numbers[id(x)] = len(kind)
            kind.append(x)
        return self.numbers[id(x)]

    def _defined(self, values: tuple[Value, ...]) -> list[Any]:
        numbers = self._values
        return [(numbers.setdefault(x, len(numbers)), x.dtype.char, self._plain(x.shape)) for x in values]

    def _region(self, region: Region) -> None:
        words, values = self.words, self._values
        words.append(self._defined(region.params))
        self.instr_count += len(region.instrs)
        for instr in region.instrs:
            origin = instr.origin and (instr.origin.type, self._number(instr.origin, self.objects))
            attrs = [(name, self._plain(attr)) for name, attr in instr.attrs.items()]
            operands, symbols = [values[x] for x in instr.operands], [*map(self._symbol, instr.defines)]
            words.append((instr.op, operands, symbols, self._defined(instr.results), attrs, origin, len(instr.regions)))
            for inner in instr.regions:
                self._region(inner)
        words.append([values[x] for x in region.results])


@functools.cache
def _source_digest() -> bytes | None:
    return cache.source_digest("passes", "runtime")


class _Loading(threading.local):
    tables: dict[str, Any]


_loading = _Loading()


def _looked_up(table: str, number: int) -> Any:
    return _loading.tables[table][number]


class _CannotBeStored(Exception):
    """The Plan has a constant without a recipe, or a source line that is not the module's."""


class _Writer(pickle.Pickler):
    def __init__(self, file: io.BytesIO, outline: _Outline, book: RecipeBook) -> None:
        super().__init__(file, pickle.HIGHEST_PROTOCOL)
        self.outline, self.book = outline, book
        self.arrays: set[int] = set()
        self.new_symbols: list[Symbol] = []  # those that the passes made, in the order that a load makes them again

    def reducer_override(self, x: Any) -> Any:
        outline = self.outline
        if type(x) is Symbol:
            if x in outline.symbols:
                return _looked_up, ("symbols", outline.symbols[x])
            if x.__reduce__()[0] is Symbol:
                self.new_symbols.append(x)
        elif type(x) is np.ndarray:
            if (source := self.book.source_of(x)) is None:
                raise _CannotBeStored
            if isinstance(source, int):
                self.arrays.add(source)
                return _looked_up, ("arrays", source)
        elif id(x) in outline.numbers:
            return _looked_up, ("objects", outline.numbers[id(x)])
        elif type(x) is Origin:
            raise _CannotBeStored
        return NotImplemented


def _entry(plan: Plan, outline: _Outline, book: RecipeBook) -> bytes:
    writer = _Writer(file := io.BytesIO(), outline, book)
    writer.dump(([], plan))
    # Normal forms, and so the keys of compiled code, follow the order in which symbols were made.
    if (ordered := sorted(writer.new_symbols, key=lambda symbol: symbol.key)) != writer.new_symbols:
        writer = _Writer(file := io.BytesIO(), outline, book)
        writer.dump((ordered, plan))
    return zlib.compress(pickle.dumps((book.needed_for(writer.arrays), writer.arrays, file.getvalue())), 1)


def _plan(entry: bytes, outline: _Outline) -> Plan:
    recipes, wanted, pickled = pickle.loads(zlib.decompress(entry))
    arrays = cooked(outline.arrays, recipes, wanted)
    try:
        _loading.tables = {"symbols": list(outline.symbols), "arrays": arrays, "objects": outline.objects}
        plan: Plan = pickle.loads(pickled)[1]
    finally:
        _loading.tables = {}
    return plan


def _remember(key: str, entry: bytes) -> None:
    _remembered[key] = entry
    with suppress(KeyError):  # another thread is at it too
        _remembered.move_to_end(key)
        while sum(map(len, list(_remembered.values()))) > MAX_REMEMBERED_BYTES:
            _remembered.popitem(last=False)


def from_plan(module: Module, target: Target, make: Callable[[Plan], T]) -> T:
    """What `make` gives for the module's Plan. A new Plan is stored after that, with what the back end has added."""
    outline = _Outline(module)
    key = f"plan {target} {xxhash.xxh3_128_hexdigest(repr(outline.words).encode())}"
    is_stored = outline.instr_count >= MIN_STORED_INSTRS and _source_digest() is not None
    description = f"{key} {np.__version__} {_source_digest()!r}" if is_stored else ""
    if entry := _remembered.get(key) or (is_stored and cache.read(description)):
        _remember(key, entry)
        return make(_plan(entry, outline))
    from fuseflow.passes.pipeline import plan_of

    book = RecipeBook(outline.arrays)
    made = make(plan := book.writing(lambda: plan_of(module, target)))
    with suppress(_CannotBeStored, RecursionError):
        _remember(key, entry := _entry(plan, outline, book))
        if is_stored:
            cache.write(description, entry)
    return made
