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


def test_a_pad_of_a_narrowing_cast_reads_nothing_beside_its_operand(tmp_path):
    """A stray read ends the process."""
    assert output_of(tmp_path, "pads.py", [Path(__file__).parents[2]], pads=_PAD_AFTER_CAST) == ["True"] * 32


@pytest.mark.parametrize("disabled", ["", "avx512", "avx512,avx2"])
def test_masked_accesses_touch_only_their_lanes(monkeypatch, disabled):
    monkeypatch.setenv("FUSEFLOW_DISABLE_FEATURES", disabled)
    here = Path(__file__).parent
    done = python(here, "masked_accesses.py 0 400", [here.parents[1]])
    tried = done.stdout.splitlines()
    assert (done.returncode, len(tried)) == (0, 400), (tried[-1:], done.stderr)
