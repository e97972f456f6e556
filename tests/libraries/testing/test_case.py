import numpy as np
import pytest
from python_process import python

import fuseflow as tf

SUITE = """
    import fuseflow as tf

    class Suite(tf.test.TestCase):
        def test_a_session_is_kept(self):
            count = tf.Variable(1)
            self.evaluate(count.initializer)
            with self.test_session() as session:
                session.run(count.assign_add(1))
            with self.cached_session():
                self.assertEqual(count.eval(), 2)
            with self.session(), self.assertRaisesOpError("uninitialized"):
                count.eval()

        def test_the_graph_is_new(self):
            self.assertEqual((tf.global_variables(), tf.get_default_graph().seed), ([], 87654321))
            self.assertTrue(tf.gfile.IsDirectory(self.get_temp_dir()))

        def test_wrong(self):
            self.assertAllClose(tf.ones([2]), [1, 1.001])

    tf.test.main()
"""


def test_main_runs_a_suite(tmp_path):
    done = python(tmp_path, "suite.py", suite=SUITE)
    assert (
        done.returncode == 1 and "FAILED (failures=1, skipped=1)" in done.stderr and "FAIL: test_wrong" in done.stderr
    )


@pytest.mark.parametrize(
    ("name", "right", "wrong"),
    [
        ("AllEqual", ([1, np.nan], [1, np.nan]), ([1, 1], 1)),
        ("AllEqual", ([b"a"], np.array([b"a"], object)), ([b"a"], [b"b"])),
        ("AllClose", ({"a": [[1], [2, 3]]}, {"a": [[1], [2, 3 + 1e-7]]}), ({"a": [[1], [2, 3]]}, {"a": [[1], [2, 4]]})),
        ("AllClose", ([[1, 2]], np.array([[1, 2]])), (np.ones((1, 2)), np.ones(2))),
        ("AllClose", ([[1]], [[1]]), ([[1]], [[1], [1]])),
        ("NotAllClose", (1, 2), (1, 1)),
        ("AllCloseAccordingToType", (np.float16(0.1), 0.1), (np.float32(0.1), 0.1001)),
        ("ArrayNear", ([1], [1.1], 0.2), ([1], [1.3], 0.2)),
        ("AllInRange", ([0, 1], 0, 1), ([0, 1], 0, 1, True)),
        ("AllInSet", ([1, 2], {1, 2, 3}), ([4], {1})),
        ("ProtoEquals", ("name: 'a'", tf.NodeDef(name="a")), ("name: 'b'", tf.NodeDef(name="a"))),
    ],
)
def test_assertions(name, right, wrong):
    assertion = getattr(tf.test.TestCase(), f"assert{name}")
    assertion(*right)
    with pytest.raises(AssertionError):
        assertion(*wrong)


def test_compute_gradient():
    x = tf.constant([1.0, 2.0], tf.float64)
    with tf.Session():
        for jacobian in tf.test.compute_gradient(x, [2], x * x[0], [2], np.array([3.0, 5.0])):
            np.testing.assert_allclose(jacobian, [[6, 5], [0, 3]], atol=1e-9)
        assert tf.test.compute_gradient_error([x], [[2]], tf.stop_gradient(2 * x), [2]) == pytest.approx(2)


def test_each_element_may_have_its_own_tolerance():
    tf.test.TestCase().assertAllClose([1.0, 2.0], [1.0, 2.5], atol=[0, 1])
    with pytest.raises(AssertionError, match="not close"):
        tf.test.TestCase().assertAllClose([1.0, 2.0], [1.0, 2.5], atol=[1, 0])
