"""What a hook is, what it is given, and the timer by which most hooks act."""

from __future__ import annotations

import time
from typing import Any, NamedTuple

from fuseflow.exports import export


@export("train.SessionRunArgs")
class SessionRunArgs(NamedTuple):
    """What to add to a call of `run`."""

    fetches: Any
    feed_dict: Any = None
    options: Any = None


@export("train.SessionRunValues")
class SessionRunValues(NamedTuple):
    """`results` has the values of the fetches that the hook asked for."""

    results: Any
    options: Any
    run_metadata: Any


@export("train.SessionRunContext")
class SessionRunContext:
    """One call of `run`. Its `session` runs no hooks."""

    def __init__(self, original_args: SessionRunArgs | None, session: Any) -> None:
        self.original_args, self.session, self.stop_requested = original_args, session, False

    def request_stop(self) -> None:
        self.stop_requested = True


@export("train.SessionRunHook")
class SessionRunHook:
    """Is told of each stage in the life of a monitored session."""

    def begin(self) -> None:
        """Called once, while ops can still be added to the default graph."""

    def after_create_session(self, session: Any, coord: Any) -> None:
        """Called for each new session, whose variables have their values."""

    def before_run(self, run_context: SessionRunContext) -> SessionRunArgs | None:
        """May return fetches and feeds to add to the run."""
        return None

    def after_run(self, run_context: SessionRunContext, run_values: SessionRunValues) -> None:
        """Called after each run that raised nothing."""

    def end(self, session: Any) -> None:
        """Called before the session closes, unless an error is closing it."""


@export("train.SecondOrStepTimer")
class SecondOrStepTimer:
    """Is due at first, and then whenever so many seconds or steps have passed since it was last updated."""

    def __init__(self, every_secs: float | None = None, every_steps: int | None = None) -> None:
        if (every_secs is None) == (every_steps is None):
            raise ValueError(f"Give either seconds or steps, not {every_secs} seconds and {every_steps} steps")
        self._every_secs, self._every_steps = every_secs, every_steps
        self.reset()

    def reset(self) -> None:
        self._step: int | None = None
        self._time = 0.0

    def should_trigger_for_step(self, step: int) -> bool:
        if self._step is None or self._step == step:
            return self._step is None
        if self._every_steps is not None:
            return bool(step >= self._step + self._every_steps)
        return time.monotonic() >= self._time + (self._every_secs or 0)

    def update_last_triggered_step(self, step: int) -> tuple[Any, Any]:
        """Gives the seconds and the steps since the last update, or two Nones for the first."""
        now = time.monotonic()
        elapsed = (None, None) if self._step is None else (now - self._time, step - self._step)
        self._step, self._time = step, now
        return elapsed

    def last_triggered_step(self) -> int | None:
        return self._step
