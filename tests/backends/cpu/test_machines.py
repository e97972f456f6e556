"""Code for other processors than this one at least compiles, and runs if it can."""

import platform

import numpy as np
import pytest
from compiling import calls_of, module_of
from helpers import fed

import fuseflow as tf
from fuseflow.backends.cpu.drafts import drafts_of
from fuseflow.backends.cpu.generating import generate
from fuseflow.backends.cpu.machine import machine, target_of, usable_cores
from fuseflow.backends.cpu.pools import Walker
from fuseflow.backends.cpu.routines import Routine, invocation_of
from fuseflow.native import llvm
from fuseflow.passes.pipeline import plan_of


@pytest.mark.parametrize(
    "arm",
    [llvm.Machine("aarch64-unknown-linux-gnu", "generic", "+neon"), llvm.Machine("arm64-apple-darwin", "apple-m1")],
    ids=lambda arm: arm.triple,
)
def test_a_step_compiles_for_arm(arm):
    x, ids = tf.placeholder(tf.float32, [9, 7, 7, 3]), tf.placeholder(tf.int32, [37])
    features = tf.reshape(tf.nn.conv2d(x, tf.Variable(tf.zeros([3, 3, 3, 21])), [1, 2, 2, 1], "SAME"), [9, -1])
    rows = tf.nn.softmax(tf.gather(tf.sin(features), ids // 3))
    halves = tf.cast(tf.cumsum(rows, 1), tf.float16)
    fetches = [tf.nn.top_k(rows, 3), halves * halves, tf.unsorted_segment_sum(tf.cast(rows, tf.float64), ids, 5)]
    target = target_of(arm, 2)
    plan = plan_of(module_of(fetches), target)
    stages = [call.stage for call in calls_of(plan.commands)]
    routines = {routine.name: routine for stage in stages for routine in invocation_of(stage, target).routines}
    assert "product" in routines
    walker = [Routine(entry.value, entry) for entry in Walker]
    assert llvm.object_code(generate([*routines.values(), *walker], arm), arm)
    drafts = {draft.routines[0].name: draft.routines[0] for draft in drafts_of(plan, target).values()}
    assert drafts and llvm.object_code(generate(drafts.values(), arm), arm, is_optimised=False)


@pytest.fixture
def disabled(request, monkeypatch):
    if platform.machine() != "x86_64":
        pytest.skip("the features are those of x86")
    monkeypatch.setenv("FUSEFLOW_DISABLE_FEATURES", request.param)
    machine.cache_clear()
    yield
    machine.cache_clear()


@pytest.mark.parametrize("disabled", ["avx512"], indirect=True)
def test_a_pad_ends_in_a_vector_of_odd_width(disabled):
    x = np.arange(1031, dtype=np.int32)
    np.testing.assert_array_equal(fed(lambda x: tf.pad(x, [[1, 1]]), x), np.pad(x, 1))


@pytest.mark.parametrize("disabled", ["avx,fma,f16c"], indirect=True)
def test_float16_converts_without_f16c(disabled):
    halves = np.arange(2**16, dtype=np.uint16).view(np.float16)
    with np.errstate(all="ignore"):
        # Each float16, each tie between two, and the floats on either side of those.
        steps = np.array([-1, 0, 1, 0xFFF, 0x1000, 0x1001], np.int32)
        singles = (halves.astype(np.float32).view(np.int32)[:, None] + steps).view(np.float32).ravel()
        singles = np.append(singles, np.float32([3e38, *(np.arange(4200) * 2.0**-26)]))
        wanted = halves.astype(np.float32), singles.astype(np.float16)
    found = fed(lambda a, b: (tf.cast(a, tf.float32), tf.cast(b, tf.float16)), halves, singles)
    for got, want in zip(found, wanted):
        np.testing.assert_array_equal(got, want)
        np.testing.assert_array_equal(np.signbit(got), np.signbit(want))


@pytest.mark.parametrize(
    ("quota", "cores"), [("max 100000", 8), ("250000 100000", 2), ("50000 100000", 1), ("-1 9", 8)]
)
def test_a_containers_quota_limits_the_threads(quota, cores, tmp_path, monkeypatch):
    (tmp_path / "cpu.max").write_text(f"{quota}\n")
    monkeypatch.setattr("fuseflow.backends.cpu.machine.QUOTA_FILES", [[tmp_path / "cpu.max"]])
    monkeypatch.setattr("os.sched_getaffinity", lambda process: range(8), raising=False)
    assert usable_cores() == cores


@pytest.mark.parametrize("triple", ["riscv64-unknown-linux-gnu", "i686-pc-windows-msvc"])
def test_another_architecture_is_refused_by_name(triple, monkeypatch):
    monkeypatch.setattr(llvm, "host", lambda: llvm.Machine(triple, "generic"))
    with pytest.raises(tf.errors.UnimplementedError, match=f"{triple}; set FUSEFLOW_BACKEND=interpreter"):
        machine.__wrapped__()
