"""The ops of a Saver that writes the V1 format. It restores as any other does."""

from __future__ import annotations

from collections.abc import Sequence

from fuseflow.frontend.graph.building import make_op
from fuseflow.frontend.graph.scopes import control_dependencies, device, name_scope
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.ops.basic import identity, placeholder_with_default
from fuseflow.frontend.saving.checkpoint_ops import save_v1
from fuseflow.frontend.saving.saver_graph import Saved, _cpu_beside, _restore


def build_v1_saver_ops(
    saved: Sequence[Saved], name: str | None, filename: str, reshape: bool, sharded: bool
) -> tuple[Tensor, Tensor, Operation]:
    """As `build_saver_ops`, but shards stay files of their own, and saving gives the pattern of their names."""
    with name_scope(name, "save", [each.variable for each in saved]):
        path = placeholder_with_default(placeholder_with_default(filename, (), "filename"), (), "Const")
        shards: dict[str, list[Saved]] = {}
        for each in saved:
            shards.setdefault(_cpu_beside(each.variable) if sharded else "", []).append(each)
        writes = []
        for number, (host, part) in enumerate(sorted(shards.items())):
            with device(host):
                keys, specs, _ = zip(*(entry for each in part for entry in each.entries))
                file = make_op("ShardedFilename", [path, number, len(shards)]) if sharded else path
                writes.append(save_v1(file, keys, specs, [x for each in part for x in each.tensors()]))
        with control_dependencies(writes):
            done = make_op("ShardedFilespec", [path, len(shards)]) if sharded else identity(path, "control_dependency")
        return path, done, _restore(path, saved, reshape, "restore_all")
