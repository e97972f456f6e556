"""`tf.layers.Layer`: Keras's layer, with its variables in a variable scope, and losses and updates in collections."""

from __future__ import annotations

import copy
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any, Self

import fuseflow as tf
from fuseflow.exports import export
from fuseflow.frontend.graph.scopes import graph_of
from fuseflow.frontend.variables.partitioned import parts_of
from fuseflow.libraries.keras import constraints, initializers, regularizers
from fuseflow.libraries.keras.backend.graph_state import unique_object_name
from fuseflow.libraries.keras.engine import layer as keras
from fuseflow.libraries.keras.engine.calls import call_signature
from fuseflow.libraries.keras.engine.structures import leaves
from fuseflow.libraries.keras.engine.weights import AUTO, checked_trainable
from fuseflow.libraries.keras.layers.builtin import traced_output_shape

_is_keras_style = False


@export("layers.experimental.set_keras_style")
def set_keras_style() -> None:
    """Has the layers that are made from now on treat variables as Keras's do, with no scopes or collections."""
    global _is_keras_style
    _is_keras_style = True


@export("layers.experimental.keras_style_scope")
@contextmanager
def keras_style_scope() -> Iterator[None]:
    """`set_keras_style`, until the context ends."""
    global _is_keras_style
    before, _is_keras_style = _is_keras_style, True
    try:
        yield
    finally:
        _is_keras_style = before


@export("layers.Layer")
class Layer(keras.Layer):
    """The base of layers. A subclass makes its variables in `build`, with `add_weight`, and computes in `call`.

    The first call chooses the variable scope: the `scope` argument, or else the layer's name made unique. As in
    TensorFlow 1.15, the layers and variables that are assigned to attributes do not become this layer's.
    """

    _setattr_tracking = _keras_style = False
    _scope: Any = None
    _reuse: Any = None

    def __init__(self, trainable: bool = True, name: Any = None, dtype: Any = None, **kwargs: Any) -> None:
        scope, self._reuse = kwargs.pop("_scope", None), kwargs.pop("_reuse", None)
        self._keras_style = _is_keras_style
        if self._keras_style and (scope is not None or self._reuse is not None):
            raise ValueError("A scope or reuse argument is not allowed when keras style layers are enabled")
        super().__init__(trainable, name, dtype, **kwargs)
        if scope:
            self._set_scope(scope)

    def _init_set_name(self, name: Any, zero_based: bool = False) -> None:
        self._name = self._base_name = name
        if not name or isinstance(name, tf.VariableScope):
            kind = keras.snake_case(type(self).__name__)
            self._name, self._base_name = unique_object_name(kind), name.name if name else kind

    @property
    def scope_name(self) -> str:
        if self._scope is None:
            raise ValueError(f'No name available for layer scope because the layer "{self.name}" has not been used yet')
        return self._scope.name

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        """A copy that shares what belongs to the graph."""
        twin = memo[id(self)] = copy.copy(self)
        for key, value in vars(twin).items():
            in_graph = key.endswith(("bound_nodes", "_callable_losses")) or any(map(_is_in_graph, leaves(value)))
            if not in_graph or isinstance(value, list | dict):
                vars(twin)[key] = copy.copy(value) if in_graph else copy.deepcopy(value, memo)
        return twin

    def __call__(self, inputs: Any, *args: Any, **kwargs: Any) -> Any:
        """`call`, in the layer's scopes, after `build` if this is the first time."""
        scope = kwargs.pop("scope", None)
        if self._keras_style:
            if scope is not None:
                raise ValueError("A scope argument is not allowed when keras style layers are enabled")
            return super().__call__(inputs, *args, **kwargs)
        with graph_of(leaves(inputs)).as_default():
            self._set_scope(scope)
            with self._variable_scope() as scope:
                if "scope" in call_signature(self.call).names:
                    kwargs["scope"] = scope
                outputs = super().__call__(inputs, *args, **kwargs)
            _collect(tf.GraphKeys.UPDATE_OPS, self.updates)
        return outputs

    def _set_scope(self, scope: Any = None) -> None:
        if self._scope is None:
            if scope is None and self._reuse:
                scope = self._base_name
            with tf.variable_scope(scope, self._base_name) as self._scope:
                pass

    def _variable_scope(self) -> tf.variable_scope:
        return tf.variable_scope(self._scope, reuse=self.built or self._reuse, auxiliary_name_scope=False)

    def _call_scope(self) -> AbstractContextManager[Any]:
        return tf.name_scope(self.name if self._keras_style else self._scope.original_name_scope)

    def compute_output_shape(self, input_shape: Any) -> Any:
        return traced_output_shape(self, input_shape)

    def add_weight(  # type: ignore[override]
        self,
        name: str,
        shape: Any,
        dtype: Any = None,
        initializer: Any = None,
        regularizer: Any = None,
        trainable: bool | None = None,
        constraint: Any = None,
        use_resource: bool | None = None,
        synchronization: Any = AUTO,
        aggregation: Any = tf.VariableAggregation.NONE,
        partitioner: Any = None,
    ) -> Any:
        """A variable of the layer's scope: a new one, or the existing one if the scope reuses."""
        options = {"use_resource": use_resource or None, "synchronization": synchronization, "aggregation": aggregation}
        options |= {"constraint": constraints.get(constraint), "partitioner": partitioner}
        if self._keras_style:
            return super().add_weight(name, shape, dtype, initializer, regularizer, trainable, **options)
        trainable = checked_trainable(trainable, synchronization) and bool(self.trainable)
        self._set_scope()
        known = tf.get_collection_ref(tf.GraphKeys.GLOBAL_VARIABLES)
        count = len(known)
        with self._variable_scope(), self._call_scope():
            shape, dtype = () if shape is None else shape, dtype or self.dtype or tf.float32
            variable = tf.get_variable(name, shape, dtype, initializers.get(initializer), None, trainable, **options)
        first = parts_of(variable)[0]
        is_penalised = regularizer and not any(first is old for old in known[:count])
        # A custom getter may have frozen the variable, or put a tensor in its place.
        trainable = trainable and getattr(first, "trainable", False)
        self._register(name, variable, trainable, regularizers.get(regularizer) if is_penalised else None)
        return variable

    def add_loss(self, losses: Any, inputs: Any = None) -> None:
        """Records losses, or functions that make them, here and in the REGULARIZATION_LOSSES collection."""
        if self._keras_style:
            return super().add_loss(losses, inputs)
        count = len(self._losses)
        for loss in leaves(losses):
            super().add_loss(*((loss(),) if callable(loss) else (loss, inputs)))
        _collect(tf.GraphKeys.REGULARIZATION_LOSSES, self._losses[count:])


def _is_in_graph(value: Any) -> bool:
    return isinstance(value, tf.VariableScope) or hasattr(value, "graph") or hasattr(value, "_get_variable_list")


def _collect(key: str, items: list[Any]) -> None:
    if items:
        collection = tf.get_collection_ref(key)
        present = set(map(id, collection))
        collection.extend(item for item in items if id(item) not in present)
