"""The values of conditions that ask about versions and names, such as `six.PY2` or `hasattr(tf, "pack")`."""

from __future__ import annotations

import ast
import operator
import os
import re
import sys
from collections.abc import Callable, Mapping
from typing import Any

from fuseflow.libraries.platform.version import VERSION
from fuseflow.tools.checking.obstacles import TENSORFLOW, obstacles_to

_FACTS = {
    "os.name": os.name,
    "six.PY2": False,
    "six.PY3": True,
    "sys.platform": sys.platform,
    "sys.version": sys.version,
    "sys.version_info": tuple(sys.version_info),
    "sys.version_info.major": sys.version_info.major,
    "sys.version_info.minor": sys.version_info.minor,
    "typing.TYPE_CHECKING": False,
    **{
        f"{module}.{name}": VERSION
        for module in (*TENSORFLOW, "tensorflow.compat.v1")
        for name in ("__version__", "VERSION", "version.VERSION")
    },
}
_COMPARISONS: dict[type, Callable[[Any, Any], bool]] = {
    ast.Eq: operator.eq, ast.NotEq: operator.ne, ast.Lt: operator.lt, ast.LtE: operator.le, ast.Gt: operator.gt,
    ast.GtE: operator.ge, ast.In: lambda a, b: a in b, ast.NotIn: lambda a, b: a not in b,
}  # fmt: skip
_VERSION_READERS = ("LooseVersion", "StrictVersion", "Version", "parse", "parse_version")

UNKNOWN = object()


def value_of(node: ast.AST, full_name: Callable[[ast.AST], str | None], known: Mapping[str, Any]) -> Any:
    """What an expression gives under `fuseflow run`, or UNKNOWN. `known` has the values of some variables."""

    def evaluate(node: ast.AST | None) -> Any:
        match node:
            case None:
                return None
            case ast.Constant(value):
                return value
            case ast.Name(name) if name in known:
                return known[name]
            case ast.Name() | ast.Attribute():
                return _FACTS[full_name(node) or ""]
            case ast.Tuple(parts) | ast.List(parts):
                return tuple(map(evaluate, parts))
            case ast.Slice(lower, upper, step):
                return slice(evaluate(lower), evaluate(upper), evaluate(step))
            case ast.Subscript(whole, index):
                return evaluate(whole)[evaluate(index)]
            case ast.UnaryOp(ast.Not(), operand):
                return not evaluate(operand)
            case ast.BoolOp(op, parts):
                values, decisive = [value_of(part, full_name, known) for part in parts], isinstance(op, ast.Or)
                if any(value is not UNKNOWN and bool(value) == decisive for value in values):
                    return decisive
                if UNKNOWN not in values:
                    return not decisive
            case ast.Compare(left, [op], [right]):
                return _COMPARISONS[type(op)](evaluate(left), evaluate(right))
            case ast.Call(ast.Name("hasattr"), [owner, ast.Constant(str(name))]):
                # Only an owner that can be seen to lack a name, which FLAGS cannot, tells anything.
                if (path := full_name(owner)) and obstacles_to(f"{path}.no such name"):
                    return not obstacles_to(f"{path}.{name}")
            case ast.Call(ast.Name("int" | "float" as name), [text]):
                return (int if name == "int" else float)(evaluate(text))
            case ast.Call(ast.Attribute(text, "split" | "startswith" as method), [argument]):
                return getattr(evaluate(text), method)(evaluate(argument))
            case ast.Call(function, [text]) if (full_name(function) or "").rpartition(".")[2] in _VERSION_READERS:
                return tuple(map(int, re.findall(r"\d+", evaluate(text))))
        raise LookupError

    try:
        return evaluate(node)
    except (AttributeError, LookupError, TypeError, ValueError):
        return UNKNOWN
