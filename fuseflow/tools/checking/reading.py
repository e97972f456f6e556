"""Reads one module: what would stop it, how surely, and which files it imports."""

from __future__ import annotations

import ast
import contextlib
import enum
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from fuseflow.tools.checking.conditions import UNKNOWN, value_of
from fuseflow.tools.checking.modules import Found
from fuseflow.tools.checking.obstacles import Kind, Obstacle, obstacles_to

MAX_PROBE_STATEMENTS = 3  # a longer block under a bare `except` is the program's work, and no probe

_PYTHON_2_BUILTINS = {
    "basestring", "cmp", "execfile", "long", "raw_input", "reduce", "reload", "unichr", "unicode", "xrange",
}  # fmt: skip
_PYTHON_2_METHODS = {"iteritems": 0, "iterkeys": 0, "itervalues": 0, "has_key": 1}  # with their counts of arguments
_PROBED = {"ImportError", "AttributeError", "NameError", "TypeError"}


class Doubt(enum.IntEnum):
    NONE = 0
    IN_A_PACKAGE = 1  # in a function of an installed package, or under a condition of one
    GUARDED = 2


class Finding(NamedTuple):
    obstacle: Obstacle
    place: str
    doubt: Doubt


@dataclass
class Reading:
    findings: list[Finding] = field(default_factory=list)
    imports: list[tuple[Path, Doubt]] = field(default_factory=list)
    meanings: dict[str, str] = field(default_factory=dict)  # the full names that its variables stand for
    assigned: set[str] = field(default_factory=set)  # full names that it sets itself, as in `tf.pack = tf.stack`


class Reader(ast.NodeVisitor):
    """Follows imports and assignments such as `slim = tf.contrib.slim`."""

    def __init__(
        self,
        reading: Reading,
        find: Callable[[str, int], Found],
        read: Callable[[Path], Reading],
        is_script: bool,
        is_installed: bool,
    ) -> None:
        self.reading, self.find, self.read_other, self.is_installed = reading, find, read, is_installed
        self.meanings = reading.meanings
        self.values: dict[str, Any] = {} if is_script else {"__name__": ""}
        self.bound: set[str] = set()
        self.place, self.doubt = "", Doubt.NONE
        self.caught: set[str] = set()
        self.is_in_function = self.imports_everything = False

    def read(self, place: str, tree: ast.AST) -> None:
        """It is called for each cell of a notebook, in order."""
        self.place = place
        for node in ast.walk(tree):
            match node:
                case ast.Name(name, ast.Store()) | ast.arg(name) | ast.FunctionDef(name) | ast.ClassDef(name):
                    self.bound.add(name)
                case ast.alias(name, other):
                    self.bound.add(other or name)
        self.visit(tree)

    def _report(self, obstacles: Sequence[Obstacle], node: Any, error: str) -> None:
        doubt = Doubt.GUARDED if error in self.caught else self.doubt
        self.reading.findings += [Finding(each, f"{self.place}:{node.lineno}", doubt) for each in obstacles]

    def _full_name(self, node: ast.AST) -> str | None:
        if isinstance(node, ast.Attribute):
            return (owner := self._full_name(node.value)) and f"{owner}.{node.attr}"
        return self.meanings.get(node.id) if isinstance(node, ast.Name) else None

    def _follow(self, found: Found) -> None:
        doubt = Doubt.GUARDED if "ImportError" in self.caught else self.doubt
        if not (self.is_installed and (self.is_in_function or self.doubt is Doubt.GUARDED)):
            self.reading.imports += [(file, doubt) for file in found.files]

    def visit_Import(self, node: ast.Import) -> None:
        for alias in node.names:
            found, root = self.find(alias.name, 0), alias.name.partition(".")[0]
            self._follow(found)
            self.meanings.pop(alias.asname or root, None)
            if not found.files:
                self.meanings[alias.asname or root] = alias.name if alias.asname else root
            self._report(found.obstacles or ([] if found.files else obstacles_to(alias.name)), node, "ImportError")

    def visit_ImportFrom(self, node: ast.ImportFrom) -> None:
        module = node.module or ""
        found = self.find(module, node.level)
        self._follow(found)
        self._report(found.obstacles, node, "ImportError")
        theirs = self.read_other(found.files[-1]).meanings if found.files else {}
        for alias in node.names:
            name, full = alias.asname or alias.name, f"{module}.{alias.name}".strip(".").removesuffix(".*")
            self.meanings.pop(name, None)
            if alias.name == "*":
                self.imports_everything = True
                self.meanings.update(theirs)
            if found.files or found.is_local:
                self._follow(self.find(full, node.level))  # in case it is a module
                self.meanings.update({name: theirs[alias.name]} if alias.name in theirs else {})
            elif not found.obstacles:
                self.meanings[name] = full
                self._report(obstacles_to(full), node, "ImportError")

    def visit_Assign(self, node: ast.Assign) -> None:
        meaning, value = self._full_name(node.value), value_of(node.value, self._full_name, self.values)
        self.visit(node.value)
        for target in node.targets:
            self.visit(target)
            if isinstance(target, ast.Name):
                self.meanings.update({target.id: meaning} if meaning else {})
                # A plain constant is a setting, which something else may change.
                if value is not UNKNOWN and any(isinstance(part, ast.Name) for part in ast.walk(node.value)):
                    self.values[target.id] = value

    def visit_FunctionDef(self, node: ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda) -> None:
        for part in (node.args, *getattr(node, "decorator_list", ())):
            self.visit(part)
        outer = self.meanings, self.values, self.caught, self.is_in_function
        parameters = {part.arg for part in ast.walk(node.args) if isinstance(part, ast.arg)}
        self.meanings = {name: meaning for name, meaning in self.meanings.items() if name not in parameters}
        self.values = {name: value for name, value in self.values.items() if name not in parameters}
        self.caught, self.is_in_function = set(), True
        self._visit_branch(node.body if isinstance(node.body, list) else [node.body], UNKNOWN)
        self.meanings, self.values, self.caught, self.is_in_function = outer
        self.meanings.pop(getattr(node, "name", ""), None)

    visit_AsyncFunctionDef = visit_Lambda = visit_FunctionDef

    def _visit_branch(self, nodes: Sequence[ast.AST], is_taken: Any) -> None:
        """What a branch that is not taken finds is set apart, and what it binds is forgotten."""
        outer = self.meanings, self.values, self.doubt
        if is_taken is UNKNOWN:
            self.doubt = max(self.doubt, Doubt.IN_A_PACKAGE) if self.is_installed else self.doubt
        elif not is_taken:
            self.meanings, self.values, self.doubt = dict(self.meanings), dict(self.values), Doubt.GUARDED
        before = dict(self.values)
        for node in nodes:
            self.visit(node)
        self.meanings, self.values, self.doubt = outer
        if is_taken is UNKNOWN:
            self.values = {name: value for name, value in self.values.items() if before.get(name, UNKNOWN) == value}

    def visit_If(self, node: ast.If | ast.IfExp) -> None:
        self.visit(node.test)
        holds = value_of(node.test, self._full_name, self.values)
        for branch, is_taken in ((node.body, holds), (node.orelse, holds if holds is UNKNOWN else not holds)):
            self._visit_branch(branch if isinstance(branch, list) else [branch], is_taken)

    visit_IfExp = visit_If

    def visit_BoolOp(self, node: ast.BoolOp) -> None:
        is_reached = True
        for part in node.values:
            self._visit_branch([part], is_reached)
            value = value_of(part, self._full_name, self.values)
            is_reached &= value is UNKNOWN or bool(value) == isinstance(node.op, ast.And)

    @contextlib.contextmanager
    def _catching(self, errors: set[str]) -> Iterator[None]:
        outer, self.caught = self.caught, self.caught | errors
        yield
        self.caught = outer

    def visit_Try(self, node: ast.Try) -> None:
        probed, count = [_probed_by(handler, node.body) for handler in node.handlers], len(self.reading.findings)
        with self._catching(set().union(*probed)):
            self._visit_branch(node.body, True)
        fails = any(probed) and len(self.reading.findings) > count
        # A method, such as `saver.restore`, may fail for reasons that cannot be seen here.
        is_clear = all(self._full_name(part.func) for part in _parts(node.body) if isinstance(part, ast.Call))
        for handler, errors in zip(node.handlers, probed):
            is_spared = errors and not fails and (is_clear or errors != _PROBED)
            self._visit_branch(handler.body, False if is_spared else fails or UNKNOWN)
        self._visit_branch(node.orelse, not fails)
        self._visit_branch(node.finalbody, True)

    def visit_Name(self, node: ast.Name) -> None:
        if isinstance(node.ctx, ast.Store):
            self.meanings.pop(node.id, None)
            self.values.pop(node.id, None)
        elif node.id in _PYTHON_2_BUILTINS and node.id not in self.bound and not self.imports_everything:
            self._report([Obstacle(Kind.PYTHON_2, node.id)], node, "NameError")

    def visit_Attribute(self, node: ast.Attribute) -> None:
        name = self._full_name(node)
        if name and isinstance(node.ctx, ast.Load):
            self._report(obstacles_to(name), node, "AttributeError")
            return
        if name and self.doubt is not Doubt.GUARDED:
            self.reading.assigned.update(obstacle.name for obstacle in obstacles_to(name))
            self.reading.assigned.difference_update(each.name for each in obstacles_to(name.rpartition(".")[0]))
        self.generic_visit(node)

    def visit_Call(self, node: ast.Call) -> None:
        self.generic_visit(node)
        name, keywords = self._full_name(node.func), tuple(word.arg for word in node.keywords if word.arg)
        callees = [name]
        match node:
            case ast.Call(_, [ast.List(functions) | ast.Tuple(functions)]) if (name or "").endswith(".arg_scope"):
                callees = list(map(self._full_name, functions))
            case ast.Call() if name == "google.protobuf.descriptor.FieldDescriptor":
                self._report([Obstacle(Kind.DROPPED, "messages from a protoc before 3.19: run it again")], node, "")
            case ast.Call(ast.Attribute(_, method), arguments) if _PYTHON_2_METHODS.get(method) == len(arguments):
                if method not in self.bound:
                    self._report([Obstacle(Kind.PYTHON_2, f".{method}()")], node, "AttributeError")
        for callee in callees:
            if callee and keywords and not obstacles_to(callee):
                self._report(obstacles_to(callee, keywords), node, "TypeError")


def _parts(nodes: Sequence[ast.AST]) -> Iterator[ast.AST]:
    return (part for node in nodes for part in ast.walk(node))


def _probed_by(handler: ast.ExceptHandler, body: list[ast.stmt]) -> set[str]:
    """The errors of a missing name that the program survives through this handler."""
    match handler.body[-1]:
        case ast.Raise() | ast.Expr(ast.Call(ast.Name("exit" | "quit") | ast.Attribute(_, "exit"))):
            return set()
    names = {part.id for part in ast.walk(handler.type) if isinstance(part, ast.Name)} if handler.type else set()
    if handler.type is None or names & {"Exception", "BaseException"}:
        work = [part for part in _parts(body) if isinstance(part, ast.stmt)]
        is_short = sum(not isinstance(part, ast.Import | ast.ImportFrom) for part in work) <= MAX_PROBE_STATEMENTS
        return _PROBED if is_short else set()
    return {name.replace("ModuleNotFound", "Import") for name in names} & _PROBED
