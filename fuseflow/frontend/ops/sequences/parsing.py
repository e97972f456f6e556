"""The ops that take serialized `tf.train.SequenceExample`s apart.

On the wire, the context of one is an Example. So the functions here leave it to the ops that parse those.
"""

from __future__ import annotations

import itertools
import os
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from fuseflow import dtypes, errors
from fuseflow.dtypes import DType, as_dtype
from fuseflow.exports import export
from fuseflow.formats.example_wire import LIST_OF_TYPE, keys_of
from fuseflow.formats.examples import Batch
from fuseflow.formats.sequence_examples import FeatureLists
from fuseflow.frontend.graph.building import make_operation
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.registry import not_differentiable, op
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.sparse_tensor import SparseTensor
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.lowering.lowering import Lowering
from fuseflow.frontend.ops.parsing import FixedLenSequenceFeature, VarLenFeature, parse_example, parse_single_example
from fuseflow.frontend.ops.strings.mapping import call_with
from fuseflow.ir import Value

Features = Mapping[str, Any] | None
GROUPS = "context_sparse", "context_dense", "feature_list_sparse", "feature_list_dense"
OUTPUTS = (
    "context_sparse_indices=Ncontext_sparse*int64 context_sparse_values=*context_sparse_types"
    " context_sparse_shapes=Ncontext_sparse*int64 context_dense_values=*Tcontext_dense"
    " feature_list_sparse_indices=Nfeature_list_sparse*int64 feature_list_sparse_values=*feature_list_sparse_types"
    " feature_list_sparse_shapes=Nfeature_list_sparse*int64 feature_list_dense_values=*feature_list_dense_types"
)
ATTRS = (
    "Ncontext_sparse=0 Ncontext_dense=0 Nfeature_list_sparse=0 Nfeature_list_dense=0 context_sparse_types:types=[]"
    " Tcontext_dense:types=[] feature_list_dense_types:types=[] context_dense_shapes:shapes=[]"
    " feature_list_sparse_types:types=[] feature_list_dense_shapes:shapes=[]"
)


@export("parse_single_sequence_example", "io.parse_single_sequence_example")
def parse_single_sequence_example(
    serialized: Any,
    context_features: Features = None,
    sequence_features: Features = None,
    example_name: Any = None,
    name: str | None = None,
) -> tuple[dict[str, Any], dict[str, Any]]:
    """The context of one serialized SequenceExample, and its feature lists, each with a first axis for its steps."""
    sparse, dense, optional, attrs = _described(context_features, sequence_features)
    with name_scope(name, "ParseSingleSequenceExample", [serialized, example_name]):
        serialized = convert_to_tensor(serialized, dtypes.string, "serialized")
        context = parse_single_example(serialized, context_features) if context_features else {}
        label = "" if example_name is None else example_name
        inputs = [serialized, *(convert_to_tensor(x, dtypes.string) for x in (optional, *sparse, *dense, label))]
        outputs = make_operation("ParseSingleSequenceExample", inputs, **attrs).outputs
        return context, _by_key(outputs, sparse, dense)


@export("io.parse_sequence_example")
def parse_sequence_example(
    serialized: Any,
    context_features: Features = None,
    sequence_features: Features = None,
    example_names: Any = None,
    name: str | None = None,
) -> tuple[dict[str, Any], dict[str, Any], dict[str, Any]]:
    """The same for a vector of them. Dense feature lists are padded, and the third result has their lengths."""
    sparse, dense, optional, attrs = _described(context_features, sequence_features)
    attrs |= {"feature_list_dense_missing_assumed_empty": tuple(optional), "context_sparse_keys": ()}
    attrs |= {"context_dense_keys": (), "feature_list_sparse_keys": sparse, "feature_list_dense_keys": dense}
    with name_scope(name, "ParseSequenceExample", [serialized, example_names]):
        inputs = [
            convert_to_tensor(x, dtypes.string) for x in (serialized, [] if example_names is None else example_names)
        ]
        context = parse_example(inputs[0], context_features, example_names=example_names) if context_features else {}
        outputs = make_operation("ParseSequenceExample", inputs, **attrs).outputs
        return context, _by_key(outputs, sparse, dense), dict(zip(dense, outputs[len(outputs) - len(dense) :]))


def _described(context: Features, lists: Features) -> tuple[tuple[str, ...], tuple[str, ...], list[str], Any]:
    """The keys of the sparse lists, of the dense ones and of those that may be missing; and the op's attrs."""
    if not context and not lists:
        raise ValueError("Missing features: a SequenceExample is parsed for context_features or sequence_features")
    lists = lists or {}
    for key, feature in lists.items():
        if not isinstance(feature, VarLenFeature | FixedLenSequenceFeature):
            raise ValueError(f"The feature list {key} must be a VarLenFeature or a FixedLenSequenceFeature: {feature}")
        if as_dtype(feature.dtype) not in LIST_OF_TYPE:
            raise TypeError(
                f"The feature list {key} is of {as_dtype(feature.dtype).name}, not float32, int64 or string"
            )
        if getattr(feature, "default_value", None) is not None:
            raise ValueError(f"The default_value of the feature list {key} must be None")
    sparse = tuple(sorted(key for key in lists if isinstance(lists[key], VarLenFeature)))
    dense = tuple(sorted(lists.keys() - sparse))
    attrs = {
        **dict.fromkeys(["Ncontext_sparse", "Ncontext_dense"], 0),
        **dict.fromkeys(["context_sparse_types", "Tcontext_dense", "context_dense_shapes"], ()),
        "Nfeature_list_sparse": len(sparse),
        "Nfeature_list_dense": len(dense),
        "feature_list_sparse_types": tuple(as_dtype(lists[key].dtype) for key in sparse),
        "feature_list_dense_types": tuple(as_dtype(lists[key].dtype) for key in dense),
        "feature_list_dense_shapes": tuple(TensorShape(lists[key].shape) for key in dense),
    }
    return sparse, dense, [key for key in dense if lists[key].allow_missing], attrs


def _by_key(outputs: Sequence[Tensor], sparse: Sequence[str], dense: Sequence[str]) -> dict[str, Any]:
    count = len(sparse)
    parsed: dict[str, Any] = {key: SparseTensor(*outputs[i : 3 * count : count]) for i, key in enumerate(sparse)}
    return parsed | dict(zip(dense, outputs[3 * count :]))


def _output_types(op: Operation, batch: Sequence[Any]) -> list[tuple[DType, Sequence[Any]]]:
    """The type and sizes of each output. `batch` is the shape of the examples: one size, or none for one example."""
    attrs, types = op.attrs, list[tuple[DType, Sequence[Any]]]()
    for part, dense, steps in ("context", "Tcontext_dense", []), ("feature_list", "feature_list_dense_types", [None]):
        sparse, rank = attrs[f"{part}_sparse_types"], len(batch) + len(steps) + 1
        types += [(dtypes.int64, [None, rank])] * len(sparse) + [(dtype, [None]) for dtype in sparse]
        types += [(dtypes.int64, [rank])] * len(sparse)
        for dtype, shape in zip(attrs[dense], attrs[f"{part}_dense_shapes"], strict=True):
            if not shape.is_fully_defined():
                raise ValueError(f"The shape of a dense feature must be known, but it is {shape}")
            types.append((dtype, [*batch, *steps, *shape.sizes]))
    has_lengths = op.type == "ParseSequenceExample"
    return types + [(dtypes.int64, batch) for _ in attrs["feature_list_dense_types"] if has_lengths]


def _parsing_op(op_type: str, rank: int, signature: str) -> Any:
    not_differentiable(op_type)
    return op(
        op_type,
        signature=signature,
        shape=lambda op: [TensorShape(x) for _, x in _output_types(op, op.inputs[0].shape.with_rank(rank).as_list())],
        dtype=lambda op: [dtype for dtype, _ in _output_types(op, [])],
    )


@_parsing_op(
    "ParseSingleSequenceExample",
    0,
    f"string string {' '.join(f'N{group}*string' for group in GROUPS)} *Tcontext_dense string -> {OUTPUTS}; {ATTRS}",
)
def lower_parse_single(b: Lowering, serialized: Value, optional: Value, *rest: Value) -> Any:
    count = sum(b.op.attrs[f"N{group}"] for group in GROUPS)
    keys = [b.conform(key, []) for key in rest[:count]]
    return _parse(b, b.conform(serialized, []), rest[-1], optional, keys, rest[count:-1])


@_parsing_op(
    "ParseSequenceExample",
    1,
    f"string string *Tcontext_dense -> {OUTPUTS} feature_list_dense_lengths=Nfeature_list_dense*int64; {ATTRS}"
    f" feature_list_dense_missing_assumed_empty:strs {' '.join(f'{group}_keys:strs' for group in GROUPS)}",
)
def lower_parse(b: Lowering, serialized: Value, names: Value, *defaults: Value) -> Any:
    lists = ["feature_list_dense_missing_assumed_empty", *(f"{group}_keys" for group in GROUPS)]
    optional, *keys = (b.constant(np.array([*map(os.fsencode, b.op.attrs[each])], object)) for each in lists)
    return _parse(b, b.conform(serialized, [serialized.size]), names, optional, keys, defaults)


def _parse(
    b: Lowering, serialized: Value, names: Value, optional: Value, keys: Sequence[Value], defaults: Sequence[Value]
) -> Any:
    """`keys` has those of each of GROUPS in turn."""
    attrs, is_single = b.op.attrs, serialized.rank == 0
    types = [attrs["Tcontext_dense" if group == "context_dense" else f"{group}_types"] for group in GROUPS]
    if sum(each.size for each in keys) != sum(map(len, types)) or len(defaults) != len(types[1]):
        raise b.error(errors.InvalidArgumentError, "the numbers of its keys, defaults and types do not agree")

    def arranged(sparse: list[Any], dense: list[np.ndarray]) -> list[np.ndarray]:
        if is_single:
            sparse = [(indices[:, 1:], values, shape[1:]) for indices, values, shape in sparse]
            dense = [array[0, ...] for array in dense]
        return [part for parts in zip(*sparse) for part in parts] + dense

    def parse_sequences(serialized: np.ndarray, names: np.ndarray, optional: np.ndarray, *rest: np.ndarray) -> Any:
        labels, may_lack, results = list(names.flat) if any(names.flat) else [], set(optional.flat), []
        wanted = tuple(zip([key for array in rest[: len(keys)] for key in array.flat], itertools.chain(*types)))
        if count := len(types[0]) + len(types[1]):
            context = Batch(serialized, keys_of(wanted[:count]), labels)
            described = enumerate(zip(attrs["context_dense_shapes"], rest[len(keys) :]), len(types[0]))
            results = arranged(
                [context.sparse(i) for i in range(len(types[0]))],
                [context.fixed(i, shape.sizes, default) for i, (shape, default) in described],
            )
        lists = FeatureLists(serialized, keys_of(wanted[count:]), labels)
        sparse = [lists.sparse(i) for i in range(len(types[2]))]
        shapes = enumerate(attrs["feature_list_dense_shapes"], len(sparse))
        dense = [lists.dense(i, shape.sizes, wanted[count + i][0] in may_lack) for i, shape in shapes]
        return results + arranged(sparse, [x for x, _ in dense]) + [lengths for _, lengths in dense if not is_single]

    outputs = [(dtype.numpy, sizes) for dtype, sizes in _output_types(b.op, serialized.shape)]
    return call_with(b, parse_sequences, serialized, [names, optional, *keys, *defaults], outputs)
