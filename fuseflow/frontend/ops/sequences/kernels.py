"""The dynamic programs of CTC and edit distance, as Numba kernels. Their callers have checked every index."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numba
import numpy as np

NEVER = -math.inf  # the logarithm of a probability of zero
NONE = -1


def _kernel(function: Callable[..., Any]) -> Any:
    try:
        return numba.njit(cache=True, nogil=True)(function)
    except RuntimeError:  # no folder for the cache can be written
        return numba.njit(nogil=True)(function)


@_kernel
def _either(a: float, b: float) -> float:
    """The sum of two probabilities, in logarithms."""
    if a == NEVER or b == NEVER:
        return b if a == NEVER else a
    return a + math.log1p(math.exp(b - a)) if a > b else b + math.log1p(math.exp(a - b))


@_kernel
def _forward(log_probs: Any, states: Any, merges: bool, arrivals: Any) -> float:
    """Sets the log probability of reaching each state at each step, before what it emits. Gives that of all paths.

    `states` has the labels, with a blank before, between and after them.
    """
    steps, count = arrivals.shape
    now = np.full(count + 2, NEVER)  # two places of padding come first
    for t in range(steps):
        for s in range(count - 1, -1, -1):
            is_label = s % 2 == 1
            total = NEVER
            if t == 0:
                total = 0.0 if s < 2 else NEVER
            elif s >= count - 2 * (steps - t):  # from an earlier state, the end is out of reach
                total = now[s + 1]
                if merges or not is_label:
                    total = _either(total, now[s + 2])
                if is_label and not (merges and states[s] == states[s - 2]):
                    total = _either(total, now[s])
            arrivals[t, s] = total
            now[s + 2] = total + log_probs[t, states[s]]
    return _either(now[count + 1], now[count])


@_kernel
def ctc_row(log_probs: Any, states: Any, merges: bool, gradient: Any) -> float:
    """The log likelihood of one example. Takes each class's share of the paths at each step from `gradient`."""
    steps, count = len(log_probs), len(states)
    before, after = np.empty((steps, count)), np.empty((steps, count))
    total = _forward(log_probs, states, merges, before)
    if total == NEVER:
        return total
    _forward(log_probs[::-1].copy(), states[::-1].copy(), merges, after)
    for t in range(steps):
        for s in range(count):
            through = before[t, s] + log_probs[t, states[s]] + after[steps - 1 - t, count - 1 - s]
            gradient[t, states[s]] -= math.exp(through - total)
    return total


@_kernel
def _replace_least(heap: Any, totals: Any) -> None:
    """Restores a heap of places in `totals`, whose first has been given a greater total."""
    i = 0
    while 2 * i + 1 < len(heap):
        child = 2 * i + 1
        if child + 1 < len(heap) and totals[heap[child + 1]] < totals[heap[child]]:
            child += 1
        if totals[heap[child]] >= totals[heap[i]]:
            break
        heap[i], heap[child] = heap[child], heap[i]
        i = child


@_kernel
def beam_search_row(log_probs: Any, width: int) -> Any:
    """Prefix beam search. Gives the last beams' nodes and log probabilities, and each node's parent and label.

    A node stands for a prefix, and node 0 for the empty one. A place in the beam holds the probabilities that the
    prefix was read with a blank last, and with its label last.
    """
    steps, classes = log_probs.shape
    blank, room = classes - 1, 1 + steps * width
    parent, label, place = np.full(room, NONE), np.full(room, NONE), np.full(room, NONE)
    child, sibling, made = np.full(room, NONE), np.full(room, NONE), 1
    nodes, blanks, labels = np.full(width, NONE), np.full(width, NEVER), np.full(width, NEVER)
    totals, sources, added = np.full(width, NEVER), np.full(width, NONE), np.full(width, NONE)
    nodes[0], blanks[0], totals[0], place[0] = 0, 0.0, 0.0, 0
    rivals = np.full(classes, NONE)
    for t in range(steps):
        now, old_nodes, old_blanks, old_totals = log_probs[t], nodes.copy(), blanks.copy(), totals.copy()
        for i in range(width):
            node = nodes[i]
            if node == NONE:
                continue
            if node:
                j = place[parent[node]]
                if j != NONE:
                    labels[i] = _either(labels[i], old_blanks[j] if label[node] == label[nodes[j]] else old_totals[j])
                labels[i] += now[label[node]]
            blanks[i] = old_totals[i] + now[blank]
            totals[i] = _either(blanks[i], labels[i])

        heap = np.argsort(totals, kind="mergesort")
        for i in np.argsort(-old_totals, kind="mergesort"):
            if not old_totals[i] > totals[heap[0]]:
                continue
            node = old_nodes[i]
            rivals[:] = NONE
            other = child[node]
            while other != NONE:
                rivals[label[other]], other = place[other], sibling[other]
            for k in range(blank):
                j = rivals[k]
                if j != NONE and nodes[j] != NONE:
                    continue
                total, worst = now[k] + (old_blanks[i] if k == label[node] else old_totals[i]), heap[0]
                if total > totals[worst]:
                    nodes[worst], sources[worst], added[worst] = NONE, node, k
                    blanks[worst], labels[worst], totals[worst] = NEVER, total, total
                    _replace_least(heap, totals)
                elif j != NONE:
                    old_totals[j] = NEVER  # as in TensorFlow, a prefix that has just been pushed out grows no more

        for i in range(width):
            if old_nodes[i] != NONE:
                place[old_nodes[i]] = NONE
        for i in range(width):
            if nodes[i] == NONE and sources[i] != NONE:
                node = child[sources[i]]
                while node != NONE and label[node] != added[i]:
                    node = sibling[node]
                if node == NONE:
                    node, made = made, made + 1
                    parent[node], label[node] = sources[i], added[i]
                    sibling[node], child[sources[i]] = child[sources[i]], node
                nodes[i] = node
            if nodes[i] != NONE:
                place[nodes[i]] = i
    return nodes, totals, parent, label


@_kernel
def spelled(node: int, parent: Any, label: Any, backwards: Any) -> int:
    """Writes a prefix from its last label to its first, and gives its length."""
    length = 0
    while node > 0:
        backwards[length], node, length = label[node], parent[node], length + 1
    return length


@_kernel
def levenshtein(a: Any, a_starts: Any, b: Any, b_starts: Any) -> Any:
    """The distance of each pair of rows. A row runs from its start to the next."""
    distances = np.zeros(len(a_starts) - 1, np.int64)
    for row in range(len(distances)):
        x, y = a[a_starts[row] : a_starts[row + 1]], b[b_starts[row] : b_starts[row + 1]]
        costs = np.arange(len(y) + 1)
        for i in range(len(x)):
            diagonal, costs[0] = costs[0], i + 1
            for j in range(len(y)):
                changed, diagonal = diagonal + (x[i] != y[j]), costs[j + 1]
                costs[j + 1] = min(changed, diagonal + 1, costs[j] + 1)
        distances[row] = costs[-1]
    return distances
