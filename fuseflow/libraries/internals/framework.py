"""The private helpers of `tensorflow.python.framework` that programs use."""

from __future__ import annotations

import contextlib
import itertools
import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import fuseflow as tf
from fuseflow import dtypes
from fuseflow.exports import export, export_names
from fuseflow.frontend.control.modes import smart_constant_value
from fuseflow.frontend.graph import conversion, registry
from fuseflow.frontend.graph.scopes import graph_of
from fuseflow.frontend.graph.tensor import Operand, Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.variables.initializers import fans

_OPS = "python.framework.ops"
_SHAPES = "python.framework.tensor_shape"
_numbers = itertools.count()
_dense_types: list[type] = [Operand]


@export(f"{_OPS}.uid")
def uid() -> int:
    """A number that no earlier call in this process has given."""
    return next(_numbers)


@export(f"{_OPS}._as_graph_element")
def as_graph_element(obj: Any) -> Any:
    """The tensor or the op that an object such as a Variable stands for. None for anything else, even a tensor."""
    return obj._as_graph_element() if hasattr(obj, "_as_graph_element") else None


@export(f"{_OPS}.is_dense_tensor_like")
def is_dense_tensor_like(t: Any) -> bool:
    return isinstance(t, tuple(_dense_types))


@export(f"{_OPS}.register_dense_tensor_like_type")
def register_dense_tensor_like_type(tensor_type: type) -> None:
    if not all(isinstance(getattr(tensor_type, name, None), property) for name in ("name", "dtype")):
        raise TypeError(f"{tensor_type.__name__} needs the properties `name` and `dtype`")
    _dense_types.append(tensor_type)


class _TensorLikeType(type):
    def __instancecheck__(cls, instance: Any) -> bool:
        is_ours = isinstance(instance, Tensor | tf.SparseTensor | tf.IndexedSlices)
        return (cls is _TensorLike and is_ours) or super().__instancecheck__(instance)


@export(f"{_OPS}._TensorLike")
class _TensorLike(metaclass=_TensorLikeType):
    """What dense and sparse tensors and IndexedSlices are instances of."""


@export(f"{_OPS}._get_graph_from_inputs", "contrib.framework.get_graph_from_inputs")
def get_graph_from_inputs(op_input_list: Iterable[Any], graph: Any = None) -> Any:
    """The one graph of the tensors among the inputs, or else `graph`, or else the default one."""
    inputs = list(op_input_list)
    with graph.as_default() if graph else contextlib.nullcontext():
        found = graph_of(inputs)
    if graph is not None and found is not graph:
        raise ValueError(f"{inputs} are not from the given graph")
    return found


@export("contrib.framework.get_name_scope")
def get_name_scope() -> str:
    return tf.get_default_graph().get_name_scope()


_MARK = r"^(\^|loc:@|)"  # that of a control input, or of a colocation group


@export("contrib.framework.strip_name_scope")
def strip_name_scope(name: str, export_scope: str | None) -> str:
    """The name of an op, a tensor or an input without the scope that it starts with, if it does."""
    return re.sub(f"{_MARK}{re.escape(export_scope.removesuffix('/'))}/+", r"\1", name) if export_scope else name


@export("contrib.framework.prepend_name_scope")
def prepend_name_scope(name: str, import_scope: str | None) -> str:
    return re.sub(_MARK, lambda mark: f"{mark[1]}{import_scope.removesuffix('/')}/", name) if import_scope else name


@export(f"{_OPS}.convert_n_to_tensor")
def convert_n_to_tensor(
    values: Sequence[Any], dtype: Any = None, name: str | None = None, preferred_dtype: Any = None
) -> list[Tensor]:
    if not isinstance(values, Sequence):
        raise TypeError(f"values must be a sequence, not {values!r}")
    return [tf.convert_to_tensor(x, dtype, name and f"{name}_{i}", preferred_dtype) for i, x in enumerate(values)]


@export(f"{_OPS}.internal_convert_to_tensor")
def internal_convert_to_tensor(
    value: Any, dtype: Any = None, name: str | None = None, as_ref: bool = False, preferred_dtype: Any = None
) -> Tensor:
    return conversion.convert_to_tensor(value, dtype, name, preferred_dtype, as_ref=as_ref)


@export(f"{_OPS}.get_gradient_function")
def get_gradient_function(op: Operation) -> Callable[..., Any] | None:
    """None for an op that passes no gradient back."""
    return _gradient_registry.lookup(op.gradient_type) if op.inputs else None


class _GradientRegistry:
    """Programs ask `name in ops._gradient_registry._registry`, so as not to register a gradient twice."""

    @property
    def _registry(self) -> _GradientRegistry:
        return self

    def __contains__(self, name: str) -> bool:
        return registry.gradient_def(name) is not None

    def lookup(self, name: str) -> Callable[..., Any] | None:
        if (found := registry.gradient_def(name)) is None:
            raise LookupError(f"No gradient is registered under the name {name!r}")
        return found.function


_gradient_registry = _GradientRegistry()
export_names(__name__, "_gradient_registry", _OPS)


@export(f"{_SHAPES}.unknown_shape")
def unknown_shape(rank: int | None = None, ndims: int | None = None) -> TensorShape:
    """A shape of which at most the rank is known."""
    rank = ndims if rank is None else rank
    return TensorShape(None if rank is None else [None] * rank)


@export(f"{_SHAPES}.scalar")
def scalar() -> TensorShape:
    return TensorShape([])


@export(f"{_SHAPES}.vector")
def vector(length: Any) -> TensorShape:
    return TensorShape([length])


@export(f"{_SHAPES}.matrix")
def matrix(rows: Any, cols: Any) -> TensorShape:
    return TensorShape([rows, cols])


@export("python.framework.tensor_util.TensorShapeProtoToList")
def TensorShapeProtoToList(shape: Any) -> list[int]:
    return [dim.size for dim in shape.dim]


@export("python.ops.init_ops._compute_fans")
def compute_fans(shape: Any) -> tuple[float, float]:
    """How many inputs and outputs each unit has, for weights of this shape."""
    found = fans(TensorShape(shape).as_list())
    return found["fan_in"], found["fan_out"]


@export("contrib.framework.smart_case")
def smart_case(pred_fn_pairs: Any, default: Any = None, exclusive: bool = False, name: str = "smart_case") -> Any:
    """`tf.case`, which builds no branch that constant predicates rule out."""
    pairs = list(pred_fn_pairs.items() if hasattr(pred_fn_pairs, "items") else pred_fn_pairs)
    known = [smart_constant_value(predicate) for predicate, _ in pairs]
    if exclusive and known.count(True) > 1:
        raise ValueError("With exclusive=True at most one predicate may be true")
    if True in known:
        pairs, default = pairs[: known.index(True)], pairs[known.index(True)][1]
    pairs = [pair for pair, value in zip(pairs, known) if value is None]
    return default() if default and not pairs else tf.case(pairs, default, exclusive, name=name)


def is_off() -> bool:
    """False: that is one of TensorFlow's modes or back ends, which fuseflow does not have."""
    return False


@export("python.ops.control_flow_util.GraphOrParentsInXlaContext", "python.ops.control_flow_util.InXlaContext")
def in_xla_context(graph: Any) -> bool:
    return False


@export("python.ops.array_ops.shape_internal")
def shape_internal(input: Any, name: str | None = None, optimize: bool = True, out_type: Any = dtypes.int32) -> Tensor:
    """`tf.shape`. `optimize` is a hint."""
    return tf.shape(input, name, out_type)


@export("python.ops.state_ops.is_variable_initialized")
def is_variable_initialized(ref: Any, name: str | None = None) -> Tensor:
    is_set = tf.is_variable_initialized(ref)
    return tf.identity(is_set, name) if name else is_set


@export("python.ops.parsing_ops.decode_raw")
def decode_raw(
    input_bytes: Any, out_type: Any, little_endian: bool = True, fixed_length: Any = None, name: str | None = None
) -> Tensor:
    """`tf.decode_raw`, with TensorFlow 2's parameters."""
    if fixed_length is not None:
        raise NotImplementedError("fuseflow does not support the argument fixed_length of decode_raw")
    return tf.decode_raw(input_bytes, out_type, little_endian, name)


@export("guarantee_const")
def guarantee_const(input: Any, name: str | None = None) -> Tensor:
    """`input`. The promise that it never changes is a hint."""
    return tf.identity(input, name or "GuaranteeConst")


@export("graph_util.must_run_on_cpu")
def must_run_on_cpu(node: Any, pin_variables_on_cpu: bool = False) -> bool:
    """Whether TensorFlow would keep an op or a NodeDef off a GPU."""
    node = node.node_def if isinstance(node, Operation) else node

    def has(attr: str, *types: Any) -> bool:
        return attr in node.attr and node.attr[attr].type in [dtype.as_datatype_enum for dtype in types]

    if node.op == "Const":
        return has("dtype", tf.string, tf.int32)
    if node.op in ("DynamicStitch", "ParallelDynamicStitch", "Cast"):
        return has("SrcT" if node.op == "Cast" else "T", tf.int32)
    state = r"Assign(Add|Sub)?|Queue|Scatter(Add|Sub|Update)|TruncatedNormal|Variable(V2)?"
    return pin_variables_on_cpu and bool(re.fullmatch(state, node.op))


@export("python.ops.control_flow_util.GetContainingXLAContext")
def containing_xla_context(ctxt: Any) -> None:
    return None


@export(f"{_OPS}.EagerTensor")
class EagerTensor(Tensor):
    """Programs ask whether a tensor is one. None is."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        raise NotImplementedError("fuseflow does not support eager execution, and so makes no EagerTensor")


ENABLE_CONTROL_FLOW_V2 = False  # a hint, which programs set
export_names(__name__, "ENABLE_CONTROL_FLOW_V2", "python.ops.control_flow_util")
graph_mode = contextlib.nullcontext
export_names(__name__, "graph_mode", "python.eager.context")
export_names(__name__, "enabled=is_off", "python.tf2")
export_names(__name__, "executing_eagerly_outside_functions=is_off inside_function=is_off", _OPS)
export_names(__name__, "IsMklEnabled=is_off is_xla_enabled=is_off", "python.framework.test_util")

_REFERENCES = {
    f"{name}_ref": getattr(dtypes, name)._as_ref
    for name in dtypes.__all__
    if isinstance(getattr(dtypes, name), dtypes.DType)
}
globals().update(_REFERENCES)
export_names(__name__, " ".join(_REFERENCES), "python.framework.dtypes")
