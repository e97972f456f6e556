"""The structure of a dataset's elements: tuples and dictionaries, with a spec at each leaf. A list is a tensor.

At run time an element is a flat list with, for each leaf, an array, a SparseTensorValue, or for a nested dataset a
function that starts its stream. A TensorArray takes three places, for the arrays of tensor_arrays.py.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

from fuseflow import dtypes
from fuseflow.dtypes import DType, as_dtype
from fuseflow.frontend.control.tensor_array import TensorArray
from fuseflow.frontend.data.tensor_arrays import PART_SHAPES, parts_of
from fuseflow.frontend.graph import nest
from fuseflow.frontend.graph.building import make_op
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.sparse_tensor import SparseTensor, SparseTensorValue
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape


@dataclass(frozen=True)
class TensorSpec:
    shape: TensorShape
    dtype: DType
    value_type: ClassVar[type] = Tensor

    @property
    def parts(self) -> list[TensorSpec]:
        """The specs of the plain tensors that make it up."""
        return [self]

    def from_parts(self, parts: Sequence[Any]) -> Any:
        return parts[0]

    def batched(self, size: int | None) -> Self:
        return replace(self, shape=TensorShape([size]).concatenate(self.shape))

    def unbatched(self) -> Self:
        if self.shape.rank == 0:
            raise ValueError("Unbatching a tensor is only supported for rank >= 1")
        return replace(self, shape=self.shape[1:])


class SparseTensorSpec(TensorSpec):
    value_type = SparseTensor

    @property
    def parts(self) -> list[TensorSpec]:
        rank = self.shape.rank
        kinds = ([None, rank], dtypes.int64), ([None], self.dtype), ([rank], dtypes.int64)
        return [TensorSpec(TensorShape(shape), dtype) for shape, dtype in kinds]

    def from_parts(self, parts: Sequence[Any]) -> Any:
        return (SparseTensor if isinstance(parts[0], Tensor) else SparseTensorValue)(*parts)


@dataclass(frozen=True)
class TensorArraySpec(TensorSpec):
    """Its shape is that of the array's elements."""

    dynamic_size: bool
    infer_shape: bool
    value_type = TensorArray

    @property
    def parts(self) -> list[TensorSpec]:
        return list(map(TensorSpec, PART_SHAPES, (dtypes.bool, self.dtype, dtypes.int64)))

    def from_parts(self, parts: Sequence[Any]) -> Any:
        flow = make_op("TensorArrayFromParts", parts, dynamic_size=self.dynamic_size)
        return TensorArray(
            self.dtype, None, self.dynamic_size, flow=flow, infer_shape=self.infer_shape, element_shape=self.shape
        )

    def batched(self, size: int | None) -> Self:
        raise TypeError("Elements that are TensorArrays cannot be batched; stack them first")

    def unbatched(self) -> Self:
        raise TypeError("Elements that are TensorArrays cannot be sliced; stack them first")


@dataclass(frozen=True)
class DatasetSpec:
    element_spec: Any


def leaves(structure: Any, like: Any = ...) -> list[Any]:
    """Those of `structure`, in order; with `like`, whatever it has where that has its leaves."""
    like = structure if like is ... else like
    if isinstance(like, Mapping):
        if not isinstance(structure, Mapping) or structure.keys() != like.keys():
            raise ValueError(f"Expected a dictionary with the keys {sorted(like)}, not {structure!r}")
        return [leaf for key in sorted(like) for leaf in leaves(structure[key], like[key])]
    if isinstance(like, tuple) and not isinstance(like, SparseTensorValue):
        if not isinstance(structure, tuple | list) or len(structure) != len(like):
            raise ValueError(f"Expected a tuple of {len(like)} components, not {structure!r}")
        return [leaf for pair in zip(structure, like) for leaf in leaves(*pair)]
    return [structure]


def mapped(function: Callable[[Any], Any], structure: Any) -> Any:
    """`structure`, with `function` of each leaf."""
    if isinstance(structure, Mapping):
        return nest._rebuild(structure, [mapped(function, structure[key]) for key in sorted(structure)])
    if isinstance(structure, tuple) and not isinstance(structure, SparseTensorValue):
        return nest._rebuild(structure, [mapped(function, child) for child in structure])
    return function(structure)


def packed(structure: Any, flat: Iterable[Any]) -> Any:
    remaining = iter(flat)
    return mapped(lambda _: next(remaining), structure)


def is_dataset(x: Any) -> bool:
    return hasattr(x, "_recipe")


def as_component(x: Any) -> Any:
    """A Tensor, a SparseTensor, a TensorArray or a Dataset."""
    if isinstance(x, SparseTensorValue):
        return SparseTensor(*x)
    return x if isinstance(x, SparseTensor | TensorArray) or is_dataset(x) else convert_to_tensor(x, name="component")


def spec_of(x: Any) -> Any:
    if is_dataset(x):
        return DatasetSpec(x.element_spec)
    if isinstance(x, TensorArray):
        return TensorArraySpec(x.element_shape, x.dtype, x.dynamic_size, x._shared.infer_shape)
    return (SparseTensorSpec if isinstance(x, SparseTensor) else TensorSpec)(x.shape, x.dtype.base_dtype)


def components_of(structure: Any) -> list[Any]:
    """What stands in each place of the element at run time."""
    return [y for x in leaves(structure) for y in (parts_of(x) if isinstance(x, TensorArray) else [x])]


def component_specs(structure: Any) -> list[Any]:
    """`components_of`, for specs."""
    return [y for x in leaves(structure) for y in (x.parts if isinstance(x, TensorArraySpec) else [x])]


def stored_types(structure: Any) -> dict[str, Any]:
    """The attrs by which TensorFlow describes such elements. There a sparse tensor or a dataset is one variant."""
    specs = [
        x if type(x) is TensorSpec else TensorSpec(TensorShape([] if type(x) is DatasetSpec else None), dtypes.variant)
        for x in component_specs(structure)
    ]
    return {"output_types": [spec.dtype for spec in specs], "output_shapes": [spec.shape for spec in specs]}


def specs_from(types: Any, shapes: Any = None, classes: Any = None) -> Any:
    """The structure of specs that `output_types`, `output_shapes` and `output_classes` describe."""
    columns = [[None] * len(leaves(types)) if given is None else leaves(given, types) for given in (shapes, classes)]
    if TensorArray in columns[1]:
        raise NotImplementedError("output_classes does not support TensorArray; make the iterator from its dataset")
    specs = (
        (SparseTensorSpec if kind is SparseTensor else TensorSpec)(TensorShape(shape), as_dtype(dtype))
        for dtype, shape, kind in zip(leaves(types), *columns)
    )
    return packed(types, specs)


def tensor_specs(structure: Any, user: str) -> list[TensorSpec]:
    """The leaves, none of which may be a dataset."""
    if any(isinstance(spec, DatasetSpec) for spec in leaves(structure)):
        raise TypeError(f"{user} does not support elements that are datasets; use flat_map first")
    return leaves(structure)


def paired(expected: Any, given: Any, user: str) -> list[tuple[TensorSpec, TensorSpec]]:
    """The leaves of two structures of specs, which must differ only in their shapes."""
    nest.assert_same_structure(expected, given)
    pairs = list(zip(tensor_specs(expected, user), tensor_specs(given, user)))
    for a, b in pairs:
        if type(a) is not type(b) or a.dtype is not b.dtype:
            raise TypeError(f"{user} expected elements of the types of {expected}, but got {given}")
    return pairs


def widest(expected: Any, given: Any, user: str) -> Any:
    """The specs that hold elements of both structures. They equal `expected` if that does."""
    shapes = ((a, a.shape.most_specific_compatible_shape(b.shape)) for a, b in paired(expected, given, user))
    return packed(expected, (a if shape.sizes == a.shape.sizes else replace(a, shape=shape) for a, shape in shapes))


def split_up(components: Iterable[Any]) -> list[Any]:
    """The plain tensors, or arrays, that make up these components."""
    is_sparse = SparseTensor | SparseTensorValue
    return [p for x in components for p in ((x.indices, x.values, x.dense_shape) if isinstance(x, is_sparse) else [x])]


def put_together(specs: Iterable[TensorSpec], parts: Iterable[Any]) -> list[Any]:
    """The inverse of `split_up`."""
    remaining = iter(parts)
    return [spec.from_parts([next(remaining) for _ in spec.parts]) for spec in specs]
