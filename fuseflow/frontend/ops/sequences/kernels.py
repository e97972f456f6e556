"""The dynamic programs of CTC and edit distance, as loops. Their callers have checked every index."""

from __future__ import annotations

import math
from typing import Any

from fuseflow.native.loops import loop

NEVER = -math.inf  # the logarithm of a probability of zero
NONE = -1


def _either(a: float, b: float) -> float:
    """The sum of two probabilities, in logarithms."""
    if a == NEVER or b == NEVER:
        return b if a == NEVER else a
    return a + math.log1p(math.exp(b - a)) if a > b else b + math.log1p(math.exp(a - b))


def _any_of(a: float, b: float, c: float) -> float:
    """`_either` for three, with one logarithm."""
    if c == NEVER:
        return _either(a, b)
    a, b = (a, b) if a > b else (b, a)
    a, c = (a, c) if a > c else (c, a)
    return a + math.log(1 + math.exp(b - a) + math.exp(c - a))


def _forward(log_probs: Any, states: Any, merges: bool, arrivals: Any, now: Any) -> float:
    """Sets the log probability of reaching each state at each step, before what it emits. Gives that of all paths.

    `states` has the labels, with a blank before, between and after them. `now` has two places of padding first.
    """
    steps, count = len(log_probs), len(states)
    now[:] = NEVER
    for t in range(steps):
        for s in range(count - 1, -1, -1):
            is_label = s % 2 == 1
            total = NEVER
            if t == 0:
                total = 0.0 if s < 2 else NEVER
            elif s >= count - 2 * (steps - t):  # from an earlier state, the end is out of reach
                may_stay, may_skip = merges or not is_label, is_label and not (merges and states[s] == states[s - 2])
                total = _any_of(now[s + 1], now[s + 2] if may_stay else NEVER, now[s] if may_skip else NEVER)
            arrivals[t, s] = total
            now[s + 2] = total + log_probs[t, states[s]]
    return _either(now[count + 1], now[count])


@loop("T[,,] i32[] i64[] i32[] bool *T[] *T[,,] *f64[,,] *i64[] *f64[]", T="f32 f64")
def ctc_losses(
    log_probs: Any,
    labels: Any,
    splits: Any,
    lengths: Any,
    merges: bool,
    losses: Any,
    shares: Any,
    arrivals: Any,
    spelling: Any,
    now: Any,
) -> None:
    """Each example's loss, and each class's share of its paths at each step. The last three are scratch."""
    for i in range(len(lengths)):
        steps, count = lengths[i], 2 * (splits[i + 1] - splits[i]) + 1
        if not steps:
            continue
        own, states, before, after = log_probs[:steps, i], spelling[:count], arrivals[0], arrivals[1]
        for s in range(count):
            states[s] = labels[splits[i] + s // 2] if s % 2 else log_probs.shape[2] - 1
        total = _forward(own, states, merges, before, now)
        losses[i] = -total
        if total == NEVER:
            continue
        _forward(own[::-1], states[::-1], merges, after, now)
        for t in range(steps):
            for s in range(count):
                through = before[t, s] + own[t, states[s]] + after[steps - 1 - t, count - 1 - s]
                shares[t, i, states[s]] += math.exp(through - total)


def _rank(order: Any, totals: Any, sign: int) -> None:
    """The places in `totals`, as those rise or with a negative `sign` fall. It is a stable Shell sort."""
    for i in range(len(order)):
        order[i] = i
    gap = len(order)
    while gap > 1:
        gap = gap // 3 + 1
        for i in range(gap, len(order)):
            item, j = order[i], i
            while j >= gap and (sign * totals[order[j - gap]], order[j - gap]) > (sign * totals[item], item):
                order[j], j = order[j - gap], j - gap
            order[j] = item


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


@loop("f64[,] *i64[,] *i64[,] *f64[,] *i64[] *i64[,] *f64[] -> bool")
def beam_search(log_probs: Any, tree: Any, beam: Any, chances: Any, rivals: Any, paths: Any, scores: Any) -> bool:
    """Prefix beam search. It writes the best paths and their log probabilities, and gives whether there are enough.

    A node of the tree stands for a prefix, and node 0 for the empty one. A place in the beam holds the chances that the
    prefix was read with a blank last, and with its label last. These all start as NONE or NEVER.
    """
    (steps, classes), width, made = log_probs.shape, beam.shape[1], 1
    blank, parent, label, place, child, sibling = classes - 1, tree[0], tree[1], tree[2], tree[3], tree[4]
    nodes, sources, added, old_nodes, heap, order = beam[0], beam[1], beam[2], beam[3], beam[4], beam[5]
    blanks, labels, totals, old_blanks, old_totals = chances[0], chances[1], chances[2], chances[3], chances[4]
    nodes[0], blanks[0], totals[0], place[0] = 0, 0.0, 0.0, 0
    for t in range(steps):
        now = log_probs[t]
        for i in range(width):
            old_nodes[i], old_blanks[i], old_totals[i] = nodes[i], blanks[i], totals[i]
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

        _rank(heap, totals, 1)
        _rank(order, old_totals, -1)
        for i in order:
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
    _rank(order, totals, -1)
    found = 0
    for i in order:
        if nodes[i] != NONE and found < len(paths):
            _spell(nodes[i], parent, label, paths[found])
            scores[found], found = totals[i], found + 1
    return found == len(paths)


def _spell(last: int, parent: Any, label: Any, path: Any) -> None:
    node, length = last, 0
    while node > 0:
        node, length = parent[node], length + 1
    for i in range(length - 1, -1, -1):
        path[i], last = label[last], parent[last]


@loop("i64[] i64[] i64[] i64[] *i64[] *i64[]")
def levenshtein(a: Any, a_starts: Any, b: Any, b_starts: Any, distances: Any, costs: Any) -> None:
    """The distance of each pair of rows. A row runs from its start to the next. `costs` is scratch."""
    for row in range(len(distances)):
        x, y = a[a_starts[row] : a_starts[row + 1]], b[b_starts[row] : b_starts[row + 1]]
        for j in range(len(y)):
            costs[j] = j + 1
        distance = len(y)
        for i in range(len(x)):
            diagonal, distance = i, i + 1
            for j in range(len(y)):
                distance = min(min(diagonal + (x[i] != y[j]), costs[j] + 1), distance + 1)
                diagonal, costs[j] = costs[j], distance
        distances[row] = distance
