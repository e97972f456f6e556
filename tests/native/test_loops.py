import math
import pickle
import re
import runpy
from pathlib import Path

import numpy as np
import pytest
from python_process import output_of

import fuseflow as tf
from fuseflow.frontend.lowering.lowering import Lowering
from fuseflow.native import llvm, loops, strings
from fuseflow.native.loops import Variant, loop

SCALE = 2.0


def _scaled(x):
    return SCALE * math.sqrt(x)


@loop("T[,] f64 bool *f64[] -> i64", T="f32 i64", vectorised=True)
def row_totals(x, start, negates, totals):
    for i in range(len(x)):
        totals[i] = start
        for each in x[i]:
            totals[i] += -_scaled(each) if negates else _scaled(each)
    return x.size


def test_every_loop_is_shipped_as_its_source_now_is():
    variants = runpy.run_path(str(Path(__file__).parents[2] / "tools/compile_loops.py"))["variants"]()
    assert [each.name for each in variants if each.shipped_text() is None] == [], "run tools/compile_loops.py"
    assert {Path(each.path) for each in variants} == set(Path(loops.COMPILED).iterdir())


def test_a_loop_that_is_not_shipped_is_compiled_and_takes_any_layout():
    x, totals = np.arange(6000, dtype=np.float32).reshape(2000, 3), np.empty(3)
    assert row_totals(x.T, 1, np.True_, totals) == 6000
    np.testing.assert_allclose(totals, 1 - 2 * np.sqrt(x.astype(float)).sum(0), 1e-6)
    assert row_totals(x[:3], 0.5, False, totals) == 9
    np.testing.assert_allclose(totals, 0.5 + 2 * np.sqrt(x[:3]).sum(1), 1e-6)
    frozen = np.frombuffer(bytes(24))
    for bad in [(x[0], totals), (x.astype("f8"), totals), (x[:3], np.empty(6)[::2]), (x[:3], frozen), (x[:1], [0.0])]:
        with pytest.raises(TypeError, match="row_totals"):
            row_totals(bad[0], 0, False, bad[1])
    with pytest.raises(TypeError):
        row_totals(x[:3], "0", False, totals)


@pytest.mark.parametrize("digest", [Variant.heading, Variant.running_digest])
def test_a_constant_of_a_helper_is_part_of_the_digest(monkeypatch, digest):
    single, whole = row_totals.variants.values()
    before = digest(single)
    assert before == digest(single) != digest(whole)
    monkeypatch.setitem(globals(), "SCALE", 3.0)
    assert digest(single) != before


def test_the_shipped_text_suits_other_processors():
    texts = [path.read_text() for path in Path(loops.COMPILED).iterdir()]
    assert not any(re.search(r'llvm\.(x86|aarch64)|"target-', text) for text in texts)
    assert llvm.object_code(max(texts, key=len), llvm.Machine("aarch64-unknown-linux-gnu", "generic"))


def test_host_calls_that_use_loops_can_be_sent_to_a_task(monkeypatch):
    cloudpickle, x = pytest.importorskip("cloudpickle"), tf.placeholder(tf.string, [1])
    fetches = [tf.string_split(x).values, tf.strings.substr(x, 0, 1), tf.decode_csv(x, [[""]])[0]]
    fetches.append(tf.parse_example(x, {"k": tf.FixedLenFeature([], tf.int64, 7)})["k"])
    host = Lowering.host
    monkeypatch.setattr(Lowering, "host", lambda b, call, *rest: host(b, pickle.loads(cloudpickle.dumps(call)), *rest))
    with tf.Session() as session:
        assert [y.tolist() for y in session.run(fetches, {x: ["  "]})] == [[], [b" "], [b"  "], [7]]


def test_shipped_loops_need_neither_numba_nor_a_cache(tmp_path):
    (tmp_path / "file").touch()
    code = f"""
import os, sys, numpy as np
os.environ["FUSEFLOW_CACHE_DIR"] = {str(tmp_path / "file" / "cache")!r}
from fuseflow.native import strings
assert "llvmlite" not in sys.modules
assert strings.unpack(*strings.pack(np.array([b"a", b"bc"], object))).tolist() == [b"a", b"bc"]
print("numba" in sys.modules)
"""
    assert output_of(tmp_path, "program.py", program=code) == ["False"]


@pytest.mark.parametrize("items", [[], [b""], [b"a\0"], [b"", b"\0\xff", b"x" * 10000, b""]])
def test_strings_are_packed_and_unpacked(items):
    data, offsets = strings.pack(np.array(items, object)[::-1])
    assert data.tobytes() == b"".join(items[::-1]) and np.diff(offsets).tolist() == [*map(len, items[::-1])]
    assert strings.unpack(data, offsets).tolist() == items[::-1]


def test_only_bytes_are_packed_and_only_within_the_bytes_is_cut():
    with pytest.raises(TypeError):
        strings.pack(np.array([b"a", "b"], object))
    for start, end in (-1, 1), (2, 1), (0, 4):
        with pytest.raises(IndexError):
            strings.cut(b"abc", np.array([start]), np.array([end]))
