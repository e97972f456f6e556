"""`train_and_evaluate`: in one process, or as whichever task of a cluster TF_CONFIG names."""

from __future__ import annotations

import os
import time
from collections import namedtuple
from collections.abc import Callable, Iterable
from typing import Any, Self

import fuseflow as tf
from fuseflow.exports import export
from fuseflow.libraries.estimator.estimator import Estimator
from fuseflow.libraries.estimator.exporters import Exporter
from fuseflow.libraries.estimator.spec import checked_hooks
from fuseflow.libraries.monitoring.hooks import CheckpointSaverListener

POLL_SECONDS = 1  # how often an evaluator looks for a new checkpoint, at most


def _check(input_fn: Any, **counts: int | None) -> None:
    if not callable(input_fn):
        raise TypeError(f"input_fn must be a function, not {input_fn!r}")
    for name, count in counts.items():
        if count is not None and (count < 0 or (count == 0 and name.endswith("steps"))):
            raise ValueError(f"{name} cannot be {count}")


@export("estimator.TrainSpec")
class TrainSpec(namedtuple("TrainSpec", "input_fn max_steps hooks")):
    def __new__(cls, input_fn: Callable[..., Any], max_steps: int | None = None, hooks: Any = None) -> Self:
        _check(input_fn, max_steps=max_steps)
        return super().__new__(cls, input_fn, max_steps, tuple(checked_hooks(hooks)))


@export("estimator.EvalSpec")
class EvalSpec(namedtuple("EvalSpec", "input_fn steps name hooks exporters start_delay_secs throttle_secs")):
    """A new checkpoint is evaluated if `throttle_secs` have passed since the last evaluation, or if it is the last."""

    def __new__(
        cls,
        input_fn: Callable[..., Any],
        steps: int | None = 100,
        name: str | None = None,
        hooks: Iterable[Any] | None = None,
        exporters: Any = None,
        start_delay_secs: int = 120,
        throttle_secs: int = 600,
    ) -> Self:
        _check(input_fn, steps=steps, start_delay_secs=start_delay_secs, throttle_secs=throttle_secs)
        found = (exporters,) if isinstance(exporters, Exporter) else tuple(exporters or ())
        if not isinstance(name, str | None) or not all(isinstance(each, Exporter) for each in found):
            raise TypeError(f"An EvalSpec's name must be a string and its exporters Exporters: {name!r}, {exporters!r}")
        names = [each.name for each in found]
        if not all(names) or len(set(names)) < len(names):
            raise ValueError(f"Each exporter needs a name of its own, but they are {names}")
        return super().__new__(
            cls, input_fn, steps, name, tuple(checked_hooks(hooks)), found, start_delay_secs, throttle_secs
        )


class _Evaluator(CheckpointSaverListener):
    """Evaluates and exports new checkpoints: as they are saved in this process, or when it is asked to look."""

    def __init__(self, estimator: Estimator, spec: EvalSpec, max_steps: int | None) -> None:
        self.estimator, self.spec, self.max_steps = estimator, spec, max_steps
        self.outcome: tuple[dict[str, Any] | None, list[Any]] = None, []
        self.checkpoint: str | None = None
        self.is_final = False

    def look(self) -> None:
        estimator, spec, latest = self.estimator, self.spec, self.estimator.latest_checkpoint()
        if latest in (None, self.checkpoint):
            return
        results = estimator.evaluate(spec.input_fn, spec.steps, spec.hooks, latest, spec.name)
        self.checkpoint = latest
        self.is_final = self.max_steps is not None and results[tf.GraphKeys.GLOBAL_STEP] >= self.max_steps
        folders = {each: os.path.join(estimator.model_dir, "export", each.name) for each in spec.exporters}
        exports = [each.export(estimator, folder, latest, results, self.is_final) for each, folder in folders.items()]
        self.outcome = results, exports

    def begin(self) -> None:
        self.timer, self.has_started = tf.train.SecondOrStepTimer(every_secs=self.spec.throttle_secs), False

    def after_save(self, session: Any, global_step_value: int) -> None:
        # The first checkpoint is saved before any step.
        if self.has_started and self.timer.should_trigger_for_step(global_step_value):
            self.timer.update_last_triggered_step(global_step_value)
            self.look()
        self.has_started = True

    def end(self, session: Any, global_step_value: int) -> None:
        self.look()

    def keep_looking(self) -> None:
        time.sleep(self.spec.start_delay_secs)
        while True:
            started = time.monotonic()
            self.look()
            if self.is_final:
                return
            time.sleep(max(started + self.spec.throttle_secs - time.monotonic(), POLL_SECONDS))


@export("estimator.train_and_evaluate")
def train_and_evaluate(estimator: Estimator, train_spec: TrainSpec, eval_spec: EvalSpec) -> Any:
    """In one process it gives the last evaluation's results and exports. In a cluster it gives None."""
    for value, kind in ((estimator, Estimator), (train_spec, TrainSpec), (eval_spec, EvalSpec)):
        if not isinstance(value, kind):
            raise TypeError(f"train_and_evaluate needs a {kind.__name__}, not {value!r}")
    config, evaluator = estimator.config, _Evaluator(estimator, eval_spec, train_spec.max_steps)
    if config.task_type == "evaluator":
        if config.task_id:
            raise ValueError(f"A cluster has one evaluator, but this one has the index {config.task_id}")
        return evaluator.keep_looking()
    if config.cluster_spec:
        server = tf.train.Server(config.cluster_spec, config.task_type, config.task_id, config=config.session_config)
        if config.task_type == "ps":
            return server.join()
    listeners = [evaluator] if not config.cluster_spec or config.task_type == "master" else []
    options = {"max_steps": train_spec.max_steps, "saving_listeners": listeners}
    estimator.train(input_fn=train_spec.input_fn, hooks=list(train_spec.hooks), **options)
    return None if config.cluster_spec else evaluator.outcome
