"""Complex programs give the interpreter's results when they are split into real ones and compiled."""

import numpy as np
import pytest
from compiling import TARGET, kernels_of, module_of
from complex_tools import numbers
from generated.running import seeds
from helpers import fed

import fuseflow as tf
from fuseflow.ir import format_module, parse_module, verify
from fuseflow.passes.complex_parts import split_complex
from fuseflow.passes.pipeline import plan_of


def tamed(z):
    return z / tf.cast(1 + tf.abs(z), z.dtype)


def looped(x, y):
    def body(i, z, history):
        z = tf.cond(i % 2 > 0, lambda: z * y, lambda: tf.conj(z) - y)
        return i + 1, z, history.write(i, z)

    return tf.reduce_mean(tf.while_loop(lambda i, *_: i < 3, body, [0, x, tf.TensorArray(x.dtype, 3)])[2].stack(), 0)


def through_python(x, y):
    return tf.reshape(tf.py_func(np.flipud, [tf.stop_gradient(x)], x.dtype), tf.shape(x)) + y


# Each takes two matrices of one shape, whose elements lie within the unit circle, and gives another.
STEPS = [
    tf.add, tf.subtract, tf.multiply, looped, through_python,
    lambda x, y: x / (y + 2j),
    lambda x, y: (x + 2) ** y,
    lambda x, y: tf.exp(x) * tf.log(y + 2),
    lambda x, y: tf.sqrt(x + 2) - tf.tanh(y),
    lambda x, y: tf.sin(x) + tf.cos(y) * tf.expm1(x) - tf.log1p(y / 2),
    lambda x, y: tf.complex(tf.imag(y), tf.abs(x + 2)),
    lambda x, y: tf.cast(tf.real(x), x.dtype) * tf.conj(y),
    lambda x, y: tf.where(tf.range(tf.shape(x)[0]) % 2 > 0, x, -y),
    lambda x, y: x @ tf.matmul(y, x, adjoint_a=True),
    lambda x, y: x - tf.reduce_mean(y, 0),
    lambda x, y: x + tf.reduce_prod(y, 1, keepdims=True),
    lambda x, y: tf.cumsum(x, 0) + tf.cumprod(y + 0.5, 1),
    lambda x, y: tf.concat([x[1:], y[:1]], 0)[::-1],
    lambda x, y: tf.pad(x[:, 1:], [[0, 0], [0, 1]], constant_values=y[0, 0]),
    lambda x, y: tf.gather(x, tf.range(tf.shape(x)[0]) // 2) + y[-1, -1],
    lambda x, y: tf.tensor_scatter_add(x, [[0], [0]], tf.stack([y[0], y[-1]])),
]  # fmt: skip


def outcomes(seed, backend, monkeypatch):
    """Three runs, of several sizes, of a random program with its gradient and an update of a variable."""
    monkeypatch.setenv("FUSEFLOW_BACKEND", backend)
    random = np.random.default_rng(seed)
    dtype, width = random.choice([np.complex64, np.complex128]), random.choice([1, 3, 20])
    with tf.Graph().as_default(), tf.Session() as session:
        x, v = tf.placeholder(dtype, [None, width]), tf.Variable(numbers(width, seed=seed, dtype=dtype))
        values = [tamed(x), tamed(x * v)]
        for _ in range(3):
            values.append(tamed(STEPS[random.integers(len(STEPS))](values[-1], values[random.integers(len(values))])))
        [gradient] = tf.gradients(tf.reduce_sum(tf.real(values[-1] + values[1])), v)
        with tf.control_dependencies([values[-1]]):
            update = v.assign_sub(0.1 * gradient)
        session.run(v.initializer)
        feeds = [{x: numbers(rows, width, seed=rows, dtype=dtype)} for rows in (2, 5, 9)]
        return [array for feed in feeds for array in session.run([values[-1], update], feed)]


@pytest.mark.parametrize("seed", seeds(6))
def test_random_programs_agree_with_the_interpreter(seed, monkeypatch):
    backend = "cuda-emulator" if seed % 8 == 5 else "cpu"
    for got, want in zip(outcomes(seed, backend, monkeypatch), outcomes(seed, "interpreter", monkeypatch), strict=True):
        tolerance = 1e3 * np.finfo(want.dtype).eps
        assert (got.dtype, got.shape) == (want.dtype, want.shape)
        np.testing.assert_allclose(got, want, tolerance, tolerance)


@pytest.mark.parametrize("dtype", [np.complex64, np.complex128])
def test_functions_hold_far_out_and_near_zero(dtype):
    far, near = float(np.finfo(dtype).max) / 8, float(np.finfo(dtype).tiny) * 1e3
    z = np.array([3 * far + 4j * far, -3 * near + 4j * near, -far + 1j, 1e-9 - 1e-9j], dtype)
    got = fed(lambda z: [tf.abs(z), tf.sqrt(z), tf.log(z), z / tf.conj(z), tf.tanh(z[1:]), tf.expm1(z[1::2])], z)
    with np.errstate(all="ignore"):
        want = [np.abs(z), np.sqrt(z), np.log(z), z / z.conj(), np.tanh(z[1:]), np.expm1(z[1::2])]
    for ours, theirs in zip(got, want):
        np.testing.assert_allclose(ours, theirs, 8 * np.finfo(dtype).eps)


def test_complex_arithmetic_is_one_kernel_and_its_text_reads_back():
    x, y = tf.placeholder(tf.complex64, [64, 64]), tf.placeholder(tf.float32, [64, 64])
    module = module_of(tf.exp(tf.complex(y, -y)) * tf.conj(x) + (1.5 - 2j))
    verify(module)
    assert "c64[] = constant (1.5, -2.0)" in (text := format_module(module))
    assert format_module(parse_module(text)) == text
    verify(real := split_complex(module))
    assert not real.has_complex
    assert len(kernels_of(plan_of(real, TARGET).commands)) == 1


def test_the_tools_see_the_split_step():
    z = tf.placeholder(tf.complex64, [2])
    compiled = tf.compile(z * z, [z], debug="nan,passes")
    np.testing.assert_array_equal(compiled([1j, 2]), [-1, 4])
    assert len(compiled.stages([1j, 2]).kernels) == 1
    with pytest.raises(tf.errors.InvalidArgumentError, match="RealDiv"):
        tf.compile(tf.exp(z / z), [z], debug="nan")([0, 1j])
