"""The structure of a dataset's elements: tuples and dictionaries, with a spec at each leaf. A list is a tensor.

At run time an element is a flat list with, for each leaf, an array, a CompositeValue, or for a nested dataset a
function that starts its stream. A TensorArray takes three places, for the arrays of tensor_arrays.py.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any, Self

from fuseflow import dtypes
from fuseflow.dtypes import as_dtype
from fuseflow.exports import export, export_names
from fuseflow.frontend.control.structures import as_leaf
from fuseflow.frontend.control.tensor_array import TensorArray
from fuseflow.frontend.data.tensor_arrays import PART_SHAPES, parts_of
from fuseflow.frontend.graph import composites, nest
from fuseflow.frontend.graph.building import make_op
from fuseflow.frontend.graph.composites import (
    Composite,
    CompositeSpec,
    CompositeValue,
    ShapedSpec,
    TensorSpec,
    TypeSpec,
)
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.sparse_tensor import SparseTensorSpec
from fuseflow.frontend.graph.tensor_shape import TensorShape

_ELEMENTS = nest.Nesting({CompositeValue: None, tuple: nest.SEQUENCE, Mapping: nest.SORTED_MAPPING})


@export("TensorArraySpec")
@dataclass(frozen=True, eq=False, repr=False, init=False)
class TensorArraySpec(ShapedSpec):
    """Its shape is that of the array's elements."""

    dynamic_size: bool = False
    infer_shape: bool = True
    value_type = TensorArray

    def __init__(
        self,
        element_shape: Any = None,
        dtype: Any = dtypes.float32,
        dynamic_size: bool = False,
        infer_shape: bool = True,
    ) -> None:
        super().__init__(element_shape, dtype)
        vars(self).update(dynamic_size=dynamic_size, infer_shape=infer_shape)

    @classmethod
    def from_value(cls, value: TensorArray) -> Self:
        if not isinstance(value, TensorArray):
            raise TypeError(f"Expected a TensorArray, not {value!r}")
        return cls(value.element_shape, value.dtype, value.dynamic_size, value._shared.infer_shape)

    def _constraints(self) -> tuple[Any, ...]:
        return self.shape, self.dtype, self.dynamic_size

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


@export("data.DatasetSpec", "data.experimental.DatasetStructure")
@dataclass(frozen=True, eq=False, repr=False)
class DatasetSpec(TypeSpec):
    element_spec: Any
    dataset_shape: Any = ()

    def __post_init__(self) -> None:
        vars(self)["dataset_shape"] = TensorShape(self.dataset_shape)

    @property
    def value_type(self) -> type:  # type: ignore[override]
        from fuseflow.frontend.data.dataset import Dataset

        return Dataset

    @staticmethod
    def from_value(value: Any) -> DatasetSpec:
        return DatasetSpec(value.element_spec)


# The older names of specs, which have the dtype first.

Structure = TypeSpec
export_names(__name__, "Structure", "data.experimental")


@export("data.experimental.TensorStructure")
def TensorStructure(dtype: Any, shape: Any) -> TensorSpec:
    return TensorSpec(shape, dtype)


@export("data.experimental.SparseTensorStructure")
def SparseTensorStructure(dtype: Any, shape: Any) -> SparseTensorSpec:
    return SparseTensorSpec(shape, dtype)


@export("data.experimental.RaggedTensorStructure")
def RaggedTensorStructure(dtype: Any, shape: Any, ragged_rank: int) -> CompositeSpec:
    from fuseflow.frontend.ragged.tensor import RaggedTensorSpec

    return RaggedTensorSpec(shape, dtype, ragged_rank)


@export("data.experimental.TensorArrayStructure")
def TensorArrayStructure(dtype: Any, element_shape: Any, dynamic_size: bool, infer_shape: bool) -> TensorArraySpec:
    return TensorArraySpec(element_shape, dtype, dynamic_size, infer_shape)


def _children_for(like: Any, structure: Any) -> Collection[Any]:
    if isinstance(like, Mapping):
        if not isinstance(structure, Mapping) or structure.keys() != like.keys():
            raise ValueError(f"Expected a dictionary with the keys {sorted(like)}, not {structure!r}")
        return _ELEMENTS.children(structure)
    if not isinstance(structure, tuple | list) or len(structure) != len(like):
        raise ValueError(f"Expected a tuple of {len(like)} components, not {structure!r}")
    return structure


def leaves(structure: Any, like: Any = ...) -> list[Any]:
    """Those of `structure`, in order; with `like`, whatever it has where that has its leaves."""
    if like is ...:
        return _ELEMENTS.flatten(structure)
    return [leaf for _, leaf in _ELEMENTS.pairs(like, structure, _children_for)]


def mapped(function: Callable[[Any], Any], structure: Any) -> Any:
    """`structure`, with `function` of each leaf."""
    return packed(structure, [function(leaf) for leaf in leaves(structure)])


def packed(structure: Any, flat: Iterable[Any]) -> Any:
    return _ELEMENTS.pack(structure, iter(flat))


def is_dataset(x: Any) -> bool:
    return hasattr(x, "_recipe")


def as_component(x: Any) -> Any:
    """A Tensor, a composite, a TensorArray or a Dataset."""
    if isinstance(x, CompositeValue):
        return x._as_constant()
    if isinstance(x, Composite):
        return as_leaf(x)
    return x if isinstance(x, TensorArray) or is_dataset(x) else convert_to_tensor(x, name="component")


def spec_of(x: Any) -> Any:
    if is_dataset(x):
        return DatasetSpec(x.element_spec)
    if isinstance(x, TensorArray):
        return TensorArraySpec.from_value(x)
    return composites.spec_of(x)


def components_of(structure: Any) -> list[Any]:
    """What stands in each place of the element at run time."""
    return [y for x in leaves(structure) for y in (parts_of(x) if isinstance(x, TensorArray) else [x])]


def component_specs(structure: Any) -> list[Any]:
    """`components_of`, for specs."""
    return [y for x in leaves(structure) for y in (x.parts if isinstance(x, TensorArraySpec) else [x])]


def stored_types(structure: Any) -> dict[str, Any]:
    """The attrs by which TensorFlow describes such elements. There a composite or a dataset is one variant."""
    specs = [
        x if type(x) is TensorSpec else TensorSpec(TensorShape([] if type(x) is DatasetSpec else None), dtypes.variant)
        for x in component_specs(structure)
    ]
    return {"output_types": [spec.dtype for spec in specs], "output_shapes": [spec.shape for spec in specs]}


def specs_from(types: Any, shapes: Any = None, classes: Any = None) -> Any:
    """The structure of specs that `output_types`, `output_shapes` and `output_classes` describe."""
    columns = [[None] * len(leaves(types)) if given is None else leaves(given, types) for given in (shapes, classes)]
    rows = zip(leaves(types), *columns)
    return packed(types, [_legacy_spec(*row) for row in rows])


def _legacy_spec(dtype: Any, shape: Any, kind: Any) -> Any:
    """A spec that a shape and a dtype do not describe stands for its own class."""
    return kind if isinstance(kind, TypeSpec) else _spec_class(kind)(TensorShape(shape), as_dtype(dtype))


def legacy_view(spec: Any, attribute: str) -> Any:
    """Its "dtype", "shape" or "value_type", as `specs_from` takes them back."""
    if not isinstance(spec, ShapedSpec) or spec.dtype is dtypes.variant:
        return spec
    is_elaborate = isinstance(spec, CompositeSpec) and fields(spec) != fields(ShapedSpec)
    return spec if is_elaborate and attribute == "value_type" else getattr(spec, attribute)


def _spec_class(value_type: Any) -> type[ShapedSpec]:
    kinds: list[type[ShapedSpec]] = [TensorArraySpec, *composites.spec_classes()]
    kind = next((kind for kind in kinds if kind.value_type is value_type), TensorSpec)
    if kind is not TensorSpec and fields(kind) != fields(ShapedSpec):  # a shape and a dtype do not say all
        name = value_type.__name__
        raise NotImplementedError(f"output_classes does not support {name}; make the iterator from its dataset")
    return kind


def tensor_specs(structure: Any, user: str) -> list[ShapedSpec]:
    """The leaves, none of which may be a dataset."""
    if any(isinstance(spec, DatasetSpec) for spec in leaves(structure)):
        raise TypeError(f"{user} does not support elements that are datasets; use flat_map first")
    return leaves(structure)


def paired(expected: Any, given: Any, user: str) -> list[tuple[ShapedSpec, ShapedSpec]]:
    """The leaves of two structures of specs, which must differ only in their shapes."""
    nest.assert_same_structure(expected, given)
    pairs = list(zip(tensor_specs(expected, user), tensor_specs(given, user)))
    for a, b in pairs:
        if type(a) is not type(b) or [x.dtype for x in a.parts] != [x.dtype for x in b.parts]:
            raise TypeError(f"{user} expected elements of the types of {expected}, but got {given}")
    return pairs


def widest(expected: Any, given: Any, user: str) -> Any:
    """The specs that hold elements of both structures. They equal `expected` if that does."""
    nest.assert_same_structure(expected, given)
    return packed(expected, (_wider(a, b, user) for a, b in zip(leaves(expected), leaves(given))))


def _wider(a: Any, b: Any, user: str) -> Any:
    if type(a) is type(b) is DatasetSpec:
        return DatasetSpec(widest(a.element_spec, b.element_spec, user))
    paired(a, b, user)
    if a.dtype is dtypes.variant:
        return a.most_specific_compatible_type(b)
    return type(a)(a.shape.most_specific_compatible_shape(b.shape), *a._serialize()[1:])
