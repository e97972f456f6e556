"""Lowers sums of products whose axes are labelled as in einsum. Axes labelled by integers broadcast."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import NamedTuple

from fuseflow.frontend.lowering.lowering import Lowering
from fuseflow.ir import Dim, Value

Label = str | int


class Labelled(NamedTuple):
    value: Value
    labels: list[Label]

    @property
    def sizes(self) -> dict[Label, Dim]:
        return dict(zip(self.labels, self.value.shape))


def batch_labels(count: int) -> list[Label]:
    """Labels for axes that broadcast. They count from the last, as NumPy aligns them."""
    return list(range(-count, 0))


def summed(b: Lowering, x: Labelled, needed: Collection[Label]) -> Labelled:
    """`x` summed along the axes whose labels are not needed."""
    axes = [axis for axis, label in enumerate(x.labels) if label not in needed]
    return Labelled(b.reduce("add", x.value, axes), [label for label in x.labels if label in needed])


def _aligned(b: Lowering, x: Labelled, other: Labelled, sizes: dict[Label, Dim]) -> Labelled:
    """`x` with these sizes. An axis that it would only repeat is dropped, which makes for fewer, larger products."""
    repeated = [label for label, size in x.sizes.items() if label in sizes and size == 1 and other.sizes[label] != 1]
    kept = {label: size for label, size in x.sizes.items() if label not in repeated}
    value = b.reshape(x.value, list(kept.values()))
    return Labelled(b.broadcast(value, [sizes.get(label, size) for label, size in kept.items()]), list(kept))


def multiplied(b: Lowering, x: Labelled, y: Labelled, labels: Sequence[Label]) -> Labelled:
    """The product of two operands, summed along all axes but `labels`. No label repeats within an operand."""
    shared = [label for label in x.labels if isinstance(label, int) and label in y.labels]
    shape = b.broadcast_shape([x.sizes[label] for label in shared], [y.sizes[label] for label in shared])
    sizes: dict[Label, Dim] = dict(zip(shared, shape))
    x, y = _aligned(b, x, y, sizes), _aligned(b, y, x, sizes)
    x, y = summed(b, x, [*labels, *y.labels]), summed(b, y, [*labels, *x.labels])
    if any(label not in labels for label in x.labels):
        return Labelled(b.contract(x.value, x.labels, y.value, y.labels, labels), list(labels))
    for label in x.labels:
        if label in y.labels:
            b.require_same(x.sizes[label], y.sizes[label], "cannot multiply {} by {}", x.value.shape, y.value.shape)
    return Labelled(arranged(b, x, labels) * arranged(b, y, labels), list(labels))


def arranged(b: Lowering, x: Labelled, labels: Sequence[Label]) -> Value:
    """`x` with its axes in the order of `labels`, and an axis of size 1 for each label that it lacks."""
    value = b.transpose(x.value, [x.labels.index(label) for label in labels if label in x.labels])
    return b.reshape(value, [x.sizes.get(label, 1) for label in labels])
