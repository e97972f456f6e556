"""`tf.raw_ops` and the modules `gen_*_ops`: a function for each op type that can be imported from a GraphDef.

A call makes what importing such a node would. `op_parameters.txt` names the parameters: the inputs, then the attrs.
"""

from __future__ import annotations

import functools
import inspect
import os
from collections import namedtuple
from collections.abc import Callable, Mapping
from typing import Any, NoReturn

import numpy as np

from fuseflow import dtypes
from fuseflow.api.namespaces import lacking
from fuseflow.dtypes import DType
from fuseflow.exports import export_names
from fuseflow.frontend.graph import registry
from fuseflow.frontend.graph.conversion import convert_to_tensor, first_tensor
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.signatures import REQUIRED, Attr, Signature, derived_attrs, split_among
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.graphdef.nodes import Node


def _text(value: Any) -> str:
    if not isinstance(value, str | bytes):
        raise TypeError("it is not a string")
    return value if isinstance(value, str) else value.decode(errors="surrogateescape")


def _array(value: Any) -> np.ndarray:
    from fuseflow.formats.tensors import tensor_from_proto

    return tensor_from_proto(value)


_CONVERTERS: dict[str, Callable[[Any], Any]] = {
    "bool": bool, "int": int, "float": lambda x: float(np.float32(x)), "str": _text, "shape": TensorShape,
    "type": lambda x: dtypes.as_dtype(x).base_dtype, "tensor": _array,
}  # fmt: skip


class _LoneNode(Node):
    @property
    def importer(self) -> NoReturn:  # type: ignore[override]
        raise NotImplementedError(f"fuseflow has the op type {self.type} only in imported graphs")


@functools.cache
def _parameters() -> dict[str, list[str]]:
    with open(os.path.join(os.path.dirname(__file__), "op_parameters.txt"), encoding="utf-8") as file:
        lines = file.read().replace("\n    ", " ").splitlines()[1:]
    return {head[:-1]: names for head, *names in map(str.split, lines)}


def _attr_value(op_type: str, name: str, attr: Attr, value: Any) -> Any:
    convert = _CONVERTERS.get(attr.kind.removesuffix("s"))
    if convert is None:
        raise NotImplementedError(f"fuseflow does not support the argument '{name}' of raw_ops.{op_type}")
    try:
        value = [convert(item) for item in value] if attr.kind.endswith("s") else convert(value)
    except (TypeError, ValueError) as error:
        raise TypeError(
            f"Expected {attr.kind} for the argument '{name}' of {op_type}, not {value!r}: {error}"
        ) from None
    if attr.is_fixed and not attr.is_default(value):
        raise NotImplementedError(f"fuseflow does not support {name}={value!r} in {op_type}")
    return value


def _attrs(op_type: str, signature: Signature, given: Mapping[str, Any]) -> dict[str, Any]:
    attrs = dict(signature.defaults)
    for name, value in given.items():
        if value is None or name in signature.hints:
            continue
        if name not in signature.attrs:
            raise NotImplementedError(f"fuseflow does not support the argument '{name}' of {op_type}")
        attr = signature.attrs[name]
        value = _attr_value(op_type, name, attr, value)
        if not (attr.is_recent and attr.is_default(value)):
            attrs[name] = value
    return attrs


def _inputs(op_type: str, signature: Signature, given: Mapping[str, Any], attrs: dict[str, Any]) -> list[Tensor]:
    """The inputs as tensors. A value that is not one takes the dtype of those that share its type attr."""
    flat: list[tuple[str, Any, Any]] = []
    for arg, (name, value) in zip(signature.inputs, given.items()):
        if arg.length is not None and not isinstance(value, list | tuple):
            raise TypeError(f"Expected a list for the argument '{name}' of {op_type}, not {value!r}")
        flat += [(name, None if arg.length == "" else arg.type, x) for x in ([value] if arg.length is None else value)]
        if arg.length is not None:
            attrs[arg.length or str(arg.type)] = len(value) if arg.length else [None] * len(value)
    leaders = ((kind, first_tensor(value)) for _, kind, value in reversed(flat) if isinstance(kind, str))
    types = {kind: x.dtype.base_dtype for kind, x in leaders if x is not None}
    refs = registry.op_def(op_type).refs if registry.is_defined(op_type) else ()
    tensors = []
    for i, (name, kind, value) in enumerate(flat):
        dtype = kind if isinstance(kind, DType) else types.get(kind)
        if dtype in (dtypes.resource, dtypes.variant):  # our handles have other dtypes
            dtype = None
        try:
            tensors.append(convert_to_tensor(value, dtype, name, as_ref=i in refs or kind is dtypes.resource))
        except (TypeError, ValueError) as error:
            raise TypeError(f"Cannot convert the input '{name}' of '{op_type}' to a tensor: {error}") from None
        if isinstance(kind, str):
            types.setdefault(kind, tensors[-1].dtype.base_dtype)
    attrs |= derived_attrs(signature.inputs, [x.dtype for x in tensors], attrs)
    return tensors


@functools.cache
def _result_type(op_type: str, names: tuple[str, ...]) -> Any:
    return namedtuple(op_type, names, rename=True)


def _call(op_type: str, signature: Signature, arguments: dict[str, Any], name: str | None) -> Any:
    items = list(arguments.items())
    given = dict(items[: len(signature.inputs)])
    attrs = _attrs(op_type, signature, dict(items[len(signature.inputs) :]))
    values = [x for value in given.values() for x in (value if isinstance(value, list | tuple) else [value])]
    with name_scope(name or op_type, values=values) as scope:
        inputs = _inputs(op_type, signature, given, attrs)
        node, rule = _LoneNode(scope[:-1], op_type, attrs=attrs), registry.import_rule(op_type)
        made = rule(node, *inputs) if rule else node.as_itself(inputs)
    if made is None:
        raise NotImplementedError(f"fuseflow does not support {op_type} with these arguments")
    outputs = list(made.outputs) if isinstance(made, Operation) else made if isinstance(made, list) else [made]
    if not signature.outputs:
        return made if isinstance(made, Operation) else outputs[0].op
    parts = split_among(signature.outputs, len(outputs), attrs)
    results = [outputs[part][0] if arg.length is None else outputs[part] for arg, part in parts]
    names = tuple(arg.name for arg in signature.outputs)
    return results[0] if len(results) == 1 else _result_type(op_type, names)(*results)


@functools.cache
def _function(op_type: str) -> Callable[..., Any] | None:
    signature = registry.signature_of(op_type) if op_type in _parameters() else None
    if signature is None or not (registry.import_rule(op_type) or registry.is_defined(op_type)):
        return None
    parameters = []
    for i, name in enumerate([*_parameters()[op_type], "name"]):
        attr = signature.attrs.get(name)
        is_required = i < len(signature.inputs) or (attr is not None and attr.default is REQUIRED)
        default = inspect.Parameter.empty if is_required else attr.default if attr else None
        parameters.append(inspect.Parameter(name, inspect.Parameter.POSITIONAL_OR_KEYWORD, default=default))
    # An attr that TensorFlow requires may have a default here, and come before one that has none.
    declared = inspect.Signature(parameters, __validate_parameters__=False)

    def function(*args: Any, **kwargs: Any) -> Any:
        try:
            given = declared.bind(*args, **kwargs).arguments
        except TypeError as error:
            raise TypeError(f"{op_type}: {error}") from None
        name = given.pop("name", None)
        return _call(op_type, signature, given, name)

    function.__name__ = function.__qualname__ = op_type
    function.__doc__ = f"Makes an op of the type {op_type}."
    function.__signature__ = declared  # type: ignore[attr-defined]
    return function


class _RawOps:
    """The op types as functions, such as `tf.raw_ops.MatMul(a=x, b=y)`."""

    def __getattr__(self, name: str) -> Callable[..., Any]:
        if (function := _function(name)) is None:
            raise lacking("tensorflow.raw_ops", name)
        return function

    def __dir__(self) -> list[str]:
        return list(filter(_function, _parameters()))


raw_ops = _RawOps()
export_names(__name__, "raw_ops", "")
