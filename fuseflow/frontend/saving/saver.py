"""`tf.train.Saver`."""

from __future__ import annotations

import copy
import functools
import logging
import math
import os
import time
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from fuseflow import errors
from fuseflow.exports import export
from fuseflow.formats import messages, paths
from fuseflow.formats.bundle_reader import find_prefix
from fuseflow.formats.files import Path
from fuseflow.formats.message_files import write_message
from fuseflow.formats.v1_checkpoints import open_checkpoint
from fuseflow.frontend.graph.graph_keys import GraphKeys
from fuseflow.frontend.graph.scopes import get_collection
from fuseflow.frontend.graph.tensor import Operand, Tensor
from fuseflow.frontend.lowering.pruning import needed_ops
from fuseflow.frontend.saving import checkpoint_state
from fuseflow.frontend.saving.checkpoint_ops import path_in, read_outputs
from fuseflow.frontend.saving.saver_graph import build_saver_ops, saved_variables
from fuseflow.frontend.saving.v1_saver_graph import build_v1_saver_ops

_log = logging.getLogger("fuseflow")


@export("train.Saver")
class Saver:
    """Saves variables to checkpoints and restores them. `restore_sequentially` is only a hint.

    `var_list` is a list of variables, or a dict from their keys in the checkpoint. By default it is the global
    variables that exist now. With a `saver_def`, the ops that it names are used and none are made.
    """

    def __init__(
        self,
        var_list: Any = None,
        reshape: bool = False,
        sharded: bool = False,
        max_to_keep: int | None = 5,
        keep_checkpoint_every_n_hours: float = 10000.0,
        name: str | None = None,
        restore_sequentially: bool = False,
        saver_def: Any = None,
        builder: Any = None,
        defer_build: bool = False,
        allow_empty: bool = False,
        write_version: int = 2,
        pad_step_number: bool = False,
        save_relative_paths: bool = False,
        filename: str | None = None,
    ) -> None:
        if builder is not None:
            raise NotImplementedError("A Saver with a custom `builder` is not supported")
        if defer_build and var_list:
            raise ValueError("If `var_list` is provided then build cannot be deferred.")
        if saver_def is not None and not isinstance(saver_def, messages.SaverDef):
            raise ValueError(f"saver_def must be a tf.train.SaverDef, not {saver_def!r}")
        checkpoint_state.check_version(write_version)
        self.saver_def: Any = saver_def
        self._version = write_version
        self._var_list, self._name, self._filename = var_list, name, filename
        self._reshape, self._sharded, self._allow_empty = reshape, sharded, allow_empty
        self._max_to_keep, self._keep_every_hours = max_to_keep, keep_checkpoint_every_n_hours
        self._pad_step_number, self._save_relative_paths = pad_step_number, save_relative_paths
        self._recent: list[tuple[str, float]] = []  # the checkpoints to delete in time, and when each was saved
        self._is_built = False
        if not defer_build:
            self.build()

    def build(self) -> None:
        """Makes the ops, if that was deferred."""
        if self._is_built:
            return
        if self.saver_def is None:
            self.saver_def = self._make_ops()
        elif self._name:
            self.saver_def = _renamed(self.saver_def, lambda name: f"{self._name}/{name}")
        self._is_built = True
        if self.saver_def is not None:
            self._keep_after = time.time() + self._keeping_period

    def _make_ops(self) -> Any:
        if self._var_list is None:
            self._var_list = get_collection(GraphKeys.GLOBAL_VARIABLES) + get_collection(GraphKeys.SAVEABLE_OBJECTS)
        if not (saved := saved_variables(self._var_list)):
            if self._allow_empty:
                return None
            raise ValueError("No variables to save")
        filename = os.fsdecode(self._filename or "model")
        build = build_v1_saver_ops if self._version == messages.SaverDef.V1 else build_saver_ops
        prefix, save, restore = build(saved, self._name, filename, self._reshape, self._sharded)
        return messages.SaverDef(
            filename_tensor_name=prefix.name,
            save_tensor_name=save.name,
            restore_op_name=restore.name,
            max_to_keep=self._max_to_keep,
            sharded=self._sharded,
            keep_checkpoint_every_n_hours=self._keep_every_hours,
            version=self._version,
        )

    @property
    def _keeping_period(self) -> float:
        return self.saver_def.keep_checkpoint_every_n_hours * 3600

    def _check_usable(self, sess: Any) -> None:
        if not self._is_built:
            raise RuntimeError("`build()` should be called before a Saver with defer_build=True is used")
        if not hasattr(sess, "run"):
            raise TypeError(f"'sess' must be a Session; {sess!r}")

    # Saving

    def save(
        self,
        sess: Any,
        save_path: Path,
        global_step: Any = None,
        latest_filename: str | None = None,
        meta_graph_suffix: str = "meta",
        write_meta_graph: bool = True,
        write_state: bool = True,
        strip_default_attrs: bool = False,
        save_debug_info: bool = False,
    ) -> str | None:
        """Writes a checkpoint, and gives its prefix: `save_path`, then "-" and the step if there is one."""
        self._check_usable(sess)
        if os.path.dirname(latest_filename or ""):
            raise ValueError("'latest_filename' must not contain path components")
        prefix = os.fsdecode(save_path)
        if global_step is not None:
            step = int(sess.run(global_step) if isinstance(global_step, Operand | str) else global_step)
            prefix += f"-{step:08}" if self._pad_step_number else f"-{step}"
        elif os.path.basename(prefix) == (latest_filename or "checkpoint") and not self._sharded:
            raise ValueError(f"'latest_filename' collides with 'save_path': '{prefix}'")
        if self.saver_def is not None:
            written = sess.run(
                self.saver_def.save_tensor_name, {self.saver_def.filename_tensor_name: os.fsencode(prefix)}
            )
        if write_meta_graph:
            with sess.graph.as_default():
                options: dict[str, Any] = {
                    "strip_default_attrs": strip_default_attrs,
                    "save_debug_info": save_debug_info,
                }
                self.export_meta_graph(f"{prefix}.{meta_graph_suffix}", **options)
        if self.saver_def is None:
            return None
        if self.saver_def.version != messages.SaverDef.V2 and self.saver_def.sharded:
            prefix = os.fsdecode(written)  # a pattern for the shards
        # The state file comes last, so that it only ever names a checkpoint whose files are all there.
        if write_state:
            self._record(prefix, latest_filename, meta_graph_suffix)
        return prefix

    def _record(self, prefix: str, latest_filename: str | None, meta_graph_suffix: str) -> None:
        directory, limit = paths.dirname(prefix), self.saver_def.max_to_keep
        recent = [each for each in self._recent if paths.absolute(each[0]) != paths.absolute(prefix)]
        recent.append((prefix, time.time()))
        expired, kept = (recent[:-limit], recent[-limit:]) if limit > 0 else ([], [])
        listed = [path for path, _ in kept] or [prefix]
        if self._save_relative_paths:
            listed = [paths.relative(path, directory) for path in listed]
            state = messages.CheckpointState(model_checkpoint_path=listed[-1], all_model_checkpoint_paths=listed)
        else:
            state = checkpoint_state.generate_checkpoint_state_proto(directory, prefix, listed)
        write_message(state, checkpoint_state.state_path(directory, latest_filename), as_text=True)
        self._recent = kept
        for path, saved_at in expired:
            if saved_at > self._keep_after:
                self._keep_after += self._keeping_period
                continue
            try:
                checkpoint_state.remove_checkpoint(path, self.saver_def.version, meta_graph_suffix)
            except errors.OpError as error:
                _log.warning("Cannot delete the old checkpoint %s: %s", path, error)

    @property
    def last_checkpoints(self) -> list[str]:
        """The checkpoints that `max_to_keep` counts, oldest first."""
        return [path for path, _ in self._recent]

    def set_last_checkpoints(self, last_checkpoints: Iterable[str]) -> None:
        """Sets `last_checkpoints`. With no times to go by, they are all kept for good when their turn comes."""
        self._recent = [(path, math.inf) for path in last_checkpoints]

    def set_last_checkpoints_with_time(self, last_checkpoints_with_time: Iterable[tuple[str, float]]) -> None:
        """Sets `last_checkpoints`, from pairs of a prefix and when it was saved."""
        self._recent = list(last_checkpoints_with_time)

    def recover_last_checkpoints(self, checkpoint_paths: Iterable[str]) -> None:
        """Sets `last_checkpoints` to those of these that exist, so that `max_to_keep` holds after a restart."""
        self._recent = [
            (path, at) for path in checkpoint_paths for at in checkpoint_state.get_checkpoint_mtimes([path])
        ]

    # Restoring

    def restore(self, sess: Any, save_path: Path) -> None:
        """Gives the variables their values from a checkpoint. If that fails, none of them has changed."""
        self._check_usable(sess)
        if self.saver_def is None:
            return
        if save_path is None:
            raise ValueError("Can't load save_path when it is None.")
        try:
            prefix = find_prefix(save_path)
        except errors.NotFoundError as error:
            raise ValueError(f"The passed save_path is not a valid checkpoint. {error}") from None
        restore = sess.graph.as_graph_element(self.saver_def.restore_op_name)
        feeds = {sess.graph.as_graph_element(self.saver_def.filename_tensor_name): os.fsencode(prefix)}
        sess.run(restore, feeds | _stored_values(sess, restore, feeds))

    # SaverDef

    def export_meta_graph(
        self,
        filename: Path | None = None,
        collection_list: Iterable[str] | None = None,
        as_text: bool = False,
        export_scope: str | None = None,
        **options: Any,
    ) -> Any:
        """`tf.train.export_meta_graph` of the default graph, with this Saver."""
        from fuseflow.frontend.saving.meta_graph import export_meta_graph

        saver_def = self.to_proto(export_scope)
        return export_meta_graph(
            filename, None, None, saver_def, collection_list, as_text, None, export_scope, **options
        )

    def as_saver_def(self) -> Any:
        return self.saver_def

    def to_proto(self, export_scope: str | None = None) -> Any:
        """The SaverDef, with names relative to `export_scope`. None if the ops are outside that scope."""
        if not export_scope or self.saver_def is None:
            return self.saver_def
        start = export_scope.rstrip("/") + "/"
        if not all(getattr(self.saver_def, field).startswith(start) for field in _NAME_FIELDS):
            return None
        return _renamed(self.saver_def, lambda name: name.removeprefix(start))

    @staticmethod
    def from_proto(saver_def: Any, import_scope: str | None = None) -> Saver:
        """A Saver for the ops that a SaverDef names within `import_scope`."""
        return Saver(saver_def=saver_def, name=import_scope)


_NAME_FIELDS = ("filename_tensor_name", "save_tensor_name", "restore_op_name")


def _renamed(saver_def: Any, rename: Callable[[str], str]) -> Any:
    renamed = copy.copy(saver_def)
    for field in _NAME_FIELDS:
        setattr(renamed, field, rename(getattr(saver_def, field)))
    return renamed


def _stored_values(sess: Any, restore: Any, feeds: dict[Tensor, Any]) -> dict[Tensor, np.ndarray]:
    """The outputs of every RestoreV2 behind `restore`, to feed. So all is read and checked before any is assigned."""
    ops = needed_ops([restore], feeds)
    reads = [op for op in ops if op.type == "RestoreV2"]
    open_bundle, values = functools.cache(open_checkpoint), dict[Tensor, np.ndarray]()
    for op, (prefix, names, specs) in zip(reads, sess.run([list(op.inputs) for op in reads], feeds)):
        values.update(zip(op.outputs, read_outputs(open_bundle(path_in(prefix)), names, specs, op.outputs)))
    return values
