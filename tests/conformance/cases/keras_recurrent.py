"""Keras's recurrent layers and cells."""

import collections
import os
import tempfile

import numpy as np
from _helpers import raised
from _keras import described, digest, filled, noise, plain
from _keras_layers import observed, sequences

ALL = {"return_sequences": True, "return_state": True}


def masked_layers(tf):
    layers = tf.keras.layers
    used = [layers.LSTM(2, **ALL), layers.GRU(2, go_backwards=True, **ALL), layers.SimpleRNN(2, use_bias=False)]
    used += [layers.GRU(2, "relu", "sigmoid", reset_after=True, implementation=2, recurrent_regularizer="l2")]
    return observed(tf, used, sequences(), masked=True)


def unrolled_layers(tf):
    layers = tf.keras.layers
    used = [layers.LSTM(2, unroll=True, implementation=2, go_backwards=True, **ALL), layers.GRU(2, unroll=True)]
    used += [layers.Bidirectional(layers.SimpleRNN(2, unroll=True, **ALL), "sum")]
    return observed(tf, used, sequences(), masked=True, configs=False)


def dropout_in_training(tf):
    """The masks take their seeds from NumPy. TensorFlow draws one for each gate even if it uses only the first."""
    layers, rates = tf.keras.layers, {"dropout": 0.3, "recurrent_dropout": 0.4}
    np.random.seed(1)
    tf.set_random_seed(2)
    used = [kind(3, implementation=n, **rates) for kind in (layers.LSTM, layers.GRU) for n in (1, 2)]
    used += [layers.GRU(3, reset_after=True, unroll=True, **rates), layers.SimpleRNN(3, unroll=True, **rates)]
    used += [layers.RNN([layers.SimpleRNNCell(2, **rates), layers.GRUCell(2, **rates)])]
    return observed(tf, used, sequences(), configs=False, training=True)


def time_first(tf):
    layers = tf.keras.layers
    used = [layers.GRU(2, time_major=True, **ALL)]
    used += [layers.Bidirectional(layers.SimpleRNN(2, time_major=True, return_sequences=True))]
    return observed(tf, used, sequences(), batch=2, configs=False)


def stacked_and_other_cells(tf):
    layers = tf.keras.layers
    stacked = layers.RNN([layers.LSTMCell(3), layers.GRUCell(2)], return_state=True)
    others = [layers.RNN(tf.keras.experimental.PeepholeLSTMCell(2)), layers.RNN(tf.nn.rnn_cell.GRUCell(2), **ALL)]
    others += [layers.RNN(tf.nn.rnn_cell.LSTMCell(2), return_state=True)]
    return [observed(tf, [stacked], sequences(), masked=True), observed(tf, others, sequences(), configs=False)]


def cells_by_themselves(tf):
    layers, x, state = tf.keras.layers, tf.constant(noise(2, 3)), tf.constant(noise(2, 2))
    cells = [layers.LSTMCell(2), layers.GRUCell(2), layers.SimpleRNNCell(2)]
    results = [cell(x, [state] * len(tf.nest.flatten(cell.state_size))) for cell in cells]
    results.append(tf.nn.dynamic_rnn(layers.LSTMCell(2), tf.constant(sequences()), dtype=tf.float32)[0].shape.as_list())
    forgetting = cells[0].get_weights()[2]
    for cell in cells:
        filled(cell)
    values = tf.keras.backend.get_session().run(results[:3])
    return [forgetting, values, results[3], [[described(cell.weights), plain(cell.state_size)] for cell in cells]]


def states_and_constants_are_inputs_of_a_model(tf):
    keras, layers = tf.keras, tf.keras.layers

    class Cell(layers.AbstractRNNCell):
        state_size = output_size = 2

        def build(self, input_shape):
            self.kernel = self.add_weight("kernel", [int(input_shape[-1]), 2])

        def call(self, inputs, states, constants):
            output = tf.tanh(tf.matmul(inputs, self.kernel) + states[0] * constants[0])
            return output, [output]

    x, first, second, constant = inputs = [keras.Input([None, 3])] + [keras.Input([2]) for _ in range(3)]
    outputs = [layers.RNN(Cell())(x, first, constant)]
    outputs += layers.Bidirectional(layers.RNN(Cell(), return_state=True))(x, [first, second], constants=constant)
    outputs += [layers.LSTM(2)(x, initial_state=[tf.ones([2, 2]), tf.zeros([2, 2])])]
    model, arrays = filled(keras.Model(inputs, outputs)), [sequences(), *noise(3, 2, 2)]
    twin = filled(keras.Model.from_config(keras.Model(inputs, outputs[:-1]).get_config(), {"Cell": Cell}))
    nodes = [[source[:3] for source in layer["inbound_nodes"][0]] for layer in twin.get_config()["layers"][4:]]
    return [described(model.weights), model.predict(arrays), twin.predict(arrays), plain(nodes)]


def nested_inputs_and_states(tf):
    class Cell(tf.keras.layers.Layer):
        state_size = output_size = (tf.TensorShape([3]), tf.TensorShape([2, 2]))

        def build(self, input_shape):
            self.gain = self.add_weight("gain", input_shape.images[1:])

        def call(self, inputs, states):
            new = states[0] + inputs.vectors, states[1] * self.gain + inputs.images
            return new, new

    layer = tf.keras.layers.RNN(Cell(), **ALL)
    inputs = collections.namedtuple("Inputs", "vectors images")(sequences(), noise(2, 4, 2, 2))
    return observed(tf, [layer], inputs, configs=False)


def a_frozen_layer_has_trainable_variables(tf):
    layer = tf.keras.layers.GRU(2, trainable=False)
    layer(tf.keras.Input([4, 3]))
    return [len(layer.trainable_weights), described(tf.trainable_variables()), layer.input_spec[0].shape, layer.states]


def an_activity_loss_depends_on_a_variable_that_is_the_input(tf):
    layer, x = tf.keras.layers.LSTM(1, activity_regularizer="l1", bias_regularizer="l2"), tf.Variable(sequences())
    layer(x)
    return [len(layer.get_losses_for(sources)) for sources in (x, None, tf.Variable(1.0))]


def bidirectional(tf):
    layers = tf.keras.layers
    several = [layers.Bidirectional(layers.LSTM(2, **ALL))]
    several += [layers.Bidirectional(layers.SimpleRNN(2, return_sequences=True), None)]
    used = [layers.Bidirectional(layers.SimpleRNN(2), "mul")]
    used += [layers.Bidirectional(layers.SimpleRNN(2), "ave", backward_layer=layers.GRU(2, go_backwards=True))]
    return [observed(tf, used, sequences(), masked=True), observed(tf, several, sequences(), True, configs=False)]


def stateful_layers(tf):
    layers, x = tf.keras.layers, tf.keras.Input([4, 3], 2)
    both, stack = layers.Bidirectional(layers.SimpleRNN(2, stateful=True)), layers.GRU(2, stateful=True)
    model = filled(tf.keras.Model(x, [both(x), stack(x, initial_state=tf.ones([2, 2]))]))
    results = [model.predict(sequences()) for _ in range(2)] + [tf.keras.backend.batch_get_value(stack.states)]
    model.reset_states()
    return [results, model.predict(sequences()), described(model.weights), described(stack.states)]


def convolutional(tf):
    Layer = tf.keras.layers.ConvLSTM2D
    np.random.seed(1)
    tf.set_random_seed(2)
    used = [Layer(2, (2, 3), 2, "same", return_sequences=True), Layer(1, 2, dilation_rate=2, return_state=True)]
    dropping = Layer(1, 2, data_format="channels_first", go_backwards=True, dropout=0.3, recurrent_dropout=0.3)
    x = noise(2, 2, 3, 4, 2)
    return [observed(tf, used, x), observed(tf, [dropping], x, configs=False, training=True)]


def cudnn_layers_equal_plain_ones_with_converted_weights(tf):
    """TensorFlow runs these only on a GPU, so there the plain layer answers, with weights as it converts them."""
    layers, x, results = tf.keras.layers, tf.keras.Input([4, 3]), []
    for special, usual in [
        (layers.CuDNNLSTM(2, go_backwards=True, **ALL), layers.LSTM(2, "tanh", "sigmoid", go_backwards=True, **ALL)),
        (layers.CuDNNGRU(2, bias_regularizer="l1"), layers.GRU(2, "tanh", "sigmoid", reset_after=True)),
    ]:
        special.build(x.shape)
        start, weights = special.get_weights()[2], filled(special).get_weights()
        if tf.__name__ == "tensorflow":
            from tensorflow.python.keras.saving.hdf5_format import preprocess_weights_for_loading

            outputs = usual(x)
            usual.set_weights(preprocess_weights_for_loading(usual, weights))
        else:
            outputs = special(x)
        values = tf.keras.backend.function([x], [outputs, special.losses])([sequences()])
        results.append([described(special.weights), plain(special.get_config()), start, plain(values)])
    return results


def keys_in_a_checkpoint(tf):
    layers = tf.keras.layers
    used = [layers.Bidirectional(layers.LSTM(1, return_sequences=True)), layers.TimeDistributed(layers.Dense(1))]
    used += [layers.RNN([layers.GRUCell(1)], True, stateful=True)]
    model = tf.keras.Sequential([layers.InputLayer([2, 1], 1), *used])
    extra = layers.CuDNNGRU(1)
    extra.build(tf.TensorShape([1, 2, 1]))
    with tempfile.TemporaryDirectory() as folder:
        checkpoint = tf.train.Checkpoint(model=model, extra=extra)
        path = checkpoint.save(os.path.join(folder, "weights"), tf.keras.backend.get_session())
        return [name for name, _ in tf.train.list_variables(path)]


def training_follows_tensorflow(tf):
    layers = tf.keras.layers
    used = [layers.Embedding(5, 3, mask_zero=True), layers.Bidirectional(layers.LSTM(2)), layers.Dense(1)]
    model, ids = filled(tf.keras.Sequential(used)), np.array([[1, 2, 0], [3, 4, 1]])
    model.compile("adam", "mse")
    losses = [float(model.train_on_batch(ids[:, :length], noise(2))) for length in (3, 2, 3)]
    return [losses, [digest(value) for value in model.get_weights()], used[1].layer.units]


def wrong_arguments(tf):
    layers, x, state = tf.keras.layers, tf.keras.Input([None, 3]), tf.keras.Input([2])
    attempts = [
        lambda: layers.LSTM(2)(state),
        lambda: layers.LSTM(2)(x, initial_state=[state]),
        lambda: layers.GRU(3)(x, initial_state=state),
        lambda: layers.LSTM(2)(x, initial_state=[state, tf.zeros([1, 2])]),
        lambda: layers.GRU(2, unroll=True)(x),
        lambda: layers.GRU(2, stateful=True)(x),
        lambda: layers.GRU(2).reset_states(),
        lambda: layers.RNN(layers.GRUCell(2))(x, constants=state),
        lambda: layers.RNN(layers.Dense(2)),
        lambda: layers.Bidirectional(layers.GRU(2), "max"),
        lambda: layers.Bidirectional(layers.GRU(2), backward_layer=layers.GRU(2)),
        lambda: layers.CuDNNGRU(2)(layers.Masking()(x)),
    ]
    return [raised(attempt) for attempt in attempts]
