from pathlib import Path

import pytest
from python_process import output_of, python

_PAD_AFTER_CAST = """
import numpy as np
import fuseflow as tf
from generated.fences import Fences

for wide, narrow in [(np.int64, np.int32), (np.int32, np.int16), (np.int16, np.int8), (np.float64, np.float32)]:
    for columns in (1, 2, 3, 7):
        given = np.arange(5 * columns, dtype=wide).reshape(5, columns)
        x, widths = tf.placeholder(wide, given.shape), [[9, 9], [1, 0]]
        padded, session = tf.pad(tf.cast(x, narrow), widths, constant_values=-8), tf.Session()
        for at_end in (False, True):
            got = session.run(padded, {x: Fences(at_end).copy(given)})
            print(np.array_equal(got, np.pad(given, widths, constant_values=-8)))
"""

_PAD_AFTER_WHERE = """
import numpy as np
import fuseflow as tf
from generated.fences import Fences

for size, after in [(195, 10), (195, 6), (197, 9), (199, 6)]:  # long enough for the pad to be fused
    given, flags = np.arange(size, dtype=np.float32), np.arange(size) % 2 == 0
    x, chosen = tf.placeholder(tf.float32, [size]), tf.placeholder(tf.bool, [size])
    padded = tf.pad(tf.where(chosen, x + 2, tf.zeros_like(x)), [[0, after]])
    got = tf.Session().run(padded, {x: Fences(at_end=True).copy(given), chosen: flags})
    print(np.array_equal(got, np.pad(np.where(flags, given + 2, 0), (0, after))))
"""


def test_a_pad_of_a_narrowing_cast_reads_nothing_beside_its_operand(tmp_path):
    """A stray read ends the process."""
    assert output_of(tmp_path, "pads.py", [Path(__file__).parents[2]], pads=_PAD_AFTER_CAST) == ["True"] * 32


def test_a_register_that_is_all_padding_is_not_read(tmp_path, monkeypatch):
    monkeypatch.setenv("FUSEFLOW_DISABLE_FEATURES", "avx512")
    assert output_of(tmp_path, "pads.py", [Path(__file__).parents[2]], pads=_PAD_AFTER_WHERE) == ["True"] * 4


@pytest.mark.parametrize("disabled", ["", "avx512", "avx512,avx2"])
def test_masked_accesses_touch_only_their_lanes(monkeypatch, disabled):
    monkeypatch.setenv("FUSEFLOW_DISABLE_FEATURES", disabled)
    here = Path(__file__).parent
    done = python(here, "masked_accesses.py 0 400", [here.parents[1]])
    tried = done.stdout.splitlines()
    assert (done.returncode, len(tried)) == (0, 400), (tried[-1:], done.stderr)
