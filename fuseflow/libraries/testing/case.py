"""`tf.test.TestCase` and `tf.test.main`."""

from __future__ import annotations

import atexit
import contextlib
import functools
import random
import re
import shutil
import tempfile
import threading
from collections.abc import Callable, Iterator, Mapping
from typing import Any
from unittest import mock as mock

import numpy as np
from absl.testing import absltest

import fuseflow as tf
from fuseflow.exports import export, export_names

SEED = 87654321  # TensorFlow's, so that tests see the same random numbers


@export("test.main")
def main(argv: list[str] | None = None) -> None:
    """Runs the tests of the main module, and exits."""
    absltest.main(**({} if argv is None else {"argv": argv}))


@export("test.get_temp_dir")
@functools.cache
def get_temp_dir() -> str:
    """A directory for this process, which is removed at its end."""
    directory = tempfile.mkdtemp()
    atexit.register(shutil.rmtree, directory, ignore_errors=True)
    return directory


class _CheckedThread(threading.Thread):
    """A thread whose exception is raised again by `join`."""

    _error: BaseException | None = None

    def run(self) -> None:
        try:
            super().run()
        except BaseException as error:
            self._error = error

    def join(self, timeout: float | None = None) -> None:
        super().join(timeout)
        if self._error is not None:
            raise AssertionError(f"Error in checkedThread: {self._error}") from self._error


@export("test.TestCase")
class TestCase(absltest.TestCase):
    """Each test has a new default graph and fixed seeds. The assertions on arrays take tensors too."""

    _cached_session: Any = None
    _temp_dir: str | None = None

    # Python 3.12 dropped these names.
    assertEquals = absltest.TestCase.assertEqual
    assertNotEquals = absltest.TestCase.assertNotEqual
    assertAlmostEquals = absltest.TestCase.assertAlmostEqual
    assertRaisesRegexp = absltest.TestCase.assertRaisesRegex
    assertRegexpMatches = absltest.TestCase.assertRegex
    assertItemsEqual = absltest.TestCase.assertCountEqual

    def setUp(self) -> None:
        super().setUp()
        random.seed(SEED)
        np.random.seed(SEED)
        tf.reset_default_graph()
        tf.set_random_seed(SEED)

    def get_temp_dir(self) -> str:
        """A directory for this test alone."""
        self._temp_dir = self._temp_dir or tempfile.mkdtemp(dir=get_temp_dir())
        return self._temp_dir

    def checkedThread(self, target: Callable[..., Any], args: Any = None, kwargs: Any = None) -> threading.Thread:
        """A thread that fails the test if it raises."""
        thread = _CheckedThread(target=target, args=args or (), kwargs=kwargs)
        self.addCleanup(thread.join)
        return thread

    # Sessions

    @contextlib.contextmanager
    def session(
        self, graph: Any = None, config: Any = None, use_gpu: bool = False, force_gpu: bool = False
    ) -> Iterator[Any]:
        """A new session, which is the default until the context closes it."""
        with contextlib.closing(_new_session(graph, config, force_gpu)) as session, _using(session, use_gpu, force_gpu):
            yield session

    @contextlib.contextmanager
    def cached_session(
        self, graph: Any = None, config: Any = None, use_gpu: bool = False, force_gpu: bool = False
    ) -> Iterator[Any]:
        """The one session of this test, which is the default in the context."""
        if self._cached_session is None:
            self._cached_session = _new_session(graph, config, force_gpu)
            self.addCleanup(lambda: vars(self).pop("_cached_session").close())
        elif graph not in (None, self._cached_session.graph):
            raise ValueError("The cached session has another graph. Use self.session() for this one.")
        with _using(self._cached_session, use_gpu, force_gpu):
            yield self._cached_session

    def test_session(
        self, graph: Any = None, config: Any = None, use_gpu: bool = False, force_gpu: bool = False
    ) -> contextlib.AbstractContextManager[Any]:
        """The cached session, or a new one for a given graph."""
        if self._testMethodName == "test_session":
            self.skipTest("Not a test.")
        return (self.cached_session if graph is None else self.session)(graph, config, use_gpu, force_gpu)

    def evaluate(self, tensors: Any) -> Any:
        """Runs `tensors` in the default session, or else in the cached one."""
        if (session := tf.get_default_session()) is not None:
            return session.run(tensors)
        with self.cached_session() as cached:
            return cached.run(tensors)

    # Assertions

    def _array(self, value: Any) -> np.ndarray:
        if any(map(tf.is_tensor, tf.nest.flatten(value))):
            value = tf.nest.map_structure(lambda x: self.evaluate(x) if tf.is_tensor(x) else x, value)
        try:
            return np.asarray(value)
        except ValueError:  # lists of several lengths, which NumPy 1 made an array of
            return np.array(value, object)

    def _same_shape(self, a: Any, b: Any, msg: str | None) -> tuple[np.ndarray, np.ndarray]:
        a, b = self._array(a), self._array(b)
        self.assertEqual(a.shape, b.shape, f"The shapes differ. {msg or ''}")
        return a, b

    def _compare_rows(self, compare: Any, a: Any, b: Any, msg: str | None) -> None:
        """Where one is ragged, the other may be dense, or nested lists."""

        def listed(x: Any) -> Any:
            x = self.evaluate(x) if isinstance(x, tf.RaggedTensor) or tf.is_tensor(x) else x
            return x.to_list() if hasattr(x, "to_list") else x.tolist() if isinstance(x, np.ndarray) else x

        a, b = listed(a), listed(b)
        left, right = (tf.nest.map_structure(lambda _: "x", rows) for rows in (a, b))
        self.assertEqual(left, right, f"The rows differ. {msg or ''}")
        compare(tf.nest.flatten(a), tf.nest.flatten(b), msg)

    def assertAllEqual(self, a: Any, b: Any, msg: str | None = None) -> None:
        """NaN equals NaN here."""
        if any(getattr(type(x), "_is_ragged", False) for x in (a, b)):
            return self._compare_rows(self.assertAllEqual, a, b, msg)
        np.testing.assert_array_equal(*self._same_shape(a, b, msg), err_msg=msg or "")

    def assertNotAllEqual(self, a: Any, b: Any, msg: str | None = None) -> None:
        with self.assertRaises(AssertionError, msg=f"The values are equal. {msg or ''}"):
            self.assertAllEqual(a, b)

    def assertAllClose(self, a: Any, b: Any, rtol: float = 1e-6, atol: float = 1e-6, msg: str | None = None) -> None:
        """Compares arrays, or lists, tuples and dictionaries of them."""
        if any(getattr(type(x), "_is_ragged", False) for x in (a, b)):
            return self._compare_rows(lambda x, y, msg: self.assertAllClose(x, y, rtol, atol, msg), a, b, msg)
        a, b = (x._asdict() if hasattr(x, "_asdict") else x for x in (a, b))
        if isinstance(a, Mapping) or isinstance(b, Mapping):
            self.assertTrue(isinstance(a, Mapping) and isinstance(b, Mapping), f"Only one is a dictionary. {msg or ''}")
            self.assertCountEqual(a, b, msg)
            for key in a:
                self.assertAllClose(a[key], b[key], rtol, atol, f"{msg or ''}[{key!r}]")
        elif isinstance(a, list | tuple) and not all(map(np.isscalar, a)):
            b = self._array(b) if tf.is_tensor(b) else b
            self.assertEqual(len(a), None if np.isscalar(b) else len(b), f"The lengths differ. {msg or ''}")
            for index, pair in enumerate(zip(a, b)):
                self.assertAllClose(*pair, rtol, atol, f"{msg or ''}[{index}]")
        elif np.ndim(rtol) or np.ndim(atol):  # NumPy's assertion cannot print such tolerances
            is_close = np.allclose(*self._same_shape(a, b, msg), rtol=rtol, atol=atol, equal_nan=True)
            self.assertTrue(is_close, f"{a} and {b} are not close. {msg or ''}")
        else:
            np.testing.assert_allclose(*self._same_shape(a, b, msg), rtol=rtol, atol=atol, err_msg=msg or "")

    def assertNotAllClose(self, a: Any, b: Any, **kwargs: Any) -> None:
        with self.assertRaises(AssertionError, msg="The values are close."):
            self.assertAllClose(a, b, **kwargs)

    def assertAllCloseAccordingToType(
        self,
        a: Any,
        b: Any,
        rtol: float = 1e-6,
        atol: float = 1e-6,
        float_rtol: float = 1e-6,
        float_atol: float = 1e-6,
        half_rtol: float = 1e-3,
        half_atol: float = 1e-3,
        bfloat16_rtol: float = 1e-2,
        bfloat16_atol: float = 1e-2,
        msg: str | None = None,
    ) -> None:
        """The tolerances are those of the least precise type. No array here has the type bfloat16."""
        a, b = self._array(a), self._array(b)
        for dtype, relative, absolute in ((np.float32, float_rtol, float_atol), (np.float16, half_rtol, half_atol)):
            if dtype in (a.dtype, b.dtype):
                rtol, atol = max(rtol, relative), max(atol, absolute)
        self.assertAllClose(a, b, rtol, atol, msg)

    def assertNear(self, f1: Any, f2: Any, err: float, msg: str | None = None) -> None:
        self.assertTrue(f1 == f2 or abs(f1 - f2) <= err, f"{f1} != {f2} +/- {err} {msg or ''}")

    def assertArrayNear(self, farray1: Any, farray2: Any, err: float, msg: str | None = None) -> None:
        self.assertEqual(len(farray1), len(farray2), msg)
        for f1, f2 in zip(farray1, farray2):
            self.assertNear(float(f1), float(f2), err, msg)

    def assertNDArrayNear(self, ndarray1: Any, ndarray2: Any, err: float, msg: str | None = None) -> None:
        """The norm of the difference is less than `err`."""
        self.assertLess(np.linalg.norm(ndarray1 - ndarray2), err, msg)

    def assertAllGreater(self, a: Any, comparison_target: Any) -> None:
        self.assertGreater(self._array(a).min(), comparison_target)

    def assertAllGreaterEqual(self, a: Any, comparison_target: Any) -> None:
        self.assertGreaterEqual(self._array(a).min(), comparison_target)

    def assertAllLess(self, a: Any, comparison_target: Any) -> None:
        self.assertLess(self._array(a).max(), comparison_target)

    def assertAllLessEqual(self, a: Any, comparison_target: Any) -> None:
        self.assertLessEqual(self._array(a).max(), comparison_target)

    def assertAllInRange(
        self,
        target: Any,
        lower_bound: Any,
        upper_bound: Any,
        open_lower_bound: bool = False,
        open_upper_bound: bool = False,
    ) -> None:
        values = self._array(target)
        (self.assertAllGreater if open_lower_bound else self.assertAllGreaterEqual)(values, lower_bound)
        (self.assertAllLess if open_upper_bound else self.assertAllLessEqual)(values, upper_bound)

    def assertAllInSet(self, target: Any, expected_set: Any) -> None:
        self.assertEmpty(np.setdiff1d(self._array(target), list(expected_set)))

    def assertDTypeEqual(self, target: Any, expected_dtype: Any) -> None:
        self.assertEqual(self._array(target).dtype, expected_dtype)

    def assertShapeEqual(self, np_array: np.ndarray, tf_tensor: Any, msg: str | None = None) -> None:
        self.assertEqual(list(np_array.shape), tf_tensor.shape.as_list(), msg)

    def assertDeviceEqual(self, device1: str, device2: str, msg: str | None = None) -> None:
        self.assertEqual(tf.DeviceSpec.from_string(device1), tf.DeviceSpec.from_string(device2), msg)

    def assertProtoEquals(self, expected_message_maybe_ascii: Any, message: Any, msg: str | None = None) -> None:
        from google.protobuf import text_format

        expected = expected_message_maybe_ascii
        self.assertEqual(
            text_format.Merge(expected, type(message)()) if isinstance(expected, str) else expected, message, msg
        )

    @contextlib.contextmanager
    def assertRaisesWithPredicateMatch(  # type: ignore[override]
        self, exception_type: Any, expected_err_re_or_predicate: Any
    ) -> Iterator[None]:
        """The body raises that type, with a message that the pattern finds, or so that the function gives true."""
        with self.assertRaises(exception_type) as caught:
            yield
        test, error = expected_err_re_or_predicate, caught.exception
        self.assertTrue(test(error) if callable(test) else re.search(test, str(error)), f"Unexpected error: {error}")

    def assertRaisesOpError(self, expected_err_re_or_predicate: Any) -> contextlib.AbstractContextManager[None]:
        return self.assertRaisesWithPredicateMatch(tf.errors.OpError, expected_err_re_or_predicate)


def _new_session(graph: Any, config: Any, force_gpu: bool) -> Any:
    return tf.Session(graph=graph, config=config or tf.ConfigProto(allow_soft_placement=not force_gpu))


@contextlib.contextmanager
def _using(session: Any, use_gpu: bool, force_gpu: bool) -> Iterator[None]:
    device = session.graph.device("/device:GPU:0" if force_gpu else "" if use_gpu else "/device:CPU:0")
    with session.graph.as_default(), session.as_default(), device:
        yield


export_names(__name__, "mock", "test")
