"""`tf.contrib.cudnn_rnn`. It runs on any device, and its checkpoints can be read into the compatible cells."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import fuseflow as tf
from fuseflow.exports import export, export_names
from fuseflow.frontend.ops.sequences.blocks import size_of
from fuseflow.frontend.ops.sequences.cudnn import DIRECTIONS, Stack, check_options, cudnn_rnn, packed
from fuseflow.frontend.saving.saveables import SaveableObject, SaveSpec
from fuseflow.libraries.keras.engine.input_spec import InputSpec
from fuseflow.libraries.layers.base import Layer
from fuseflow.libraries.recurrent.base import affine, depth_of
from fuseflow.libraries.recurrent.cells import GRUCell, LSTMBlockCell

OPS = "contrib.cudnn_rnn.python.ops.cudnn_rnn_ops"

CUDNN_LSTM, CUDNN_GRU, CUDNN_RNN_TANH, CUDNN_RNN_RELU = "lstm", "gru", "rnn_tanh", "rnn_relu"
CUDNN_RNN_UNIDIRECTION, CUDNN_RNN_BIDIRECTION = DIRECTIONS
CUDNN_INPUT_LINEAR_MODE, CUDNN_INPUT_SKIP_MODE, CUDNN_INPUT_AUTO_MODE = "linear_input", "skip_input", "auto_select"
export_names(
    __name__,
    "CUDNN_LSTM CUDNN_GRU CUDNN_RNN_TANH CUDNN_RNN_RELU CUDNN_RNN_UNIDIRECTION CUDNN_RNN_BIDIRECTION"
    " CUDNN_INPUT_LINEAR_MODE CUDNN_INPUT_SKIP_MODE CUDNN_INPUT_AUTO_MODE",
    OPS,
    "contrib.cudnn_rnn.python.layers.cudnn_rnn",
)


@export("contrib.cudnn_rnn.CudnnCompatibleLSTMCell")
class CudnnCompatibleLSTMCell(LSTMBlockCell):
    """One cell of a CudnnLSTM: it has no forget bias."""

    def __init__(self, num_units: int, reuse: Any = None) -> None:
        super().__init__(num_units, forget_bias=0.0, reuse=reuse, name="cudnn_compatible_lstm_cell")


@export("contrib.cudnn_rnn.CudnnCompatibleGRUCell")
class CudnnCompatibleGRUCell(GRUCell):
    """One cell of a CudnnGRU: it resets the state after its product, and not before."""

    def __init__(self, num_units: int, reuse: Any = None, kernel_initializer: Any = None) -> None:
        super().__init__(num_units, reuse=reuse, kernel_initializer=kernel_initializer)

    def build(self, inputs_shape: tf.TensorShape) -> None:
        units, depth, start = self._num_units, depth_of(inputs_shape), self._kernel_initializer
        self._gate_kernel = self.add_weight("gates/kernel", [depth + units, 2 * units], initializer=start)
        self._gate_bias = self.add_weight("gates/bias", [2 * units], initializer=tf.ones_initializer())
        parts = {"candidate/input_projection": depth, "candidate/hidden_projection": units}
        self._kernels = [self.add_weight(f"{part}/kernel", [n, units], initializer=start) for part, n in parts.items()]
        self._biases = [self.add_weight(f"{part}/bias", [units], initializer=tf.zeros_initializer()) for part in parts]
        self.built = True

    def call(self, inputs: tf.Tensor, state: tf.Tensor) -> Any:
        reset, update = tf.split(tf.sigmoid(affine([inputs, state], self._gate_kernel, self._gate_bias)), 2, 1)
        of_input, of_state = map(affine, ([inputs], [state]), self._kernels, self._biases)
        state = (1 - update) * tf.tanh(of_input + reset * of_state) + update * state
        return state, state


# Converting parameters


@export(f"{OPS}.CudnnParamsFormatConverter")
class CudnnParamsFormatConverter:
    """Between three forms: the opaque vector, cuDNN's matrices and biases, and the compatible cells' variables."""

    _rnn_mode: str
    # For each kernel of a compatible cell: its name, and the rows and columns of its blocks, as cuDNN numbers them.
    # Its bias is the sum of those that go with its rows of blocks.
    _blocks: dict[str, list[list[int]]] = {"": [[0], [1]]}

    def __init__(
        self,
        num_layers: int,
        num_units: int,
        input_size: int,
        num_proj: int | None = None,
        input_mode: str = CUDNN_INPUT_LINEAR_MODE,
        direction: str = CUDNN_RNN_UNIDIRECTION,
    ) -> None:
        _refuse_projection(num_proj)
        self._stack = Stack(self._rnn_mode, num_layers, num_units, input_size, direction, input_mode)

    def opaque_to_tf_canonical(self, opaque_param: Any) -> tuple[list[Any], list[Any]]:
        """The kernels of the compatible cells, and their biases."""
        return self._cu_canonical_to_tf_canonical(*self._opaque_to_cu_canonical(opaque_param))

    def tf_canonical_to_opaque(self, tf_canonicals: Sequence[Any], weights_proj: Any = None) -> tf.Tensor:
        """The opaque vector, from one list of those kernels and biases."""
        return self._cu_canonical_to_opaque(*self._tf_canonical_to_cu_canonical(tf_canonicals, weights_proj))

    def _opaque_to_cu_canonical(self, opaque_param: Any) -> tuple[list[Any], list[Any]]:
        return self._stack.unpacked(opaque_param)

    def _cu_canonical_to_opaque(self, cu_weights: Sequence[Any], cu_biases: Sequence[Any]) -> tf.Tensor:
        return packed([*cu_weights, *cu_biases])

    def _grids(self) -> list[list[list[int]]]:
        """`_blocks` of every cell in turn, as places in the whole stack's lists."""
        firsts = range(0, len(self._stack.weight_shapes), self._stack.per_cell)
        return [[[first + i for i in row] for row in grid] for first in firsts for grid in self._blocks.values()]

    def _cu_canonical_to_tf_canonical(self, cu_weights: Any, cu_biases: Any) -> tuple[list[Any], list[Any]]:
        def joined(parts: Any, row: list[int]) -> tf.Tensor:
            return tf.concat([parts[i] for i in row], 0)

        kernels = [tf.transpose(tf.concat([joined(cu_weights, row) for row in grid], 1)) for grid in self._grids()]
        return kernels, [tf.add_n([joined(cu_biases, row) for row in grid]) for grid in self._grids()]

    def _tf_canonical_to_cu_canonical(self, tf_canonicals: Any, weights_proj: Any = None) -> tuple[Any, Any]:
        _refuse_projection(weights_proj)
        grids, shapes = self._grids(), self._stack.weight_shapes
        if len(tf_canonicals) != 2 * len(grids):
            raise ValueError(f"This stack has {2 * len(grids)} kernels and biases, not {len(tf_canonicals)}")
        weights, biases = dict[int, Any](), dict[int, Any]()
        for grid, kernel, bias in zip(grids, tf_canonicals, tf_canonicals[len(grids) :]):
            depths, width = [shapes[row[0]][1] for row in grid], len(grid[0]) * self._stack.units
            kernel, bias = tf.ensure_shape(kernel, [sum(depths), width]), tf.ensure_shape(bias, [width])
            for row, part in zip(grid, tf.split(tf.transpose(kernel), depths, 1)):
                weights.update(zip(row, tf.split(part, len(row))))
                biases.update(zip(row, tf.split(bias / len(grid), len(row))))
        return [weights[i] for i in sorted(weights)], [biases[i] for i in sorted(biases)]

    def _names(self, cell: str) -> list[str]:
        """Those that a stack of compatible cells gives its kernels, and then its biases."""
        layers = range(self._stack.layers)
        scopes = [f"rnn/multi_rnn_cell/cell_{i}" for i in layers]
        if self._stack.sides == 2:
            scopes = [
                f"stack_bidirectional_rnn/cell_{i}/bidirectional_rnn/{way}" for i in layers for way in ("fw", "bw")
            ]
        return [
            f"{scope}/{cell}/{part}{kind}" for kind in ("kernel", "bias") for scope in scopes for part in self._blocks
        ]


def _refuse_projection(projection: Any) -> None:
    if projection:
        raise NotImplementedError("fuseflow does not support num_proj or weights_proj in a cuDNN LSTM")


@export("contrib.cudnn_rnn.CudnnParamsFormatConverterLSTM")
class CudnnParamsFormatConverterLSTM(CudnnParamsFormatConverter):
    _rnn_mode, _blocks = CUDNN_LSTM, {"": [[0, 2, 1, 3], [4, 6, 5, 7]]}


@export("contrib.cudnn_rnn.CudnnParamsFormatConverterGRU")
class CudnnParamsFormatConverterGRU(CudnnParamsFormatConverter):
    _rnn_mode = CUDNN_GRU
    _blocks = {"gates/": [[0, 1], [3, 4]], "candidate/input_projection/": [[2]], "candidate/hidden_projection/": [[5]]}


@export("contrib.cudnn_rnn.CudnnParamsFormatConverterTanh")
class CudnnParamsFormatConverterTanh(CudnnParamsFormatConverter):
    _rnn_mode = CUDNN_RNN_TANH


@export("contrib.cudnn_rnn.CudnnParamsFormatConverterRelu")
class CudnnParamsFormatConverterRelu(CudnnParamsFormatConverter):
    _rnn_mode = CUDNN_RNN_RELU


@export(f"{OPS}.CudnnOpaqueParamsSaveable")
class CudnnOpaqueParamsSaveable(SaveableObject):
    """Has a Saver store an opaque vector as the variables of compatible cells in `scope`."""

    _format_converter_cls: type[CudnnParamsFormatConverter]
    _rnn_cell_name = "basic_rnn_cell"

    def __init__(
        self,
        opaque_params: Any,
        num_layers: int,
        num_units: int,
        input_size: int,
        input_mode: str = CUDNN_INPUT_LINEAR_MODE,
        direction: str = CUDNN_RNN_UNIDIRECTION,
        scope: Any = None,
        name: str = "cudnn_rnn_saveable",
    ) -> None:
        self._variables, scope = opaque_params, getattr(scope, "name", scope)
        converter = self._format_converter_cls(num_layers, num_units, input_size, None, input_mode, direction)
        kernels, biases = converter.opaque_to_tf_canonical(opaque_params)
        keys = [f"{scope}/{key}" if scope else key for key in converter._names(self._rnn_cell_name)]
        super().__init__(
            tf.identity(opaque_params), [SaveSpec(x, "", key) for x, key in zip(kernels + biases, keys)], name
        )
        self.format_converter = converter

    def restore(self, restored_tensors: Sequence[tf.Tensor], restored_shapes: Any) -> Any:
        opaque = self.format_converter.tf_canonical_to_opaque(restored_tensors)
        return tf.assign(self._variables, opaque, validate_shape=False)


@export("contrib.cudnn_rnn.CudnnLSTMSaveable")
class CudnnLSTMSaveable(CudnnOpaqueParamsSaveable):
    _format_converter_cls, _rnn_cell_name = CudnnParamsFormatConverterLSTM, "cudnn_compatible_lstm_cell"


@export("contrib.cudnn_rnn.CudnnGRUSaveable")
class CudnnGRUSaveable(CudnnOpaqueParamsSaveable):
    _format_converter_cls, _rnn_cell_name = CudnnParamsFormatConverterGRU, "cudnn_compatible_gru_cell"


@export("contrib.cudnn_rnn.CudnnRNNTanhSaveable")
class CudnnRNNTanhSaveable(CudnnOpaqueParamsSaveable):
    _format_converter_cls = CudnnParamsFormatConverterTanh


@export("contrib.cudnn_rnn.CudnnRNNReluSaveable")
class CudnnRNNReluSaveable(CudnnOpaqueParamsSaveable):
    _format_converter_cls = CudnnParamsFormatConverterRelu


# Layers


class _Described:
    """What both the layers and the older, stateless classes tell of themselves, and how they run."""

    _rnn_mode: str
    _input_size: int | None = None

    def _describe(self, layers: int, units: int, input_mode: str, direction: str, dropout: float, seed: Any) -> None:
        check_options(self._rnn_mode, direction, input_mode)
        self._num_layers, self._num_units, self._input_mode, self._direction = layers, units, input_mode, direction
        self._dropout, self._seed = dropout, seed

    num_layers = property(lambda self: self._num_layers)
    num_units = property(lambda self: self._num_units)
    num_dirs = property(lambda self: DIRECTIONS[self._direction])
    input_mode = property(lambda self: self._input_mode)
    direction = property(lambda self: self._direction)
    rnn_mode = property(lambda self: self._rnn_mode)

    @property
    def input_size(self) -> int:
        if self._input_size is None:
            raise ValueError(f"The input_size of a {type(self).__name__} is not known until it is built")
        return self._input_size

    def _sizes(self) -> Stack:
        return Stack(
            self._rnn_mode, self._num_layers, self._num_units, self.input_size, self.direction, self.input_mode
        )

    def _run(self, x: Any, state: Sequence[Any], params: Any, lengths: Any, time_major: bool, training: Any) -> Any:
        """The outputs, h and, for an LSTM, c."""
        cells = self._num_layers * self.num_dirs
        shape = [cells, None, self._num_units] if time_major else [None, cells, self._num_units]
        h, c, *_ = *(tf.ensure_shape(each, shape) for each in state), None
        rate = self._dropout * tf.cast(training, h.dtype) if tf.is_tensor(training) else self._dropout * bool(training)
        options: Any = {"rnn_mode": self._rnn_mode, "input_mode": self._input_mode, "direction": self._direction}
        options |= {"dropout": rate, "seed": self._seed, "is_training": True, "time_major": time_major}
        return tuple(cudnn_rnn(x, h, c, params, lengths, **options)[: 1 + len(state)])


class _CudnnRNN(_Described, Layer):
    """A stack of recurrent layers, with all their parameters in the one variable `opaque_kernel`.

    `dropout` is between the layers. A state is (h,) or an LSTM's (h, c), each [layers * directions, batch, units].
    """

    _saveable_cls: type[CudnnOpaqueParamsSaveable]

    def __init__(
        self,
        num_layers: int,
        num_units: int,
        input_mode: str = CUDNN_INPUT_LINEAR_MODE,
        direction: str = CUDNN_RNN_UNIDIRECTION,
        dropout: float = 0.0,
        seed: int | None = None,
        dtype: Any = tf.float32,
        kernel_initializer: Any = None,
        bias_initializer: Any = None,
        name: str | None = None,
    ) -> None:
        super().__init__(dtype=dtype, name=name)
        if not tf.as_dtype(dtype).is_floating:
            raise ValueError(f"A cuDNN layer computes in floats, not in {tf.as_dtype(dtype).name}")
        self._describe(num_layers, num_units, input_mode, direction, dropout, seed)
        self._kernel_initializer = kernel_initializer or tf.glorot_uniform_initializer(seed)
        self._bias_initializer = bias_initializer or tf.zeros_initializer()
        self._saveable: Any = None

    saveable = property(lambda self: self._saveable)
    canonical_weight_shapes = property(lambda self: self._sizes().weight_shapes)
    canonical_bias_shapes = property(lambda self: self._sizes().bias_shapes)

    def state_shape(self, batch_size: Any) -> tuple[list[Any], ...]:
        count = 2 if self._rnn_mode == CUDNN_LSTM else 1
        return tuple([self._num_layers * self.num_dirs, batch_size, self._num_units] for _ in range(count))

    def build(self, input_shape: Any) -> None:
        if self.built:
            return
        self._input_size = depth_of(tf.TensorShape(input_shape).with_rank(3))
        self.input_spec, sizes = InputSpec(ndim=3, axes={-1: self._input_size}), self._sizes()

        def first_value(shape: Any, dtype: Any, partition_info: Any = None) -> tf.Tensor:
            weights = [self._kernel_initializer(each, dtype=dtype) for each in sizes.weight_shapes]
            return packed(weights + [self._bias_initializer(each, dtype=dtype) for each in sizes.bias_shapes])

        self.kernel = self.add_weight("opaque_kernel", [sizes.size], initializer=first_value)
        name = f"{self.scope_name}/opaque_kernel_saveable"
        if all(each.name != name for each in tf.get_collection(tf.GraphKeys.SAVEABLE_OBJECTS)):
            options = self._input_mode, self._direction, self.scope_name, name
            self._saveable = self._saveable_cls(self.kernel, sizes.layers, sizes.units, sizes.depth, *options)
            tf.add_to_collection(tf.GraphKeys.SAVEABLE_OBJECTS, self._saveable)
        self.built = True

    def call(
        self,
        inputs: Any,
        initial_state: Any = None,
        sequence_lengths: Any = None,
        time_major: bool = True,
        training: Any = True,
    ) -> Any:
        inputs = tf.convert_to_tensor(inputs, self.dtype)
        shapes = self.state_shape(size_of(inputs, int(time_major)))
        if initial_state is None:
            initial_state = tuple(tf.zeros(x if time_major else [x[1], x[0], x[2]], self.dtype) for x in shapes)
        if not isinstance(initial_state, tuple) or len(initial_state) != len(shapes):
            raise TypeError(f"The initial_state of a {type(self).__name__} must be a tuple of {len(shapes)}")
        state = [tf.convert_to_tensor(each, self.dtype) for each in initial_state]
        outputs, *last = self._run(inputs, state, self.kernel, sequence_lengths, time_major, training)
        return outputs, tuple(last)


@export("contrib.cudnn_rnn.CudnnLSTM")
class CudnnLSTM(_CudnnRNN):
    _rnn_mode, _saveable_cls = CUDNN_LSTM, CudnnLSTMSaveable


@export("contrib.cudnn_rnn.CudnnGRU")
class CudnnGRU(_CudnnRNN):
    _rnn_mode, _saveable_cls = CUDNN_GRU, CudnnGRUSaveable


@export("contrib.cudnn_rnn.CudnnRNNTanh")
class CudnnRNNTanh(_CudnnRNN):
    _rnn_mode, _saveable_cls = CUDNN_RNN_TANH, CudnnRNNTanhSaveable


@export("contrib.cudnn_rnn.CudnnRNNRelu")
class CudnnRNNRelu(_CudnnRNN):
    _rnn_mode, _saveable_cls = CUDNN_RNN_RELU, CudnnRNNReluSaveable


# The older classes, which are given their parameters. Keras 2.2 calls these.


class _Stateless(_Described):
    def __init__(
        self,
        num_layers: int,
        num_units: int,
        input_size: int,
        input_mode: str = CUDNN_INPUT_LINEAR_MODE,
        direction: str = CUDNN_RNN_UNIDIRECTION,
        dtype: Any = tf.float32,
        dropout: float = 0.0,
        seed: int = 0,
        num_proj: int | None = None,
    ) -> None:
        _refuse_projection(num_proj)
        self._describe(num_layers, num_units, input_mode, direction, dropout, seed)
        self._input_size, self._dtype = input_size, dtype

    def params_size(self) -> tf.Tensor:
        return tf.constant(self._sizes().size)

    def params_to_canonical(self, params: Any) -> tuple[list[Any], list[Any]]:
        return self._sizes().unpacked(params)

    def canonical_to_params(self, weights: Sequence[Any], biases: Sequence[Any]) -> tf.Tensor:
        return packed([tf.convert_to_tensor(each, self._dtype) for each in (*weights, *biases)])


class StatelessLSTM(_Stateless):
    _rnn_mode = CUDNN_LSTM

    def __call__(
        self,
        input_data: Any,
        input_h: Any,
        input_c: Any,
        params: Any,
        sequence_lengths: Any = None,
        time_major: bool = True,
        is_training: bool = True,
    ) -> Any:
        return self._run(input_data, [input_h, input_c], params, sequence_lengths, time_major, is_training)


class _StatelessWithoutMemory(_Stateless):
    def __call__(
        self,
        input_data: Any,
        input_h: Any,
        params: Any,
        sequence_lengths: Any = None,
        time_major: bool = True,
        is_training: bool = True,
    ) -> Any:
        return self._run(input_data, [input_h], params, sequence_lengths, time_major, is_training)


class StatelessGRU(_StatelessWithoutMemory):
    _rnn_mode = CUDNN_GRU


class StatelessTanh(_StatelessWithoutMemory):
    _rnn_mode = CUDNN_RNN_TANH


class StatelessRelu(_StatelessWithoutMemory):
    _rnn_mode = CUDNN_RNN_RELU


export_names(
    __name__, "CudnnLSTM=StatelessLSTM CudnnGRU=StatelessGRU CudnnRNNTanh=StatelessTanh CudnnRNNRelu=StatelessRelu", OPS
)
