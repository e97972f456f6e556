"""SimpleRNN, GRU and LSTM: an `RNN` that makes its own cell."""

from __future__ import annotations

import inspect
from collections.abc import Mapping
from typing import Any, Self

from fuseflow.exports import export
from fuseflow.libraries.keras import regularizers
from fuseflow.libraries.keras.recurrent.cells import GRUCell, LSTMCell, SimpleRNNCell
from fuseflow.libraries.keras.recurrent.rnn import RNN, first_of

_RUNNING = "return_sequences return_state go_backwards stateful unroll"


def constructor(cell_class: Any, running: str = _RUNNING) -> Any:
    """The `__init__` that takes the arguments of a cell, an activity regularizer, and the options `running`."""
    me, *of_cell, rest = inspect.signature(cell_class.__init__).parameters.values()
    names, parameters = [p.name for p in of_cell], list(of_cell)
    parameters.insert(names.index("bias_regularizer") + 1, me.replace(name="activity_regularizer", default=None))
    # TensorFlow's order puts the options after those of dropout where a layer has `unroll`, and else before.
    after = "reset_after" if "unroll" in running else "dropout"
    place = names.index(after) + 1 if after in names else len(parameters)
    parameters[place:place] = [me.replace(name=name, default=False, annotation="bool") for name in running.split()]
    signature = inspect.Signature([me, *parameters, rest])

    def __init__(self: Any, *args: Any, **kwargs: Any) -> None:
        try:
            given = signature.bind(self, *args, **kwargs).arguments
        except TypeError as error:
            raise TypeError(f"{type(self).__name__}() {error}") from None
        given |= given.pop(rest.name, {})
        given.pop(me.name)
        if "implementation" not in names:
            given.pop("implementation", None)  # old files have it for every layer
        elif given.get("implementation") == 0:
            given["implementation"] = 1
        own = {name: given.pop(name) for name in names if name in given}
        RNN.__init__(self, cell_class(**own, dtype=given.get("dtype")), **given)

    vars(__init__)["__signature__"] = signature
    return __init__


class ReadyMade(RNN):
    """The arguments of its cell are its own attributes, and a part of its configuration."""

    _input_rank = 3

    def __getattr__(self, name: str) -> Any:
        cell = vars(self).get("cell")
        if name in getattr(cell, "_config_keys", ()):
            return getattr(cell, name)
        return object.__getattribute__(self, name)  # for the usual error, or that of a property

    def build(self, input_shape: Any) -> None:
        if (shape := first_of(input_shape)).rank != self._input_rank:
            raise ValueError(
                f"Input 0 of layer {self.name} is incompatible with the layer: expected ndim={self._input_rank}, "
                f"found ndim={shape.rank}. Full shape received: {shape}"
            )
        super().build(input_shape)

    def _own_config(self) -> dict[str, Any]:
        of_cell = self.cell.get_config()
        penalty = regularizers.serialize(self.activity_regularizer)
        return {key: of_cell[key] for key in self.cell._config_keys} | {"activity_regularizer": penalty}

    @classmethod
    def from_config(cls, config: Mapping[str, Any]) -> Self:  # type: ignore[override]
        return cls(**config)


@export("keras.layers.SimpleRNN")
class SimpleRNN(ReadyMade):
    """An `RNN` of a `SimpleRNNCell`."""

    __init__ = constructor(SimpleRNNCell)


@export("keras.layers.GRU")
class GRU(ReadyMade):
    """An `RNN` of a `GRUCell`."""

    __init__ = constructor(GRUCell)


@export("keras.layers.LSTM")
class LSTM(ReadyMade):
    """An `RNN` of an `LSTMCell`."""

    __init__ = constructor(LSTMCell)
