"""An Estimator's training loop, and the hooks that its RunConfig asks for."""

from __future__ import annotations

from typing import Any

import fuseflow as tf
from fuseflow.libraries.estimator.run_config import RunConfig
from fuseflow.libraries.estimator.spec import EstimatorSpec


def _chief_hooks(spec: EstimatorSpec, config: RunConfig, hooks: list[Any], listeners: list[Any]) -> list[Any]:
    """The spec's, after one that saves checkpoints unless the program has brought its own."""
    if strangers := [each for each in listeners if not isinstance(each, tf.train.CheckpointSaverListener)]:
        raise TypeError(f"A saving listener must be a CheckpointSaverListener, not {strangers[0]!r}")
    own = list(spec.training_chief_hooks)
    savers = [hook for hook in hooks + own if isinstance(hook, tf.train.CheckpointSaverHook)]
    periods = config.save_checkpoints_secs or None, config.save_checkpoints_steps or None
    if not savers and any(periods):
        savers = [tf.train.CheckpointSaverHook(config.model_dir, *periods, scaffold=spec.scaffold)]
        own = savers + own
    if listeners and not savers:
        raise ValueError("saving_listeners need checkpoints: set save_checkpoints_steps or save_checkpoints_secs")
    if savers:
        savers[0]._listeners += [each for each in listeners if each not in savers[0]._listeners]
    return own


def train_on(spec: EstimatorSpec, config: RunConfig, hooks: list[Any], listeners: list[Any]) -> Any:
    """Gives the last step's loss."""
    if not any(summary.op.name == "loss" for summary in tf.get_collection(tf.GraphKeys.SUMMARIES)):
        tf.summary.scalar("loss", spec.loss)
    tf.add_to_collection(tf.GraphKeys.LOSSES, spec.loss)
    hooks = [*hooks, tf.train.NanTensorHook(spec.loss)]
    if config.log_step_count_steps:
        shown = {"loss": spec.loss, "step": tf.train.get_global_step()}
        hooks.append(tf.train.LoggingTensorHook(shown, every_n_iter=config.log_step_count_steps))
    hooks += spec.training_hooks
    if not spec.scaffold.saver and not tf.get_collection(tf.GraphKeys.SAVERS):
        saver = tf.train.Saver(
            sharded=True,
            max_to_keep=config.keep_checkpoint_max,
            keep_checkpoint_every_n_hours=config.keep_checkpoint_every_n_hours,
            defer_build=True,
            save_relative_paths=True,
        )
        tf.add_to_collection(tf.GraphKeys.SAVERS, saver)
    loss = None
    with tf.train.MonitoredTrainingSession(
        config.master,
        config.is_chief,
        config.model_dir,
        spec.scaffold,
        hooks,
        _chief_hooks(spec, config, hooks, listeners),
        save_checkpoint_secs=0,
        save_summaries_steps=config.save_summary_steps,
        config=config.session_config,
        log_step_count_steps=config.log_step_count_steps,
        max_wait_secs=config.session_creation_timeout_secs,
    ) as session:
        while not session.should_stop():
            _, loss = session.run([spec.train_op, spec.loss])
    if loss is None:
        tf.logging.warning("Training made no step. The input may be empty.")
    return loss
