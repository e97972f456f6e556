"""`tf.train.SessionManager`: makes a session whose variables have their values."""

from __future__ import annotations

import math
import time
from collections.abc import Callable
from typing import Any

import numpy as np

from fuseflow import errors
from fuseflow.exports import export
from fuseflow.formats.files import Path
from fuseflow.frontend.graph.graph import Graph
from fuseflow.frontend.graph.scopes import get_default_graph
from fuseflow.frontend.saving.checkpoint_state import get_checkpoint_state
from fuseflow.libraries.platform import logging
from fuseflow.runtime.session import Session

LOST_TASK = (errors.AbortedError, errors.UnavailableError)  # after which a new session may succeed
FIRST_PAUSE_SECONDS = 0.1  # while waiting for the chief. Later pauses are a tenth of the wait so far


@export("train.SessionManager")
class SessionManager:
    """Each of the two ready ops gives the names of the variables that have no value yet."""

    def __init__(
        self,
        local_init_op: Any = None,
        ready_op: Any = None,
        ready_for_local_init_op: Any = None,
        graph: Graph | None = None,
        recovery_wait_secs: float = 30,
        local_init_run_options: Any = None,
    ) -> None:
        if ready_for_local_init_op is not None and local_init_op is None:
            raise ValueError("A ready_for_local_init_op needs a local_init_op")
        self._local_init_op, self._local_init_options = local_init_op, local_init_run_options
        self._ready_op, self._ready_for_local_init_op = ready_op, ready_for_local_init_op
        self._graph = get_default_graph() if graph is None else graph
        self._recovery_wait_secs = recovery_wait_secs

    def prepare_session(
        self,
        master: str,
        init_op: Any = None,
        saver: Any = None,
        checkpoint_dir: Path | None = None,
        checkpoint_filename_with_path: Path | None = None,
        wait_for_checkpoint: bool = False,
        max_wait_secs: float = 7200,
        config: Any = None,
        init_feed_dict: Any = None,
        init_fn: Callable[[Session], Any] | None = None,
    ) -> Session:
        """Restores the variables if there is a checkpoint, and otherwise runs `init_op` and then `init_fn`."""
        session = Session(master, self._graph, config)
        wait = max_wait_secs if wait_for_checkpoint else 0
        if not self._restore(session, saver, checkpoint_dir, checkpoint_filename_with_path, wait):
            if init_op is None and init_fn is None and self._local_init_op is None:
                raise RuntimeError("The model is not initialized, and there is no init_op, init_fn or local_init_op")
            if init_op is not None:
                session.run(init_op, init_feed_dict)
            if init_fn is not None:
                init_fn(session)
        if problem := self._finish(session):
            raise RuntimeError(f"Init operations did not make model ready. {problem}")
        return session

    def recover_session(
        self,
        master: str,
        saver: Any = None,
        checkpoint_dir: Path | None = None,
        checkpoint_filename_with_path: Path | None = None,
        wait_for_checkpoint: bool = False,
        max_wait_secs: float = 7200,
        config: Any = None,
    ) -> tuple[Session, bool]:
        """A session, and whether a checkpoint made it ready."""
        session = Session(master, self._graph, config)
        wait = max_wait_secs if wait_for_checkpoint else 0
        restored = self._restore(session, saver, checkpoint_dir, checkpoint_filename_with_path, wait)
        return session, not self._finish(session) and restored

    def wait_for_session(self, master: str, config: Any = None, max_wait_secs: float | None = math.inf) -> Session:
        """Waits until another task has given the variables their values, and for the tasks that hold them."""
        start, session = time.monotonic(), Session(master, self._graph, config)
        while True:
            try:
                if not (problem := self._finish(session)):
                    return session
            except LOST_TASK as error:
                session.close()
                problem, session = str(error), Session(master, self._graph, config)
            waited = time.monotonic() - start
            pause = min(max(FIRST_PAUSE_SECONDS, waited / 10), self._recovery_wait_secs)
            if not master or (max_wait_secs is not None and waited + pause > max_wait_secs):
                session.close()
                message = f"Session was not ready after waiting {max_wait_secs} secs"
                if not master:
                    message = "A session that is not the chief's, with no master, would wait for ever"
                raise errors.DeadlineExceededError(None, None, f"{message}. {problem}")
            logging.info("Waiting for the model to be ready. %s", problem)
            time.sleep(pause)

    def _restore(self, session: Session, saver: Any, directory: Path | None, prefix: Path | None, wait: float) -> bool:
        if directory and prefix:
            raise ValueError("Give checkpoint_dir or checkpoint_filename_with_path, not both")
        if saver is not None and prefix:
            saver.restore(session, prefix)
            return True
        if saver is None or not directory:
            return False
        deadline = time.monotonic() + wait
        while (state := get_checkpoint_state(directory)) is None or not state.model_checkpoint_path:
            if time.monotonic() >= deadline:
                return False
            time.sleep(self._recovery_wait_secs)
        saver.restore(session, state.model_checkpoint_path)
        saver.recover_last_checkpoints(state.all_model_checkpoint_paths)
        return True

    def _finish(self, session: Session) -> str | None:
        """Runs the local init op if it can. Returns why the session is not ready, if it is not."""
        if self._local_init_op is not None:
            if problem := _not_ready(session, self._ready_for_local_init_op):
                return problem
            session.run(self._local_init_op, options=self._local_init_options)
        return _not_ready(session, self._ready_op)


def _not_ready(session: Session, ready_op: Any) -> str | None:
    try:
        names = None if ready_op is None else session.run(ready_op)
    except errors.FailedPreconditionError as error:
        return str(error)
    if names is None or np.asarray(names).dtype == np.int32 or not np.size(names):  # int32 is from an assertion
        return None
    return "Variables not initialized: " + ", ".join(name.decode() for name in np.ravel(names))
