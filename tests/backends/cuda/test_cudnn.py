"""A convolution goes to cuDNN only if a trial shows it to be right and faster."""

import os

import numpy as np
import pytest
from backends.cuda.stand_in import Cudnn
from helpers import normal

import fuseflow as tf
from fuseflow.backends.cuda import bindings, cudnn
from fuseflow.backends.cuda.convolutions import Axis, Direction, convolution_of
from fuseflow.ir import dims
from fuseflow.ir.stages import Product
from fuseflow.passes import contractions
from fuseflow.runtime.devices import devices


@pytest.fixture(autouse=True)
def small_ones_too(monkeypatch):
    monkeypatch.setattr(cudnn, "MIN_WORK", 0)
    monkeypatch.setattr(cudnn, "TIMED_CALLS", 1)
    monkeypatch.setattr(contractions, "MAX_PLAIN_GPU_PRODUCTS", 0)


def taken(library):
    """The algorithm that has computed something since this was last asked."""
    done, library.convolved = library.convolved, []
    return done[-1] if done else None


@pytest.fixture
def library(machine, monkeypatch, request):
    """Its `seconds` are what the trials measure: by algorithm, and with None for our kernel."""
    made = machine.libraries["cudnn"] = Cudnn(machine)
    made.seconds, machine.name = (
        {None: 10, 0: 8, 1: 5, 2: 7},
        request.node.name,
    )  # so that no test finds another's verdict

    def seconds_of(replay):
        taken(made)
        replay()
        return made.seconds[taken(made)]

    def winner(trial, methods, choose=cudnn._Trial.winner):
        best = choose(trial, methods)
        taken(made)
        return best

    monkeypatch.setattr(cudnn._Trial, "winner", winner)
    monkeypatch.setattr(cudnn, "seconds_of", seconds_of)
    return made


def plain(x, w):
    return tf.nn.conv2d(x, w, [1, 1, 1, 1], "SAME")


def algorithms_used(library, layer=plain, filter=(3, 3, 4, 8), batches=(2, 2, 2), image=(7, 6), tolerance=1e-4):
    """By each of some runs, which are compared with the CPU's."""
    x, w = tf.placeholder(tf.float32, [None, *image, filter[2]]), tf.placeholder(tf.float32, filter)
    y, session, used = tf.nn.relu(layer(x, w)), tf.Session(), []
    on_cpu = tf.Session(config=tf.ConfigProto(device_count={"GPU": 0}))
    for seed, batch in enumerate(batches):
        feeds = {x: normal(batch, *image, filter[2], seed=seed), w: normal(*filter, seed=9)}
        np.testing.assert_allclose(session.run(y, feeds), on_cpu.run(y, feeds), atol=tolerance)
        if library:
            used.append(taken(library))
    return used


LAYERS = {
    "same": (plain, (3, 3, 4, 8)),
    "strided": (lambda x, w: tf.nn.conv2d(x, w, [1, 2, 2, 1], "VALID"), (2, 3, 3, 5)),
    "dilated": (lambda x, w: tf.nn.conv2d(x, w, [1] * 4, "SAME", dilations=[1, 2, 3, 1]), (3, 2, 4, 8)),
    "one strided tap": (lambda x, w: tf.nn.conv2d(x, w, [1, 2, 2, 1], "SAME"), (1, 1, 8, 8)),
    "a column": (plain, (5, 1, 4, 8)),
    "one channel": (plain, (3, 3, 1, 8)),
    "the gradient by the image": (lambda x, w: tf.nn.conv2d_transpose(x, w, tf.shape(x), [1] * 4), (3, 3, 4, 4)),
}


@pytest.mark.parametrize("name", LAYERS)
def test_the_fastest_algorithm_is_walked_and_replayed(library, name):
    assert algorithms_used(library, *LAYERS[name]) == [1, 1, 1]


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"seconds": {None: 10, 0: 30, 1: 9.5, 2: 20}}, None),
        ({"scratch_bytes": {0: 0, 2: 100}}, 2),
        ({"scratch_bytes": {0: 0, 1: 2**30}}, 0),
        ({"scratch_bytes": {}}, None),
    ],
)
def test_one_that_is_slow_or_missing_or_greedy_is_left_out_quietly(library, changes, expected, caplog):
    vars(library).update(changes)
    assert algorithms_used(library) == [expected] * 3 and caplog.messages == []


@pytest.mark.parametrize(("faulty", "expected"), [([1], 2), ([0, 1, 2], None)])
def test_one_that_rounds_to_tf32_unasked_is_left_out_with_one_line(library, faulty, expected, caplog):
    library.faulty = faulty
    assert algorithms_used(library) == [expected] * 3
    assert len(caplog.messages) == 1 and "failed its trial" in caplog.text


def test_one_whose_bits_vary_is_left_out(library):
    library.unsteady = [1]
    assert algorithms_used(library) == [2] * 3


def test_one_that_computes_nothing_is_left_out(library, monkeypatch):
    library.cudnnConvolutionForward = lambda *arguments: None
    monkeypatch.setattr(cudnn, "MIN_SPEED_UP", 1e-9)
    assert algorithms_used(library) == [None] * 3


def test_one_that_cannot_be_captured_is_left_out(library, machine):
    machine.before["cudnnConvolutionForward"] = machine.wait_for_device
    assert algorithms_used(library) == [None] * 3


def test_tf32_may_be_asked_for(library, monkeypatch):
    monkeypatch.setenv("FUSEFLOW_TF32", "1")
    assert algorithms_used(library, tolerance=0.05) == [1] * 3
    with pytest.raises(AssertionError, match="Not equal"):
        algorithms_used(library)


def test_it_can_be_switched_off(library, machine, monkeypatch):
    monkeypatch.setenv("FUSEFLOW_CONVOLUTIONS", "direct")
    assert algorithms_used(library) == [None] * 3 and "cudnnGetProperty" not in machine.calls


def test_a_later_process_makes_the_same_choice_without_a_trial(library, monkeypatch):
    algorithms_used(library, batches=[2])
    monkeypatch.setattr(devices, "_search", devices._GpuSearch())
    monkeypatch.setattr(cudnn, "seconds_of", None)
    assert algorithms_used(library) == [1] * 3


def test_only_so_many_sizes_are_tried(library, monkeypatch):
    monkeypatch.setattr(cudnn, "MAX_TRIALS", 2)
    assert algorithms_used(library, batches=[2, 3, 4, 5, 3]) == [1, 1, 1, None, 1]


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"major": 8}, "it is version 8.5, and 9 is needed"),
        ({"cuda": 12}, "it needs cuBLAS 12"),
        ({"cuda": 14}, "CUDA 14"),
    ],
)
def test_a_release_that_cannot_serve_is_never_started(library, machine, changes, reason, caplog):
    vars(library).update(changes)
    assert algorithms_used(library, batches=[2]) == [None] and "cudnnCreate" not in machine.calls
    assert len(caplog.messages) == 1 and "in place of cuDNN" in caplog.text and reason in caplog.text


@pytest.mark.parametrize("seed", range(40))
def test_what_is_recognised_reads_the_places_that_the_product_does(seed):
    numbers = np.random.default_rng(seed).integers
    (count, height, width, channels), window = numbers(1, 5, 4).tolist(), numbers(1, 4, 2).tolist()
    (u, v, down, across), (extra_rows, extra_columns) = numbers(1, 3, 4).tolist(), numbers(0, 2, 2).tolist()
    reach = [
        Direction(Axis(n, a), Axis(k, b)).reach for n, a, k, b in zip((height, width), (u, v), window, (down, across))
    ]
    shape = count + 1, reach[0] + extra_rows, reach[1] + extra_columns, channels
    groups = [1], [count + 1, height, width], [*window, channels], [5]
    axes = [dims.axis(i, dims.product(group)) for i, group in enumerate(groups)]
    (n, y, x), (r, s, c) = (dims.unflatten_index(axes[i].dim, groups[i]) for i in (1, 2))
    left = dims.flatten_index((n, y * u + r * down, x * v + s * across, c), shape)
    conv = convolution_of(Product(np.dtype("f"), *axes, left, 0, 1), {})
    want = [[dims.evaluate(left, {axes[1]: i, axes[2]: j}) for j in range(axes[2].limit)] for i in range(axes[1].limit)]
    row = conv.pitch * conv.inputs
    loops = zip((conv.images, *conv.down[:1], *conv.across[:1], conv.down.taps, conv.across.taps, Axis(conv.inputs)),
                (row, row, conv.inputs, row, conv.inputs, 1))  # fmt: skip
    got = sum(np.ix_(*(np.arange(axis.length) * axis.step * unit for axis, unit in loops)))
    np.testing.assert_equal(got.reshape(np.shape(want)), want)
    assert got.max() + 1 == conv.image_size


@pytest.mark.skipif(os.environ.get("FUSEFLOW_BACKEND") != "cuda", reason="it needs a real GPU")
@pytest.mark.parametrize("name", LAYERS)
def test_the_real_library_passes_its_trial(name, monkeypatch, tmp_path, caplog):
    try:
        bindings.open_library("cudnn")
    except bindings.NotInstalled:
        pytest.skip("cuDNN is not installed")
    used, action = [], cudnn.Cudnn.action
    monkeypatch.setenv("FUSEFLOW_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(cudnn, "MIN_SPEED_UP", 1e-9)
    monkeypatch.setattr(cudnn.Cudnn, "action", lambda *given: used.append(1) or action(*given))
    algorithms_used(None, *LAYERS[name])
    assert used and caplog.messages == []
