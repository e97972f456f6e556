"""What programs import from tensorflow.python.keras to write layers."""

import importlib
import itertools

import numpy as np
from _helpers import raised
from _keras import noise, plain
from _keras_layers import observed, sequences


def _module(tf, name):
    if tf.__name__ == "fuseflow":
        tf.install_as_tensorflow()
    return importlib.import_module(f"tensorflow.python.keras.{name}")


def lengths_of_convolutions(tf):
    utils, results = _module(tf, "utils.conv_utils"), []
    for length, size, padding, stride in itertools.product([7, None], [2, 3], ["valid", "same", "full"], [1, 3]):
        results += [utils.conv_output_length(length, size, padding, stride, 2)]
        results += [utils.conv_input_length(length, size, padding, stride)]
        results += [utils.deconv_output_length(length, size, padding, extra, stride, 2) for extra in (None, 1)]
    return results


def windows_of_convolutions(tf):
    utils, results = _module(tf, "utils.conv_utils"), []
    for padding, form in ("valid", "channels_first"), ("same", "channels_last"):
        window = (3, 4), (2, 3), (2, 1), padding
        results.append([utils.conv_output_shape(*window), np.flatnonzero(utils.conv_kernel_mask(*window)).tolist()])
        results.append([list(each) for each in utils.conv_connected_inputs(*window[:2], (0, 1), *window[2:])])
        results.append(plain(sorted(utils.conv_kernel_idxs((3,), (2,), (2,), padding, 2, 2, form))))
        results.append([utils.convert_data_format(form, rank) for rank in (3, 4, 5)])
    normal = [utils.normalize_tuple(2, 2, "n"), utils.normalize_data_format(None), utils.normalize_padding("SAME")]
    refused = [raised(lambda: utils.normalize_tuple([1], 2, "n")), raised(lambda: utils.normalize_padding("full"))]
    return [results, normal, refused, utils.convert_kernel(noise(2, 1, 2))]


def shapes_and_tensors(tf):
    utils, x = _module(tf, "utils.tf_utils"), tf.constant(True)
    doubled = utils.shape_type_conversion(lambda layer, shapes: [shapes[0] + shapes[1], shapes[1]])
    with utils.maybe_init_scope(tf.keras.layers.Dense(1)):
        kinds = [utils.is_symbolic_tensor(x), utils.is_tensor_or_variable(1), utils.are_all_symbolic_tensors([x, 1])]
    return [
        [shape.as_list() for shape in doubled(None, [tf.TensorShape([None, 2]), (3,)])],
        utils.convert_shapes({"a": tf.TensorShape([None, 2])}),
        utils.map_structure_with_atomic(lambda item: isinstance(item, tuple), sum, {"a": [(1, 2), (3,)]}),
        [kinds, utils.is_tensor_or_tensor_list([x]), bool(utils.constant_value(x))],
        utils.smart_cond(0, lambda: 1, lambda: 2),
    ]


def functions_of_the_back_end(tf):
    K, x, w = _module(tf, "backend"), tf.constant(noise(1, 3, 3, 2)), tf.constant(noise(2, 2, 2, 2))
    values = [K.logsumexp(x, [1, 2]), K.identity(x[0, 0]), K._to_tensor(1, "float64"), K.depthwise_conv2d(x, w, (2, 2))]
    values.append(K.conv3d_transpose(x[:, :1, :1, None], w[None], (1, 1, 2, 2, 2)))
    # TensorFlow's own separable_conv1d always raises, so its layer answers for it.
    layer = tf.keras.layers.SeparableConv1D(2, 2, 2, "same", depth_multiplier=2, use_bias=False)
    layer.build(x[0].shape)
    layer.set_weights([noise(2, 2, 2), noise(1, 4, 2)])
    values.append(K.separable_conv1d(x[0], *layer.weights, 2, "same") if tf.__name__ == "fuseflow" else layer(x[0]))
    return [K._get_session().run(values), bool(K._get_available_gpus()) == bool(tf.test.is_gpu_available())]


def subclasses_of_private_bases(tf):
    recurrent = _module(tf, "layers.recurrent")

    class Cell(recurrent.DropoutRNNCellMixin, tf.keras.layers.Layer):
        state_size, dropout, recurrent_dropout = 3, 0.3, 0.4

        def get_initial_state(self, inputs=None, batch_size=None, dtype=None):
            return recurrent._generate_zero_filled_state_for_cell(self, inputs, batch_size, dtype) + 1

        def call(self, inputs, states, training=None):
            inputs *= self.get_dropout_mask_for_cell(inputs, training)
            output = inputs + states[0] * self.get_recurrent_dropout_mask_for_cell(states[0], training, 2)[1]
            return output, [output]

    class Distance(_module(tf, "layers.merge")._Merge):
        def _merge_function(self, inputs):
            return tf.abs(inputs[0] - inputs[1])

    np.random.seed(1)
    tf.set_random_seed(2)
    return [
        observed(tf, [tf.keras.layers.RNN(Cell())], sequences(), configs=False, training=True),
        observed(tf, [Distance()], [sequences(), noise(2, 3)], configs=False),
    ]
