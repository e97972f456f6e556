"""The `checkpoint` file, which lists the checkpoints of a directory, and the functions that find and remove them."""

from __future__ import annotations

import contextlib
import logging
import ntpath
import os
import re
from collections.abc import Iterable, Sequence
from typing import Any

from fuseflow import errors
from fuseflow.exports import export
from fuseflow.formats import files, messages, paths
from fuseflow.formats.bundle_reader import v1_files
from fuseflow.formats.bundle_writer import remove_bundle
from fuseflow.formats.files import Path
from fuseflow.formats.message_files import parse_text, read_message, write_message

_log = logging.getLogger("fuseflow")


def state_path(directory: Path, latest_filename: str | None) -> str:
    return paths.join(directory, latest_filename or "checkpoint")


@export("train.generate_checkpoint_state_proto")
def generate_checkpoint_state_proto(
    save_dir: Path,
    model_checkpoint_path: Path,
    all_model_checkpoint_paths: Iterable[Path] | None = None,
    all_model_checkpoint_timestamps: Sequence[float] | None = None,
    last_preserved_timestamp: float | None = None,
) -> Any:
    """A CheckpointState. Unless `save_dir` is an absolute local path, its paths are relative to that directory.

    As in TensorFlow, a list of paths is changed in place, to those of the state.
    """
    save_dir, latest = os.fsdecode(save_dir), os.fsdecode(model_checkpoint_path)
    listed = [os.fsdecode(path) for path in all_model_checkpoint_paths or ()]
    if listed[-1:] != [latest]:
        listed.append(latest)
    if all_model_checkpoint_timestamps and len(all_model_checkpoint_timestamps) != len(listed):
        raise ValueError(f"There are {len(all_model_checkpoint_timestamps)} timestamps for the checkpoints {listed}")
    if not os.path.isabs(save_dir):
        listed = [path if os.path.isabs(path) else paths.relative(path, save_dir) for path in listed]
    if isinstance(all_model_checkpoint_paths, list):
        all_model_checkpoint_paths[:] = listed
    return messages.CheckpointState(
        model_checkpoint_path=listed[-1],
        all_model_checkpoint_paths=listed,
        all_model_checkpoint_timestamps=all_model_checkpoint_timestamps,
        last_preserved_timestamp=last_preserved_timestamp,
    )


@export("train.update_checkpoint_state")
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


@export("train.get_checkpoint_state")
def get_checkpoint_state(checkpoint_dir: Path, latest_filename: str | None = None) -> Any:
    """The CheckpointState of a directory, with paths that can be opened. None only if it has no state file.

    TensorFlow gives None for one that it cannot read too. A program then trains from step 0, over its checkpoints.
    """
    directory, path = os.fsdecode(checkpoint_dir), state_path(checkpoint_dir, latest_filename)
    try:
        state = read_message(messages.CheckpointState, path, as_text=True)
    except (errors.NotFoundError, errors.FailedPreconditionError):  # the latter for a file in place of a directory
        return None
    except errors.DataLossError as error:
        if (state := _salvaged(directory, path)) is None:
            raise files.data_loss(f"{error.message}. {_repair(directory)}") from None
        _log.warning("%s. It still names the newest checkpoint, %s", error.message, state.model_checkpoint_path)
    if not state.model_checkpoint_path:
        raise ValueError(f"Invalid checkpoint state loaded from {path}: it names no checkpoint. {_repair(directory)}")
    state.model_checkpoint_path = _located(directory, state.model_checkpoint_path)
    state.all_model_checkpoint_paths[:] = [_located(directory, each) for each in state.all_model_checkpoint_paths]
    return state


def _prefixes_in(directory: Path) -> list[str]:
    """Those of all the checkpoints in a directory, oldest first."""
    indexes = [path for path in files.starting_with(paths.join(directory, "")) if path.endswith(".index")]
    return [path.removesuffix(".index") for path in sorted(indexes, key=lambda path: files.stat(path).mtime_nsec)]


def _salvaged(directory: str, path: str) -> Any:
    """The state in a damaged file, if no doubt remains: it names one latest checkpoint, the directory's newest."""
    lines = re.findall(rb'(?m)^(?:all_)?model_checkpoint_paths?: ".*"', files.read_bytes(path))
    if len({line for line in lines if line.startswith(b"model")}) != 1:
        return None
    try:
        state = parse_text(messages.CheckpointState, b"\n".join(lines), path)
    except errors.DataLossError:
        return None
    named = paths.absolute(_located(directory, state.model_checkpoint_path))
    return state if [named] == [paths.absolute(prefix) for prefix in _prefixes_in(directory)[-1:]] else None


def _repair(directory: Path) -> str:
    if not (found := _prefixes_in(directory)):
        return "Its directory holds no checkpoint; delete the file to start afresh"
    line = f'model_checkpoint_path: "{os.path.basename(found[-1])}"'
    return f"To go on from the newest checkpoint beside it, make its only line `{line}`"


def _located(directory: str, recorded: str) -> str:
    """A directory that was moved, perhaps from Windows, holds checkpoints that its state file places elsewhere."""
    stated = paths.join(directory, recorded)
    candidates = (stated, stated.replace("\\", "/"), paths.join(directory, ntpath.basename(recorded)))
    for candidate in dict.fromkeys(candidates):
        with contextlib.suppress(errors.UnimplementedError):  # it was copied from a bucket that is out of reach here
            if checkpoint_exists(candidate):
                return candidate
    return stated


@export("train.latest_checkpoint")
def latest_checkpoint(checkpoint_dir: Path, latest_filename: str | None = None) -> str | None:
    """The prefix of the checkpoint that was last saved in a directory, or None if there is none to go on from."""
    state, before = get_checkpoint_state(checkpoint_dir, latest_filename), None
    while state is not None and state != before:
        if checkpoint_exists(state.model_checkpoint_path):
            return state.model_checkpoint_path
        # Another process may have saved a newer one, and deleted this, since the state was read.
        state, before = get_checkpoint_state(checkpoint_dir, latest_filename), state
    if state is None:
        return None
    path = state_path(checkpoint_dir, latest_filename)
    problem = f"{path} names the checkpoint {state.model_checkpoint_path}, which does not exist"
    if _prefixes_in(checkpoint_dir):
        raise errors.NotFoundError(None, None, f"{problem}. {_repair(checkpoint_dir)}")
    _log.warning("%s", problem)  # as in a repository that has the state file but not the weights: nothing can be lost
    return None


def _main_file(prefix: Path) -> str | None:
    """The index of a checkpoint, or a file of one in the V1 format, whose sharded name is a pattern."""
    prefix = os.fsdecode(prefix)
    if files.exists(index := f"{prefix}.index"):
        return index
    return next(filter(files.exists, [prefix, re.sub(r"-\?{5}-of-", "-00000-of-", prefix)]), None)


@export("train.checkpoint_exists")
def checkpoint_exists(checkpoint_prefix: Path) -> bool:
    """Whether there is a checkpoint with this prefix."""
    return _main_file(checkpoint_prefix) is not None


@export("train.get_checkpoint_mtimes")
def get_checkpoint_mtimes(checkpoint_prefixes: Iterable[Path]) -> list[float]:
    """When each of these checkpoints was written. One that does not exist is left out."""
    return [files.stat(path).mtime_nsec / 1e9 for path in map(_main_file, checkpoint_prefixes) if path is not None]


@export("train.remove_checkpoint")
def remove_checkpoint(
    checkpoint_prefix: Path, checkpoint_format_version: int = 2, meta_graph_suffix: str = "meta"
) -> None:
    """Deletes a checkpoint and its MetaGraph."""
    prefix = os.fsdecode(checkpoint_prefix)
    if checkpoint_format_version == messages.SaverDef.V2:
        remove_bundle(prefix)
    else:
        for path in v1_files(prefix):
            files.remove_if_present(path)
    files.remove_if_present(re.sub(r"-\?{5}-of-\d{5}$", "", prefix) + f".{meta_graph_suffix}")


def check_version(version: int) -> None:
    if version not in (messages.SaverDef.V1, messages.SaverDef.V2):
        raise ValueError(f"write_version must be tf.train.SaverDef.V1 or V2, not {version!r}")
