"""The writers that lie under TensorFlow's FileWriter. The loggers of reinforcement learning use them directly."""

from __future__ import annotations

import os
from typing import Any

from fuseflow.exports import export
from fuseflow.formats import files
from fuseflow.frontend.saving.event_files import FileWriter


@export("python.summary.writer.event_file_writer.EventFileWriter")
class EventFileWriter(FileWriter):
    """Writes events to a new file in `logdir`."""

    def __init__(
        self, logdir: files.Path, max_queue: int = 10, flush_secs: float = 120, filename_suffix: str | None = None
    ) -> None:
        super().__init__(logdir, None, max_queue, flush_secs, None, filename_suffix)


@export("python.pywrap_tensorflow.EventsWriter")
class EventsWriter(FileWriter):
    """Writes events to a new file whose path begins with `file_prefix`."""

    def __init__(self, file_prefix: files.Path) -> None:
        directory, self._prefix = os.path.split(os.fsdecode(file_prefix))
        super().__init__(directory or os.curdir)

    def FileName(self) -> bytes:
        return os.fsencode(self._path)

    def WriteEvent(self, event: Any) -> None:
        self.add_event(event)

    Flush, Close = FileWriter.flush, FileWriter.close
