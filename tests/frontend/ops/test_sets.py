"""`tf.sets` agrees with Python's sets, however far apart the members lie."""

import numpy as np
import pytest
from helpers import fed

import fuseflow as tf


@pytest.mark.parametrize(
    "members",
    [
        np.int8([-128, -1, 0, 5, 127]),
        np.int64([-(2**63), -1, 0, 2**40, 2**63 - 1]),
        np.array([b"b", b"", b"ab", b"a"], object),
    ],
)
def test_operations(members):
    a, b = np.random.default_rng(0).choice(members, (2, 3, 4, 3))
    operations = tf.sets.union, tf.sets.intersection, tf.sets.difference
    found = fed(lambda a, b: [operation(a, b) for operation in operations], a, b)
    for got, combine in zip(found, (set.union, set.intersection, set.difference)):
        rows = {at: sorted(combine(set(a[at].tolist()), b[at].tolist())) for at in np.ndindex(3, 4)}
        wanted = [([*at, i], member) for at, row in rows.items() for i, member in enumerate(row)]
        assert list(zip(got.indices.tolist(), got.values.tolist())) == wanted
