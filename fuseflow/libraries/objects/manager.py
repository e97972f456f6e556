"""`tf.train.CheckpointManager`."""

from __future__ import annotations

import os
import time
from typing import Any

from fuseflow.exports import export
from fuseflow.formats import paths
from fuseflow.formats.files import Path
from fuseflow.frontend.graph.conversion import is_tensor
from fuseflow.frontend.saving.checkpoint_state import get_checkpoint_state, remove_checkpoint
from fuseflow.libraries.objects.checkpoint import record_checkpoints
from fuseflow.libraries.objects.restoring import session_or_default


@export("train.CheckpointManager", "contrib.checkpoint.CheckpointManager")
class CheckpointManager:
    """Keeps a directory's newest `max_to_keep` checkpoints, and for good one of every so many hours.

    It takes over those that an earlier manager of the directory kept, and never deletes others.
    """

    def __init__(
        self,
        checkpoint: Any,
        directory: Path,
        max_to_keep: int | None,
        keep_checkpoint_every_n_hours: float | None = None,
        checkpoint_name: str = "ckpt",
    ) -> None:
        if max_to_keep is not None and max_to_keep <= 0:
            raise ValueError(f"max_to_keep must be a positive integer or None, but is {max_to_keep}")
        self._checkpoint, self._directory, self._name = checkpoint, os.fsdecode(directory), checkpoint_name
        self._max_to_keep, self._hours = max_to_keep, keep_checkpoint_every_n_hours
        state, now = get_checkpoint_state(self._directory), time.time()
        self._latest: str | None = state.model_checkpoint_path if state else None
        self._preserved_at = min(state.last_preserved_timestamp, now) if state else now - 1
        listed = zip(state.all_model_checkpoint_paths, state.all_model_checkpoint_timestamps) if state else ()
        self._saved_at = {path: min(at, now) for path, at in listed if min(at, now) > self._preserved_at}

    @property
    def latest_checkpoint(self) -> str | None:
        return self._latest

    @property
    def checkpoints(self) -> list[str]:
        """Those that `max_to_keep` counts, oldest first."""
        return list(self._saved_at)

    def save(self, checkpoint_number: Any = None) -> str:
        """Writes a checkpoint, numbered by its `save_counter` unless a number is given, and gives its prefix."""
        session = session_or_default(None)
        count = self._checkpoint._count_save(session)
        number = count if checkpoint_number is None else checkpoint_number
        number = int(session.run(number) if is_tensor(number) else number)
        prefix = self._latest = self._checkpoint.write(paths.join(self._directory, f"{self._name}-{number}"))
        self._saved_at.pop(prefix, None)
        self._saved_at[prefix] = time.time()
        expired = self._expire()
        # Before any is deleted, so that the state file only ever names checkpoints that exist.
        record_checkpoints(
            self._directory,
            self.checkpoints,
            all_model_checkpoint_timestamps=list(self._saved_at.values()),
            last_preserved_timestamp=self._preserved_at,
        )
        for path in expired:
            remove_checkpoint(path)
        return prefix

    def _expire(self) -> list[str]:
        expired = []
        for path in self.checkpoints[: -self._max_to_keep] if self._max_to_keep else ():
            saved_at = self._saved_at.pop(path)
            if self._hours and saved_at - self._hours * 3600 >= self._preserved_at:
                self._preserved_at = saved_at
            else:
                expired.append(path)
        return expired
