"""Reads the text that `text.py` writes. Pieces go through Python's parser, and none is ever evaluated.

Text written by hand has some freedom: any names (`%x`, `n`), any indentation, comments, no origins, no `()` on a
region without parameters, and a constant as a flat list or as one element for all. Only syntax and names are checked
here; the rest is for `verifier.py`.
"""

from __future__ import annotations

import ast
import base64
import math
import operator
import re
import zlib
from collections import ChainMap
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np

from fuseflow import errors
from fuseflow.ir import dims
from fuseflow.ir.dims import Dim, Expr, Symbol
from fuseflow.ir.meaning import in_range
from fuseflow.ir.primitives import PRIMITIVES
from fuseflow.ir.program import Instr, Module, Origin, Region, Value
from fuseflow.ir.text import DTYPE_NAMES, REGION_LABELS

MAX_NESTING = 200  # regions are read, verified and printed by recursion on this depth
MAX_RANK = 64  # NumPy's
MAX_TERMS = 1000  # in a size, or in the product of a shape; a product of sums grows exponentially
MAX_BOUND = 2**256  # of a size or a product of sizes, which must stay far within the range of a float
MAX_CHOICES = 12  # minima and maxima side by side in one sum, each of which can double the work of a comparison
MAX_FILLED = 2**24  # elements that one literal stands for
MAX_PACKED_BYTES = 2**31

_STRING = r'"(?:[^"\\]++|\\.)*+"'
_VALUES = r"(?:%\w++(?:\s*+,\s*+%\w++)*+)?+"
_TYPED = r"(%\w+)\s*:\s*(\w+)\[([^]]*)]"
_TYPED_LIST = r"(?:%\w++\s*+:\s*+\w++\[[^]]*+]\s*+,?\s*+)*+"
_COMMENTED = re.compile(rf"""((?:[^#"']++|{_STRING}|'(?:[^'\\]|\\.)*')*+)(?:#(.*))?""")
_ORIGIN = re.compile(rf"(\w+|{_STRING}) ({_STRING})(?: at ({_STRING}):(\d+))?")
_INSTR = re.compile(rf"(?:({_TYPED_LIST})=)?\s*(\w+)\s*({_VALUES})\s*,?(.*)")
_DTYPES = {name: dtype for dtype, name in DTYPE_NAMES.items()}
_ELEMENT_TYPES = {"b": (bool,), "i": (int,), "u": (int,), "f": (int, float), "c": (int, float, complex), "O": (bytes,)}


class ParseError(ValueError):
    """Text that is not a module. The message gives the number of the line and shows it."""


def _arguments(text: str) -> tuple[list[ast.expr], dict[str, ast.expr]]:
    """`a, key=b` as trees."""
    call = ast.parse(f"f({text})", mode="eval").body
    if not isinstance(call, ast.Call) or not isinstance(call.func, ast.Name):
        raise ValueError("unbalanced brackets")
    keywords = {keyword.arg: keyword.value for keyword in call.keywords if keyword.arg}
    if len(keywords) < len(call.keywords):
        raise ValueError("each attribute needs a name of its own")
    return call.args, keywords


def _items(node: ast.expr | None) -> list[ast.expr]:
    if node is not None and not isinstance(node, (ast.List, ast.Tuple)):
        raise ValueError(f"expected a list, not {ast.unparse(node)}")
    return node.elts if node else []


def _elements(node: ast.expr) -> list[Any]:
    """The literals of a nested list, in order."""
    match node:
        case ast.List(items):
            return [element for item in items for element in _elements(item)]
        case ast.Tuple([_, _] as parts):
            numbers = [element for part in parts for element in _elements(part)]
            if len(numbers) == 2 and all(type(number) in (int, float) for number in numbers):
                return [complex(*numbers)]
        case ast.UnaryOp(ast.USub(), ast.Constant(int() | float()) | ast.Name()):
            return [-_elements(node.operand)[0]]
        case ast.Name("nan" | "inf" as name):
            return [float(name)]
        case ast.Constant(value) if value is not ...:
            return [value]
    raise ValueError(f"expected the elements of a constant, not {ast.unparse(node)}")


def _constant(node: ast.expr, result: Value) -> np.ndarray:
    dtype, shape = result.dtype, [size for size in result.shape if isinstance(size, int)]
    if len(shape) < result.rank:
        raise ValueError("a constant has no symbolic sizes")
    match node:
        case ast.Call(ast.Name("packed"), [ast.Constant(str(text))], []) if dtype.kind != "O":
            if (size := math.prod(shape) * dtype.itemsize) > MAX_PACKED_BYTES:
                raise ValueError(f"a constant cannot have over {MAX_PACKED_BYTES} bytes")
            data = (stream := zlib.decompressobj()).decompress(base64.b64decode(text, validate=True), size + 1)
            if not stream.eof:
                raise ValueError("the packed data is cut short, or longer than the constant")
            return np.frombuffer(data, dtype.newbyteorder("<")).astype(dtype).reshape(shape)
    elements = _elements(node)
    for element in elements:
        if type(element) not in _ELEMENT_TYPES[dtype.kind]:
            raise ValueError(f"{element!r} is not of type {DTYPE_NAMES[dtype]}")
    if dtype.kind in "iu" and elements:
        for element in min(elements), max(elements):
            if not in_range(element, dtype):
                raise ValueError(f"{element} is out of bounds for {DTYPE_NAMES[dtype]}")
    with np.errstate(over="raise"):
        array = np.array(elements, dtype)
    if isinstance(node, ast.List):
        return array.reshape(shape)
    if math.prod(shape) > MAX_FILLED:
        raise ValueError(f"one element cannot stand for over {MAX_FILLED}; use broadcast")
    return np.broadcast_to(array.reshape(()), shape).copy()


def _product(a: Dim, b: Dim) -> Dim:
    if len(dims.terms_of(a)) * len(dims.terms_of(b)) > MAX_TERMS:
        raise ValueError(f"a product of sizes has over {MAX_TERMS} terms")
    return a * b


def _within_limits(dim: Dim) -> Dim:
    terms = dims.terms_of(dim)
    if any(MAX_BOUND < abs(number) < math.inf for number in (*terms.values(), *dims.bounds(dim))):
        raise ValueError("a number is too large")
    atoms = {atom for term in terms for atom in term}
    if sum(isinstance(atom, dims.Compound) and atom.op in ("min", "max") for atom in atoms) > MAX_CHOICES:
        raise ValueError(f"a sum has over {MAX_CHOICES} minima and maxima")
    return dim


def _shape(sizes: Iterable[Dim]) -> list[Dim]:
    shape = list(sizes)
    if len(shape) > MAX_RANK:
        raise ValueError(f"a value cannot have over {MAX_RANK} axes")
    count: Dim = 1
    for size in shape:
        count = _within_limits(_product(count, size))
    return shape


_ARITHMETIC: dict[type, Callable[[Dim, Dim], Dim]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: _product,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
}


def _origin(comment: str) -> Origin | None:
    if not (match := _ORIGIN.fullmatch(comment.strip())):
        return None
    type_, name, file, line = (ast.literal_eval(x) if x.startswith('"') else x for x in match.groups(""))
    return Origin(type_, name, file, int(line or 0))


class _Parser:
    def __init__(self, text: str, functions: Mapping[str, Callable[..., Any]]) -> None:
        self.lines = text.rstrip().split("\n")
        self.number = 0  # of the line last read
        self.functions = functions
        self.names: ChainMap[str, Any] = ChainMap()  # values by "%name", and symbols

    # Lines

    def next_line(self) -> tuple[str, str]:
        """The code and the comment of the next line that has code. Both are empty at the end."""
        while self.number < len(self.lines):
            self.number += 1
            if not (match := _COMMENTED.fullmatch(self.lines[self.number - 1])):
                raise ValueError("a string is not closed")
            if code := match[1].strip():
                return code, match[2] or ""
        return "", ""

    def opening(self, label: str, optional: bool = False) -> tuple[str, str] | None:
        """The parameters and the settings on the line that opens a region."""
        before = self.number
        if match := re.fullmatch(rf"{label}\b\s*(?:\(\s*({_TYPED_LIST})\))?(.*){{", self.next_line()[0]):
            return match[1] or "", match[2]
        if not optional:
            raise ValueError(f"expected {label}(...) {{")
        self.number = before
        return None

    # Names

    def define(self, name: str, item: Any) -> Any:
        if name in self.names:
            raise ValueError(f"{name} is defined twice")
        self.names[name] = item
        return item

    def find(self, name: str) -> Any:
        if name not in self.names:
            raise ValueError(f"{name} is not defined")
        return self.names[name]

    def values(self, text: str) -> tuple[Value, ...]:
        return tuple(map(self.find, re.findall(r"%\w+", text)))

    def typed(self, text: str) -> list[tuple[str, Value]]:
        found = []
        for name, dtype, shape in re.findall(_TYPED, text):
            sizes, keywords = _arguments(shape)
            if dtype not in _DTYPES or keywords:
                raise ValueError(f"{dtype}[{shape}] is not a type")
            found.append((name, Value(_DTYPES[dtype], _shape(map(self.dim, sizes)))))
        return found

    def symbol(self, node: ast.expr) -> tuple[str, Symbol]:
        low: ast.expr | None = None
        limit: ast.expr | None = None
        match node:
            case ast.Name(name):
                pass
            case ast.Compare(ast.Name(name), [ast.Lt()], [limit]):
                pass
            case ast.Compare(low, [ast.LtE()], [ast.Name(name)]):
                pass
            case ast.Compare(low, [ast.LtE(), ast.Lt()], [ast.Name(name), limit]):
                pass
            case _:
                raise ValueError(f"expected low <= name < limit, not {ast.unparse(node)}")
        least = 0 if low is None else -math.inf if ast.unparse(low) == "-inf" else self.dim(low)
        if isinstance(least, Expr):
            raise ValueError(f"the least value of {name} must be a number")
        symbol = Symbol(name.rstrip("0123456789"), least, None if limit is None else self.dim(limit))
        return name, self.define(name, symbol)

    # Expressions

    def dim(self, node: ast.expr) -> Dim:
        match node:
            case ast.Constant(int(number)) if not isinstance(number, bool):
                return _within_limits(number)
            case ast.Name(name):
                return self.find(name).dim
            case ast.UnaryOp(ast.USub(), operand):
                return -self.dim(operand)
            case ast.BinOp(left, op, right) if type(op) in _ARITHMETIC:
                a, b = self.dim(left), self.dim(right)
                if isinstance(op, (ast.FloorDiv, ast.Mod)) and isinstance(b, int) and b <= 0:
                    raise ValueError("a divisor must be positive")
                return _within_limits(_ARITHMETIC[type(op)](a, b))
            case ast.Call(ast.Name("min" | "max" as name), [left, right], []):
                return (dims.minimum if name == "min" else dims.maximum)(self.dim(left), self.dim(right))
        raise ValueError(f"{ast.unparse(node)} is not an integer expression")

    def attr(self, key: str, node: ast.expr) -> Any:
        match key, node:
            case "function", ast.Constant(str(name)):
                if name not in self.functions:
                    raise ValueError(f"the host function {name} is not in the table of functions")
                return self.functions[name]
            case "error", ast.Name(name):
                if not isinstance(error := getattr(errors, name, None), type):
                    raise ValueError(f"{name} is not an error class")
                return error
            case _, ast.Constant(str() | None as value):
                return value
            case _, ast.List(items) | ast.Tuple(items):
                return tuple(self.attr(key, item) if key == "recipe" else self.dim(item) for item in items)
        return self.dim(node)

    # Structure

    def instr(self, code: str, comment: str) -> Instr:
        if not (match := _INSTR.fullmatch(code)):
            raise ValueError("expected an instruction or return")
        declared, op, operand_names, rest = match.groups("")
        if op not in PRIMITIVES:
            raise ValueError(f"{op} is not a primitive")
        operands, origin, (positional, keywords) = self.values(operand_names), _origin(comment), _arguments(rest)
        symbols = dict(map(self.symbol, _items(keywords.pop("defines", None))))
        attrs = {key: self.attr(key, node) for key, node in keywords.items()}
        results = self.typed(declared)
        if op == "constant" and len(positional) == len(results) == 1:
            attrs["value"] = _constant(positional[0], results[0][1])
        elif positional:
            raise ValueError(f"unexpected {ast.unparse(positional[-1])}")
        for name, value in results:
            self.define(name, value)
        regions = []
        for label in REGION_LABELS.get(op, ()):
            if opening := self.opening(label, optional=label == "while"):
                if opening[1].strip():
                    raise ValueError(f"unexpected {opening[1].strip()}")
                regions.append(self.region(opening[0]))
        if op == "loop" and symbols:  # the counter's name is free again
            del self.names[next(iter(symbols))]
        defines = tuple(symbols.values())
        return Instr(op, operands, tuple(value for _, value in results), attrs, tuple(regions), defines, origin)

    def region(self, declared: str) -> Region:
        if len(self.names.maps) > MAX_NESTING:
            raise ValueError(f"regions are nested more than {MAX_NESTING} deep")
        self.names = self.names.new_child()
        params = tuple(self.define(name, value) for name, value in self.typed(declared))
        instrs = []
        while not (end := re.fullmatch(rf"return\s*({_VALUES})", (line := self.next_line())[0])):
            instrs.append(self.instr(*line))
        results = self.values(end[1])
        if self.next_line()[0] != "}":
            raise ValueError("expected }")
        self.names = self.names.parents
        return Region(params, tuple(instrs), results)

    def module(self) -> Module:
        params, settings = self.opening("module") or ("", "")
        positional, keywords = _arguments(settings)
        symbols = tuple(self.symbol(node)[1] for node in _items(keywords.pop("symbols", None)))
        updates = ast.literal_eval(keywords.pop("updates")) if "updates" in keywords else {}
        has_positions = isinstance(updates, dict) and all(type(x) is int for pair in updates.items() for x in pair)
        steady: Any = tuple(map(self.dim, _items(keywords.pop("steady", None))))
        if positional or keywords or not has_positions:
            raise ValueError("expected symbols=[...], updates={result: parameter}, steady=[...]")
        body = self.region(params)
        if self.next_line()[0]:
            raise ValueError("text after the end of the module")
        return Module(body, symbols, updates, steady)


def parse_module(text: str, functions: Mapping[str, Callable[..., Any]] | None = None) -> Module:
    """The module that `text` describes. `functions` holds its host functions by name."""
    parser = _Parser(text, functions or {})
    try:
        return parser.module()
    except (MemoryError, RecursionError):  # Python's parser raises either
        reason = "an expression is too long or nested too deeply"
    except (ValueError, TypeError, SyntaxError, ArithmeticError, zlib.error) as error:
        reason = error.msg if isinstance(error, SyntaxError) else str(error)
    raise ParseError(f"line {parser.number}: {reason[:200]}\n  {parser.lines[parser.number - 1].strip()[:200]}")
