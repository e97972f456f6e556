"""Index expressions are shared and remembered, without a trace in any result."""

import gc
import pickle
import sys
import threading
import weakref

import numpy as np
import pytest
from forgetting import forget, memos

from fuseflow.ir import dims
from fuseflow.ir.dims import Symbol


def test_terms_are_in_one_order_however_they_were_added():
    a, b = Symbol("a"), Symbol("b")
    assert list((b.dim + 1 + a.dim).terms) == [(), (a,), (b,)]
    assert b.dim + 1 + a.dim is a.dim + b.dim + 1


def test_an_axis_comes_after_every_size_whenever_it_was_made():
    late, early = dims.axis(1, 977), dims.axis(0, 977)
    size = Symbol("n")
    assert dims.sorted_symbols(late.dim + early.dim + size.dim) == (size, early, late)


def test_an_axis_that_is_in_use_stays_the_same_when_the_memos_are_emptied():
    quotient = dims.axis(0, 979).dim // 7
    forget()
    gc.collect()
    assert dims.axis(0, 979).dim // 7 is quotient


def test_numpy_integers_do_not_reach_later_callers():
    forget()
    n = Symbol("n", 0, 3).dim
    for kind in (np.int32, int):
        found = (
            dims.maximum(kind(5), n),
            dims.flatten_index([kind(1), 2], [3, 4]),
            *dims.unflatten_index(kind(7), [3, 4]),
        )
        assert [(type(x), x) for x in found] == [(int, 5), (int, 6), (int, 1), (int, 3)]


def test_what_is_forgotten_is_freed():
    symbol = Symbol("n")
    dims.maximum((symbol.dim * 3 + dims.axis(0, symbol.dim).dim) // 2, 5)
    watched = weakref.ref(symbol)
    del symbol
    forget()
    while gc.collect():
        pass
    assert watched() is None


def test_every_memo_is_bounded():
    assert memos() and all(memo.cache_info().maxsize for memo in memos())


def test_threads_that_make_one_expression_get_one_object():
    n, found, start = Symbol("n").dim, [], threading.Barrier(4)

    def make():
        start.wait()
        found.append([(n * k + dims.axis(0, n + k).dim) // 3 for k in range(1, 300)])

    interval, threads = sys.getswitchinterval(), [threading.Thread(target=make) for _ in range(4)]
    sys.setswitchinterval(1e-6)
    try:
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
    finally:
        sys.setswitchinterval(interval)
    assert found == [found[0]] * 4


def test_an_expression_survives_pickling_with_its_symbols_in_another_order():
    a, b = Symbol("a"), Symbol("b", 1)
    row = dims.axis(0, a.dim)
    b, a, row, dim = pickle.loads(pickle.dumps((b, a, row, a.dim * b.dim + row.dim // b.dim)))
    assert dim is a.dim * b.dim + row.dim // b.dim
    assert row.limit is a.dim


@pytest.mark.parametrize(("op", "plain"), [("//", lambda a, b: a // b), ("min", min), ("max", max)])
def test_coarse_formulas_have_the_exact_value(op, plain):
    n, k = Symbol("n", 1), Symbol("k", 0, 4)
    forms = [lambda n, k: 6, lambda n, k: n, lambda n, k: 12 * n + k, lambda n, k: k + 1, lambda n, k: n * n + n // 3]
    for left in forms:
        for right in forms:
            formula = dims.coarse(op, left(n.dim, k.dim), right(n.dim, k.dim))
            for point in [(1, 0), (2, 3), (7, 1), (100, 2)]:
                assert dims.evaluate(formula, dict(zip((n, k), point))) == plain(left(*point), right(*point))
