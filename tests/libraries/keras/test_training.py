import http.server
import itertools
import json
import threading

import numpy as np
import pytest
import scipy.sparse
from helpers import normal

import fuseflow as tf

keras = tf.keras
X, Y = normal(6, 3), normal(6, 1)


def compiled(*layers, **inputs):
    model = keras.Sequential([keras.Input([3], **inputs), *(layers or [keras.layers.Dense(1)])])
    model.compile("sgd", "mse")
    return model


class Numbered(keras.utils.Sequence):
    passes = 0

    def __len__(self):
        return 3

    def __getitem__(self, index):
        return 10 * self.passes + index

    def on_epoch_end(self):
        self.passes += 1


@pytest.mark.parametrize(("workers", "processes"), [(0, False), (3, False), (2, True)])
def test_a_sequence_keeps_its_order_and_hears_of_each_pass(workers, processes):
    enqueuer = keras.utils.OrderedEnqueuer(Numbered(), processes)
    enqueuer.start(workers)
    assert list(itertools.islice(enqueuer.get(), 6)) == [0, 1, 2, 10, 11, 12]
    enqueuer.stop()


def test_several_threads_lose_none_of_a_generators_items():
    enqueuer = keras.utils.GeneratorEnqueuer(number for number in range(50))
    enqueuer.start(4)
    assert sorted(enqueuer.get()) == list(range(50))
    enqueuer.stop()


def test_a_generators_error_reaches_the_caller_and_its_thread_ends():
    def failing():
        yield X, Y
        raise KeyError("mine")

    with pytest.raises(KeyError, match="mine"):
        compiled().fit_generator(failing(), 3, verbose=0)
    assert not any(thread.name.startswith("keras") for thread in threading.enumerate())


def test_training_stops_when_the_data_runs_out(caplog):
    history = compiled().fit(((X, Y) for _ in range(3)), steps_per_epoch=2, epochs=5, verbose=0)
    assert history.epoch == [0, 1] and "ran out after 1 of 2 steps" in caplog.text


def test_each_batch_is_one_run_and_later_fits_add_no_ops(graph, monkeypatch):
    model, runs, run = compiled(), [], tf.Session.run
    model.fit(X, Y, 2, verbose=0)
    version = graph.version
    monkeypatch.setattr(tf.Session, "run", lambda *args: runs.append(1) or run(*args))
    model.fit(X, Y, 2, 2, verbose=0)
    assert (len(runs), graph.version) == (6, version)


def test_a_vector_of_targets_is_not_broadcast_against_a_vector_of_outputs():
    assert compiled(keras.layers.Lambda(lambda x: x[:, 0])).evaluate(X, X[:, 0], verbose=0) == 0


def test_a_subclass_takes_other_lengths_than_its_first():
    class Summing(keras.Model):
        def call(self, inputs):
            self.add_loss(tf.reduce_mean(inputs))
            return tf.reduce_sum(inputs, 1, keepdims=True)

    model = Summing()
    model.compile("sgd", "mae")
    assert [model.test_on_batch(np.ones((1, length)), [0]) for length in (2, 5, 3)] == [3, 6, 4]


def test_sparse_matrices_and_iterators_are_data_too():
    model = compiled(keras.layers.Dense(1, kernel_initializer="ones"), sparse=True)
    np.testing.assert_allclose(model.predict(scipy.sparse.coo_matrix(X), 4)[:, 0], X.sum(1), 1e-5)
    iterator = tf.data.make_one_shot_iterator(tf.data.Dataset.from_tensor_slices(X).batch(4))
    np.testing.assert_array_equal(compiled(keras.layers.Flatten()).predict(iterator), X)


def test_a_model_predicts_on_a_thread_with_another_default_graph():
    model, results = compiled(keras.layers.Dense(1, kernel_initializer="zeros")), []
    thread = threading.Thread(target=lambda: results.append(model.predict(X)))
    thread.start()
    thread.join()
    assert not results[0].any()


def test_a_remote_monitor_posts_each_epoch(monkeypatch):
    bodies = []

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_POST(self):
            bodies.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response_only(200)
            self.end_headers()

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        thread = threading.Thread(target=server.handle_request)
        thread.start()
        monitor = keras.callbacks.RemoteMonitor(f"http://127.0.0.1:{server.server_port}", send_as_json=True)
        monitor.on_epoch_end(3, {"loss": np.float32(0.5)})
        thread.join()
    assert bodies == [{"epoch": 3, "loss": 0.5}]


def test_yaml_round_trips_and_runs_no_code():
    yaml = pytest.importorskip("yaml")
    assert keras.models.model_from_yaml(compiled().to_yaml()).output_shape == (None, 1)
    with pytest.raises(yaml.YAMLError):
        keras.models.model_from_yaml("!!python/object/apply:builtins.len [[]]")


@pytest.mark.parametrize(
    ("attempt", "name"),
    [
        (lambda: keras.layers.Dense(1, dynamic=True), "dynamic"),
        (lambda: compiled().compile("sgd", "mse", run_eagerly=True), "run_eagerly"),
        (lambda: compiled().compile("sgd", "mse", distribute=object()), "distribute"),
    ],
)
def test_what_is_unsupported_is_named(attempt, name):
    with pytest.raises(NotImplementedError, match=name):
        attempt()
