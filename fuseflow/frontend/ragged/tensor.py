"""RaggedTensor, and its spec."""

from __future__ import annotations

import importlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NoReturn, Self

from fuseflow import dtypes, errors
from fuseflow.dtypes import DType, as_dtype
from fuseflow.exports import export
from fuseflow.frontend.graph.building import INDICES
from fuseflow.frontend.graph.composites import UNKNOWN_SHAPE, Composite, CompositeSpec, TensorSpec, spec_of
from fuseflow.frontend.graph.conversion import convert_to_tensor, register_tensor_conversion_function
from fuseflow.frontend.graph.graph import Graph
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.sparse_tensor import SparseTensor
from fuseflow.frontend.graph.static_values import constant_value
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.ops import arrays, maths
from fuseflow.frontend.ops.sparse.layout import checked
from fuseflow.frontend.ragged import rows, value
from fuseflow.frontend.ragged.value import RaggedTensorValue

_INVALID = "The arguments do not form a valid RaggedTensor:"


def _written_on_this(module: str) -> Any:
    return importlib.import_module(f"fuseflow.frontend.ragged.{module}")


@export("RaggedTensor")
class RaggedTensor(Composite):
    """Its row i is `values[row_splits[i]:row_splits[i + 1]]`. `values` is a tensor, or is ragged itself.

    The `from_*` methods make one. With `validate`, the run checks that their arguments fit together.
    """

    _is_ragged = True
    __array_ufunc__ = None  # so that an array on the left of an operator leaves it to this class

    def __init__(self, values: Any, row_splits: Tensor, internal: bool = False) -> None:
        if not internal:
            raise ValueError("RaggedTensor constructor is private; use a method such as RaggedTensor.from_row_lengths")
        if not isinstance(values, Tensor | RaggedTensor) or not isinstance(row_splits, Tensor):
            raise TypeError(f"values and row_splits must be tensors, not {values!r} and {row_splits!r}")
        row_splits.shape.assert_has_rank(1)
        values.shape.with_rank_at_least(1)
        row_splits.set_shape([None])
        if isinstance(values, RaggedTensor) and values._index_type is not row_splits.dtype.base_dtype:
            raise ValueError(f"dtype mismatch: row splits of {row_splits.dtype.name} and {values._index_type.name}")
        self.values: Any = values
        self.row_splits = row_splits

    @classmethod
    def from_row_splits(cls, values: Any, row_splits: Any, name: str | None = None, validate: bool = True) -> Any:
        with name_scope(name, "RaggedFromRowSplits", [_tensor_in(values), row_splits]):
            values, splits = _values_and(values, row_splits, "row_splits")
            if splits.shape[0].value == 0:
                raise ValueError("row_splits tensor may not be empty.")
            if validate:
                fits = maths.equal(splits[0], 0) & maths.equal(splits[-1], nrows_of(values, splits.dtype.base_dtype))
                rises = maths.reduce_all(rows.lengths_from(splits) >= 0)
                splits = checked(splits, fits & rises, _INVALID, "rows must rise from 0 to the last value", splits)
            return cut(values, splits)

    @classmethod
    def from_row_lengths(cls, values: Any, row_lengths: Any, name: str | None = None, validate: bool = True) -> Any:
        with name_scope(name, "RaggedFromRowLengths", [_tensor_in(values), row_lengths]):
            values, lengths = _values_and(values, row_lengths, "row_lengths")
            return cls.from_row_splits(values, rows.splits_from(lengths), validate=validate)

    @classmethod
    def from_row_starts(cls, values: Any, row_starts: Any, name: str | None = None, validate: bool = True) -> Any:
        with name_scope(name, "RaggedFromRowStarts", [_tensor_in(values), row_starts]):
            values, starts = _values_and(values, row_starts, "row_starts")
            splits = arrays.concat([starts, [nrows_of(values, starts.dtype.base_dtype)]], 0)
            return cls.from_row_splits(values, splits, validate=validate)

    @classmethod
    def from_row_limits(cls, values: Any, row_limits: Any, name: str | None = None, validate: bool = True) -> Any:
        with name_scope(name, "RaggedFromRowLimits", [_tensor_in(values), row_limits]):
            values, limits = _values_and(values, row_limits, "row_limits")
            return cls.from_row_splits(values, rows.prepend(0, limits), validate=validate)

    @classmethod
    def from_value_rowids(
        cls, values: Any, value_rowids: Any, nrows: Any = None, name: str | None = None, validate: bool = True
    ) -> Any:
        with name_scope(name, "RaggedFromValueRowIds", [_tensor_in(values), value_rowids, nrows]):
            values, ids = _values_and(values, value_rowids, "value_rowids")
            values.shape[:1].assert_is_compatible_with(ids.shape)
            known = constant_value(ids) if ids.op.type == "Const" else None
            needed = None if known is None else int(known.max(initial=-1)) + 1
            if nrows is not None or needed is not None:
                nrows = convert_to_tensor(needed if nrows is None else nrows, ids.dtype.base_dtype, "nrows")
                if (given := constant_value(nrows)) is not None and given.ndim == 0 and given < (needed or 0):
                    raise ValueError(f"Expected nrows >= 0 and above the last of value_rowids, but it is {given}")
            if validate:
                rises = rows.lengths_from(rows.prepend(0, ids)) >= 0
                ids = checked(ids, rises, _INVALID, "value_rowids must rise from at least 0", ids)
            return cls.from_row_splits(values, rows.segment_ids_to_row_splits(ids, nrows), validate=validate)

    @classmethod
    def from_nested_row_splits(
        cls, flat_values: Any, nested_row_splits: Sequence[Any], name: str | None = None, validate: bool = True
    ) -> Any:
        return _nested(cls.from_row_splits, flat_values, [nested_row_splits], name, validate)

    @classmethod
    def from_nested_row_lengths(
        cls, flat_values: Any, nested_row_lengths: Sequence[Any], name: str | None = None, validate: bool = True
    ) -> Any:
        return _nested(cls.from_row_lengths, flat_values, [nested_row_lengths], name, validate)

    @classmethod
    def from_nested_value_rowids(
        cls,
        flat_values: Any,
        nested_value_rowids: Sequence[Any],
        nested_nrows: Sequence[Any] | None = None,
        name: str | None = None,
        validate: bool = True,
    ) -> Any:
        given = [nested_value_rowids] if nested_nrows is None else [nested_value_rowids, nested_nrows]
        return _nested(cls.from_value_rowids, flat_values, given, name, validate)

    @classmethod
    def from_tensor(
        cls,
        tensor: Any,
        lengths: Any = None,
        padding: Any = None,
        ragged_rank: int = 1,
        name: str | None = None,
        row_splits_dtype: Any = dtypes.int64,
    ) -> RaggedTensor:
        """The rows of a dense tensor, cut to `lengths`, or without the `padding` at their ends."""
        with name_scope(name, "RaggedFromTensor", [tensor, lengths, padding]):
            dtype = as_dtype(row_splits_dtype)
            return _written_on_this("conversions").from_tensor(tensor, lengths, padding, ragged_rank, dtype)

    @classmethod
    def from_sparse(cls, st_input: Any, name: str | None = None, row_splits_dtype: Any = dtypes.int64) -> RaggedTensor:
        """The rows of a sparse matrix, whose entries must be at their starts."""
        return _written_on_this("conversions").from_sparse(st_input, name, as_dtype(row_splits_dtype))

    def to_tensor(self, default_value: Any = None, name: str | None = None) -> Tensor:
        """The dense tensor of the `bounding_shape`, padded with `default_value`."""
        with name_scope(name, "RaggedToTensor", [self.row_splits, default_value]):
            return _written_on_this("conversions").to_tensor(self, default_value)

    def to_sparse(self, name: str | None = None) -> SparseTensor:
        return _written_on_this("conversions").to_sparse(self, name)

    def to_list(self) -> NoReturn:
        raise ValueError("RaggedTensor.to_list() needs eager mode; call it on the value that a session gives")

    @property
    def dtype(self) -> DType:
        return self.values.dtype

    @property
    def graph(self) -> Graph:
        return self.row_splits.graph

    @property
    def shape(self) -> TensorShape:
        return TensorShape([self.row_splits.shape[0] - 1, None]).concatenate(self.values.shape[1:])

    @property
    def flat_values(self) -> Tensor:
        return self._parts[0]

    @property
    def nested_row_splits(self) -> tuple[Tensor, ...]:
        return tuple(self._parts[1:])

    @property
    def ragged_rank(self) -> int:
        return len(self._parts) - 1

    @property
    def _index_type(self) -> DType:
        return self.row_splits.dtype.base_dtype

    def consumers(self) -> list[Operation]:
        return list(dict.fromkeys(op for x in self._parts for op in x.consumers()))

    def nrows(self, out_type: Any = None, name: str | None = None) -> Tensor:
        with name_scope(name, "RaggedNRows", [self.row_splits]):
            dtype, size = as_dtype(out_type or self._index_type), self.shape[0].value
            return rows.size_of(self.row_splits, dtype) - 1 if size is None else convert_to_tensor(size, dtype)

    def row_starts(self, name: str | None = None) -> Tensor:
        with name_scope(name, "RaggedRowStarts", [self.row_splits]):
            return self.row_splits[:-1]

    def row_limits(self, name: str | None = None) -> Tensor:
        with name_scope(name, "RaggedRowLimits", [self.row_splits]):
            return self.row_splits[1:]

    def row_lengths(self, axis: int = 1, name: str | None = None) -> Any:
        """The size along `axis` at each index of the axes before it."""
        with name_scope(name, "RaggedRowLengths", [self.row_splits]):
            if (axis := from_front(axis, self.shape.rank)) < 2:
                return rows.lengths_from(self.row_splits) if axis else self.nrows()
            if isinstance(self.values, RaggedTensor):
                return self.with_values(self.values.row_lengths(axis - 1))
            sizes = arrays.shape(self.values, out_type=self._index_type)
            return self.with_values(arrays.fill(sizes[: axis - 1], sizes[axis - 1]))

    def value_rowids(self, name: str | None = None) -> Tensor:
        with name_scope(name, "RaggedValueRowIds", [self.row_splits]):
            ids = rows.rows_from(self.row_splits)
            ids.set_shape(self.values.shape[:1])
            return ids

    def nested_row_lengths(self, name: str | None = None) -> tuple[Tensor, ...]:
        with name_scope(name, "RaggedNestedRowLengths", [self.row_splits]):
            return tuple(map(rows.lengths_from, self.nested_row_splits))

    def nested_value_rowids(self, name: str | None = None) -> tuple[Tensor, ...]:
        with name_scope(name, "RaggedNestedValueRowIds", [self.row_splits]):
            return tuple(map(rows.rows_from, self.nested_row_splits))

    def bounding_shape(self, axis: Any = None, name: str | None = None, out_type: Any = None) -> Tensor:
        """The smallest dense shape that holds it, or that shape's sizes along `axis`."""
        with name_scope(name, "RaggedBoundingBox", [self.row_splits, axis]):
            outer = arrays.stack([self.nrows(), *map(rows.longest, self.nested_row_lengths())])
            sizes = arrays.concat([outer, arrays.shape(self.flat_values, out_type=self._index_type)[1:]], 0)
            return maths.cast(sizes if axis is None else arrays.gather(sizes, axis), out_type or self._index_type)

    def with_values(self, new_values: Any) -> RaggedTensor:
        new_values = as_dense_or_ragged(new_values)
        self.values.shape[:1].assert_is_compatible_with(new_values.shape.with_rank_at_least(1)[:1])
        return cut(new_values, self.row_splits)

    def with_flat_values(self, new_values: Any) -> RaggedTensor:
        is_nested = isinstance(self.values, RaggedTensor)
        return self.with_values(self.values.with_flat_values(new_values) if is_nested else new_values)

    def with_row_splits_dtype(self, dtype: Any) -> RaggedTensor:
        if (dtype := as_dtype(dtype)) not in INDICES:
            raise ValueError("dtype must be int32 or int64")
        if dtype is self._index_type:
            return self
        return assembled(self.flat_values, [maths.cast(splits, dtype) for splits in self.nested_row_splits])

    def __getitem__(self, key: Any) -> Any:
        with name_scope(None, "RaggedGetItem", [self.row_splits]):
            return _written_on_this("slicing").sliced(self, list(key) if isinstance(key, list | tuple) else [key])

    def __iter__(self) -> NoReturn:
        raise TypeError("A RaggedTensor cannot be iterated over")

    def __bool__(self) -> NoReturn:
        raise TypeError("RaggedTensor may not be used as a boolean.")

    def __repr__(self) -> str:
        return f"tf.RaggedTensor(values={self.values}, row_splits={self.row_splits})"

    @property
    def _parts(self) -> list[Tensor]:
        flat, *inner = self.values._parts if isinstance(self.values, RaggedTensor) else [self.values]
        return [flat, self.row_splits, *inner]

    @property
    def _spec(self) -> RaggedTensorSpec:
        return RaggedTensorSpec(UNKNOWN_SHAPE, self.dtype.base_dtype, self.ragged_rank, self._index_type)

    def _matching(self, other: RaggedTensor) -> RaggedTensor:
        return self if self._index_type is other._index_type else self.with_row_splits_dtype(dtypes.int64)

    def _invariants(self, given: TensorShape | None) -> list[TensorShape]:
        """The lengths of the rows may always change."""
        return super()._invariants(spec_of(self).shape if given is None else given)


def _add_operators() -> None:
    binary = (
        "add=add sub=subtract mul=multiply div=div truediv=truediv floordiv=floordiv mod=floormod pow=pow"
        " and=logical_and or=logical_or xor=logical_xor"
    )
    others = "lt=less le=less_equal gt=greater ge=greater_equal neg=negative abs=abs invert=logical_not"
    for entry in f"{binary} {others}".split():
        operator, name = entry.split("=")
        function = getattr(maths, name)
        setattr(RaggedTensor, f"__{operator}__", lambda *operands, f=function: f(*operands))
        if entry in binary:
            setattr(RaggedTensor, f"__r{operator}__", lambda y, x, f=function: f(x, y))


def _refuse(value: Any, **_: Any) -> NoReturn:
    raise TypeError(f"This takes no ragged tensor; use its `to_tensor()`, or tf.ragged.map_flat_values: {value}")


_add_operators()
register_tensor_conversion_function((RaggedTensor, RaggedTensorValue), _refuse)


@export("RaggedTensorSpec")
@dataclass(frozen=True, eq=False, repr=False)
class RaggedTensorSpec(CompositeSpec):
    """With a `ragged_rank` of 0, it is that of a plain tensor whose batches are ragged."""

    ragged_rank: int = None  # type: ignore[assignment]
    row_splits_dtype: DType = dtypes.int64
    value_type, fetched_type, stored_as = RaggedTensor, RaggedTensorValue, "RAGGED_TENSOR_SPEC"

    def __post_init__(self) -> None:
        super().__post_init__()
        rank, ragged_rank = self.shape.rank, self.ragged_rank
        if ragged_rank is None:
            if rank is None:
                raise ValueError("Must specify ragged_rank or a shape with a known rank.")
            ragged_rank = rank - 1
        if not isinstance(ragged_rank, int):
            raise TypeError("ragged_rank must be an int")
        if rank is not None and ragged_rank >= rank:
            raise ValueError("ragged_rank must be less than rank.")
        vars(self).update(ragged_rank=ragged_rank, row_splits_dtype=as_dtype(self.row_splits_dtype))
        if not ragged_rank:
            vars(self).update(value_type=Tensor)

    @property
    def parts(self) -> list[TensorSpec]:
        if not self.ragged_rank:
            return [TensorSpec(self.shape, self.dtype)]
        flat = TensorSpec(TensorShape([None]).concatenate(self.shape[self.ragged_rank + 1 :]), self.dtype)
        sizes = [self.shape[0] + 1] + [None] * (self.ragged_rank - 1)
        return [flat, *(TensorSpec(TensorShape([size]), self.row_splits_dtype) for size in sizes)]

    def from_parts(self, parts: Sequence[Any]) -> Any:
        return assembled(parts[0], parts[1:])

    def from_arrays(self, arrays: Sequence[Any]) -> Any:
        return value.value_from(arrays[0], arrays[1:])

    def batched(self, size: int | None) -> Self:
        return replace(self, shape=TensorShape([size]).concatenate(self.shape), ragged_rank=self.ragged_rank + 1)

    def unbatched(self) -> Self:
        if not self.ragged_rank:
            raise ValueError("Unbatching a ragged tensor needs a ragged_rank of at least 1")
        return replace(self, shape=self.shape[1:], ragged_rank=self.ragged_rank - 1)

    def stack(self, values: Sequence[Any]) -> RaggedTensorValue:
        try:
            return value.stacked(values, self.row_splits_dtype.numpy)
        except ValueError as error:
            raise errors.InvalidArgumentError(None, None, f"Cannot batch these ragged tensors: {error}") from None

    def unstack(self, batch: RaggedTensorValue) -> list[Any]:
        return [value.rows_of(batch.values, *ends) for ends in zip(batch.row_splits, batch.row_splits[1:])]


def cut(values: Any, splits: Tensor) -> RaggedTensor:
    """The rows of `values`, by splits that are known to fit. They take the dtype of those that `values` has."""
    if isinstance(values, RaggedTensor):
        splits = maths.cast(splits, values._index_type)
    return RaggedTensor(values, splits, internal=True)


def assembled(flat: Any, nested_splits: Sequence[Tensor]) -> Any:
    for splits in reversed(nested_splits):
        flat = cut(flat, splits)
    return flat


@export("python.ops.ragged.ragged_tensor.is_ragged")
def is_ragged(value: Any) -> bool:
    return isinstance(value, RaggedTensor | RaggedTensorValue)


@export("python.ops.ragged.ragged_tensor.convert_to_tensor_or_ragged_tensor")
def as_dense_or_ragged(value: Any, dtype: Any = None, preferred_dtype: Any = None, name: str | None = None) -> Any:
    if isinstance(value, RaggedTensorValue):
        flat = convert_to_tensor(value.flat_values, dtype, name, preferred_dtype)
        return assembled(flat, list(map(convert_to_tensor, value.nested_row_splits)))
    if not isinstance(value, RaggedTensor):
        return convert_to_tensor(value, dtype, name, preferred_dtype)
    convert_to_tensor(value.flat_values, dtype)
    return value


def index_type_of(*operands: Any) -> DType:
    """The dtype of the row splits of what is made from these. It is int32 only if all that are ragged have that."""
    found = {x._index_type for x in operands if isinstance(x, RaggedTensor)}
    return found.pop() if len(found) == 1 else dtypes.int64


def nrows_of(x: Any, dtype: DType) -> Tensor:
    return x.nrows(dtype) if isinstance(x, RaggedTensor) else rows.size_of(x, dtype)


def from_front(axis: Any, rank: int | None) -> int:
    if not isinstance(axis, int):
        if (known := constant_value(convert_to_tensor(axis))) is None or known.ndim or known.dtype.kind != "i":
            raise ValueError(f"The axis of a ragged tensor must be an integer that is known, not {axis!r}")
        axis = int(known)
    if rank is None and axis < 0:
        raise ValueError("axis may only be negative if ndims is statically known.")
    if rank is not None and not -rank <= axis < rank:
        raise ValueError(f"axis={axis} out of bounds: expected {-rank}<=axis<{rank}")
    return axis + (rank or 0) if axis < 0 else axis


def _tensor_in(x: Any) -> Any:
    """For a name scope to find the graph by."""
    return x.row_splits if isinstance(x, RaggedTensor) else x


def _values_and(values: Any, partition: Any, name: str) -> tuple[Any, Tensor]:
    values = as_dense_or_ragged(values, name="values")
    values.shape.with_rank_at_least(1)
    return values, rows.as_partition(partition, name, values._index_type if isinstance(values, RaggedTensor) else None)


def _nested(make: Callable[..., Any], flat: Any, lists: list[Any], name: str | None, validate: bool) -> Any:
    """`lists` has each argument of `make` for all the ragged axes, the outermost first."""
    if any(isinstance(x, Tensor) for x in lists):
        raise TypeError("A nested argument must be a list of Tensors")
    if len(set(map(len, lists))) > 1:
        raise ValueError("nested_nrows must have the same length as nested_value_rowids")
    with name_scope(name, "RaggedFromNested", [_tensor_in(flat), *lists[0]]):
        for arguments in reversed(list(zip(*lists))):
            flat = make(flat, *arguments, validate=validate)
        return flat
