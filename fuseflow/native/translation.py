"""Has Numba turn a hand-written loop into LLVM's text, which needs nothing of Numba to run."""

from __future__ import annotations

import re
from types import FunctionType
from typing import Any

import numba
import numpy as np
from numba import types

from fuseflow.native import llvm, signatures
from fuseflow.native.loops import External, Variant, globals_of

OPTIONS = {"_nrt": False, "no_cpython_wrapper": True, "no_cfunc_wrapper": True, "error_model": "numpy"}

_helpers: dict[FunctionType, Any] = {}


def _scalar_type(element: str) -> Any:
    return numba.from_dtype(np.dtype(np.int64) if element == "str" else signatures.ELEMENTS[element])


def _numba_signature(signature: signatures.Signature) -> Any:
    parameters = [
        types.Array(_scalar_type(element), rank, "C", readonly=not is_written) if rank else _scalar_type(element)
        for element, rank, is_written in signature.parameters
    ]
    return (_scalar_type(signature.result) if signature.result else types.void)(*parameters)


def _for_numba(value: Any) -> Any:
    if isinstance(value, External):
        return types.ExternalFunction(value.name, _numba_signature(signatures.parse(value.signature)))
    if not isinstance(value, FunctionType):
        return value
    if value not in _helpers:
        # It is registered before its own helpers are, since it may be among them.
        copy = FunctionType(value.__code__, {"__name__": value.__module__}, None, value.__defaults__)
        _helpers[value] = numba.njit(**OPTIONS)(copy)
        copy.__globals__.update({name: _for_numba(each) for name, each in globals_of(value).items()})
    return _helpers[value]


def _shortened(text: str) -> str:
    """Without comments or the machine, and with numbers in place of Numba's long names."""
    numbers: dict[str, int] = {}

    def renamed(match: re.Match[str]) -> str:
        if match["data"]:
            return match[0]
        name = f"v{numbers.setdefault(match['value'] or match['label'], len(numbers))}"
        return f"%{name}" if match["value"] else f"{name}:"

    text = re.sub(r"^(;|source_filename|target ).*\n| +; preds = .*", "", text, flags=re.MULTILINE)
    word = r'"[^"]*"|[-\w.$]+'
    text = re.sub(f'(?P<data> c"[^"]*")|%(?P<value>{word})|^(?P<label>{word}):', renamed, text, flags=re.MULTILINE)
    return re.sub(r"\n+", "\n", text).lstrip()


def translate(variant: Variant) -> str:
    """A module whose one public function is `loop`, which is called in Numba's way."""
    dispatcher, signature = _for_numba(variant.loop.function), _numba_signature(variant.signature)
    dispatcher.compile(signature)
    compiled = dispatcher.overloads[signature.args]
    text = llvm.extracted(compiled.library.get_llvm_str(), compiled.fndesc.mangled_name, "loop")
    if needed := re.findall(r"^declare .*@((?:numba_|NRT_)\w+)", text, re.MULTILINE):
        raise TypeError(f"{variant.name} needs Numba's library when it runs, for {', '.join(needed)}")
    return _shortened(text)
