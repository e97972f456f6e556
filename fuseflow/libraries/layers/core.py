"""Dense, Dropout and Flatten."""

from __future__ import annotations

import operator
from typing import Any

from fuseflow.exports import export
from fuseflow.frontend.control.modes import smart_cond
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.ops import arrays, maths
from fuseflow.frontend.ops.basic import identity
from fuseflow.frontend.ops.nn.bias import bias_add
from fuseflow.frontend.ops.nn.dropout import dropout
from fuseflow.frontend.variables.initializers import Zeros
from fuseflow.libraries.layers import by_name
from fuseflow.libraries.layers.base import InputSpec, Layer

ZEROS = Zeros()


def checked_format(data_format: str | None) -> str:
    found = "channels_last" if data_format is None else data_format.lower()
    if found not in ("channels_first", "channels_last"):
        raise ValueError(f'data_format must be "channels_first" or "channels_last", not {data_format!r}')
    return found


class Affine(Layer):
    """A linear map, a bias and an activation. The variable `kernel` has a `kernel_initializer`, and so on."""

    activation: Any
    use_bias: bool
    bias: Any = None

    def __init__(self, arguments: dict[str, Any]) -> None:
        """`arguments` is the `locals()` of a subclass's constructor, whose signature is TensorFlow's."""
        common = {key: arguments[key] for key in ("trainable", "name", "activity_regularizer")}
        super().__init__(**common, **arguments["kwargs"])
        for key, value in arguments.items():
            if key.endswith(("_initializer", "_regularizer", "_constraint")) and key not in common:
                setattr(self, key, value)
        self.activation, self.use_bias = by_name.activation(arguments["activation"]), arguments["use_bias"]

    def _add(self, role: str, shape: Any, name: str | None = None) -> Any:
        settings = {key: getattr(self, f"{role}_{key}") for key in ("initializer", "regularizer", "constraint")}
        return self.add_weight(name or role, shape, **settings)

    def _add_bias(self, size: int) -> None:
        self.bias = self._add("bias", [size]) if self.use_bias else None
        self.built = True

    def _finish(self, outputs: Tensor, data_format: str | None = None) -> Tensor:
        if self.bias is not None:
            outputs = bias_add(outputs, self.bias, data_format)
        return outputs if self.activation is None else self.activation(outputs)


@export("layers.Dense")
class Dense(Affine):
    """`activation(inputs @ kernel + bias)`, along the last axis."""

    def __init__(
        self,
        units: int,
        activation: Any = None,
        use_bias: bool = True,
        kernel_initializer: Any = None,
        bias_initializer: Any = ZEROS,
        kernel_regularizer: Any = None,
        bias_regularizer: Any = None,
        activity_regularizer: Any = None,
        kernel_constraint: Any = None,
        bias_constraint: Any = None,
        trainable: bool = True,
        name: Any = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(locals())
        self.units = int(units)
        self.input_spec = InputSpec(min_ndim=2)

    def build(self, input_shape: Any) -> None:
        size = TensorShape(input_shape)[-1].value
        if size is None:
            raise ValueError(
                f"The last dimension of the inputs to `Dense` should be defined, but is None ({self.name})"
            )
        self.input_spec = InputSpec(min_ndim=2, axes={-1: size})
        self.kernel = self._add("kernel", [size, self.units])
        self._add_bias(self.units)

    def call(self, inputs: Any) -> Tensor:
        rank = inputs.shape.rank
        if rank == 2:
            return self._finish(maths.matmul(maths.cast(inputs, self.kernel.dtype.base_dtype), self.kernel))
        outputs = maths.tensordot(inputs, self.kernel, [[rank - 1], [0]])
        outputs.set_shape(self.compute_output_shape(inputs.shape))
        return self._finish(outputs)

    def compute_output_shape(self, input_shape: Any) -> TensorShape:
        return TensorShape(input_shape).with_rank_at_least(2)[:-1].concatenate([self.units])


@export("layers.Dropout")
class Dropout(Layer):
    """In training, zeroes each element with probability `rate` and scales the rest."""

    def __init__(
        self, rate: Any = 0.5, noise_shape: Any = None, seed: int | None = None, name: Any = None, **kwargs: Any
    ) -> None:
        super().__init__(name=name, **kwargs)
        self.rate, self.noise_shape, self.seed = rate, noise_shape, seed

    def call(self, inputs: Any, training: Any = False) -> Tensor:
        return smart_cond(
            False if training is None else training,
            lambda: dropout(inputs, noise_shape=self.noise_shape, seed=self.seed, rate=self.rate),
            lambda: identity(inputs),
        )


@export("layers.Flatten")
class Flatten(Layer):
    """Joins all axes but the first. With "channels_first", the channels move to the end beforehand."""

    def __init__(self, data_format: str | None = None, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.data_format = checked_format(data_format)
        self.input_spec = InputSpec(min_ndim=1)

    def call(self, inputs: Any) -> Tensor:
        rank = inputs.shape.rank
        if self.data_format == "channels_first" and rank > 1:
            inputs = arrays.transpose(inputs, [0, *range(2, rank), 1])
        size = inputs.shape[1:].num_elements()
        outputs = arrays.reshape(inputs, [-1, operator.index(size)] if size else [arrays.shape(inputs)[0], -1])
        outputs.set_shape([inputs.shape[0], size])
        return outputs
