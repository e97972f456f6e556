"""The standard hooks. Fetching the global step gives its value after the run, so none needs a second run for it."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np

from fuseflow.exports import export
from fuseflow.formats import messages
from fuseflow.formats.files import Path
from fuseflow.frontend.graph.graph_keys import GraphKeys
from fuseflow.frontend.graph.scopes import get_collection, get_default_graph
from fuseflow.frontend.graphdef.graph_util import write_graph
from fuseflow.frontend.saving.event_files import FileWriterCache
from fuseflow.frontend.saving.meta_graph import export_meta_graph
from fuseflow.frontend.variables.global_step import get_global_step
from fuseflow.libraries.monitoring.hook_protocol import (
    SecondOrStepTimer,
    SessionRunArgs,
    SessionRunContext,
    SessionRunHook,
    SessionRunValues,
)
from fuseflow.libraries.platform import logging

STEP_POLL_SECONDS = 0.5


class _StepHook(SessionRunHook):
    """A hook that follows the global step."""

    def begin(self) -> None:
        self._global_step_tensor = get_global_step()
        if self._global_step_tensor is None:
            raise RuntimeError(f"Global step should be created to use {type(self).__name__}.")

    def before_run(self, run_context: SessionRunContext) -> SessionRunArgs | None:
        return SessionRunArgs(self._global_step_tensor)


@export("train.StopAtStepHook")
class StopAtStepHook(_StepHook):
    """Stops when the global step has grown by `num_steps`, or has reached `last_step`."""

    def __init__(self, num_steps: int | None = None, last_step: int | None = None) -> None:
        if (num_steps is None) == (last_step is None):
            raise ValueError("StopAtStepHook takes exactly one of num_steps and last_step")
        self._num_steps, self._last_step = num_steps, last_step

    def after_create_session(self, session: Any, coord: Any) -> None:
        if self._last_step is None:
            self._last_step = session.run(self._global_step_tensor) + self._num_steps

    def after_run(self, run_context: SessionRunContext, run_values: SessionRunValues) -> None:
        if run_values.results >= self._last_step:
            run_context.request_stop()


@export("train.GlobalStepWaiterHook")
class GlobalStepWaiterHook(_StepHook):
    """Holds back the first run until the global step reaches `wait_until_step`."""

    def __init__(self, wait_until_step: int) -> None:
        self._wait_until_step, self._started = wait_until_step, wait_until_step <= 0

    def before_run(self, run_context: SessionRunContext) -> None:
        while not self._started and run_context.session.run(self._global_step_tensor) < self._wait_until_step:
            time.sleep(STEP_POLL_SECONDS)
        self._started = True


@export("train.StepCounterHook")
class StepCounterHook(_StepHook):
    """Logs the steps done in a second, and writes them as a summary."""

    def __init__(
        self,
        every_n_steps: int | None = 100,
        every_n_secs: float | None = None,
        output_dir: Path | None = None,
        summary_writer: Any = None,
    ) -> None:
        self._timer = SecondOrStepTimer(every_n_secs, every_n_steps)
        self._output_dir, self._summary_writer = output_dir, summary_writer

    def begin(self) -> None:
        super().begin()
        if self._summary_writer is None and self._output_dir:
            self._summary_writer = FileWriterCache.get(self._output_dir)

    def after_run(self, run_context: SessionRunContext, run_values: SessionRunValues) -> None:
        if self._timer.should_trigger_for_step(step := run_values.results):
            seconds, steps = self._timer.update_last_triggered_step(step)
            if seconds:
                report_speed(self._global_step_tensor, step, steps / seconds, self._summary_writer)


def report_speed(global_step: Any, step: int, steps_a_second: float, writer: Any) -> None:
    tag = f"{global_step.op.name}/sec"
    if writer is not None:
        writer.add_summary(messages.Summary(value=[{"tag": tag, "simple_value": steps_a_second}]), step)
    logging.info("%s: %g", tag, steps_a_second)


@export("train.SummarySaverHook")
class SummarySaverHook(_StepHook):
    """Runs `summary_op`, or that of `scaffold`, with the first step and then now and again, and writes the result."""

    def __init__(
        self,
        save_steps: int | None = None,
        save_secs: float | None = None,
        output_dir: Path | None = None,
        summary_writer: Any = None,
        scaffold: Any = None,
        summary_op: Any = None,
    ) -> None:
        if (scaffold is None) == (summary_op is None):
            raise ValueError("SummarySaverHook takes exactly one of scaffold and summary_op")
        self._timer = SecondOrStepTimer(save_secs, save_steps)
        self._output_dir, self._summary_writer = output_dir, summary_writer
        self._scaffold, self._summary_op = scaffold, summary_op

    def begin(self) -> None:
        super().begin()
        if self._summary_writer is None and self._output_dir:
            self._summary_writer = FileWriterCache.get(self._output_dir)
        self._next_step: int | None = None

    def before_run(self, run_context: SessionRunContext) -> SessionRunArgs:
        self._due = self._next_step is None or self._timer.should_trigger_for_step(self._next_step)
        ops = self._summary_op if self._scaffold is None else self._scaffold.summary_op
        summaries = [] if ops is None or not self._due else ops if isinstance(ops, list) else [ops]
        return SessionRunArgs([self._global_step_tensor, *summaries])

    def after_run(self, run_context: SessionRunContext, run_values: SessionRunValues) -> None:
        if self._summary_writer is None:
            return
        step, *summaries = run_values.results
        if self._next_step is None:
            self._summary_writer.add_session_log(messages.SessionLog(status="START"), step)
        if self._due:
            self._timer.update_last_triggered_step(step)
        for summary in summaries:
            self._summary_writer.add_summary(summary, step)
        self._next_step = step + 1

    def end(self, session: Any = None) -> None:
        if self._summary_writer is not None:
            self._summary_writer.flush()


@export("train.CheckpointSaverListener")
class CheckpointSaverListener:
    """Is told when a CheckpointSaverHook begins, saves and ends."""

    def begin(self) -> None:
        """Called once, while ops can still be added."""

    def before_save(self, session: Any, global_step_value: int) -> None:
        """Called before each checkpoint is written."""

    def after_save(self, session: Any, global_step_value: int) -> bool | None:
        """Called after each checkpoint is written. Returning True stops the training."""
        return None

    def end(self, session: Any, global_step_value: int) -> None:
        """Called after the last checkpoint."""


@export("train.CheckpointSaverHook")
class CheckpointSaverHook(_StepHook):
    """Saves when the session starts, every so many seconds or steps, and when it ends."""

    def __init__(
        self,
        checkpoint_dir: Path,
        save_secs: float | None = None,
        save_steps: int | None = None,
        saver: Any = None,
        checkpoint_basename: str = "model.ckpt",
        scaffold: Any = None,
        listeners: Iterable[CheckpointSaverListener] | None = None,
    ) -> None:
        if saver is not None and scaffold is not None:
            raise ValueError("CheckpointSaverHook takes a saver or a scaffold, not both")
        self._timer = SecondOrStepTimer(save_secs, save_steps)
        self._checkpoint_dir = os.fsdecode(checkpoint_dir)
        self._save_path = os.path.join(self._checkpoint_dir, checkpoint_basename)
        self._saver, self._scaffold, self._listeners = saver, scaffold, list(listeners or ())

    def begin(self) -> None:
        super().begin()
        self._summary_writer = FileWriterCache.get(self._checkpoint_dir)
        for listener in self._listeners:
            listener.begin()

    def after_create_session(self, session: Any, coord: Any) -> None:
        if self._saver is None:
            savers = get_collection(GraphKeys.SAVERS) if self._scaffold is None else [self._scaffold.saver]
            if len(savers) != 1:
                raise RuntimeError(f"CheckpointSaverHook needs a saver, or one in the collection, not {len(savers)}")
            self._saver = savers[0]
        describe_graph(session.graph, self._saver, self._checkpoint_dir, self._summary_writer)
        self._save(session, session.run(self._global_step_tensor))

    def after_run(self, run_context: SessionRunContext, run_values: SessionRunValues) -> None:
        step = run_values.results
        if self._timer.should_trigger_for_step(step) and self._save(run_context.session, step):
            run_context.request_stop()

    def end(self, session: Any) -> None:
        step = session.run(self._global_step_tensor)
        if step != self._timer.last_triggered_step():
            self._save(session, step)
        for listener in self._listeners:
            listener.end(session, step)

    def _save(self, session: Any, step: int) -> bool:
        """Returns whether a listener asks to stop."""
        self._timer.update_last_triggered_step(step)
        logging.info("Saving checkpoints for %d into %s.", step, self._save_path)
        for listener in self._listeners:
            listener.before_save(session, step)
        self._saver.save(session, self._save_path, global_step=step)
        log = messages.SessionLog(status="CHECKPOINT", checkpoint_path=self._save_path)
        self._summary_writer.add_session_log(log, step)
        return any([listener.after_save(session, step) for listener in self._listeners])  # noqa: C419


def describe_graph(graph: Any, saver: Any, directory: str | None, writer: Any) -> None:
    """Leaves the finished graph where people and TensorBoard look for it."""
    graph_def = graph.as_graph_def(add_shapes=True)
    if directory:
        write_graph(graph_def, directory, "graph.pbtxt")
    if writer is not None:
        writer.add_graph(graph_def)
        saver_def = getattr(saver, "saver_def", None)
        writer.add_meta_graph(export_meta_graph(graph_def=graph_def, saver_def=saver_def, graph=graph))


@export("train.LoggingTensorHook")
class LoggingTensorHook(SessionRunHook):
    """Logs the values of `tensors`: a list, or a dictionary by label, of tensors or their names."""

    def __init__(
        self,
        tensors: Any,
        every_n_iter: int | None = None,
        every_n_secs: float | None = None,
        at_end: bool = False,
        formatter: Callable[[dict[Any, Any]], str] | None = None,
    ) -> None:
        if every_n_iter is not None and every_n_iter <= 0:
            raise ValueError(f"every_n_iter must be positive, not {every_n_iter}")
        only_at_end = at_end and every_n_iter is None and every_n_secs is None
        self._timer = None if only_at_end else SecondOrStepTimer(every_n_secs, every_n_iter)
        self._tensors = dict(sorted(tensors.items())) if isinstance(tensors, Mapping) else {x: x for x in tensors}
        self._at_end, self._formatter = at_end, formatter

    def begin(self) -> None:
        if self._timer is not None:
            self._timer.reset()
        self._iter_count = 0
        graph = get_default_graph()
        self._current_tensors = {
            label: graph.as_graph_element(f"{x}:0" if isinstance(x, str) and ":" not in x else x)
            for label, x in self._tensors.items()
        }

    def before_run(self, run_context: SessionRunContext) -> SessionRunArgs | None:
        self._should_trigger = self._timer is not None and self._timer.should_trigger_for_step(self._iter_count)
        return SessionRunArgs(self._current_tensors) if self._should_trigger else None

    def after_run(self, run_context: SessionRunContext, run_values: SessionRunValues) -> None:
        if self._should_trigger:
            self._log_tensors(run_values.results)
        self._iter_count += 1

    def end(self, session: Any) -> None:
        if self._at_end:
            self._log_tensors(session.run(self._current_tensors))

    def _log_tensors(self, values: dict[Any, Any]) -> None:
        seconds = None if self._timer is None else self._timer.update_last_triggered_step(self._iter_count)[0]
        with np.printoptions(suppress=True):
            if self._formatter is not None:
                logging.info(self._formatter(values))
            else:
                text = ", ".join(f"{label} = {values[label]!s}" for label in self._tensors)
                logging.info("%s", text if seconds is None else f"{text} ({seconds:.3f} sec)")


@export("train.NanLossDuringTrainingError")
class NanLossDuringTrainingError(RuntimeError):
    def __str__(self) -> str:
        return "NaN loss during training."


@export("train.NanTensorHook")
class NanTensorHook(SessionRunHook):
    """Raises if the loss is NaN, or else only stops."""

    def __init__(self, loss_tensor: Any, fail_on_nan_loss: bool = True) -> None:
        self._loss_tensor, self._fail_on_nan_loss = loss_tensor, fail_on_nan_loss

    def before_run(self, run_context: SessionRunContext) -> SessionRunArgs:
        return SessionRunArgs(self._loss_tensor)

    def after_run(self, run_context: SessionRunContext, run_values: SessionRunValues) -> None:
        if np.isnan(run_values.results).any():
            if self._fail_on_nan_loss:
                raise NanLossDuringTrainingError
            logging.warning("Stopping, since the loss is NaN.")
            run_context.request_stop()


@export("train.FinalOpsHook")
class FinalOpsHook(SessionRunHook):
    """Runs `final_ops` at the end, and keeps the result in `final_ops_values`."""

    def __init__(self, final_ops: Any, final_ops_feed_dict: Any = None) -> None:
        self._final_ops, self._feed_dict = final_ops, final_ops_feed_dict
        self.final_ops_values: Any = None

    def end(self, session: Any) -> None:
        if self._final_ops is not None:
            self.final_ops_values = session.run(self._final_ops, self._feed_dict)


@export("train.FeedFnHook")
class FeedFnHook(SessionRunHook):
    """Adds the dictionary that `feed_fn()` gives to the feeds of each run."""

    def __init__(self, feed_fn: Callable[[], Any]) -> None:
        self.feed_fn = feed_fn

    def before_run(self, run_context: SessionRunContext) -> SessionRunArgs:
        return SessionRunArgs(None, self.feed_fn())
