"""The ops that take serialized `tf.train.Example`s apart."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from fuseflow import dtypes, errors
from fuseflow.dtypes import DType, as_dtype
from fuseflow.exports import export
from fuseflow.formats.example_wire import LIST_OF_TYPE, keys_of
from fuseflow.formats.examples import Batch
from fuseflow.frontend.graph.building import make_operation
from fuseflow.frontend.graph.conversion import convert_to_tensor, is_tensor
from fuseflow.frontend.graph.registry import not_differentiable, op
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.sparse_tensor import SparseTensor
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.lowering.lowering import Lowering
from fuseflow.frontend.ops import arrays
from fuseflow.frontend.ops.basic import constant
from fuseflow.frontend.ops.strings.mapping import call_with
from fuseflow.ir import Value


@export("FixedLenFeature", "io.FixedLenFeature")
class FixedLenFeature(NamedTuple):
    """A feature of one shape. Without a `default_value`, every example must have it."""

    shape: Any
    dtype: Any
    default_value: Any = None


@export("FixedLenSequenceFeature", "io.FixedLenSequenceFeature")
class FixedLenSequenceFeature(NamedTuple):
    """Any number of elements of one shape. Within a batch they are padded with `default_value`."""

    shape: Any
    dtype: Any
    allow_missing: bool = False
    default_value: Any = None


@export("VarLenFeature", "io.VarLenFeature")
class VarLenFeature(NamedTuple):
    """Any number of values, as a SparseTensor."""

    dtype: Any


@export("SparseFeature", "io.SparseFeature")
class SparseFeature(NamedTuple):
    """A SparseTensor of shape `size`. One feature has its values, and one or a list of them its indices."""

    index_key: Any
    value_key: str
    dtype: Any
    size: Any
    already_sorted: bool = False


def _with_sparse_features(parse: Callable[..., dict[str, Any]], features: Mapping[str, Any]) -> dict[str, Any]:
    """What `parse(features)` would give, if it took SparseFeatures."""
    from fuseflow.frontend.ops.sparse.densities import sparse_merge

    sparse = {key: feature for key, feature in sorted(features.items()) if isinstance(feature, SparseFeature)}
    plain = {key: feature for key, feature in features.items() if key not in sparse}
    index_keys = {key: [x.index_key] if isinstance(x.index_key, str) else x.index_key for key, x in sparse.items()}
    for key, feature in sparse.items():
        if not all(feature[:4]):
            raise ValueError(f"Missing index_key, value_key, dtype or size for feature {key}.")
        for part, dtype in [*((each, dtypes.int64) for each in index_keys[key]), (feature.value_key, feature.dtype)]:
            held = plain.setdefault(part, VarLenFeature(dtype))
            if not isinstance(held, VarLenFeature) or as_dtype(held.dtype) is not as_dtype(dtype):
                raise ValueError(f"Conflicting type for feature {part}: {held} is also a part of {key}")
    parsed = parse(plain)
    for key, (_, value_key, _, size, is_sorted) in sparse.items():
        sizes = size if isinstance(size, list | tuple) else [size]
        ids = [parsed[each] for each in index_keys[key]]
        sparse[key] = sparse_merge(ids, parsed[value_key], sizes, already_sorted=is_sorted)  # type: ignore[assignment]
    return {key: sparse[key] if key in sparse else parsed[key] for key in features}


def _has_sparse_feature(features: Mapping[str, Any] | None) -> bool:
    return any(isinstance(feature, SparseFeature) for feature in (features or {}).values())


@export("parse_example", "io.parse_example")
def parse_example(
    serialized: Any, features: Mapping[str, Any], name: str | None = None, example_names: Any = None
) -> dict[str, Any]:
    """The features of a vector of serialized Examples, each with a first axis for the batch."""
    if _has_sparse_feature(features):
        return _with_sparse_features(lambda plain: parse_example(serialized, plain, name, example_names), features)
    with name_scope(name, "ParseExample", [serialized, example_names]):
        sparse, dense, defaults, attrs = _described(features)
        inputs = {
            "serialized": convert_to_tensor(serialized, dtypes.string, "serialized"),
            "names": convert_to_tensor([] if example_names is None else example_names, dtypes.string, "names"),
            **{f"sparse_keys_{i}": key for i, key in enumerate(sparse)},
            **{f"dense_keys_{i}": key for i, key in enumerate(dense)},
            **{f"dense_defaults_{i}": default for i, default in enumerate(defaults)},
        }
        parse = make_operation("ParseExample", inputs, name, Nsparse=len(sparse), Ndense=len(dense), **attrs)
        return _by_key(parse, sparse, dense)


@export("parse_single_example", "io.parse_single_example")
def parse_single_example(
    serialized: Any, features: Mapping[str, Any], name: str | None = None, example_names: Any = None
) -> dict[str, Any]:
    """The features of one serialized Example. `example_names` is only a hint."""
    if _has_sparse_feature(features):
        return _with_sparse_features(lambda plain: parse_single_example(serialized, plain, name), features)
    with name_scope(name, "ParseSingleExample", [serialized]):
        sparse, dense, defaults, attrs = _described(features)
        inputs = [convert_to_tensor(serialized, dtypes.string, "serialized"), *defaults]
        attrs |= {"num_sparse": len(sparse), "sparse_keys": sparse, "dense_keys": dense}
        return _by_key(make_operation("ParseSingleExample", inputs, name, **attrs), sparse, dense)


def _described(features: Mapping[str, Any]) -> tuple[tuple[str, ...], tuple[str, ...], list[Tensor], dict[str, Any]]:
    """The sparse keys, the dense keys, their defaults, and the attrs that give types and shapes."""
    if not features:
        raise ValueError(f"Missing: features was {features}.")
    for key, feature in features.items():
        if not isinstance(feature, FixedLenFeature | FixedLenSequenceFeature | VarLenFeature):
            raise ValueError(f"Invalid feature {key}:{feature}.")
        if as_dtype(feature.dtype) not in LIST_OF_TYPE:
            raise TypeError(f"The feature {key} has type {as_dtype(feature.dtype).name}, not float32, int64 or string")
    sparse = tuple(sorted(key for key in features if isinstance(features[key], VarLenFeature)))
    dense = tuple(sorted(features.keys() - sparse))
    attrs = {
        "sparse_types": tuple(as_dtype(features[key].dtype) for key in sparse),
        "Tdense": tuple(as_dtype(features[key].dtype) for key in dense),
        "dense_shapes": tuple(_dense_shape(key, features[key]) for key in dense),
    }
    return sparse, dense, [_default(key, features[key]) for key in dense], attrs


def _dense_shape(key: str, feature: Any) -> TensorShape:
    shape = TensorShape(feature.shape)
    if not shape.is_fully_defined():
        raise ValueError(f"The shape of the feature {key} must be known, but it is {shape}")
    if isinstance(feature, FixedLenFeature):
        return shape
    if not feature.allow_missing:
        raise ValueError(f"Unsupported: the FixedLenSequenceFeature {key} requires allow_missing to be True.")
    return TensorShape([None]).concatenate(shape)


def _default(key: str, feature: Any) -> Tensor:
    dtype, value, is_fixed = as_dtype(feature.dtype), feature.default_value, isinstance(feature, FixedLenFeature)
    if value is None:
        return constant([] if is_fixed else "" if dtype is dtypes.string else 0, dtype)
    default = convert_to_tensor(value, dtype, "key_" + re.sub(r"[^A-Za-z0-9_.\-/]", "_", os.fsdecode(key)))
    return default if is_tensor(value) else arrays.reshape(default, TensorShape(feature.shape if is_fixed else []))


def _by_key(parse: Operation, sparse: Sequence[str], dense: Sequence[str]) -> dict[str, Any]:
    count, outputs = len(sparse), parse.outputs
    parsed: dict[str, Any] = {key: SparseTensor(*outputs[i : 3 * count : count]) for i, key in enumerate(sparse)}
    return parsed | dict(zip(dense, outputs[3 * count :]))


def _output_types(op: Operation, batch: Sequence[Any]) -> list[tuple[DType, Sequence[Any]]]:
    """The type and sizes of each output. `batch` is the shape of the examples: one size, or none for one example."""
    sparse, rank = op.attrs["sparse_types"], len(batch) + 1
    types: list[tuple[DType, Sequence[Any]]] = [(dtypes.int64, [None, rank])] * len(sparse)
    types += [(dtype, [None]) for dtype in sparse] + [(dtypes.int64, [rank])] * len(sparse)
    for dtype, shape in zip(op.attrs["Tdense"], op.attrs["dense_shapes"], strict=True):
        if shape.sizes is None or None in shape.sizes[1:]:
            raise ValueError(f"Only the first size of a dense feature may be unknown, but its shape is {shape}")
        types.append((dtype, [*batch, *shape.sizes]))
    ragged = (*op.attrs.get("ragged_value_types", ()), *op.attrs.get("ragged_split_types", ()))
    return types + [(dtype, [None]) for dtype in ragged]


def _parsed_shapes(op: Operation) -> TensorShape | list[TensorShape]:
    batch = op.inputs[0].shape.with_rank_at_most(1)
    if op.type != "ParseExampleV2":
        batch = batch.with_rank(1 if op.type == "ParseExample" else 0)
    return batch if batch.sizes is None else [TensorShape(sizes) for _, sizes in _output_types(op, batch.sizes)]


def _parsing_op(op_type: str, signature: str) -> Any:
    not_differentiable(op_type)
    return op(
        op_type,
        signature=signature,
        shape=_parsed_shapes,
        dtype=lambda op: [dtype for dtype, _ in _output_types(op, [])],
    )


@_parsing_op(
    "ParseExample",
    signature="string string Nsparse*string Ndense*string *Tdense -> sparse_indices=Nsparse*int64"
    " sparse_values=*sparse_types sparse_shapes=Nsparse*int64 dense_values=*Tdense; Nsparse:int Ndense:int"
    " sparse_types:types dense_shapes:shapes",
)
def lower_parse(b: Lowering, serialized: Value, names: Value, *rest: Value, Nsparse: int, Ndense: int) -> Any:
    if serialized.rank != 1:
        raise b.error(errors.InvalidArgumentError, "Expected serialized to be a vector, got shape {}", serialized.shape)
    return _parse(b, serialized, names, rest[: Nsparse + Ndense], rest[Nsparse + Ndense :])


@_parsing_op(
    "ParseExampleV2",
    signature="string string string string string *Tdense -> sparse_indices=num_sparse*int64"
    " sparse_values=*sparse_types sparse_shapes=num_sparse*int64 dense_values=*Tdense"
    " ragged_values=*ragged_value_types ragged_row_splits=*ragged_split_types; num_sparse:int"
    " sparse_types:types dense_shapes:shapes ragged_value_types:types ragged_split_types:types",
)
def lower_parse_v2(b: Lowering, serialized: Value, names: Value, *rest: Value) -> Any:
    if serialized.rank > 1:
        raise b.error(errors.InvalidArgumentError, "serialized must be a scalar or a vector, not {}", serialized.shape)
    return _parse(b, serialized, names, rest[:3], rest[3:])


@_parsing_op(
    "ParseSingleExample",
    signature="string *Tdense -> sparse_indices=num_sparse*int64 sparse_values=*sparse_types"
    " sparse_shapes=num_sparse*int64 dense_values=*Tdense; num_sparse:int sparse_keys:strs dense_keys:strs"
    " sparse_types:types dense_shapes:shapes",
)
def lower_parse_single(b: Lowering, serialized: Value, *defaults: Value, sparse_keys: Any, dense_keys: Any) -> Any:
    no_names = b.constant(np.array([], object))
    keys = b.constant(np.array([os.fsencode(key) for key in (*sparse_keys, *dense_keys)], object))
    return _parse(b, b.conform(serialized, []), no_names, [keys], defaults)


def _parse(b: Lowering, serialized: Value, names: Value, keys: Sequence[Value], defaults: Sequence[Value]) -> Any:
    """`keys` has those of the sparse features, then the dense and then the ragged."""
    attrs, is_single = b.op.attrs, serialized.rank == 0
    ragged_types = attrs.get("ragged_value_types", ())
    key_count = len(attrs["sparse_types"]) + len(attrs["Tdense"]) + len(ragged_types)
    if sum(each.size for each in keys) != key_count or len(defaults) != len(attrs["Tdense"]):
        raise b.error(errors.InvalidArgumentError, "the numbers of its keys, defaults and types do not agree")

    kinds = *attrs["sparse_types"], *attrs["Tdense"], *ragged_types
    first_dense, first_ragged = len(attrs["sparse_types"]), key_count - len(ragged_types)
    shapes = [(shape.is_fully_defined(), shape.sizes) for shape in attrs["dense_shapes"]]

    def parse_examples(serialized: np.ndarray, names: np.ndarray, *rest: np.ndarray) -> list[np.ndarray]:
        wanted = [key for array in rest[: len(keys)] for key in array.ravel().tolist()]
        batch = Batch(serialized, keys_of(tuple(zip(wanted, kinds))), names.ravel().tolist())
        sparse = [batch.sparse(i) for i in range(first_dense)]
        dense = [
            batch.fixed(i, sizes, default) if is_fixed else batch.padded(i, sizes[1:], default)
            for i, ((is_fixed, sizes), default) in enumerate(zip(shapes, rest[len(keys) :]), first_dense)
        ]
        ragged = [batch.ragged(i) for i in range(first_ragged, key_count)]
        if is_single:
            sparse = [(indices[:, 1:], values, shape[1:]) for indices, values, shape in sparse]
            dense = [array[0, ...] for array in dense]
        splits = [each[1].astype(dtype.numpy) for each, dtype in zip(ragged, attrs.get("ragged_split_types", ()))]
        return [part for parts in zip(*sparse) for part in parts] + dense + [each[0] for each in ragged] + splits

    types = [(dtype.numpy, sizes) for dtype, sizes in _output_types(b.op, serialized.shape)]
    return call_with(b, parse_examples, serialized, [names, *keys, *defaults], types)
