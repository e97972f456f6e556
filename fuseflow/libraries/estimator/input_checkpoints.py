"""Lets an Estimator's input go on where it had stopped."""

from __future__ import annotations

import os
from typing import Any

import fuseflow as tf
from fuseflow.exports import export
from fuseflow.frontend.data.iterators import GLOBAL_ITERATORS
from fuseflow.frontend.data.positions import SaveableIterator
from fuseflow.libraries.monitoring.hook_protocol import SessionRunHook


@export("data.experimental.CheckpointInputPipelineHook", "contrib.data.CheckpointInputPipelineHook")
class CheckpointInputPipelineHook(SessionRunHook):
    """Saves the places of the graph's iterators as often as the model, in files of their own for each worker."""

    def __init__(self, estimator: Any) -> None:
        config = self._config = estimator.config
        self._name = f"input_{config.task_type}_{config.task_id}" if config.num_worker_replicas > 1 else "input"

    def begin(self) -> None:
        config = self._config
        saveables = [SaveableIterator(x, x.name, "-state") for x in tf.get_collection(GLOBAL_ITERATORS)]
        self._saver = tf.train.Saver(saveables, sharded=True)
        self._timer = tf.train.SecondOrStepTimer(config.save_checkpoints_secs, config.save_checkpoints_steps)

    def _save(self, session: Any, step: int) -> None:
        self._timer.update_last_triggered_step(step)
        path = os.path.join(self._config.model_dir, f"{self._name}.ckpt")
        self._saver.save(session, path, step, f"checkpoint_{self._name}", write_meta_graph=False)

    def after_create_session(self, session: Any, coord: Any) -> None:
        self._is_restored = False  # not yet, since a later hook may still start an iterator

    def before_run(self, run_context: Any) -> Any:
        session = run_context.session
        if not self._is_restored:
            self._is_restored = True
            if path := tf.train.latest_checkpoint(self._config.model_dir, f"checkpoint_{self._name}"):
                self._saver.restore(session, path)
            self._timer.update_last_triggered_step(session.run(tf.train.get_global_step(session.graph)))
        return tf.train.SessionRunArgs(tf.train.get_global_step(session.graph))

    def after_run(self, run_context: Any, run_values: Any) -> None:
        if self._timer.should_trigger_for_step(run_values.results):
            self._save(run_context.session, run_values.results)

    def end(self, session: Any) -> None:
        if self._is_restored:
            self._save(session, session.run(tf.train.get_global_step(session.graph)))
