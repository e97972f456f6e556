"""Greedy matching of boxes to anchors, and the connected regions of images. Both run on the host."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from fuseflow import dtypes
from fuseflow.exports import export
from fuseflow.frontend.graph.building import make_op, make_uniform_op
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.registry import not_differentiable
from fuseflow.frontend.graph.scopes import name_scope
from fuseflow.frontend.graph.shape_rules import always, same_as_input
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.frontend.ops import arrays
from fuseflow.frontend.ops.array_functions import host_op
from fuseflow.frontend.ops.nn.windows import int_attr
from fuseflow.native.loops import loop

not_differentiable("BipartiteMatch", "ImageConnectedComponents")


class Matches(NamedTuple):
    row_to_col_match_indices: Tensor
    col_to_row_match_indices: Tensor


@export("contrib.image.bipartite_match")
def bipartite_match(distance_mat: Any, num_valid_rows: Any, top_k: int = -1, name: str = "bipartite_match") -> Matches:
    """Pairs off the nearest free row and column, again and again. Each gets its partner's index, or -1.

    Only the first `num_valid_rows` rows take part, and only `top_k` pairs are made; a negative number is no limit.
    """
    inputs = {"distance_mat": distance_mat, "num_valid_rows": num_valid_rows}
    return Matches(*make_uniform_op("BipartiteMatch", [dtypes.float32], inputs, name, top_k=int_attr(top_k)))


@host_op(
    "BipartiteMatch",
    signature="float32 float32 -> row_to_col_match_indices=int32 col_to_row_match_indices=int32; top_k=-1",
    shape=lambda op: [op.inputs[0].shape.with_rank(2)[axis : axis + 1] for axis in (0, 1)],
    dtype=always(dtypes.int32, dtypes.int32),
    ranks=[2],
)
def match_greedily(distances: np.ndarray, valid: np.ndarray, *, top_k: int) -> list[np.ndarray]:
    rows, columns = distances.shape
    if valid.size != 1 or not valid.item() <= rows:
        raise ValueError(f"num_valid_rows must be one number, of at most {rows}, not {valid}")
    to_column, to_row = np.full(rows, -1), np.full(columns, -1)
    # As float64, every distance can be finite, and so less than that of a pair which is no longer free.
    left = np.nan_to_num(distances[: rows if valid.item() < 0 else int(valid.item())].astype(np.float64), nan=1e300)
    for _ in range(min(*left.shape, top_k if top_k > 0 else rows)):
        row, column = divmod(left.argmin(), columns)
        to_column[row], to_row[column] = column, row
        left[row] = left[:, column] = np.inf
    return [to_column, to_row]


@export("contrib.image.connected_components")
def connected_components(images: Any) -> Tensor:
    """Numbers, from 1 and across a batch, the regions of HW or NHW images that have one value which is not zero."""
    with name_scope("connected_components", values=[images]):
        x = convert_to_tensor(images, name="images")
        if x.shape.rank not in (2, 3):
            raise TypeError(f"Images must be known to have 2 or 3 axes, but have shape {x.shape}")
        labels = make_op("ImageConnectedComponents", [x[None] if x.shape.rank == 2 else x])
        # TensorFlow's kernel, which runs an exported graph, leaves gaps between the numbers.
        _, numbers = arrays.unique(arrays.pad(arrays.reshape(labels, [-1]), [[1, 0]]))
        return arrays.reshape(numbers[1:], arrays.shape(x))


def _root(parents: Any, pixel: int) -> int:
    while parents[pixel] != pixel:
        parents[pixel] = parents[parents[pixel]]
        pixel = parents[pixel]
    return pixel


@loop("bool[] bool[] bool[] i64 *i64[]")
def _number_regions(is_set: Any, joins_left: Any, joins_above: Any, width: int, labels: Any) -> None:
    """Union-find. Until the second pass, a label is an earlier pixel of the region, or the first one itself."""
    for i in range(len(labels)):
        labels[i] = labels[i - 1] if joins_left[i] else i
        if joins_above[i] and not (joins_left[i] and joins_above[i - 1] and joins_left[i - width]):
            one, other = _root(labels, i), _root(labels, i - width)
            labels[max(one, other)] = min(one, other)
    count = 0
    for i in range(len(labels)):
        if labels[i] != i:
            labels[i] = labels[labels[i]]
        else:
            count += is_set[i]
            labels[i] = count if is_set[i] else 0


@host_op(
    "ImageConnectedComponents",
    signature="dtype -> components=int64",
    shape=same_as_input,
    dtype=always(dtypes.int64),
    ranks=[3],
)
def label_regions(images: np.ndarray) -> np.ndarray:
    is_set, (joins_left, joins_above) = images.astype(bool), np.zeros([2, *images.shape], bool)
    joins_left[:, :, 1:] = images[:, :, 1:] == images[:, :, :-1]
    joins_above[:, 1:] = images[:, 1:] == images[:, :-1]
    labels = np.empty(images.size, np.int64)
    _number_regions(is_set.ravel(), joins_left.ravel(), joins_above.ravel(), images.shape[2], labels)
    return labels.reshape(images.shape)
