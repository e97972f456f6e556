"""The event files that TensorBoard reads."""

from __future__ import annotations

import logging
import os
import socket
import threading
import time
import weakref
from collections.abc import Iterator
from typing import Any, BinaryIO

from fuseflow import errors
from fuseflow.exports import export
from fuseflow.formats import files, messages, paths
from fuseflow.formats.message_files import parse_binary
from fuseflow.formats.records import frame, read_records
from fuseflow.frontend.graph.scopes import get_default_graph
from fuseflow.frontend.graph.tensor import Tensor

_log = logging.getLogger("fuseflow")
_naming = threading.Lock()  # the name of a remote file is taken only once it has been uploaded


@export("summary.FileWriter")
class FileWriter:
    """Writes events to a new file in `logdir`.

    Each event goes to the operating system at once, so none is lost however the process ends. A remote file has to be
    uploaded whole, so its events wait for up to `flush_secs`. `max_queue` and `session` are hints.
    """

    _prefix = "events"

    def __init__(
        self,
        logdir: files.Path,
        graph: Any = None,
        max_queue: int = 10,
        flush_secs: float = 120,
        graph_def: Any = None,
        filename_suffix: str | None = None,
        session: Any = None,
    ) -> None:
        self._logdir, self._suffix = os.fsdecode(logdir), filename_suffix or ""
        self._flush_secs = 0 if files.is_local(logdir) else flush_secs
        self._timer: threading.Timer | None = None  # it runs while events wait
        self._lock = threading.Lock()
        self._described: set[str] = set()  # the tags whose metadata is in the file already
        self._open()
        if graph is not None or graph_def is not None:
            self.add_graph(graph, graph_def=graph_def)

    def _open(self) -> None:
        files.makedirs(self._logdir)
        with _naming:
            self._path, self._file = _new_event_file(self._logdir, self._prefix, self._suffix)
            self._close = weakref.finalize(self, self._file.close)
            self._described.clear()
            self._add(None, file_version="brain.Event:2")
            self.flush()

    def get_logdir(self) -> str:
        return self._logdir

    def add_event(self, event: Any) -> None:
        data = frame(event.SerializeToString())
        with self._lock, files.os_errors(self._path):
            if self._file.closed:
                _log.warning("An event is dropped: the FileWriter of %s is closed, and needs reopen()", self._logdir)
                return
            self._file.write(data)
            if self._flush_secs <= 0:
                self._file.flush()
            elif self._timer is None:
                self._timer = threading.Timer(self._flush_secs, self._flush_in_time)
                self._timer.daemon = True
                self._timer.start()

    def _flush_in_time(self) -> None:
        try:
            self.flush()
        except errors.OpError as error:
            _log.warning("Events could not be uploaded, and wait for the next flush: %s", error)

    def _stop_timer(self) -> None:
        if self._timer is not None:
            self._timer.cancel()
            self._timer = None

    def _add(self, step: Any, **what: Any) -> None:
        self.add_event(messages.Event(wall_time=time.time(), step=None if step is None else int(step), **what))

    def add_summary(self, summary: Any, global_step: Any = None) -> None:
        """Adds a Summary, or the bytes that running a summary op gave."""
        if not (isinstance(summary, bytes) or hasattr(summary, "SerializeToString")):
            hint = "; run the summary op first" if isinstance(summary, Tensor) else ""
            raise TypeError(f"A summary is bytes or a tf.Summary, not {summary!r}{hint}")
        data = summary if isinstance(summary, bytes) else summary.SerializeToString()
        summary = parse_binary(messages.Summary, data, "the summary")
        for value in summary.value:
            if value.tag in self._described:
                value.ClearField("metadata")
            elif value.HasField("metadata"):
                self._described.add(value.tag)
        self._add(global_step, summary=summary)

    def add_graph(self, graph: Any, global_step: Any = None, graph_def: Any = None) -> None:
        """Adds a Graph, with the shapes of its tensors, or a GraphDef."""
        if graph is not None and graph_def is not None:
            raise ValueError("Please pass only graph, or graph_def (deprecated), but not both.")
        graph = graph_def if graph is None else graph
        if hasattr(graph, "as_graph_def"):
            graph = graph.as_graph_def(add_shapes=True)
        if not isinstance(graph, messages.GraphDef):
            raise TypeError(f"The passed graph must be an instance of `Graph` or `GraphDef`, not {graph!r}")
        self._add(global_step, graph_def=graph.SerializeToString())

    def add_meta_graph(self, meta_graph_def: Any, global_step: Any = None) -> None:
        if not isinstance(meta_graph_def, messages.MetaGraphDef):
            raise TypeError(f"meta_graph_def must be a MetaGraphDef, not {type(meta_graph_def).__name__}")
        self._add(global_step, meta_graph_def=meta_graph_def.SerializeToString())

    def add_run_metadata(self, run_metadata: Any, tag: str, global_step: Any = None) -> None:
        self._add(global_step, tagged_run_metadata={"tag": tag, "run_metadata": run_metadata.SerializeToString()})

    def add_session_log(self, session_log: Any, global_step: Any = None) -> None:
        self._add(global_step, session_log=session_log)

    def flush(self) -> None:
        with self._lock, files.os_errors(self._path):
            self._stop_timer()
            if not self._file.closed:
                self._file.flush()

    def close(self) -> None:
        with self._lock, files.os_errors(self._path):
            self._stop_timer()
            self._close()

    def reopen(self) -> None:
        """After `close`, goes on in a new file."""
        if self._file.closed:
            self._open()

    def __enter__(self) -> FileWriter:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def _new_event_file(directory: str, prefix: str, suffix: str) -> tuple[str, BinaryIO]:
    # TensorBoard reads files in the order of their names, so one whose name is taken gets a later second.
    second = int(time.time())
    while True:
        path = paths.join(directory, f"{prefix}.out.tfevents.{second}.{socket.gethostname()}{suffix}")
        try:
            return path, files.open_file(path, "xb")
        except errors.AlreadyExistsError:
            second += 1


@export("summary.FileWriterCache")
class FileWriterCache:
    """One FileWriter for each directory."""

    _writers: dict[str, FileWriter] = {}
    _lock = threading.Lock()

    @classmethod
    def get(cls, logdir: files.Path) -> FileWriter:
        """The writer of `logdir`. A new one is given the default graph."""
        with cls._lock:
            if (key := os.fsdecode(logdir)) not in cls._writers:
                cls._writers[key] = FileWriter(key, get_default_graph())
            return cls._writers[key]

    @classmethod
    def clear(cls) -> None:
        """Closes the writers and forgets them."""
        with cls._lock:
            while cls._writers:
                cls._writers.popitem()[1].close()


@export("train.summary_iterator")
def summary_iterator(path: files.Path) -> Iterator[Any]:
    """The Events of a file. One that is still being written ends at its last whole event."""
    for record in read_records(path, may_be_growing=True):
        yield parse_binary(messages.Event, record, f"a record of {os.fsdecode(path)}")
