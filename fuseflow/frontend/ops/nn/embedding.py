"""Looking up rows of an embedding table, which may be split into shards."""

from __future__ import annotations

from typing import Any

from fuseflow import dtypes
from fuseflow.exports import export
from fuseflow.frontend.graph.building import convert_index
from fuseflow.frontend.graph.conversion import convert_to_tensor
from fuseflow.frontend.graph.scopes import colocate_with, name_scope
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.frontend.ops import arrays, maths
from fuseflow.frontend.ops.basic import identity
from fuseflow.frontend.variables.partitioned import parts_of


@export("nn.embedding_lookup")
def embedding_lookup(
    params: Any,
    ids: Any,
    partition_strategy: str = "mod",
    name: str | None = None,
    validate_indices: bool = True,
    max_norm: Any = None,
) -> Tensor:
    """The rows `ids` of a table, scaled down to `max_norm` if that is given. The ids are always checked.

    A list or a partitioned variable is the shards of one table: "mod" deals the rows out in turn,
    and "div" gives each shard a run of them.
    """
    shards = parts_of(params)
    if params is None or not shards:
        raise ValueError("embedding_lookup needs at least one table in params")
    with name_scope(name, "embedding_lookup", [shards, ids]) as scope:
        ids = convert_index("embedding_lookup", "ids", ids)
        if len(shards) == 1:
            rows = _gather_at_table(shards[0], ids, scope)
        else:
            rows = _from_shards([convert_to_tensor(shard, name="params") for shard in shards], ids, partition_strategy)
        if max_norm is not None:
            rows = maths.clip_by_norm(rows, max_norm, arrays.range(arrays.rank(ids), arrays.rank(rows)))
        return identity(rows)


def _gather_at_table(table: Any, ids: Tensor, name: str | None = None) -> Tensor:
    """On the table's device, so that only these rows travel."""
    with colocate_with(table := convert_to_tensor(table, name="params")):
        return arrays.gather(table, ids, name=name)


def _locate(shards: list[Tensor], ids: Tensor, strategy: str) -> tuple[Tensor, Tensor]:
    """The shard of each id, and its row there."""
    count = len(shards)
    if strategy == "mod":
        return ids % count, ids // count
    if strategy != "div":
        raise ValueError(f"Unrecognized partition strategy: {strategy}")
    total = maths.add_n([arrays.shape(shard, out_type=ids.dtype.base_dtype)[0] for shard in shards])
    # The first `extra` shards have one row more than the others.
    size, extra = total // count, total % count
    owners = maths.maximum(ids // (size + 1), (ids - extra) // maths.maximum(size, 1))
    return owners, ids - owners * size - maths.minimum(owners, extra)


def _from_shards(shards: list[Tensor], ids: Tensor, strategy: str) -> Tensor:
    flat = arrays.reshape(ids, [-1])
    owners, rows = _locate(shards, flat, strategy)
    owners = maths.cast(owners, dtypes.int32)
    places = arrays.dynamic_partition(arrays.range(arrays.size(flat)), owners, len(shards))
    parts = list(map(_gather_at_table, shards, arrays.dynamic_partition(rows, owners, len(shards))))
    found = arrays.dynamic_stitch(places, parts)
    found = arrays.reshape(found, arrays.concat([arrays.shape(ids), arrays.shape(shards[0])[1:]], 0))
    found.set_shape(ids.shape + shards[0].shape[1:])
    return found
