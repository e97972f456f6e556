"""The `checkpoint` file, which lists the checkpoints of a directory, and the functions that find and remove them."""

from __future__ import annotations

import contextlib
import glob
import logging
import ntpath
import os
from collections.abc import Iterable, Sequence
from typing import Any

from fuseflow import errors
from fuseflow.formats import files, messages
from fuseflow.formats.bundle_writer import remove_bundle
from fuseflow.formats.files import Path
from fuseflow.formats.message_files import read_message, write_message

_log = logging.getLogger("fuseflow")


def state_path(directory: Path, latest_filename: str | None) -> str:
    return os.path.join(os.fsdecode(directory), latest_filename or "checkpoint")


def generate_checkpoint_state_proto(
    save_dir: Path,
    model_checkpoint_path: Path,
    all_model_checkpoint_paths: Iterable[Path] | None = None,
    all_model_checkpoint_timestamps: Sequence[float] | None = None,
    last_preserved_timestamp: float | None = None,
) -> Any:
    """A CheckpointState. If `save_dir` is relative, so are its paths, to that directory."""
    save_dir, latest = os.fsdecode(save_dir), os.fsdecode(model_checkpoint_path)
    paths = [os.fsdecode(path) for path in all_model_checkpoint_paths or ()]
    if paths[-1:] != [latest]:
        paths.append(latest)
    if all_model_checkpoint_timestamps and len(all_model_checkpoint_timestamps) != len(paths):
        raise ValueError(f"There are {len(all_model_checkpoint_timestamps)} timestamps for the checkpoints {paths}")
    if not os.path.isabs(save_dir):
        paths = [path if os.path.isabs(path) else os.path.relpath(path, save_dir or ".") for path in paths]
    return messages.CheckpointState(
        model_checkpoint_path=paths[-1],
        all_model_checkpoint_paths=paths,
        all_model_checkpoint_timestamps=all_model_checkpoint_timestamps,
        last_preserved_timestamp=last_preserved_timestamp,
    )


def update_checkpoint_state(
    save_dir: Path,
    model_checkpoint_path: Path,
    all_model_checkpoint_paths: Iterable[Path] | None = None,
    latest_filename: str | None = None,
    all_model_checkpoint_timestamps: Sequence[float] | None = None,
    last_preserved_timestamp: float | None = None,
) -> None:
    """Writes the state file of `save_dir`."""
    state = generate_checkpoint_state_proto(
        save_dir,
        model_checkpoint_path,
        all_model_checkpoint_paths,
        all_model_checkpoint_timestamps,
        last_preserved_timestamp,
    )
    write_message(state, state_path(save_dir, latest_filename), as_text=True)


def get_checkpoint_state(checkpoint_dir: Path, latest_filename: str | None = None) -> Any:
    """The CheckpointState of a directory, with paths that can be opened. None if it has no state file that parses."""
    directory, path = os.fsdecode(checkpoint_dir), state_path(checkpoint_dir, latest_filename)
    if not os.path.exists(path):
        return None
    try:
        state = read_message(messages.CheckpointState, path, as_text=True)
    except errors.OpError as error:
        _log.warning("Ignoring the checkpoint state. %s", error)
        return None
    if not state.model_checkpoint_path:
        raise ValueError(f"Invalid checkpoint state loaded from {path}: it has no model_checkpoint_path")
    state.model_checkpoint_path = _located(directory, state.model_checkpoint_path)
    state.all_model_checkpoint_paths[:] = [_located(directory, each) for each in state.all_model_checkpoint_paths]
    return state


def _located(directory: str, recorded: str) -> str:
    """A directory that was moved, perhaps from Windows, holds checkpoints that its state file places elsewhere."""
    stated = os.path.join(directory, recorded)
    candidates = (stated, stated.replace("\\", "/"), os.path.join(directory, ntpath.basename(recorded)))
    return next(filter(checkpoint_exists, candidates), stated)


def latest_checkpoint(checkpoint_dir: Path, latest_filename: str | None = None) -> str | None:
    """The prefix of the checkpoint that was last saved in a directory, or None."""
    state = get_checkpoint_state(checkpoint_dir, latest_filename)
    if state is None:
        return None
    if not checkpoint_exists(state.model_checkpoint_path):
        path = state_path(checkpoint_dir, latest_filename)
        _log.warning("%s names the checkpoint %s, which does not exist", path, state.model_checkpoint_path)
        return None
    return state.model_checkpoint_path


def _main_file(prefix: Path) -> str | None:
    """The index of a checkpoint, or a file of one in the V1 format, whose sharded name is a pattern."""
    prefix = os.fsdecode(prefix)
    shards = glob.glob(glob.escape(prefix).replace("[?]" * 5, "?" * 5))
    return next(filter(os.path.exists, [f"{prefix}.index", *shards]), None)


def checkpoint_exists(checkpoint_prefix: Path) -> bool:
    """Whether there is a checkpoint with this prefix."""
    return _main_file(checkpoint_prefix) is not None


def get_checkpoint_mtimes(checkpoint_prefixes: Iterable[Path]) -> list[float]:
    """When each of these checkpoints was written. One that does not exist is left out."""
    return [os.path.getmtime(path) for path in map(_main_file, checkpoint_prefixes) if path is not None]


def remove_checkpoint(
    checkpoint_prefix: Path, checkpoint_format_version: int = 2, meta_graph_suffix: str = "meta"
) -> None:
    """Deletes a checkpoint and its MetaGraph."""
    check_version(checkpoint_format_version)
    prefix = os.fsdecode(checkpoint_prefix)
    remove_bundle(prefix)
    with files.os_errors(prefix), contextlib.suppress(FileNotFoundError):
        os.remove(f"{prefix}.{meta_graph_suffix}")


def check_version(version: int) -> None:
    if version != messages.SaverDef.V2:
        raise NotImplementedError("fuseflow supports only the V2 checkpoint format, tf.train.SaverDef.V2")
