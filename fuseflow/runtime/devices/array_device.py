"""Runs a module on a user's device, one kernel for each instruction. Kernels have the array API standard's names."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from fuseflow import errors
from fuseflow.dtypes import as_dtype
from fuseflow.exports import export
from fuseflow.frontend.graph.building import BOOLS, NUMBERS
from fuseflow.ir import Instr, Kind, Module, Origin, Symbol, Value
from fuseflow.ir.executable import Runner, Turn
from fuseflow.ir.faults import op_error
from fuseflow.ir.interpreter import Interpreter
from fuseflow.runtime.variables import on_host

_SAME_NAMES = "abs floor ceil sqrt exp expm1 log log1p tanh sin cos pow atan2"
_FOR_ANY = {
    "select": "where", "reshape": "reshape", "transpose": "permute_dims", "broadcast": "broadcast_to",
    "concat": "concat", "equal": "equal", "not_equal": "not_equal",
}  # fmt: skip
_FOR_NUMBERS = _FOR_ANY | {
    "neg": "negative", "add": "add", "sub": "subtract", "mul": "multiply", "maximum": "maximum", "minimum": "minimum",
    "less": "less", "less_equal": "less_equal",
}  # fmt: skip
# By the kind of the last operand's dtype: the primitives that mean what a function of the standard does.
_KERNEL_NAMES = {
    "b": _FOR_ANY | {"not": "logical_not", "and": "logical_and", "or": "logical_or", "xor": "logical_xor"},
    "i": _FOR_NUMBERS,
    "u": _FOR_NUMBERS,
    "f": _FOR_NUMBERS
    | {name: name for name in _SAME_NAMES.split()}
    | {"div": "divide", "rint": "round", "contract": "matmul"},
}
_REDUCTIONS = {"add": "sum", "mul": "prod", "maximum": "max", "minimum": "min"}  # of floats


@export("extend.Device")
@dataclass(frozen=True, eq=False, kw_only=True)
class Device:
    """A device of one's own. Its buffers are whatever `upload` returns.

    `kernels` is a module or object with functions of the Python array API standard, such as `matmul` and `add`, that
    take and return buffers. It needs only those that the device is good at. They must not change their arguments.
    `upload(array)` copies a NumPy array to the device, and `download(buffer)` gives one back.
    """

    kernels: Any
    upload: Callable[[np.ndarray], Any]
    download: Callable[[Any], Any]
    dtypes: Collection[Any] = ("float32", "int32", "bool")
    description: str = ""

    def __post_init__(self) -> None:
        if not (callable(self.upload) and callable(self.download)):
            raise TypeError("The `upload` and `download` of a Device must be functions")
        if isinstance(self.kernels, Mapping):
            raise TypeError("The `kernels` of a Device are attributes: pass types.SimpleNamespace(**kernels)")
        types = frozenset(as_dtype(dtype).base_dtype for dtype in self.dtypes)
        if not types or not types <= NUMBERS | BOOLS:
            raise ValueError(f"The `dtypes` of a Device must be one or more types of number or bool, not {self.dtypes}")
        object.__setattr__(self, "dtypes", types)


def _holds(device: Device, dtype: np.dtype) -> bool:
    return dtype.kind != "O" and as_dtype(dtype) in device.dtypes


def kernel_name(device: Device, instr: Instr) -> str | None:
    """The device's kernel for an instruction, if it has one."""
    if not instr.operands or not all(_holds(device, x.dtype) for x in instr.operands + instr.results):
        return None
    kind = instr.operands[-1].dtype.kind
    name = _KERNEL_NAMES[kind].get(instr.op)
    if instr.op == "reduce" and kind == "f":
        name = _REDUCTIONS[instr.attrs["combine"]]
    if instr.op == "contract" and not _is_matrix_product(instr) and not hasattr(device.kernels, "reshape"):
        return None
    return name if name and hasattr(device.kernels, name) else None


def _is_matrix_product(instr: Instr) -> bool:
    return instr.attrs["depth"] == 1 and all(x.rank == instr.attrs["batch"] + 2 for x in instr.operands)


def has_kernels_for(device: Device, instr: Instr) -> bool:
    """Whether no tensor has to go to the host and back. Scalars may: loops and checks have them there in any case."""
    if instr.kind is Kind.CONTROL:
        return all(has_kernels_for(device, inner) for region in instr.regions for inner in region.instrs)
    if instr.op == "host":
        return False
    if instr.kind in (Kind.SOURCE, Kind.EFFECT) or not any(x.rank for x in instr.operands + instr.results):
        return True
    return instr.op in ("assign", "copy") or kernel_name(device, instr) is not None


def guarded(what: str, origin: Origin | None, function: Callable[..., Any], *arguments: Any) -> Any:
    try:
        return function(*arguments)
    except Exception as error:
        kind = errors.ResourceExhaustedError if isinstance(error, MemoryError) else errors.InternalError
        raise op_error(kind, f"the device's `{what}` raised {type(error).__name__}: {error}", origin) from error


@dataclass(frozen=True, eq=False)
class Resident:
    """A tensor on a device. `origin` is the op that made it."""

    device: Device
    buffer: Any
    shape: tuple[int, ...]
    dtype: np.dtype
    origin: Origin | None = None

    def to_host(self) -> np.ndarray:
        array = np.array(guarded("download", self.origin, self.device.download, self.buffer), order="C")
        if (array.dtype, array.shape) != (self.dtype, self.shape):
            found, due = (f"{x.dtype.name}{list(x.shape)}" for x in (array, self))
            raise op_error(errors.InternalError, f"the device gave {found} in place of {due}", self.origin)
        return array

    def __bool__(self) -> bool:
        return bool(self.to_host())


def resident(device: Device, array: Any) -> Any:
    """The tensor on the device, or on the host if the device has no such dtype."""
    if isinstance(array, Resident) and array.device is device:
        return array
    array = on_host(array)
    if not _holds(device, array.dtype):
        return array
    # A copy, since the buffer may be the array itself, which its owner may go on to change.
    buffer = guarded("upload", None, device.upload, np.array(array, order="C"))
    return Resident(device, buffer, array.shape, array.dtype)


class _Run(Interpreter):
    """Its values are Residents or NumPy arrays. An instruction that has no kernel is computed on the host."""

    def __init__(self, step: ArrayExecutable, turn: Turn) -> None:
        super().__init__(turn, step.kept)
        self.step, self.device = step, step.device
        self.uploaded: dict[Value, tuple[Any, Resident]] = {}  # with the array that each is a copy of

    def buffer(self, value: Value) -> Any:
        if value in (constants := self.step.constants):
            constants[value] = resident(self.device, constants[value])
            return constants[value].buffer
        array = self.values[value]
        if isinstance(array, Resident) and array.device is self.device:
            return array.buffer
        if value not in self.uploaded or self.uploaded[value][0] is not array:
            self.uploaded[value] = array, resident(self.device, array)
        return self.uploaded[value][1].buffer

    def instr(self, instr: Instr) -> list[Any]:
        operands = [self.values[x] for x in instr.arguments]
        if instr.op in ("assign", "copy"):
            return operands
        name = self.step.kernel_names[instr]
        is_host_scalar = all(isinstance(x, np.ndarray) for x in operands) and not any(
            x.rank for x in instr.operands + instr.results
        )
        if name and not is_host_scalar and all(0 not in x.shape for x in operands):
            buffers, shape = [*map(self.buffer, instr.operands)], self.resolve(instr.result.shape)
            buffer = guarded(name, instr.origin, self.call, name, instr, buffers, shape)
            return [Resident(self.device, buffer, shape, instr.result.dtype, instr.origin)]
        if instr.kind is Kind.CONTROL or instr.op in ("load", "store"):
            return super().instr(instr)
        if instr.op == "check" and operands[0]:
            return []
        self.values.update(zip(instr.operands, map(on_host, operands)))
        try:
            return super().instr(instr)
        finally:
            self.values.update(zip(instr.operands, operands))

    def call(self, name: str, instr: Instr, buffers: list[Any], shape: tuple[int, ...]) -> Any:
        kernel, attrs = getattr(self.device.kernels, name), instr.attrs
        match instr.op:
            case "reshape" | "broadcast":
                return kernel(*buffers, shape)
            case "transpose":
                return kernel(*buffers, attrs["perm"])
            case "concat":
                return kernel(buffers, axis=attrs["axis"])
            case "reduce":
                return kernel(*buffers, axis=attrs["axes"])
            case "contract" if not _is_matrix_product(instr):
                reshape, right, batch = (
                    self.device.kernels.reshape,
                    self.values[instr.operands[1]].shape,
                    attrs["batch"],
                )
                batches, terms = right[:batch], math.prod(right[batch : batch + attrs["depth"]])
                a, b = reshape(buffers[0], (*batches, -1, terms)), reshape(buffers[1], (*batches, terms, -1))
                return reshape(kernel(a, b), shape)
        return kernel(*buffers)


class ArrayExecutable:
    """The first `fetches` results come back to the host. The others are variables, which stay on the device."""

    in_place: frozenset[int] = frozenset()

    def __init__(self, device: Device, module: Module, fetches: int) -> None:
        self.device, self.module, self.fetches = device, module, fetches
        instrs = list(module.body.walk())
        self.kernel_names = {instr: kernel_name(device, instr) for instr in instrs}
        self.constants = {instr.result: instr.attrs["value"] for instr in instrs if instr.op == "constant"}

    def adopt(self, variable: Any) -> Any:
        return resident(self.device, variable)

    def runner(self, sizes: Mapping[Symbol, int]) -> Runner:
        return self.run

    def run(self, arguments: list[Any], turn: Turn) -> Sequence[Any]:
        def given(position: int, array: Any) -> Any:
            return _owned(array) if position < self.fetches else self.kept(array)

        with np.errstate(all="ignore"):
            return _Run(self, turn).run_in_turn(self.module, arguments, given)

    def kept(self, array: Any) -> Any:
        """As a variable holds it."""
        return self.adopt(array) if _holds(self.device, array.dtype) else _owned(array)


def _owned(array: Any) -> np.ndarray:
    """On the host, and shared with nobody."""
    return np.array(array, order="C") if isinstance(array, np.ndarray) else array.to_host()
