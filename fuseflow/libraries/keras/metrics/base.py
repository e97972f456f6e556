"""The base of metrics, which keep sums over the batches that they have seen."""

from __future__ import annotations

import functools
from typing import Any

import fuseflow as tf
from fuseflow.exports import export
from fuseflow.libraries.keras.backend.sessions import session_for
from fuseflow.libraries.keras.backend.settings import floatx
from fuseflow.libraries.keras.engine.layer import Layer
from fuseflow.libraries.keras.engine.structures import leaves
from fuseflow.libraries.keras.engine.weights import ON_READ, own_list


def _as_one_op(update_state: Any) -> Any:
    """What `update_state` assigns is part of its op, whether or not it returns that."""

    @functools.wraps(update_state)
    def wrapped(self: Metric, *args: Any, **kwargs: Any) -> Any:
        graph = next((x.graph for x in leaves([args, self.weights]) if hasattr(x, "graph")), tf.get_default_graph())
        with graph.as_default():
            start, block = graph.version, graph.current_block
            returned = [x for x in leaves(update_state(self, *args, **kwargs)) if hasattr(x, "graph")]
            made = [op for op in graph.get_operations()[start:] if op.block is block and _has_effect(op)]
            update = tf.group(*returned, *made)
            if type(self).update_state is wrapped:  # and not where a subclass calls that of its base
                self.add_update(update)
        return update

    return wrapped


def _has_effect(op: tf.Operation) -> bool:
    is_initializer = any(x.op.type == "VariableV2" and op.name.startswith(f"{x.op.name}/") for x in op.inputs[:1])
    return op.definition.stateful and bool(op.definition.refs) and not is_initializer


@export("keras.metrics.Metric")
class Metric(Layer):
    """A subclass makes its sums with `add_weight`, adds a batch in `update_state`, and computes `result` from them.

    Calling a metric gives the result after an update. Its variables are in no collection.
    """

    stateful = True
    _reported = own_list()  # the results of its calls

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        if "update_state" in vars(cls):
            cls.update_state = _as_one_op(vars(cls)["update_state"])  # type: ignore[method-assign]

    def __init__(self, name: str | None = None, dtype: Any = None, **kwargs: Any) -> None:
        super().__init__(name=name, dtype=dtype or floatx(), **kwargs)
        self.built = True

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        with tf.name_scope(self.name if self.name.isidentifier() and self.name[0] != "_" else "metric"):
            update = self.update_state(*args, **kwargs)
            with update.graph.as_default(), tf.control_dependencies([update]):
                result = tf.identity(self.result())
        vars(result)["_metric_obj"] = self
        self._reported.append(result)
        return result

    def update_state(self, *args: Any, **kwargs: Any) -> Any:
        """The op that adds a batch."""
        raise NotImplementedError(f"{type(self).__name__} does not define update_state")

    def result(self) -> Any:
        """The value for the batches so far."""
        raise NotImplementedError(f"{type(self).__name__} does not define result")

    def add_weight(  # type: ignore[override]
        self,
        name: str,
        shape: Any = (),
        aggregation: Any = tf.VariableAggregation.SUM,
        synchronization: Any = ON_READ,
        initializer: Any = None,
        dtype: Any = None,
    ) -> Any:
        """A new sum."""
        options = {"synchronization": synchronization, "aggregation": aggregation, "collections": []}
        return super().add_weight(name, shape, dtype, initializer, trainable=False, **options)

    def _zeroing(self) -> tf.Operation:
        variables = self.variables
        if vars(self).get("_zeroed", (0,))[0] != len(variables):
            with variables[0].graph.as_default(), tf.init_scope():
                zeroings = [x.assign(tf.zeros(x.shape, x.dtype.base_dtype)) for x in variables]
                vars(self)["_zeroed"] = len(variables), tf.group(zeroings)
        return vars(self)["_zeroed"][1]

    def reset_states(self) -> None:
        """Sets all the sums to zero."""
        if self.variables:
            zeroing = self._zeroing()
            session_for(zeroing.graph).run(zeroing)

    def get_config(self) -> dict[str, Any]:
        return {"name": self.name, "dtype": self.dtype}
