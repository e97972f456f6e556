"""A small vocabulary for writing LLVM IR as text, so that a generator reads like the loop it emits.

A `Vec` is an SSA value with operators; one lane makes it a scalar. Python numbers take the type of the `Vec` beside
them, and a scalar beside a vector is repeated. Nothing here is fast-math: each operation rounds once.
"""

from __future__ import annotations

import functools
import struct
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import DTypeLike

from fuseflow.ir.program import BOOL, INT32, INT64

POINTER = np.dtype("V8")
BYTE = np.dtype(np.uint8)
Number: TypeAlias = "Vec | int | float | bool | np.generic"


@functools.cache
def type_text(dtype: np.dtype, lanes: int = 1) -> str:
    scalar = {"V": "ptr", "b": "i1", "f": {2: "half", 4: "float", 8: "double"}.get(dtype.itemsize)}.get(dtype.kind)
    scalar = scalar or f"i{dtype.itemsize * 8}"
    return scalar if lanes == 1 else f"<{lanes} x {scalar}>"


@functools.cache
def _suffix(dtype: np.dtype, lanes: int) -> str:
    """How the name of an overloaded intrinsic spells a type."""
    scalar = "p0" if dtype == POINTER else f"f{dtype.itemsize * 8}" if dtype.kind == "f" else type_text(dtype)
    return scalar if lanes == 1 else f"v{lanes}{scalar}"


def _literal(value: Any, dtype: np.dtype) -> str:
    if dtype.kind == POINTER.kind:
        return "null"
    if dtype.kind == "b":
        return "true" if value else "false"
    if dtype.kind != "f":
        half = 1 << (dtype.itemsize * 8 - 1)
        return str((int(value) + half) % (2 * half) - half)
    with np.errstate(over="ignore"):
        rounded = dtype.type(value)
    if dtype.itemsize == 2:
        return f"0xH{rounded.view(np.uint16):04X}"
    return f"0x{struct.unpack('<Q', struct.pack('<d', float(rounded)))[0]:016X}"


@functools.lru_cache(1024)
def _integers(values: tuple[int, ...], dtype: np.dtype) -> str:
    return f"<{', '.join(f'{type_text(dtype)} {_literal(value, dtype)}' for value in values)}>"


def _binary(floats: str, signed: str, unsigned: str = "", reflected: bool = False) -> Callable[[Vec, Number], Vec]:
    def method(self: Vec, other: Number) -> Vec:
        if not isinstance(other, Vec):
            a, b = self, self.code.constant(other, self.dtype, self.lanes)
        elif other.type == self.type and other.dtype == self.dtype:
            a, b = self, other
        else:
            a, b = self.code.aligned(self, other)
        a, b = (b, a) if reflected else (a, b)
        op = {"f": floats, "i": signed}.get(a.dtype.kind, unsigned or signed)
        return self.code.emit(f"{op} {a.typed}, {b.ref}", BOOL if "cmp" in op else a.dtype, a.lanes)

    return method


class Vec:
    """An SSA value. `/` is for floats; `//` and `%` are for integers and round toward zero, as the machine does."""

    __slots__ = ("code", "ref", "dtype", "lanes", "literal", "type", "typed")
    __array_ufunc__ = None

    def __init__(self, code: Function, ref: str, dtype: np.dtype, lanes: int = 1, literal: Any = None) -> None:
        self.code, self.ref, self.dtype, self.lanes = code, ref, dtype, lanes
        self.literal = literal  # the value of every lane, if it is a constant
        self.type = type_text(dtype, lanes)
        self.typed = f"{self.type} {ref}"

    def __bool__(self) -> bool:
        raise TypeError("a Vec has no truth while code is generated")

    def __neg__(self) -> Vec:
        return self.code.emit(f"fneg {self.typed}", self.dtype, self.lanes) if self.dtype.kind == "f" else 0 - self

    def __invert__(self) -> Vec:
        return self ^ -1

    def __abs__(self) -> Vec:
        if self.dtype.kind == "f":
            return self.code.intrinsic("fabs", self)
        return self.code.select(self < 0, -self, self) if self.dtype.kind == "i" else self

    __add__, __radd__ = _binary("fadd", "add"), _binary("fadd", "add", reflected=True)
    __sub__, __rsub__ = _binary("fsub", "sub"), _binary("fsub", "sub", reflected=True)
    __mul__, __rmul__ = _binary("fmul", "mul"), _binary("fmul", "mul", reflected=True)
    __truediv__, __rtruediv__ = _binary("fdiv", ""), _binary("fdiv", "", reflected=True)
    __floordiv__, __mod__ = _binary("", "sdiv", "udiv"), _binary("", "srem", "urem")
    __and__, __or__, __xor__ = _binary("", "and"), _binary("", "or"), _binary("", "xor")
    __lshift__, __rlshift__ = _binary("", "shl"), _binary("", "shl", reflected=True)
    __rshift__ = _binary("", "ashr", "lshr")
    __lt__, __le__ = _binary("fcmp olt", "icmp slt", "icmp ult"), _binary("fcmp ole", "icmp sle", "icmp ule")
    __gt__, __ge__ = _binary("fcmp ogt", "icmp sgt", "icmp ugt"), _binary("fcmp oge", "icmp sge", "icmp uge")
    eq, ne = _binary("fcmp oeq", "icmp eq"), _binary("fcmp une", "icmp ne")

    def to(self, dtype: DTypeLike) -> Vec:
        """Convert the value. A float that the integer type cannot hold gives poison, so guard it."""
        source, target = self.dtype, np.dtype(dtype)
        if source == target:
            return self
        if target == BOOL:
            return self.ne(0)
        if POINTER in (source, target):
            op = "ptrtoint" if source == POINTER else "inttoptr"
        elif "f" in (source.kind, target.kind):
            wider = "fpext" if target.itemsize > source.itemsize else "fptrunc"
            ops = {"ff": wider, "fi": "fptosi", "fu": "fptoui", "if": "sitofp"}
            op = ops.get(source.kind + target.kind, "uitofp")
        elif source == BOOL or target.itemsize > source.itemsize:
            op = "sext" if source.kind == "i" else "zext"
        elif target.itemsize == source.itemsize:
            return self.bits(target)
        else:
            op = "trunc"
        return self.code.emit(f"{op} {self.typed} to {type_text(target, self.lanes)}", target, self.lanes)

    def bits(self, dtype: DTypeLike) -> Vec:
        """The same bits as another type of the same width."""
        target = np.dtype(dtype)
        if type_text(target) == type_text(self.dtype):
            return Vec(self.code, self.ref, target, self.lanes)
        return self.code.emit(f"bitcast {self.typed} to {type_text(target, self.lanes)}", target, self.lanes)

    def splat(self, lanes: int) -> Vec:
        if lanes == self.lanes:
            return self
        assert self.lanes == 1, f"{self.lanes} lanes where {lanes} are needed"
        if self.literal is not None:
            return self.code.constant(self.literal, self.dtype, lanes)
        kind = type_text(self.dtype, lanes)
        first = self.code.emit(f"insertelement {kind} poison, {self.typed}, i32 0", self.dtype, lanes)
        return self.code.emit(
            f"shufflevector {first.typed}, {kind} poison, <{lanes} x i32> zeroinitializer", self.dtype, lanes
        )

    def lane(self, position: int) -> Vec:
        return self if self.lanes == 1 else self.code.emit(f"extractelement {self.typed}, i32 {position}", self.dtype)

    def shuffle(self, positions: Sequence[int], other: Vec | None = None) -> Vec:
        """Lanes picked from this vector followed by `other`."""
        if len(positions) == 1:
            return (
                self.lane(positions[0])
                if other is None or positions[0] < self.lanes
                else other.lane(positions[0] - self.lanes)
            )
        if self.lanes == 1:
            return self.splat(2).shuffle([2 * p for p in positions], None if other is None else other.splat(2))
        second = f"{self.type} poison" if other is None else other.typed
        picks = self.code.vector(positions, INT32)
        return self.code.emit(f"shufflevector {self.typed}, {second}, {picks.typed}", self.dtype, len(positions))

    def at(self, offset: Number, dtype: np.dtype = BYTE) -> Vec:
        """The address `offset` elements of `dtype` on from this one."""
        if not isinstance(offset, Vec):
            if offset == 0:
                return self
            offset = self.code.constant(offset, INT64)
        text = f"getelementptr {type_text(stored_as(dtype))}, {self.typed}, {offset.typed}"
        return self.code.emit(text, POINTER, max(self.lanes, offset.lanes))


def stored_as(dtype: np.dtype) -> np.dtype:
    return BYTE if dtype == BOOL else dtype


class Cell:
    """A local variable. It ends up in a register."""

    def __init__(self, code: Function, initial: Vec) -> None:
        self.code, self.dtype, self.lanes = code, initial.dtype, initial.lanes
        self.address = code.stack(initial.type)
        self.set(initial)

    def get(self) -> Vec:
        return self.code.emit(f"load {type_text(self.dtype, self.lanes)}, {self.address.typed}", self.dtype, self.lanes)

    def set(self, value: Number) -> None:
        self.code.do(f"store {self.code.vec(value, self.dtype).splat(self.lanes).typed}, {self.address.typed}")


class Function:
    attributes = "nounwind"

    def __init__(
        self, source: Source, name: str, params: Sequence[np.dtype], returns: np.dtype | None, prefix: str
    ) -> None:
        self.source, self.name, self.returns, self.prefix = source, name, returns, prefix
        self.params = [Vec(self, f"%a{i}", dtype) for i, dtype in enumerate(params)]
        self._entry: list[str] = []
        self._lines: list[str] = []
        self._count = 0

    def text(self) -> str:
        result = "void" if self.returns is None else type_text(self.returns)
        params = ", ".join(param.typed for param in self.params)
        head = f"define {self.prefix} {result} @{self.name}({params}) {self.attributes} {{"
        return "\n".join([head, *self._entry, *self._lines, "ret void" if self.returns is None else "unreachable", "}"])

    # Values

    def fresh(self, stem: str) -> str:
        self._count += 1
        return f"{stem}{self._count}"

    def do(self, text: str) -> None:
        self._lines.append(text)

    def emit(self, text: str, dtype: np.dtype, lanes: int = 1) -> Vec:
        self._count += 1
        ref = f"%v{self._count}"
        self._lines.append(f"{ref} = {text}")
        return Vec(self, ref, dtype, lanes)

    def constant(self, value: Any, dtype: DTypeLike, lanes: int = 1) -> Vec:
        dtype = np.dtype(dtype)
        text = _literal(value, dtype)
        return Vec(self, text if lanes == 1 else f"splat ({type_text(dtype)} {text})", dtype, lanes, value)

    def vector(self, values: Sequence[int], dtype: np.dtype) -> Vec:
        if len(values) == 1:
            return self.constant(values[0], dtype)
        return Vec(self, _integers(tuple(values), dtype), dtype, len(values))

    def joined(self, scalars: Sequence[Vec]) -> Vec:
        """The scalars as the lanes of a vector."""
        result = scalars[0].splat(len(scalars))
        for lane, scalar in enumerate(scalars[1:], 1):
            result = self.emit(f"insertelement {result.typed}, {scalar.typed}, i32 {lane}", result.dtype, result.lanes)
        return result

    def vec(self, value: Number, dtype: DTypeLike = INT64) -> Vec:
        return value if isinstance(value, Vec) else self.constant(value, dtype)

    def aligned(self, *values: Number) -> list[Vec]:
        """The values with one dtype and one number of lanes."""
        vecs = [value for value in values if isinstance(value, Vec)]
        dtype, lanes = vecs[0].dtype if vecs else INT64, max((vec.lanes for vec in vecs), default=1)
        assert all(vec.dtype == dtype for vec in vecs), [vec.dtype for vec in vecs]
        return [self.vec(value, dtype).splat(lanes) for value in values]

    def select(self, condition: Vec, if_true: Number, if_false: Number) -> Vec:
        a, b = self.aligned(if_true, if_false)
        lanes = max(a.lanes, condition.lanes)
        return self.emit(f"select {condition.typed}, {a.splat(lanes).typed}, {b.splat(lanes).typed}", a.dtype, lanes)

    def minimum(self, a: Number, b: Number) -> Vec:
        """The lesser, or `b` if they are unordered."""
        a, b = self.aligned(a, b)
        return self.select(a < b, a, b)

    def maximum(self, a: Number, b: Number) -> Vec:
        """The greater, or `b` if they are unordered."""
        a, b = self.aligned(a, b)
        return self.select(a > b, a, b)

    def call(
        self, callee: str | Vec, arguments: Sequence[Number], returns: np.dtype | None = None, lanes: int = 1
    ) -> Vec:
        """Call a function by name or address. With `returns` None, the result must not be used."""
        vecs = [self.vec(argument) for argument in arguments]
        result = "void" if returns is None else type_text(returns, lanes)
        if isinstance(callee, str):
            self.source.declarations[callee] = f"declare {result} @{callee}({', '.join(vec.type for vec in vecs)})"
        target = f"@{callee}" if isinstance(callee, str) else callee.ref
        text = f"call {result} {target}({', '.join(vec.typed for vec in vecs)})"
        if returns is None:
            self.do(text)
            return Vec(self, "poison", INT64)
        return self.emit(text, returns, lanes)

    def intrinsic(self, name: str, *arguments: Number) -> Vec:
        """An LLVM intrinsic whose arguments and result have one type: fma, sqrt, floor, copysign, ctlz..."""
        vecs = self.aligned(*arguments)
        return self.call(f"llvm.{name}.{_suffix(vecs[0].dtype, vecs[0].lanes)}", vecs, vecs[0].dtype, vecs[0].lanes)

    def fma(self, a: Number, b: Number, c: Number) -> Vec:
        """`a * b + c`, rounded once."""
        return self.intrinsic("fma", a, b, c)

    def tail_mask(self, remaining: Vec, lanes: int) -> Vec:
        """True in as many of the first lanes as remain."""
        return self.vector(range(lanes), INT32) < self.minimum(remaining, lanes).to(INT32)

    def any(self, mask: Vec) -> Vec:
        """Whether any lane is true."""
        return mask if mask.lanes == 1 else self.call(f"llvm.vector.reduce.or.v{mask.lanes}i1", [mask], BOOL)

    # Memory

    def stack(self, type_: str) -> Vec:
        ref = self.fresh("%s")
        self._entry.append(f"{ref} = alloca {type_}")
        return Vec(self, ref, POINTER)

    def load_on_entry(self, words: Vec, position: int, dtype: np.dtype) -> Vec:
        """One of the 64-bit words that a parameter points to, loaded where all of the function can use it."""
        ref = self.fresh("%w")
        self._entry.append(f"{ref}.at = getelementptr i64, {words.typed}, i64 {position}")
        self._entry.append(f"{ref} = load {type_text(dtype)}, ptr {ref}.at")
        return Vec(self, ref, dtype)

    def array(self, count: int, dtype: np.dtype) -> Vec:
        """The address of `count` uninitialised elements that last as long as the call."""
        return self.stack(f"[{count} x {type_text(dtype)}]")

    def table(self, name: str, values: Sequence[Any], dtype: np.dtype) -> Vec:
        """The address of constant data."""
        items = ", ".join(f"{type_text(dtype)} {_literal(value, dtype)}" for value in values)
        self.source.declarations[name] = f"@{name} = private constant [{len(values)} x {type_text(dtype)}] [{items}]"
        return Vec(self, f"@{name}", POINTER)

    def zeros(self, size: int) -> Vec:
        """The address of so many bytes of them."""
        size = 1 << (size - 1).bit_length()
        self.source.declarations[f"zeros{size}"] = (
            f"@zeros{size} = private constant [{size} x i8] zeroinitializer, align 64"
        )
        return Vec(self, f"@zeros{size}", POINTER)

    def cell(self, initial: Number, dtype: DTypeLike = INT64) -> Cell:
        return Cell(self, self.vec(initial, dtype))

    def load(self, address: Vec, dtype: np.dtype, lanes: int = 1, mask: Vec | None = None, align: int = 0) -> Vec:
        """Consecutive elements, or one from each of a vector of addresses. Lanes outside `mask` are zero, unread."""
        held, lanes = stored_as(dtype), max(lanes, address.lanes)
        if mask is not None and address.lanes == 1 and lanes.bit_count() > 1:
            # LLVM aborts on some loads of an odd width whose mask turns out to be constant.
            wide, off = 1 << lanes.bit_length(), self.constant(False, BOOL, lanes)
            mask = mask.splat(lanes).shuffle([min(lane, lanes) for lane in range(wide)], off)
            return self.load(address, dtype, wide, mask, align).shuffle(range(lanes))
        if address.lanes > 1 or (mask is not None and lanes > 1):
            value = self.masked_load(address, held, self.vec(True if mask is None else mask, BOOL).splat(lanes))
        elif mask is not None:
            cell = self.cell(0, held)
            with self.when(mask):
                cell.set(self.load(address, held))
            value = cell.get()
        else:
            value = self.emit(
                f"load {type_text(held, lanes)}, {address.typed}, align {align or held.itemsize}", held, lanes
            )
        return value.to(dtype)

    def masked_load(self, address: Vec, dtype: np.dtype, mask: Vec) -> Vec:
        """What `load` emits for a mask of several lanes."""
        name = f"llvm.masked.{'gather' if address.lanes > 1 else 'load'}.{_suffix(dtype, mask.lanes)}"
        arguments = [address, self.constant(dtype.itemsize, INT32), mask, self.constant(0, dtype, mask.lanes)]
        return self.call(f"{name}.{_suffix(POINTER, address.lanes)}", arguments, dtype, mask.lanes)

    def store(self, address: Vec, value: Number, mask: Vec | None = None, align: int = 0) -> None:
        value = self.vec(value)
        value = value.to(stored_as(value.dtype)).splat(max(value.lanes, address.lanes))
        if address.lanes > 1 or (mask is not None and value.lanes > 1):
            name = f"llvm.masked.{'scatter' if address.lanes > 1 else 'store'}.{_suffix(value.dtype, value.lanes)}"
            mask = self.vec(True if mask is None else mask, BOOL).splat(value.lanes)
            alignment = self.constant(value.dtype.itemsize, INT32)
            self.call(f"{name}.{_suffix(POINTER, address.lanes)}", [value, address, alignment, mask])
        elif mask is not None:
            with self.when(mask):
                self.store(address, value)
        else:
            self.do(f"store {value.typed}, {address.typed}, align {align or value.dtype.itemsize}")

    def prefetch(self, address: Vec) -> None:
        """Asks for a line to be brought into the second-level cache. Any address is harmless."""
        self.call("llvm.prefetch.p0", [address, *(self.constant(number, INT32) for number in (0, 2, 1))])

    def atomic(self, op: str, address: Vec, value: Number, order: str = "seq_cst") -> Vec:
        """Apply add, xchg, max... at `address`; returns what was there."""
        value = self.vec(value)
        return self.emit(f"atomicrmw {op} {address.typed}, {value.typed} {order}", value.dtype)

    def compare_exchange(self, address: Vec, expected: Number, new: Number, order: str = "seq_cst") -> Vec:
        """Write `new` if `expected` is there; returns whether it was."""
        expected, new = self.aligned(expected, new)
        pair = self.emit(f"cmpxchg {address.typed}, {expected.typed}, {new.typed} {order} {order}", BOOL)
        return self.emit(f"extractvalue {{{new.type}, i1}} {pair.ref}, 1", BOOL)

    def atomic_load(self, address: Vec) -> Vec:
        return self.emit(f"load atomic i64, {address.typed} seq_cst, align 8", INT64)

    # Control

    def place(self, label: str) -> None:
        """Start the block `label`, falling into it."""
        self._lines += [f"br label %{label}", f"{label}:"]

    def jump(self, label: str, condition: Vec | None = None) -> None:
        """Go to `label`, or only if `condition` holds."""
        after = self.fresh("b")
        test = f"label %{label}" if condition is None else f"{condition.typed}, label %{label}, label %{after}"
        self._lines += [f"br {test}", f"{after}:"]

    def finish(self, value: Number | None = None) -> None:
        """Return from the function."""
        self.do("ret void" if value is None else f"ret {self.vec(value, self.returns or INT64).typed}")
        self.do(f"{self.fresh('b')}:")

    @contextmanager
    def when(self, condition: Vec) -> Iterator[None]:
        inside, after = self.fresh("then"), self.fresh("end")
        self._lines += [f"br {condition.typed}, label %{inside}, label %{after}", f"{inside}:"]
        yield
        self.place(after)

    @contextmanager
    def forever(self) -> Iterator[str]:
        """Repeat the body. It is given the label to `jump` to in order to leave."""
        top, after = self.fresh("top"), self.fresh("end")
        self.place(top)
        yield after
        self._lines += [f"br label %{top}", f"{after}:"]

    @contextmanager
    def loop(self, start: Number, stop: Number, step: Number = 1) -> Iterator[Vec]:
        """`for i in range(start, stop, step)`, with a positive step."""
        start, stop, step = self.aligned(start, stop, step)
        counter, top, after = self.cell(start), self.fresh("top"), self.fresh("end")
        self._lines += [f"br {(start < stop).typed}, label %{top}, label %{after}", f"{top}:"]
        index = counter.get()
        yield index
        following = self.emit(f"add nsw {index.typed}, {step.ref}", index.dtype)
        counter.set(following)
        self._lines += [f"br {(following < stop).typed}, label %{top}, label %{after}", f"{after}:"]


class Source:
    """One LLVM module being written."""

    function_type = Function

    def __init__(self) -> None:
        self.functions: list[Function] = []
        self.declarations: dict[str, str] = {}

    def function(
        self, name: str, params: Sequence[np.dtype], returns: np.dtype | None = None, prefix: str = ""
    ) -> Function:
        """Start a function; `prefix` is its linkage or calling convention."""
        self.functions.append(self.function_type(self, name, params, returns, prefix))
        return self.functions[-1]

    def text(self) -> str:
        defined = {function.name for function in self.functions}
        declared = [text for name, text in self.declarations.items() if name not in defined]
        return "\n".join(declared + [function.text() for function in self.functions])
