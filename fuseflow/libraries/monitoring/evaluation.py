"""Evaluating a checkpoint, and waiting for the next one that a training job writes."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

import fuseflow as tf
from fuseflow.exports import export
from fuseflow.formats.files import Path
from fuseflow.libraries.monitoring.hook_protocol import (
    SessionRunArgs,
    SessionRunContext,
    SessionRunHook,
    SessionRunValues,
)
from fuseflow.libraries.platform import logging

PROGRESS_REPORTS = 10  # in one evaluation


@export("contrib.training.get_or_create_eval_step", "python.training.evaluation._get_or_create_eval_step")
def get_or_create_eval_step() -> Any:
    """The local variable that counts the batches evaluated so far."""
    steps = tf.get_collection(tf.GraphKeys.EVAL_STEP)
    if len(steps) > 1:
        raise ValueError(f"The collection EVAL_STEP must have one item, but it has {len(steps)}")
    if steps:
        return steps[0]
    collections = [tf.GraphKeys.LOCAL_VARIABLES, tf.GraphKeys.EVAL_STEP]
    return tf.get_variable("eval_step", [], tf.int64, tf.zeros_initializer(), None, False, collections)


@export("python.training.evaluation._get_latest_eval_step_value")
def eval_step_after(update_ops: Any) -> tf.Tensor:
    with tf.control_dependencies(tf.nest.flatten(update_ops)):
        return tf.identity(get_or_create_eval_step().read_value())


@export("contrib.training.StopAfterNEvalsHook", "python.training.evaluation._StopAfterNEvalsHook")
class StopAfterNEvalsHook(SessionRunHook):
    """Stops an evaluation after `num_evals` batches. With None, it goes on to the end of the input."""

    def __init__(self, num_evals: int | None, log_progress: bool = True) -> None:
        self._num_evals, self._log_progress = num_evals, log_progress
        self._evals_completed: Any = None

    def _set_evals_completed_tensor(self, updated_eval_step: Any) -> None:
        self._evals_completed = updated_eval_step

    def before_run(self, run_context: SessionRunContext) -> SessionRunArgs:
        return SessionRunArgs(self._evals_completed)

    def after_run(self, run_context: SessionRunContext, run_values: SessionRunValues) -> None:
        done, total = run_values.results, self._num_evals
        if self._log_progress and (done == total or done % max(1, (total or 0) // PROGRESS_REPORTS) == 0):
            logging.info("Evaluation [%s]", done if total is None else f"{done}/{total}")
        if total is not None and done >= total:
            run_context.request_stop()


@export("contrib.training.evaluate_once", "python.training.evaluation._evaluate_once")
def evaluate_once(
    checkpoint_path: Path | None,
    master: str = "",
    scaffold: Any = None,
    eval_ops: Any = None,
    feed_dict: Any = None,
    final_ops: Any = None,
    final_ops_feed_dict: Any = None,
    hooks: Iterable[SessionRunHook] | None = None,
    config: Any = None,
) -> Any:
    """Restores a checkpoint, runs `eval_ops` until a hook or the input ends that, and then runs `final_ops`."""
    step, hooks = get_or_create_eval_step(), list(hooks or ())
    if eval_ops is not None:
        given = list(eval_ops.values()) if isinstance(eval_ops, Mapping) else eval_ops
        eval_ops = [given, count := step.assign_add(1, use_locking=True)]
        for hook in hooks:
            if isinstance(hook, StopAfterNEvalsHook):
                hook._set_evals_completed_tensor(count)
    final = tf.train.FinalOpsHook(final_ops, final_ops_feed_dict)
    creator = tf.train.ChiefSessionCreator(scaffold, master, config, checkpoint_filename_with_path=checkpoint_path)
    logging.info("Evaluating %s", checkpoint_path)
    with tf.train.MonitoredSession(creator, [*hooks, final]) as session:
        while eval_ops is not None and not session.should_stop():
            session.run(eval_ops, feed_dict)
    return final.final_ops_values


@export(
    "contrib.training.wait_for_new_checkpoint",
    "contrib.slim.evaluation.wait_for_new_checkpoint",
    "python.training.checkpoint_utils.wait_for_new_checkpoint",
)
def wait_for_new_checkpoint(
    checkpoint_dir: Path, last_checkpoint: str | None = None, seconds_to_sleep: float = 1, timeout: float | None = None
) -> str | None:
    """The latest checkpoint of a directory once it is not `last_checkpoint`, or None after `timeout` seconds."""
    deadline = math.inf if timeout is None else time.monotonic() + timeout
    while (latest := tf.train.latest_checkpoint(checkpoint_dir)) in (None, last_checkpoint):
        if time.monotonic() + seconds_to_sleep > deadline:
            return None
        time.sleep(seconds_to_sleep)
    return latest


@export(
    "train.checkpoints_iterator",
    "contrib.training.checkpoints_iterator",
    "contrib.slim.evaluation.checkpoints_iterator",
)
def checkpoints_iterator(
    checkpoint_dir: Path,
    min_interval_secs: float = 0,
    timeout: float | None = None,
    timeout_fn: Callable[[], bool] | None = None,
) -> Iterator[str]:
    """Each new latest checkpoint. It ends when none comes for `timeout` seconds, unless `timeout_fn()` is false."""
    last = None
    while True:
        if (latest := wait_for_new_checkpoint(checkpoint_dir, last, timeout=timeout)) is not None:
            last, due = latest, time.monotonic() + min_interval_secs
            yield latest
            time.sleep(max(0, due - time.monotonic()))
        elif timeout_fn is None or timeout_fn():
            return
