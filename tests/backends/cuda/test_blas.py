"""Products go to cuBLAS where it can serve, and to our own kernels where it cannot."""

import numpy as np
import pytest
from helpers import fed, normal

import fuseflow as tf
from fuseflow.backends.cuda import blas
from fuseflow.passes import contractions

GEMM = "cublasGemmStridedBatchedEx_64"


@pytest.fixture(autouse=True)
def all_to_cublas(monkeypatch):
    monkeypatch.setattr(blas, "MIN_WORK", 0)
    monkeypatch.setattr(contractions, "MAX_PLAIN_GPU_PRODUCTS", 0)


@pytest.fixture
def products(monkeypatch):
    """The sizes of those that cuBLAS was given, after its trial."""
    sizes, actions = [], blas.Gemm.actions
    monkeypatch.setattr(blas.Gemm, "actions", lambda gemm, run: sizes.append(gemm.stage.work) or actions(gemm, run))
    return sizes


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("flips", [(False, False), (True, False), (False, True), (True, True)])
def test_slices_and_transposes_are_read_in_place(gpu, products, dtype, flips):
    a, b = normal(2, 70, 50, dtype=dtype), normal(2, 50, 90, seed=1, dtype=dtype)
    x, y = (tf.placeholder(dtype) for _ in range(2))
    feeds = {x: a.swapaxes(1, 2) if flips[0] else a, y: b.swapaxes(1, 2) if flips[1] else b}
    product, session = tf.matmul(x[:, 1:, 1:], y[:, 1:, 1:], *flips), tf.Session()
    for _ in range(3):
        want = a[:, 1:, 1:] @ b[:, 1:, 1:]
        np.testing.assert_allclose(session.run(product, feeds), want, atol=500 * np.finfo(dtype).eps)
    assert len(products) == 2  # walked, then recorded


def test_sizes_of_zero_go_to_our_kernel(gpu):
    x, y, session = tf.placeholder(tf.float32, [None, None]), tf.placeholder(tf.float32, [None, 20]), tf.Session()
    product = tf.matmul(x, y)
    for rows, depth in ((20, 30), (21, 31), (1, 1), (0, 8), (8, 0), (0, 0), (22, 32), (9, 0)):
        a, b = normal(rows, depth), normal(depth, 20)
        np.testing.assert_allclose(session.run(product, {x: a, y: b}), a @ b, atol=1e-4)


@pytest.mark.parametrize("is_asked", [False, True])
def test_inputs_are_rounded_to_tf32_only_if_that_is_asked(machine, is_asked, monkeypatch):
    monkeypatch.setenv("FUSEFLOW_TF32", str(int(is_asked)))
    got = fed(tf.matmul, np.full((20, 20), 4097, np.float32), np.eye(20, dtype=np.float32))
    np.testing.assert_equal(got, 4096 if is_asked else 4097)


@pytest.mark.parametrize(
    ("changes", "own", "reason"),
    [
        ({"version": 12040}, {}, "it is for CUDA 13, and the driver for 12.4"),
        ({"capability": (7, 0), "name": "V100"}, {}, "it is for CUDA 13, which no longer supports V100"),
        ({}, {"major": 11}, "it is version 11.1, and 12 is needed"),
        ({"failing": {"cublasCreate_v2": 1}}, {}, "cublasCreate_v2 failed with status 1"),
        ({"failing": {GEMM: 8}}, {}, f"{GEMM} failed with status 8"),
        ({}, {"always_in_tf32": True}, "it gave a wrong result on trial"),
    ],
)
def test_our_kernels_serve_where_cublas_cannot_with_one_line(machine, products, changes, own, reason, caplog):
    vars(machine).update(changes)
    vars(machine.libraries["cublas"]).update(own)
    for _ in range(2):
        np.testing.assert_allclose(fed(tf.matmul, a := normal(20, 20), a), a @ a, atol=1e-5)
    assert caplog.messages == [f"fuseflow uses its own kernels in place of cuBLAS: {reason}"] and not products


@pytest.mark.parametrize("is_installed", [False, True])
def test_a_v100_with_cuda_12_needs_no_remark(machine, products, is_installed, caplog):
    machine.version, machine.capability, machine.libraries["cublas"].major = 12020, (7, 0), 12
    if not is_installed:
        del machine.libraries["cublas"]
    np.testing.assert_allclose(fed(tf.matmul, a := normal(20, 20), a), a @ a, atol=1e-5)
    assert caplog.messages == [] and len(products) == is_installed


def test_a_check_that_fails_in_a_replay_keeps_a_product_from_its_variable(gpu):
    v, x = tf.Variable(np.eye(20, dtype=np.float32)), tf.placeholder(tf.float32, [20, 20])
    with tf.control_dependencies([tf.assert_less(x, 5.0)]):
        step = v.assign(tf.matmul(x, x))
    (session := tf.Session()).run(v.initializer)
    for _ in range(5):
        session.run(step, {x: np.ones((20, 20))})
    with pytest.raises(tf.errors.InvalidArgumentError):
        session.run(step, {x: np.full((20, 20), 7)})
    np.testing.assert_equal(session.run(v), 20)
