"""Makes a loop a built-in function of Python's, whose entry checks the arguments and reads the arrays' own records.

A call through ctypes would take microseconds for each array, which is more than a loop over one example takes.
"""

from __future__ import annotations

import ctypes
import sys
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from fuseflow.native import cache, llvm
from fuseflow.native.loops import Variant
from fuseflow.native.signatures import Parameter

MIN_BYTES_WITHOUT_GIL = 2**13  # a thread that lets go of the GIL may wait 5 ms to have it back
METH_FASTCALL = 0x80
HEAD = object.__basicsize__  # an object's header, which ends with its type
DATA, RANK, SHAPE, STRIDES, DTYPE, FLAGS = (HEAD + offset for offset in (0, 8, 16, 24, 40, 48))  # of an array
BYTE_ORDER, TYPE_NUMBER = HEAD + 10, HEAD + 12  # of a dtype
READABLE, WRITABLE = 0x101, 0x501  # the flags: contiguous and aligned, and then writeable too

# For each scalar: its type, and the functions of the C API that read one and make one.
SCALARS = {
    "i64": ("i64", "PyLong_AsLongLong", "PyLong_FromLongLong"),
    "u64": ("i64", "PyLong_AsUnsignedLongLongMask", "PyLong_FromUnsignedLongLong"),
    "f64": ("double", "PyFloat_AsDouble", "PyFloat_FromDouble"),
    "bool": ("i32", "PyObject_IsTrue", "PyBool_FromLong"),
}

_kept: list[Any] = []  # Python holds only the addresses of a built-in function's record and code


def _load(name: str, kind: str, base: str, offset: int) -> str:
    return f"{name}.at = getelementptr i8, ptr {base}, i64 {offset}\n{name} = load {kind}, ptr {name}.at"


def _support() -> str:
    declared = [f"declare {kind} @{read}(ptr)\ndeclare ptr @{make}({kind})" for kind, read, make in SCALARS.values()]
    return "\n".join(declared) + (
        f"""
@_Py_NoneStruct = external global i8
@_Py_NotImplementedStruct = external global i8
@PyExc_RuntimeError = external global ptr
@raised = private constant [21 x i8] c"a native loop raised\\00"
declare void @Py_IncRef(ptr)
declare ptr @PyErr_Occurred()
declare void @PyErr_SetString(ptr, ptr)
declare ptr @PyEval_SaveThread()
declare void @PyEval_RestoreThread(ptr)

define internal i1 @fits(ptr %x, ptr %ndarray, i32 %number, i32 %rank, i32 %flags) noinline {{
{_load("%type", "ptr", "%x", HEAD - 8)}
%is_array = icmp eq ptr %type, %ndarray
br i1 %is_array, label %array, label %other
array:
{_load("%its_rank", "i32", "%x", RANK)}
{_load("%its_flags", "i32", "%x", FLAGS)}
{_load("%dtype", "ptr", "%x", DTYPE)}
{_load("%its_number", "i32", "%dtype", TYPE_NUMBER)}
{_load("%order", "i8", "%dtype", BYTE_ORDER)}
%needed_flags = and i32 %its_flags, %flags
%a = icmp eq i32 %needed_flags, %flags
%b = icmp eq i32 %its_rank, %rank
%c = icmp eq i32 %its_number, %number
%d = icmp ne i8 %order, {ord(">")}
%ab = and i1 %a, %b
%cd = and i1 %c, %d
%all = and i1 %ab, %cd
ret i1 %all
other:
ret i1 false
}}
"""
    )


def _array(x: str, parameter: Parameter, operands: list[str]) -> Iterator[str]:
    """Leaves its size in `{x}.bytes`. Numba takes an array as its two owners, then the fields that are added here."""
    dtype, rank, flags = parameter.dtype, parameter.rank, WRITABLE if parameter.is_written else READABLE
    yield f"{x}.fits = call i1 @fits(ptr {x}, ptr %ndarray, i32 {dtype.num}, i32 {rank}, i32 {flags})"
    yield f"br i1 {x}.fits, label {x}.read, label %misfit\n{x[1:]}.read:"
    for field, offset in ("data", DATA), ("shape", SHAPE), ("strides", STRIDES):
        yield _load(f"{x}.{field}", "ptr", x, offset)
    count = "1"
    for axis in range(rank):
        yield _load(f"{x}.size{axis}", "i64", f"{x}.shape", 8 * axis)
        yield _load(f"{x}.stride{axis}", "i64", f"{x}.strides", 8 * axis)
        yield f"{x}.count{axis} = mul i64 {count}, {x}.size{axis}"
        count = f"{x}.count{axis}"
    yield f"{x}.bytes = mul i64 {count}, {dtype.itemsize}"
    operands += ["ptr null", "ptr null", f"i64 {count}", f"i64 {dtype.itemsize}", f"ptr {x}.data"]
    operands += [f"i64 {x}.{field}{axis}" for field in ("size", "stride") for axis in range(rank)]


def _scalar(x: str, parameter: Parameter, operands: list[str]) -> Iterator[str]:
    kind, read, _ = SCALARS[parameter.element]
    yield f"{x}.value = call {kind} @{read}(ptr {x})"
    if parameter.element == "bool":
        yield f"{x}.byte = trunc i32 {x}.value to i8"
    operands.append(f"i8 {x}.byte" if parameter.element == "bool" else f"{kind} {x}.value")


def _unless_raised(label: str) -> str:
    return (
        f"%{label}.error = call ptr @PyErr_Occurred()\n%{label}.ok = icmp eq ptr %{label}.error, null\n"
        f"br i1 %{label}.ok, label %{label}, label %failed\n{label}:"
    )


def _entry(variant: Variant) -> Iterator[str]:
    parameters, result = variant.signature
    yield "define ptr @entry(ptr %ndarray, ptr %arguments, i64 %count) {"
    yield "%result = alloca i64\n%exception = alloca ptr\nstore i64 0, ptr %result"
    yield f"%counted = icmp eq i64 %count, {len(parameters)}\nbr i1 %counted, label %read, label %misfit\nread:"
    operands, size = ["ptr %result", "ptr %exception"], "0"
    for i, parameter in enumerate(parameters):
        yield _load(f"%x{i}", "ptr", "%arguments", 8 * i)
        if parameter.rank:
            yield from _array(f"%x{i}", parameter, operands)
            yield f"%size{i} = add i64 {size}, %x{i}.bytes"
            size = f"%size{i}"
        else:
            yield from _scalar(f"%x{i}", parameter, operands)
            yield _unless_raised(f"read{i}")
    call = f"%status = call i32 @loop({', '.join(operands)})"
    if variant.loop.holds_gil:
        yield f"{call}\n{_unless_raised('ended')}"
    else:
        yield f"%is_long = icmp sge i64 {size}, {MIN_BYTES_WITHOUT_GIL}\nbr label %choose\nchoose:"
        yield "br i1 %is_long, label %release, label %run\nrelease:\n%saved = call ptr @PyEval_SaveThread()"
        yield f"br label %run\nrun:\n%thread = phi ptr [%saved, %release], [null, %choose]\n{call}"
        yield "br i1 %is_long, label %acquire, label %ended\nacquire:\ncall void @PyEval_RestoreThread(ptr %thread)"
        yield "br label %ended\nended:"
    # Numba's statuses for a return are 0, and -2 if that is of None.
    yield "switch i32 %status, label %raise [i32 0, label %return i32 -2, label %return]\nreturn:"
    if result:
        kind, _, make = SCALARS[result]
        yield f"%value = load {kind}, ptr %result\n%made = call ptr @{make}({kind} %value)\nret ptr %made"
    else:
        yield "call void @Py_IncRef(ptr @_Py_NoneStruct)\nret ptr @_Py_NoneStruct"
    yield "misfit:\ncall void @Py_IncRef(ptr @_Py_NotImplementedStruct)\nret ptr @_Py_NotImplementedStruct"
    yield "raise:\n%kind = load ptr, ptr @PyExc_RuntimeError\ncall void @PyErr_SetString(ptr %kind, ptr @raised)"
    yield "br label %failed\nfailed:\nret ptr null\n}"


def _object_code(variant: Variant, text: str | None) -> bytes:
    if text is None:
        from fuseflow.native.translation import translate

        text = translate(variant)
    text = "\n".join([text, _support(), *_entry(variant)])
    return llvm.object_code(llvm.vectorised(text, llvm.host()) if variant.loop.is_vectorised else text, llvm.host())


class _Method(ctypes.Structure):
    _fields_ = (
        ("name", ctypes.c_char_p),
        ("code", ctypes.c_void_p),
        ("flags", ctypes.c_int),
        ("doc", ctypes.c_char_p),
    )


def load(variant: Variant) -> Callable[..., Any]:
    text = variant.shipped_text()
    made_of = text or variant.running_digest(), variant.written, variant.loop.is_vectorised, variant.loop.holds_gil
    code = cache.cached(f"loop {made_of} {llvm.host()} {sys.version} {HEAD}", lambda: _object_code(variant, text))
    library = llvm.Library(code, "entry")
    method = _Method(variant.name.encode(), library.addresses["entry"], METH_FASTCALL, None)
    _kept.append((library, method))
    kind = ctypes.PYFUNCTYPE(ctypes.py_object, ctypes.c_void_p, ctypes.py_object, ctypes.c_void_p)
    return kind(("PyCFunction_NewEx", ctypes.pythonapi))(ctypes.addressof(method), np.ndarray, None)
