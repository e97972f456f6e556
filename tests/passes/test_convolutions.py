from dataclasses import replace

import numpy as np
import pytest
from compiling import TARGET, calls_of, kernels_of, module_of
from helpers import fed, normal

import fuseflow as tf
from fuseflow.ir import interpreter, verify
from fuseflow.ir.stages import Product, Transform, extent
from fuseflow.passes import convolutions
from fuseflow.passes.pipeline import plan_of

BOUND = 5e-6  # of the largest output
WINOGRAD = replace(TARGET, uses_winograd=True)
SHAPES = {  # of the image, and of the filter
    "3 by 3": ((1, 56, 56, 64), (3, 3, 64, 64)),
    "deep": ((1, 28, 28, 256), (3, 3, 256, 128)),
    "odd sizes": ((3, 29, 35, 40), (3, 3, 40, 83)),
    "small images": ((33, 6, 7, 32), (3, 3, 32, 48)),
    "least images": ((64, 3, 3, 128), (5, 5, 128, 128)),
    "5 by 5": ((1, 35, 35, 48), (5, 5, 48, 64)),
    "1 by 7": ((1, 17, 17, 192), (1, 7, 192, 160)),
    "3 by 1": ((2, 32, 32, 96), (3, 1, 96, 96)),
}


def convolve(x, filter, padding="SAME"):
    return tf.nn.conv2d(x, filter, [1, 1, 1, 1], padding)


def windows_of(x, window, padding):
    margins = [((size - 1) // 2, size // 2) if padding == "SAME" else (0, 0) for size in window]
    return np.lib.stride_tricks.sliding_window_view(np.pad(x, [(0, 0), *margins, (0, 0)]), window, (1, 2))


def directly(x, filter, padding="SAME"):
    windows = windows_of(x, filter.shape[:2], padding)
    with np.errstate(invalid="ignore"):
        return sum(windows[..., i, j].astype(float) @ filter[i, j] for i, j in np.ndindex(filter.shape[:2]))


def transforms_of(y):
    stages = (call.stage for call in calls_of(plan_of(module_of(y), WINOGRAD).commands))
    return [stage.kind.part for stage in stages if isinstance(stage, Transform)]


@pytest.mark.parametrize("name", SHAPES)
def test_the_error_is_within_its_bound(name):
    x, filter = (normal(*shape, seed=seed) for seed, shape in enumerate(SHAPES[name]))
    image = tf.placeholder(tf.float32, x.shape)
    y = convolve(image, filter)
    assert transforms_of(y) == ["input", "output"]
    with tf.Session() as session:
        for values in (x, np.maximum(x, 0), x + 10):
            expected = directly(values, filter)
            np.testing.assert_allclose(session.run(y, {image: values}), expected, 0, BOUND * np.abs(expected).max())


@pytest.mark.parametrize("padding", ["SAME", "VALID"])
def test_a_filter_that_varies_and_sizes_that_do(padding):
    image, weights = tf.placeholder(tf.float32, [None, None, None, 24]), tf.placeholder(tf.float32, [3, 3, 24, 90])
    y = convolve(image, weights, padding)
    with tf.Session() as session:
        for seed, sizes in enumerate([(4, 30, 30), (5, 31, 34), (3, 4, 50), (0, 9, 9), (1, 3, 3)]):
            x, filter = normal(*sizes, 24, seed=seed), normal(3, 3, 24, 90, seed=seed)
            expected = directly(x, filter, padding)
            np.testing.assert_allclose(session.run(y, {image: x, weights: filter}), expected, 0, 2e-4)


def test_the_gradient_by_the_image_is_one_too():
    x, filter, grad = normal(8, 24, 24, 32), normal(3, 3, 32, 48, seed=1), normal(8, 24, 24, 48, seed=2)

    def gradient(filter, grad):
        return tf.nn.conv2d_backprop_input(x.shape, filter, grad, [1, 1, 1, 1], "SAME")

    expected = directly(grad, filter[::-1, ::-1].swapaxes(2, 3))
    np.testing.assert_allclose(fed(gradient, filter, grad), expected, 0, BOUND * np.abs(expected).max())
    y = gradient(tf.placeholder(tf.float32, filter.shape), tf.placeholder(tf.float32, grad.shape))
    assert sorted(transforms_of(y)) == ["filter", "input", "output"]


def by_filter(x, grad, window, padding="SAME"):
    return tf.nn.conv2d_backprop_filter(x, [*window, x.shape[3], grad.shape[3]], grad, [1, 1, 1, 1], padding)


def by_filter_directly(x, grad, window, padding="SAME"):
    windows = windows_of(x, window, padding)
    with np.errstate(invalid="ignore"):
        taps = [np.tensordot(windows[..., i, j].astype(float), grad, [range(3)] * 2) for i, j in np.ndindex(window)]
    return np.reshape(taps, (*window, *taps[0].shape))


@pytest.mark.parametrize("name", ["3 by 3", "odd sizes", "small images", "5 by 5", "3 by 1"])
def test_the_gradient_by_the_filter_is_within_the_bound(name):
    (batch, *sides, inputs), (*window, _, outputs) = SHAPES[name]
    x, grad = normal(4 * batch, *sides, inputs), normal(4 * batch, *sides, outputs, seed=1)
    image, given = tf.placeholder(tf.float32, x.shape), tf.placeholder(tf.float32, grad.shape)
    y = by_filter(image, given, window)
    assert sorted(transforms_of(y)) == ["gradient", "input", "taps"]
    with tf.Session() as session:
        for a, b in ((x, grad), (x + 10, np.maximum(grad, 0))):
            expected = by_filter_directly(a, b, tuple(window))
            np.testing.assert_allclose(
                session.run(y, {image: a, given: b}), expected, 0, BOUND * np.abs(expected).max()
            )


@pytest.mark.parametrize(("side", "taps"), [(3, 2), (11, 5)])
def test_deep_layers_on_small_padded_images_are_within_the_bound(side, taps):
    margins, window = [(0, 0), (taps - 1,) * 2, (taps - 1,) * 2, (0, 0)], (taps, taps)
    x, filter = normal(600 // side**2, side, side, 256), normal(*window, 256, 128, seed=1)
    expected = directly(np.pad(x, margins), filter, "VALID")
    found = fed(lambda x: convolve(tf.pad(x, margins), filter, "VALID"), x)
    np.testing.assert_allclose(found, expected, 0, 0.7 * BOUND * np.abs(expected).max())
    grad = normal(*expected.shape, seed=2)
    expected = by_filter_directly(np.pad(x, margins), grad, window, "VALID")
    found = fed(lambda x, grad: by_filter(tf.pad(x, margins), grad, window, "VALID"), x, grad)
    np.testing.assert_allclose(found, expected, 0, 0.7 * BOUND * np.abs(expected).max())


@pytest.mark.parametrize("padding", ["SAME", "VALID"])
def test_the_gradient_by_the_filter_for_sizes_that_vary(padding):
    image, given = (tf.placeholder(tf.float32, [None, None, None, channels]) for channels in (24, 70))
    y, margin = by_filter(image, given, (3, 3), padding), 2 * (padding == "VALID")
    with tf.Session() as session:
        for batch, height, width in [(4, 30, 30), (5, 31, 34), (3, 4, 50), (0, 9, 9), (1, 3, 3)]:
            x, grad = normal(batch, height, width, 24), normal(batch, height - margin, width - margin, 70, seed=1)
            expected = by_filter_directly(x, grad, (3, 3), padding)
            np.testing.assert_allclose(session.run(y, {image: x, given: grad}), expected, 0, 1e-3)


@pytest.mark.parametrize("sizes_vary", [False, True])
@pytest.mark.parametrize(
    ("sides", "window", "margins"),
    [
        ((2, 1), (5, 5), [(2, 2), (2, 2)]),
        ((1, 40), (3, 3), [(1, 1), (1, 1)]),
        ((1, 1), (3, 3), [(2, 2), (2, 2)]),
        ((9, 2), (3, 3), [(1, 1), (0, 2)]),
    ],
)
def test_an_image_that_is_mostly_padding_is_summed_directly(sides, window, margins, sizes_vary):
    margins, filter = [(0, 0), *margins, (0, 0)], np.rint(normal(*window, 128, 128, seed=1) * 4)
    image, given = (tf.placeholder(tf.float32, [64, None, None, 128]) for _ in range(2))
    padded = tf.pad(image, margins)
    y, taps = convolve(padded, filter, "VALID"), by_filter(padded, given, window, "VALID")
    with tf.Session() as session:
        for each in [(10, 11), (11, 12)] * sizes_vary + [sides]:
            x = np.rint(normal(64, *each, 128) * 4)
            counts = windows_of(np.pad(x, margins), window, "VALID").shape[:3]
            grad = np.rint(normal(*counts, 128, seed=2) * 4)
            found = session.run([y, taps], {image: x, given: grad})
    np.testing.assert_array_equal(found[0], directly(np.pad(x, margins), filter, "VALID"))
    np.testing.assert_array_equal(found[1], by_filter_directly(np.pad(x, margins), grad, window, "VALID"))


def test_nan_and_infinity_reach_only_the_taps_that_read_them():
    x, grad = normal(4, 30, 30, 32), normal(4, 30, 30, 40, seed=1)
    x[0, 0, 0, 0], x[1, 29, 20, 5], grad[2, 0, 7, 39], grad[3, 9, 9, 2] = np.nan, -np.inf, np.inf, np.nan
    expected = by_filter_directly(x, grad, (3, 3))
    np.testing.assert_allclose(fed(lambda x, grad: by_filter(x, grad, (3, 3)), x, grad), expected, 0, 1e-3)
    module = module_of(by_filter(*(tf.placeholder(tf.float32, each.shape) for each in (x, grad)), (3, 3)))
    verify(changed := convolutions.choose_convolutions(module, WINOGRAD))
    assert "winograd_taps" in changed.body.ops
    np.testing.assert_allclose(interpreter.interpret(changed, [x, grad])[0], expected, 0, 1e-3)
    x, grad = np.nan_to_num(x, posinf=0, neginf=0), np.nan_to_num(grad, posinf=0, neginf=0)
    np.testing.assert_allclose(
        interpreter.interpret(changed, [x, grad])[0], by_filter_directly(x, grad, (3, 3)), 0, 1e-3
    )


@pytest.mark.parametrize("where", ["image", "filter"])
def test_nan_and_infinity_reach_only_the_outputs_that_read_them(where):
    x, filter = normal(2, 30, 30, 32), normal(3, 3, 32, 40, seed=1)
    if where == "image":
        x[0, 0, 0, 0], x[0, 13, 8, 31], x[1, 29, 20, 5], x[1, 7, 7, 7] = np.nan, np.inf, -np.inf, np.nan
    else:
        filter[0, 0, 3, 2], filter[1, 1, 0, 39] = np.inf, np.nan
    expected = directly(x, filter)
    np.testing.assert_allclose(fed(convolve, x, filter), expected, 0, 2e-4)
    module = module_of(convolve(tf.placeholder(tf.float32, x.shape), filter))
    changed = convolutions.choose_convolutions(module, WINOGRAD)
    verify(changed)
    assert "winograd_output" in changed.body.ops
    np.testing.assert_allclose(interpreter.interpret(changed, [x])[0], expected, 0, 2e-4)


@pytest.mark.parametrize(("registers", "outputs"), [(16, 70), (32, 24)])
def test_panels_of_narrow_vectors_are_well_formed(registers, outputs):
    x, filter = normal(2, 30, 30, 32), normal(3, 3, 32, outputs, seed=1)
    module = module_of(convolve(tf.placeholder(tf.float32, x.shape), filter))
    verify(changed := convolutions.choose_convolutions(module, replace(WINOGRAD, vector_bytes=16, registers=registers)))
    assert "winograd_filter" in changed.body.ops
    np.testing.assert_allclose(interpreter.interpret(changed, [x])[0], directly(x, filter), 0, 2e-4)


def test_a_large_image_goes_through_all_the_stages_block_by_block():
    y = tf.nn.relu(convolve(tf.placeholder(tf.float32, [1, 128, 128, 32]), normal(3, 3, 32, 32)) + 1)
    (kernel,) = kernels_of(plan_of(module_of(y), WINOGRAD).commands)
    assert len(kernel.calls) == 4 and kernel.scratch_bytes < 2**20


def test_what_keeps_the_direct_form():
    def image(channels, dtype=tf.float32):
        return tf.placeholder(dtype, [8, 64, 64, channels])

    assert not transforms_of(convolve(image(15), normal(3, 3, 15, 64)))
    assert not transforms_of(convolve(image(64), normal(3, 3, 64, 15)))
    assert not transforms_of(convolve(image(32), normal(1, 1, 32, 32)))
    assert not transforms_of(convolve(image(256)[:, :1], normal(3, 3, 256, 256)))
    assert not transforms_of(convolve(image(32, tf.float64), normal(3, 3, 32, 32, dtype=float)))
    assert not transforms_of(tf.nn.conv2d(image(32), normal(3, 3, 32, 32), [1, 2, 2, 1], "SAME"))
    assert not transforms_of(tf.nn.conv2d(image(32), normal(3, 3, 32, 32), [1] * 4, "SAME", dilations=[1, 2, 2, 1]))


def test_a_pad_with_another_value_is_kept():
    x, filter, margins = normal(2, 30, 30, 32), normal(3, 3, 32, 32), [(0, 0), (2, 1), (0, 3), (0, 0)]
    for fill in (0, 2):
        y = fed(lambda x, fill=fill: convolve(tf.pad(x, margins, constant_values=fill), filter, "VALID"), x)
        np.testing.assert_allclose(y, directly(np.pad(x, margins, constant_values=fill), filter, "VALID"), 0, 3e-4)


def test_the_switch_gives_exact_whole_numbers(monkeypatch):
    x, filter = np.rint(normal(2, 32, 32, 32) * 4), np.rint(normal(3, 3, 32, 32) * 4)
    assert not np.array_equal(fed(convolve, x, filter), directly(x, filter))
    monkeypatch.setenv("FUSEFLOW_CONVOLUTIONS", "direct")
    np.testing.assert_array_equal(fed(convolve, x, filter), directly(x, filter))
    monkeypatch.setenv("FUSEFLOW_CONVOLUTIONS", "exact")
    with pytest.raises(ValueError, match="fastest or direct"):
        fed(convolve, x, filter)


@pytest.mark.parametrize(("window", "padding"), [((3, 3), "SAME"), ((9, 9), "VALID"), ((1, 4), "SAME")])
def test_few_output_channels_are_multiplied_column_by_column(window, padding):
    x, filter = np.rint(normal(4, 70, 71, 32) * 4), np.rint(normal(*window, 32, 3, seed=1) * 4)
    x[0, 0, 0, 0], x[1, 30, 70, 5], filter[0, 0, 1, 2] = np.nan, np.inf, np.inf
    image = tf.placeholder(tf.float32, x.shape)
    y = convolve(image, filter, padding)
    stages = (call.stage for call in calls_of(plan_of(module_of(y), WINOGRAD).commands))
    assert [extent(stage.column) for stage in stages if isinstance(stage, Product)] == [3 * window[1]]
    np.testing.assert_array_equal(tf.Session().run(y, {image: x}), directly(x, filter, padding))
