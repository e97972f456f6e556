"""Hooks that end training by what the evaluations so far have shown."""

from __future__ import annotations

import operator
import time
from collections.abc import Callable
from typing import Any

import fuseflow as tf
from fuseflow.exports import export, export_names
from fuseflow.libraries.estimator.estimator import Estimator, saved_global_step
from fuseflow.libraries.estimator.results import read_eval_metrics
from fuseflow.libraries.monitoring.hook_protocol import SessionRunHook


class _StopWhen(SessionRunHook):
    """The chief asks `should_stop` now and then, and tells the other workers through a variable."""

    def __init__(self, should_stop: Callable[[], bool] | None, secs: float | None, steps: int | None) -> None:
        self._should_stop, self._timer = should_stop, tf.train.SecondOrStepTimer(secs, steps)

    def begin(self) -> None:
        with tf.variable_scope("signal_early_stopping", reuse=tf.AUTO_REUSE):
            options: dict[str, Any] = {"initializer": tf.constant_initializer(False), "trainable": False}
            self._signal = tf.get_variable("STOP", [], tf.bool, **options)
        self._raise, self._step = tf.assign(self._signal, True), tf.train.get_global_step()

    def before_run(self, run_context: Any) -> Any:
        return tf.train.SessionRunArgs(self._signal if self._should_stop is None else self._step)

    def after_run(self, run_context: Any, run_values: Any) -> None:
        if self._should_stop is None:
            if run_values.results:
                run_context.request_stop()
        elif self._timer.should_trigger_for_step(step := run_values.results):
            self._timer.update_last_triggered_step(step)
            if self._should_stop():
                tf.logging.info("Stopping early, at step %d.", step)
                run_context.session.run(self._raise)
                run_context.request_stop()


@export("estimator.experimental.make_early_stopping_hook", "contrib.estimator.make_early_stopping_hook")
def make_early_stopping_hook(
    estimator: Estimator,
    should_stop_fn: Callable[[], bool],
    run_every_secs: float | None = 60,
    run_every_steps: int | None = None,
) -> Any:
    """Ends training, on every worker, once `should_stop_fn()` is true. Exactly one of the periods must be set."""
    if not isinstance(estimator, Estimator):
        raise TypeError(f"Early stopping needs an Estimator, not {estimator!r}")
    return _StopWhen(should_stop_fn if estimator.config.is_chief else None, run_every_secs, run_every_steps)


def _history(estimator: Estimator, eval_dir: str | None, metric: str, min_steps: int) -> list[tuple[int, float]]:
    results = read_eval_metrics(eval_dir or estimator.eval_dir())
    return [(step, values[metric]) for step, values in results.items() if step >= min_steps]


def _past_threshold(is_past: Callable[[float, float], bool]) -> Callable[..., Any]:
    def hook(
        estimator: Estimator,
        metric_name: str,
        threshold: float,
        eval_dir: str | None = None,
        min_steps: int = 0,
        run_every_secs: float | None = 60,
        run_every_steps: int | None = None,
    ) -> Any:
        """Ends training once an evaluation from `min_steps` on has passed the threshold."""

        def should_stop() -> bool:
            return any(is_past(x, threshold) for _, x in _history(estimator, eval_dir, metric_name, min_steps))

        return make_early_stopping_hook(estimator, should_stop, run_every_secs, run_every_steps)

    return hook


def _without_progress(
    is_better: Callable[[float, float], bool], estimator: Estimator, metric: str, patience: int, *settings: Any
) -> Any:
    eval_dir, min_steps, *periods = settings

    def should_stop() -> bool:
        best = None
        for step, value in _history(estimator, eval_dir, metric, min_steps):
            if best is None or is_better(value, best[1]):
                best = step, value
            if step - best[0] >= patience:
                return True
        return False

    return make_early_stopping_hook(estimator, should_stop, *periods)


stop_if_higher_hook, stop_if_lower_hook = _past_threshold(operator.gt), _past_threshold(operator.lt)


def stop_if_no_increase_hook(
    estimator: Estimator,
    metric_name: str,
    max_steps_without_increase: int,
    eval_dir: str | None = None,
    min_steps: int = 0,
    run_every_secs: float | None = 60,
    run_every_steps: int | None = None,
) -> Any:
    """Ends training once an evaluation is that many steps later than the one with the highest value."""
    settings = eval_dir, min_steps, run_every_secs, run_every_steps
    return _without_progress(operator.gt, estimator, metric_name, max_steps_without_increase, *settings)


def stop_if_no_decrease_hook(
    estimator: Estimator,
    metric_name: str,
    max_steps_without_decrease: int,
    eval_dir: str | None = None,
    min_steps: int = 0,
    run_every_secs: float | None = 60,
    run_every_steps: int | None = None,
) -> Any:
    """Ends training once an evaluation is that many steps later than the one with the lowest value."""
    settings = eval_dir, min_steps, run_every_secs, run_every_steps
    return _without_progress(operator.lt, estimator, metric_name, max_steps_without_decrease, *settings)


export_names(
    __name__,
    "stop_if_higher_hook stop_if_lower_hook stop_if_no_decrease_hook stop_if_no_increase_hook",
    "estimator.experimental",
    "contrib.estimator",
)


class _StopAtCheckpoint(SessionRunHook):
    def __init__(self, model_dir: str, last_step: int, wait_secs: float) -> None:
        self._model_dir, self._last_step, self._wait_secs = model_dir, last_step, wait_secs

    def before_run(self, run_context: Any) -> Any:
        return tf.train.SessionRunArgs(tf.train.get_global_step(run_context.session.graph))

    def after_run(self, run_context: Any, run_values: Any) -> None:
        if run_values.results < self._last_step:
            return
        if saved_global_step(self._model_dir) >= self._last_step:
            run_context.request_stop()
        else:
            time.sleep(self._wait_secs)


@export("estimator.experimental.make_stop_at_checkpoint_step_hook")
def make_stop_at_checkpoint_step_hook(
    estimator: Estimator, last_step: int, wait_after_file_check_secs: float = 30
) -> Any:
    """Stops the chief at `last_step`, and the other workers once the chief has saved that step."""
    if estimator.config.is_chief:
        return tf.train.StopAtStepHook(last_step=last_step)
    return _StopAtCheckpoint(estimator.model_dir, last_step, wait_after_file_check_secs)
