"""The tensor IR as text, which `parser.py` reads back. Modules of one structure print alike.

    module(%0: f32[n0,3], %1: f32[3]) symbols=[2 <= n0], updates={0: 1} {
      %2: f32[3] = loop %1, count=n0, defines=[i1 < n0]
        body(%3: f32[3]) {
          %4: f32[1,3] = slice %0, starts=[i1, 0], steps=[1, 1]
          %5: f32[3] = reshape %4
          %6: f32[3] = add %3, %5  # Add "total/add" at "train.py":41
          return %6
        }
      return %2
    }

A symbol is declared as `low <= name < limit`. A low of 0 is left out, and so is a limit that it does not have.
A complex number is `(real, imaginary)`.
"""

from __future__ import annotations

import base64
import re
import zlib
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from fuseflow.ir.dims import Expr, Symbol, format_dim
from fuseflow.ir.program import BOOL, STRING, Instr, Module, Origin, Region, Value

DTYPE_NAMES: dict[np.dtype, str] = {
    BOOL: "bool",
    STRING: "str",
    **{np.dtype(f"{kind}{size}"): f"{kind}{8 * size}" for kind in "iu" for size in (1, 2, 4, 8)},
    **{np.dtype(f"f{size}"): f"f{8 * size}" for size in (2, 4, 8)},
    **{np.dtype(f"c{size}"): f"c{8 * size}" for size in (8, 16)},
}
REGION_LABELS = {"cond": ("then", "else"), "loop": ("body", "while"), "fused": ("body",)}
MAX_SPELLED_OUT = 32  # elements of a constant; more do not fit on a line that anybody reads


def _quoted(text: str | bytes) -> str:
    if isinstance(text, bytes):
        return "b" + _quoted(text.decode("latin-1"))
    return '"' + text.encode("unicode_escape").decode().replace('"', '\\"') + '"'


def _spelled_out(item: Any) -> str:
    if isinstance(item, np.ndarray):
        return f"[{', '.join(map(_spelled_out, item))}]" if item.ndim else _spelled_out(item[()])
    if isinstance(item, np.complexfloating):
        return f"({_spelled_out(item.real)}, {_spelled_out(item.imag)})"
    if isinstance(item, np.floating):
        if np.isnan(item):
            return "-nan" if np.signbit(item) else "nan"
        return repr(float(np.format_float_scientific(item)))
    return _quoted(item) if isinstance(item, bytes) else str(item)


def _reads_back(array: np.ndarray) -> bool:
    """False for a NaN with a payload, and for digits that round differently by way of float64."""
    if array.dtype.kind == "c":
        return _reads_back(array.real) and _reads_back(array.imag)
    if array.dtype.kind != "f":
        return True
    return np.array([float(_spelled_out(item)) for item in array.flat], array.dtype).tobytes() == array.tobytes()


def _constant(array: np.ndarray, elide: bool) -> str:
    is_large = array.size > MAX_SPELLED_OUT
    if is_large and elide:
        return "..."
    if array.dtype == STRING or (not is_large and _reads_back(array)):
        return _spelled_out(array) if array.size else "[]"
    data = array.astype(array.dtype.newbyteorder("<")).tobytes()
    return f'packed("{base64.b64encode(zlib.compress(data)).decode()}")'


def _origin(origin: Origin) -> str:
    place = f" at {_quoted(origin.file)}:{origin.line}" if origin.file or origin.line else ""
    return f"  # {origin.type if origin.type.isidentifier() else _quoted(origin.type)} {_quoted(origin.name)}{place}"


def host_functions(module: Module) -> dict[str, Callable[..., Any]]:
    """The module's host functions by the names they print as: the table that `parse_module` needs."""
    table: dict[str, Callable[..., Any]] = {}
    functions = [instr.attrs.get("function") for instr in module.body.walk()]
    for function in {id(function): function for function in functions if callable(function)}.values():
        name = getattr(function, "__name__", type(function).__name__)
        table[f"{name}.{len(table)}" if name in table else name] = function
    return table


class _Printer:
    """Prints malformed modules too, for the verifier's messages."""

    def __init__(self, module: Module, elide: bool, origins: bool, earlier: _Printer | None = None) -> None:
        self.elide, self.origins, self.keeps_names = elide, origins, earlier is not None
        self.lines: list[str] = []
        self.line_of: dict[Instr, str] = {}
        self._values: dict[Value, str] = earlier._values if earlier else {}
        self._value_count: int = earlier._value_count if earlier else 0
        self._symbols: dict[Symbol, str] = earlier._symbols if earlier else {}
        self._functions = {id(function): name for name, function in host_functions(module).items()}
        settings = self.declared("symbols", module.symbols)
        if module.updates:
            settings.append(f"updates={ {int(k): int(v) for k, v in sorted(module.updates.items())} }")
        if module.steady:
            settings.append(f"steady={self.attr(module.steady)}")
        self.region("module", module.body, "", ", ".join(settings))

    def value(self, value: Value, fresh: bool = False) -> str:
        if (fresh and not self.keeps_names) or value not in self._values:
            self._values[value] = f"%{self._value_count}"
            self._value_count += 1
        return self._values[value]

    def symbol(self, symbol: Symbol) -> str:
        stem = re.sub("[^A-Za-z]", "", symbol.name) or "s"
        return self._symbols.setdefault(symbol, f"{stem}{len(self._symbols)}")

    def typed(self, values: Iterable[Value], fresh: bool = False) -> str:
        return ", ".join(
            f"{self.value(x, fresh)}: {DTYPE_NAMES.get(x.dtype, x.dtype)}[{','.join(map(self.attr, x.shape))}]"
            for x in values
        )

    def declared(self, key: str, symbols: Iterable[Symbol]) -> list[str]:
        ranges = []
        for symbol in symbols:
            low = f"{symbol.low if np.isinf(float(symbol.low)) else int(symbol.low)} <= " if symbol.low else ""
            ranges.append(low + self.symbol(symbol) + ("" if symbol.limit is None else f" < {self.attr(symbol.limit)}"))
        return [f"{key}=[{', '.join(ranges)}]"] if ranges else []

    def attr(self, attr: Any) -> str:
        if isinstance(attr, Expr):
            return format_dim(attr, self.symbol)
        if isinstance(attr, tuple):
            return f"[{', '.join(map(self.attr, attr))}]"
        if isinstance(attr, str):
            return _quoted(attr)
        if id(attr) in self._functions:
            return _quoted(self._functions[id(attr)])
        return attr.__name__ if isinstance(attr, type) else str(attr)

    def instr(self, instr: Instr, indent: str) -> None:
        defines = self.declared("defines", instr.defines)
        results = f"{self.typed(instr.results)} = " if instr.results else ""
        arguments = [*map(self.value, instr.operands)]
        for name, attr in sorted(instr.attrs.items()):
            arguments.append(
                _constant(attr, self.elide) if isinstance(attr, np.ndarray) else f"{name}={self.attr(attr)}"
            )
        origin = _origin(instr.origin) if instr.origin and self.origins else ""
        self.line_of[instr] = f"{results}{instr.op} {', '.join(arguments + defines)}".rstrip() + origin
        self.lines.append(indent + self.line_of[instr])
        for label, region in zip(REGION_LABELS.get(instr.op, ()), instr.regions):
            self.region(label, region, indent + "  ")

    def region(self, label: str, region: Region, indent: str, settings: str = "") -> None:
        # The two regions of a loop may share their parameters, which is no part of its structure.
        self.lines.append(f"{indent}{label}({self.typed(region.params, fresh=True)}) {settings}".rstrip() + " {")
        for instr in region.instrs:
            self.instr(instr, indent + "  ")
        self.lines += [f"{indent}  return {', '.join(map(self.value, region.results))}".rstrip(), indent + "}"]


def format_module(module: Module, *, elide: bool = False, origins: bool = True) -> str:
    """The text of a module, ending in a newline. With `elide`, large constants are `...`, which does not parse."""
    return "\n".join(_Printer(module, elide, origins).lines) + "\n"


def format_versions(modules: Iterable[Module]) -> list[str]:
    """The texts of what one module became, for comparing: a value that stays keeps its name. They may not parse."""
    printer, texts = _Printer(Module(Region((), (), ())), elide=True, origins=True), []
    for module in modules:
        printer = _Printer(module, elide=True, origins=True, earlier=printer)
        texts.append("\n".join(printer.lines) + "\n")
    return texts


def format_line(module: Module, instr: Instr | None) -> str:
    """The line that `instr` has in the module's text, or with None the module's first line."""
    printer = _Printer(module, elide=True, origins=True)
    return printer.line_of[instr] if instr in printer.line_of else printer.lines[0]
