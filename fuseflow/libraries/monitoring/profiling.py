"""`tf.train.ProfilerHook`."""

from __future__ import annotations

from typing import Any

import fuseflow as tf
from fuseflow.api.tensorflow_modules import find_module
from fuseflow.exports import export
from fuseflow.formats import paths
from fuseflow.formats.files import Path
from fuseflow.libraries.monitoring.hook_protocol import (
    SecondOrStepTimer,
    SessionRunArgs,
    SessionRunContext,
    SessionRunValues,
)
from fuseflow.libraries.monitoring.hooks import _StepHook


@export("train.ProfilerHook")
class ProfilerHook(_StepHook):
    """Traces a step now and again, but never the first, into `timeline-STEP.json` for Chrome's trace viewer."""

    def __init__(
        self,
        save_steps: int | None = None,
        save_secs: float | None = None,
        output_dir: Path = "",
        show_dataflow: bool = True,
        show_memory: bool = False,
    ) -> None:
        self._timer, self._output_dir = SecondOrStepTimer(save_secs, save_steps), output_dir or "."
        self._shown = show_dataflow, show_memory

    def begin(self) -> None:
        super().begin()
        self._writer = tf.summary.FileWriterCache.get(self._output_dir)
        self._next_step: Any = None

    def before_run(self, run_context: SessionRunContext) -> SessionRunArgs:
        self._due = self._next_step is not None and self._timer.should_trigger_for_step(self._next_step)
        options = tf.RunOptions(trace_level=tf.RunOptions.FULL_TRACE) if self._due else None
        return SessionRunArgs(self._global_step_tensor, options=options)

    def after_run(self, run_context: SessionRunContext, run_values: SessionRunValues) -> None:
        step = run_values.results
        if self._next_step is None:
            self._timer.update_last_triggered_step(step - 1)
        if self._due:
            self._timer.update_last_triggered_step(step)
            timeline = find_module("tensorflow.python.client.timeline").Timeline(run_values.run_metadata.step_stats)
            with tf.gfile.GFile(paths.join(self._output_dir, f"timeline-{step}.json"), "w") as file:
                file.write(timeline.generate_chrome_trace_format(*self._shown))
            self._writer.add_run_metadata(run_values.run_metadata, f"step_{step}")
        self._next_step = step + 1
