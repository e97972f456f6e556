"""`tf.layers.Layer`: a computation that makes its variables at its first call, and reuses them at the later ones."""

from __future__ import annotations

import copy
import inspect
import re
import weakref
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from fuseflow import dtypes
from fuseflow.dtypes import as_dtype
from fuseflow.exports import export
from fuseflow.frontend.graph import nest
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.graph import Graph
from fuseflow.frontend.graph.graph_keys import GraphKeys
from fuseflow.frontend.graph.scopes import get_collection_ref, get_default_graph, graph_of, init_scope, name_scope
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.ops import arrays, maths
from fuseflow.frontend.ops.basic import placeholder
from fuseflow.frontend.variables.partitioned import parts_of
from fuseflow.frontend.variables.sharing import VariableScope, get_variable, variable_scope
from fuseflow.frontend.variables.variable import VariableAggregation, VariableSynchronization
from fuseflow.libraries.layers import by_name

_layer_counts: weakref.WeakKeyDictionary[Graph, Counter[str]] = weakref.WeakKeyDictionary()


@export("layers.InputSpec")
@dataclass
class InputSpec:
    """What a layer demands of an input. `axes` maps an axis to its size."""

    dtype: Any = None
    shape: Any = None
    ndim: int | None = None
    max_ndim: int | None = None
    min_ndim: int | None = None
    axes: Any = None

    def __post_init__(self) -> None:
        self.ndim = self.ndim if self.shape is None else len(self.shape)
        self.axes = self.axes or {}

    def _objection(self, x: Any) -> str | None:
        if self.dtype is not None and x.dtype.base_dtype is not as_dtype(self.dtype):
            return f"expected dtype={as_dtype(self.dtype).name}, found dtype={x.dtype.name}"
        rank = x.shape.rank
        if rank is None:
            needs_rank = (self.ndim, self.max_ndim, self.min_ndim) != (None, None, None)
            return "its rank is undefined, but the layer requires a defined rank" if needs_rank else None
        if self.ndim not in (None, rank):
            return f"expected ndim={self.ndim}, found ndim={rank}"
        if self.max_ndim is not None and rank > self.max_ndim:
            return f"expected max_ndim={self.max_ndim}, found ndim={rank}"
        if self.min_ndim is not None and rank < self.min_ndim:
            return f"expected min_ndim={self.min_ndim}, found ndim={rank}"
        for axis, size in self.axes.items():
            if not x.shape[int(axis)].is_compatible_with(size):
                return f"expected axis {axis} of input shape to have value {size}"
        if self.shape is not None and not x.shape.is_compatible_with(self.shape):
            return f"expected shape={self.shape}"
        return None


@export("layers.Layer")
class Layer:
    """The base of layers. A subclass makes its variables in `build`, with `add_weight`, and computes in `call`.

    The first call chooses the variable scope: the `scope` argument, or else the layer's name made unique.
    """

    def __init__(self, trainable: bool = True, name: Any = None, dtype: Any = None, **kwargs: Any) -> None:
        scope, self._reuse = kwargs.pop("_scope", None), kwargs.pop("_reuse", None)
        self.activity_regularizer = by_name.regularizer(kwargs.pop("activity_regularizer", None))
        # The first two only tell a Keras model what input to expect.
        if unknown := kwargs.keys() - {"input_shape", "batch_input_shape"}:
            raise TypeError(f"Keyword argument not understood by {type(self).__name__}: {', '.join(sorted(unknown))}")
        self.trainable, self.built = trainable, False
        self.input_spec: Any = None
        self._dtype = None if dtype is None else as_dtype(dtype).base_dtype.name
        self._trainable_weights: list[Any] = []
        self._non_trainable_weights: list[Any] = []
        self._losses: list[Any] = []
        self._updates: list[Any] = []
        self._calls: list[tuple[Any, Any]] = []
        self._name = self._base_name = name
        if not name or isinstance(name, VariableScope):
            kind = _snake_case(type(self).__name__)
            counts = _layer_counts.setdefault(get_default_graph(), Counter())
            counts[kind] += 1
            self._name, self._base_name = f"{kind}_{counts[kind]}", name.name if name else kind
        self._scope: Any = None
        if scope:
            self._set_scope(scope)

    @property
    def name(self) -> str:
        return self._name

    @property
    def dtype(self) -> str | None:
        """The name of the variables' type. If none was given, it is that of the first input."""
        return self._dtype

    @property
    def scope_name(self) -> str:
        if self._scope is None:
            raise ValueError(f'No name available for layer scope because the layer "{self.name}" has not been used yet')
        return self._scope.name

    def get_config(self) -> dict[str, Any]:
        return {"name": self.name, "trainable": self.trainable, "dtype": self.dtype}

    @classmethod
    def from_config(cls, config: Mapping[str, Any]) -> Self:
        return cls(**config)

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        """A copy that shares what belongs to the graph."""
        twin = memo[id(self)] = copy.copy(self)
        for key, value in vars(self).items():
            in_graph = isinstance(value, VariableScope) or any(hasattr(x, "graph") for x in _leaves(value))
            if not in_graph or isinstance(value, list | dict):
                vars(twin)[key] = copy.copy(value) if in_graph else copy.deepcopy(value, memo)
        return twin

    # What subclasses define

    def build(self, input_shape: Any) -> None:
        """Makes the variables, given the shapes of the first call's inputs."""
        self.built = True

    def call(self, inputs: Any, *args: Any, **kwargs: Any) -> Any:
        """Computes the outputs."""
        return inputs

    # Calling

    def __call__(self, inputs: Any, *args: Any, **kwargs: Any) -> Any:
        """`call`, in the layer's scopes, after `build` if this is the first time."""
        with graph_of(_leaves(inputs)).as_default():
            self._set_scope(kwargs.pop("scope", None))
            if any(isinstance(x, np.ndarray | float | int) for x in _leaves(inputs)):
                inputs = nest.map_structure(_as_tensor, inputs)
            with self._own_scopes() as scope:
                if "scope" in inspect.signature(self.call).parameters:
                    kwargs["scope"] = scope
                self._check_inputs(inputs)
                if not self.built:
                    self._build_for(inputs)
                outputs = self.call(inputs, *args, **kwargs)
                if outputs is None:
                    raise ValueError(f"A layer's `call` must return a Tensor or a list of them, not None ({self.name})")
                if self.activity_regularizer:
                    self._penalise(outputs)
            _collect(GraphKeys.UPDATE_OPS, self.updates)
        self._calls.append((inputs, outputs))
        return outputs

    def apply(self, inputs: Any, *args: Any, **kwargs: Any) -> Any:
        """The same as calling the layer."""
        return self(inputs, *args, **kwargs)

    def _set_scope(self, scope: Any = None) -> None:
        if self._scope is None:
            if scope is None and self._reuse:
                scope = self._base_name
            with variable_scope(scope, self._base_name) as self._scope:
                pass

    @contextmanager
    def _own_scopes(self) -> Iterator[VariableScope]:
        with (
            variable_scope(self._scope, reuse=self.built or self._reuse, auxiliary_name_scope=False) as scope,
            name_scope(self._scope.original_name_scope),
        ):
            yield scope

    def _build_for(self, inputs: Any) -> None:
        flat = _leaves(inputs)
        if self._dtype is None and flat and hasattr(flat[0], "dtype"):
            self._dtype = flat[0].dtype.base_dtype.name
        has_shapes = all(hasattr(x, "shape") for x in flat)
        self.build(nest.map_structure(lambda x: x.shape, inputs) if has_shapes else None)
        self.built = True

    def _check_inputs(self, inputs: Any) -> None:
        if not self.input_spec:
            return
        specs, flat = nest.flatten(self.input_spec), _leaves(inputs)
        if len(specs) != len(flat):
            raise ValueError(f"Layer {self.name} expects {len(specs)} inputs, but it received {len(flat)}")
        for index, (spec, x) in enumerate(zip(specs, flat)):
            if spec is not None and not isinstance(getattr(x, "shape", None), TensorShape):
                raise TypeError(f"Input {index} of layer {self.name} must be a Tensor, not {x!r}")
            if spec is not None and (objection := spec._objection(x)):
                raise ValueError(
                    f"Input {index} of layer {self.name} is incompatible with the layer: {objection}. "
                    f"Full shape received: {x.shape}"
                )

    def _penalise(self, outputs: Any) -> None:
        with name_scope("ActivityRegularizer"):
            for output in nest.flatten(outputs):
                loss = self.activity_regularizer(output)
                self.add_loss(loss / maths.cast(arrays.shape(output)[0], loss.dtype))

    def compute_output_shape(self, input_shape: Any) -> Any:
        """The shape of the output for an input of this shape, found by calling a copy in a graph of its own."""
        with Graph().as_default():
            twin = copy.deepcopy(self)
            twin.built, twin._scope, twin._reuse = False, None, None
            outputs = twin(placeholder(self.dtype or dtypes.float32, input_shape))
        return nest.map_structure(lambda x: x.shape, outputs)

    def _first_call(self) -> tuple[Any, Any]:
        if not self._calls:
            raise AttributeError(f"Layer {self.name} has never been called, so it has no input or output")
        return self._calls[0]

    @property
    def input(self) -> Any:
        return self._first_call()[0]

    @property
    def output(self) -> Any:
        return self._first_call()[1]

    # Variables, losses and updates

    def add_weight(
        self,
        name: str,
        shape: Any,
        dtype: Any = None,
        initializer: Any = None,
        regularizer: Callable[[Any], Any] | None = None,
        trainable: bool | None = None,
        constraint: Any = None,
        use_resource: bool | None = None,
        synchronization: Any = VariableSynchronization.AUTO,
        aggregation: Any = VariableAggregation.NONE,
        partitioner: Any = None,
    ) -> Any:
        """A variable of the layer's scope: a new one, or the existing one if the scope reuses."""
        if trainable is None:
            trainable = synchronization is not VariableSynchronization.ON_READ
        trainable = bool(trainable and self.trainable)
        self._set_scope()
        known = get_collection_ref(GraphKeys.GLOBAL_VARIABLES)
        count = len(known)
        with self._own_scopes():
            variable = get_variable(
                name,
                () if shape is None else shape,
                dtype or self.dtype or dtypes.float32,
                by_name.initializer(initializer),
                trainable=trainable,
                partitioner=partitioner,
                use_resource=use_resource or None,
                constraint=constraint,
                synchronization=synchronization,
                aggregation=aggregation,
            )
            for part in parts_of(variable) if regularizer else ():
                if not any(part is old for old in known[:count]):
                    with init_scope(), name_scope(f"{name}/Regularizer"):
                        self.add_loss(by_name.regularizer(regularizer)(part))
        # A custom getter may have frozen the variable, or put a tensor in its place.
        trainable = trainable and getattr(variable, "trainable", False)
        (self._trainable_weights if trainable else self._non_trainable_weights).append(variable)
        return variable

    def add_variable(self, *args: Any, **kwargs: Any) -> Any:
        """The old name of `add_weight`."""
        return self.add_weight(*args, **kwargs)

    def add_loss(self, losses: Any, inputs: Any = None) -> None:
        """Records losses, or functions that make them, here and in the REGULARIZATION_LOSSES collection."""
        made = (loss() if callable(loss) else loss for loss in nest.flatten(losses))
        tensors = [convert_to_tensor(loss) for loss in made if loss is not None]
        self._losses += tensors
        _collect(GraphKeys.REGULARIZATION_LOSSES, tensors)

    def add_update(self, updates: Any, inputs: Any = None) -> None:
        """Records ops, or functions that make them, which a call then adds to the UPDATE_OPS collection."""
        made = (update() if callable(update) else update for update in nest.flatten(updates))
        self._updates += [update.op if isinstance(update, Tensor) else update for update in made]

    def _with_inner(self, own: Iterable[Any], attribute: str) -> list[Any]:
        """As in TensorFlow 1.15, a stack of RNN cells counts its cells' items, but other holders of layers do not."""
        inner = [cell for cell in getattr(self, "_cells", ()) if isinstance(cell, Layer)]
        items = [*own, *(item for layer in inner for item in getattr(layer, attribute))]
        return list({id(item): item for item in items}.values())

    @property
    def trainable_weights(self) -> list[Any]:
        return self._with_inner(self._trainable_weights, "trainable_weights") if self.trainable else []

    @property
    def non_trainable_weights(self) -> list[Any]:
        if self.trainable:
            return self._with_inner(self._non_trainable_weights, "non_trainable_weights")
        return self._with_inner(self._trainable_weights + self._non_trainable_weights, "weights")

    @property
    def weights(self) -> list[Any]:
        return self.trainable_weights + self.non_trainable_weights

    variables = property(lambda self: self.weights)
    trainable_variables = property(lambda self: self.trainable_weights)
    non_trainable_variables = property(lambda self: self.non_trainable_weights)

    @property
    def losses(self) -> list[Any]:
        return self._with_inner(self._losses, "losses")

    @property
    def updates(self) -> list[Any]:
        return self._with_inner(self._updates, "updates") if self.trainable else []

    def count_params(self) -> int:
        """The number of elements in the layer's variables."""
        if not self.built:
            raise ValueError(f"Layer {self.name} has no variables to count until it is built")
        return sum(weight.shape.num_elements() for weight in self.weights)


def _leaves(value: Any) -> list[Any]:
    """Like `nest.flatten`, for any attribute of a layer: the keys of a dictionary need not be sortable."""
    if not nest.is_nested(value):
        return [value]
    return [leaf for item in (value.values() if isinstance(value, Mapping) else value) for leaf in _leaves(item)]


def _as_tensor(x: Any) -> Any:
    return convert_to_tensor(x) if isinstance(x, np.ndarray | float | int) else x


def _collect(key: str, items: list[Any]) -> None:
    if items:
        collection = get_collection_ref(key)
        present = set(map(id, collection))
        collection.extend(item for item in items if id(item) not in present)


def _snake_case(name: str) -> str:
    """BasicLSTMCell is basic_lstm_cell, and Conv2DTranspose is conv2d_transpose."""
    words = re.sub(r"(?<=.)(?=[A-Z][a-z0-9])|(?<=[a-z])(?=[A-Z])", "_", name).lower()
    return f"private{words}" if words.startswith("_") else words
