"""The Estimator. Each of its jobs builds a new graph from the input function and the model function."""

from __future__ import annotations

import contextlib
import copy
import os
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, NamedTuple, Self

import fuseflow as tf
from fuseflow.exports import export
from fuseflow.libraries.estimator.exporting import export_model
from fuseflow.libraries.estimator.results import write_results
from fuseflow.libraries.estimator.run_config import RunConfig
from fuseflow.libraries.estimator.spec import LOSS_METRIC_KEY, EstimatorSpec, ModeKeys, checked_hooks
from fuseflow.libraries.estimator.training import train_on
from fuseflow.libraries.internals.decorators import fn_args
from fuseflow.libraries.monitoring.hook_protocol import SessionRunHook

_MODEL_ARGUMENTS = {"features", "labels", "mode", "params", "config", "self"}


class _Fields(NamedTuple):
    ckpt_to_initialize_from: Any
    vars_to_warm_start: Any
    var_name_to_vocab_info: Any
    var_name_to_prev_var_name: Any


@export("estimator.WarmStartSettings")
class WarmStartSettings(_Fields):
    """The arguments of `tf.train.warm_start`."""

    def __new__(
        cls,
        ckpt_to_initialize_from: Any,
        vars_to_warm_start: Any = ".*",
        var_name_to_vocab_info: Mapping[str, Any] | None = None,
        var_name_to_prev_var_name: Mapping[str, str] | None = None,
    ) -> Self:
        if not ckpt_to_initialize_from:
            raise ValueError("WarmStartSettings needs a ckpt_to_initialize_from")
        names = var_name_to_vocab_info or {}, var_name_to_prev_var_name or {}
        return super().__new__(cls, ckpt_to_initialize_from, vars_to_warm_start, *names)


def _warm_start_settings(source: Any) -> WarmStartSettings | None:
    if source is None or isinstance(source, WarmStartSettings):
        return source
    if not isinstance(source, str | bytes | os.PathLike):
        raise ValueError(f"warm_start_from must be a path or WarmStartSettings, not {source!r}")
    in_saved_model = os.path.join(path := os.fsdecode(source), "variables", "variables")
    return WarmStartSettings(in_saved_model if tf.gfile.Exists(f"{in_saved_model}.index") else path)


@export("python.estimator.util._DatasetInitializerHook")
class DatasetInitializerHook(SessionRunHook):
    def __init__(self, iterator: Any) -> None:
        self._iterator = iterator

    def begin(self) -> None:
        self._initializer = self._iterator.initializer

    def after_create_session(self, session: Any, coord: Any) -> None:
        session.run(self._initializer)


@export("python.estimator.util.parse_input_fn_result")
def parse_input_fn_result(result: Any) -> tuple[Any, Any, list[Any]]:
    """The features, the labels or None, and the hooks that start them."""
    hooks = []
    if isinstance(result, tf.data.Dataset):
        hooks.append(DatasetInitializerHook(iterator := tf.data.make_initializable_iterator(result)))
        result = iterator.get_next()
    if not isinstance(result, list | tuple):
        return result, None, hooks
    if len(result) != 2:
        raise ValueError(f"An input function must give features, or features and labels, not {len(result)} things")
    return result[0], result[1], hooks


@export("python.estimator.estimator._load_global_step_from_checkpoint_dir")
def saved_global_step(checkpoint_dir: str) -> int:
    """That of the latest checkpoint, or 0 if there is none."""
    path = tf.train.latest_checkpoint(checkpoint_dir)
    return int(tf.train.load_variable(path, tf.GraphKeys.GLOBAL_STEP)) if path else 0


def call_with_named(function: Callable[..., Any], **offered: Any) -> Any:
    """Gives a function those of the arguments that it names."""
    named = fn_args(function)
    return function(**{name: value for name, value in offered.items() if name in named})


@export("python.estimator.estimator._verify_model_fn_args")
def check_model_fn(model_fn: Any, params: Any) -> None:
    if model_fn is None:
        raise ValueError("An Estimator needs a model_fn")
    named = set(fn_args(model_fn))
    if "features" not in named or named - _MODEL_ARGUMENTS:
        raise ValueError(f"A model_fn takes features, and any of labels, mode, params and config, not {sorted(named)}")
    if params is not None and "params" not in named:
        raise ValueError("The Estimator was given params, but its model_fn has no such argument")


def _check_steps(**counts: int | None) -> None:
    for name, count in counts.items():
        if count is not None and count <= 0:
            raise ValueError(f"{name} must be positive, not {count}")


def _chosen(predictions: Any, keys: Iterable[str] | None) -> Any:
    if not keys:
        return predictions
    if not isinstance(predictions, Mapping):
        raise ValueError("predict_keys needs predictions that are a dictionary")
    if not (chosen := {key: value for key, value in predictions.items() if key in keys}):
        raise ValueError(f"None of the predict_keys {keys} is among the predictions {list(predictions)}")
    return chosen


def _examples(batch: Any) -> Iterable[Any]:
    if not isinstance(batch, Mapping):
        return batch
    if len({len(values) for values in batch.values()}) > 1:
        raise ValueError(f"The predictions differ in their batch size: { {key: len(x) for key, x in batch.items()} }")
    return (dict(zip(batch, values)) for values in zip(*batch.values()))


@export("estimator.Estimator")
class Estimator:
    """All its state is in `model_dir`, by default a new temporary folder: each job starts from the last checkpoint."""

    def __init__(
        self,
        model_fn: Callable[..., Any],
        model_dir: Any = None,
        config: RunConfig | None = None,
        params: Any = None,
        warm_start_from: Any = None,
    ) -> None:
        if not isinstance(config := RunConfig() if config is None else config, RunConfig):
            raise ValueError(f"config must be a RunConfig, not {config!r}")
        folders = {os.fsdecode(folder) for folder in (model_dir, config.model_dir) if folder is not None}
        if len(folders) > 1:
            raise ValueError(f"The Estimator and its RunConfig have different model_dirs: {sorted(folders)}")
        check_model_fn(model_fn, params)
        if not folders:
            folders.add(tempfile.mkdtemp())
            tf.logging.warning("The model's folder is a temporary one: %s", *folders)
        self._model_dir = folders.pop()
        self._session_config = config.session_config or tf.ConfigProto(allow_soft_placement=True)
        self._config = config.replace(model_dir=self._model_dir, session_config=self._session_config)
        self._model_fn, self._params = model_fn, copy.deepcopy(params or {})
        self._warm_start_settings = _warm_start_settings(warm_start_from)

    model_dir = property(lambda self: self._model_dir)
    config = property(lambda self: copy.copy(self._config))
    params = property(lambda self: copy.deepcopy(self._params))

    @property
    def model_fn(self) -> Callable[..., EstimatorSpec]:
        """The model function with its params bound."""
        return lambda features, labels, mode, config: self._call_model_fn(features, labels, mode, config)

    def latest_checkpoint(self) -> str | None:
        return tf.train.latest_checkpoint(self._model_dir)

    def eval_dir(self, name: str | None = None) -> str:
        return os.path.join(self._model_dir, f"eval_{name}" if name else "eval")

    def _needed_checkpoint(self, path: Any = None) -> str:
        if not (path := path or self.latest_checkpoint()):
            raise ValueError(f"Could not find a trained model in the model_dir {self._model_dir}")
        return os.fsdecode(path)

    def get_variable_names(self) -> list[str]:
        return [name for name, _ in tf.train.list_variables(self._needed_checkpoint())]

    def get_variable_value(self, name: str) -> Any:
        return tf.train.load_variable(self._needed_checkpoint(), name)

    def _params_for(self, mode: str) -> Any:
        return self.params

    def _call_input_fn(self, input_fn: Callable[..., Any], mode: str) -> Any:
        with tf.device("/cpu:0"):
            return call_with_named(input_fn, mode=mode, params=self._params_for(mode), config=self.config)

    def _call_model_fn(self, features: Any, labels: Any, mode: str, config: RunConfig) -> EstimatorSpec:
        if labels is not None and "labels" not in fn_args(self._model_fn):
            raise ValueError("The input_fn gives labels, but the model_fn has no such argument")
        arguments = {"labels": labels, "mode": mode, "params": self._params_for(mode), "config": config}
        if not isinstance(spec := call_with_named(self._model_fn, features=features, **arguments), EstimatorSpec):
            raise ValueError(f"A model_fn must return an EstimatorSpec, not {spec!r}")
        return spec

    @contextlib.contextmanager
    def _new_graph(self, device_fn: Any = None) -> Iterator[Any]:
        with tf.Graph().as_default() as graph, graph.device(device_fn):
            tf.set_random_seed(self._config.tf_random_seed)
            tf.train.create_global_step(graph)
            yield graph

    def _build(self, input_fn: Callable[..., Any], mode: str) -> tuple[EstimatorSpec, list[Any]]:
        """With the hooks that start the input."""
        with tf.device("/cpu:0"):
            features, labels, hooks = parse_input_fn_result(self._call_input_fn(input_fn, mode))
        return self._call_model_fn(features, None if mode == ModeKeys.PREDICT else labels, mode, self.config), hooks

    def _warm_start(self) -> None:
        if self._warm_start_settings:
            tf.train.warm_start(*self._warm_start_settings)

    def _device_fn(self) -> Any:
        config = self._config
        if config.device_fn or not config.num_ps_replicas:
            return config.device_fn
        worker = f"/job:{config.task_type}/task:{config.task_id}"
        return tf.train.replica_device_setter(config.num_ps_replicas, worker_device=worker, cluster=config.cluster_spec)

    def train(
        self,
        input_fn: Callable[..., Any],
        hooks: Iterable[Any] | None = None,
        steps: int | None = None,
        max_steps: int | None = None,
        saving_listeners: Iterable[Any] | None = None,
    ) -> Self:
        """Until the input ends, for `steps` more, or until the global step is `max_steps`."""
        if self._config.task_type in ("evaluator", "ps"):
            raise ValueError(f"A task of the job {self._config.task_type} cannot train: call train_and_evaluate")
        if steps is not None and max_steps is not None:
            raise ValueError("train takes steps or max_steps, but not both")
        _check_steps(steps=steps, max_steps=max_steps)
        if max_steps is not None and max_steps <= saved_global_step(self._model_dir):
            tf.logging.info("There is nothing to train: the checkpoint has reached max_steps.")
            return self
        given = checked_hooks(hooks) + ([tf.train.StopAtStepHook(steps, max_steps)] if steps or max_steps else [])
        with self._new_graph(self._device_fn()):
            spec, input_hooks = self._build(input_fn, ModeKeys.TRAIN)
            self._warm_start()
            loss = train_on(spec, self._config, input_hooks + given, list(saving_listeners or ()))
        tf.logging.info("Loss for final step: %s.", loss)
        return self

    def _session_for(self, spec: EstimatorSpec, checkpoint: Any, master: str, hooks: list[Any]) -> Any:
        if not checkpoint:
            tf.logging.info("There is no checkpoint in %s, so the variables get their initial values.", self._model_dir)
            self._warm_start()
        creator = tf.train.ChiefSessionCreator(spec.scaffold, master, self._session_config, None, checkpoint)
        return tf.train.MonitoredSession(creator, hooks)

    def evaluate(
        self,
        input_fn: Callable[..., Any],
        steps: int | None = None,
        hooks: Iterable[Any] | None = None,
        checkpoint_path: Any = None,
        name: str | None = None,
    ) -> dict[str, Any]:
        """The model's metrics, the mean of its batches' losses and the global step. They are written to `eval_dir`."""
        _check_steps(steps=steps)
        given, checkpoint = checked_hooks(hooks), checkpoint_path or self.latest_checkpoint()
        with self._new_graph():
            spec, input_hooks = self._build(input_fn, ModeKeys.EVAL)
            if taken := {LOSS_METRIC_KEY, tf.GraphKeys.GLOBAL_STEP} & spec.eval_metric_ops.keys():
                raise ValueError(f"A metric may not have the name {taken.pop()}, which the Estimator uses itself")
            metrics = {**spec.eval_metric_ops, LOSS_METRIC_KEY: tf.metrics.mean(spec.loss)}
            values = {key: metrics[key][0] for key in sorted(metrics)}
            final = tf.train.FinalOpsHook(values | {tf.GraphKeys.GLOBAL_STEP: tf.train.get_global_step()})
            update = tf.group(*tf.nest.flatten([update for _, update in metrics.values()]))
            every_hook = [*input_hooks, *given, *spec.evaluation_hooks, final]
            with self._session_for(spec, checkpoint, self._config.evaluation_master, every_hook) as session:
                done = 0
                while done != steps and not session.should_stop():
                    session.run(update)
                    done += 1
            results = final.final_ops_values
            tf.logging.info(
                "Evaluated: %s", ", ".join(f"{k} = {v}" for k, v in results.items() if type(v) is not bytes)
            )
            write_results(self.eval_dir(name), results, checkpoint and os.fsdecode(checkpoint))
        return results

    def predict(
        self,
        input_fn: Callable[..., Any],
        predict_keys: Iterable[str] | None = None,
        hooks: Iterable[Any] | None = None,
        checkpoint_path: Any = None,
        yield_single_examples: bool = True,
    ) -> Iterator[Any]:
        """The predictions for each example, or for each batch, until the input ends."""
        given, checkpoint = checked_hooks(hooks), checkpoint_path or self.latest_checkpoint()
        # The caller's code runs between two predictions, and must not find this graph the default one.
        with self._new_graph() as graph:
            spec, input_hooks = self._build(input_fn, ModeKeys.PREDICT)
            wanted, every_hook = _chosen(spec.predictions, predict_keys), [*input_hooks, *given, *spec.prediction_hooks]
            session = self._session_for(spec, checkpoint, self._config.master, every_hook)
        with session:
            while not session.should_stop():
                with graph.as_default():
                    batch = session.run(wanted)
                yield from _examples(batch) if yield_single_examples else [batch]

    def export_saved_model(
        self,
        export_dir_base: Any,
        serving_input_receiver_fn: Callable[[], Any],
        assets_extra: Mapping[str, str] | None = None,
        as_text: bool = False,
        checkpoint_path: Any = None,
        experimental_mode: str = ModeKeys.PREDICT,
    ) -> bytes:
        """Writes a SavedModel for serving into a new folder that is named after the time, and gives that folder."""
        if experimental_mode != ModeKeys.PREDICT:
            raise NotImplementedError(f"Exporting a model for the mode {experimental_mode!r} is not supported")
        arguments = export_dir_base, serving_input_receiver_fn, assets_extra, as_text, checkpoint_path
        return self.export_savedmodel(*arguments, strip_default_attrs=True)

    def export_savedmodel(
        self,
        export_dir_base: Any,
        serving_input_receiver_fn: Callable[[], Any],
        assets_extra: Mapping[str, str] | None = None,
        as_text: bool = False,
        checkpoint_path: Any = None,
        strip_default_attrs: bool = False,
    ) -> bytes:
        """The older name of `export_saved_model`."""
        if not callable(serving_input_receiver_fn):
            raise ValueError("Exporting needs a serving_input_receiver_fn")
        checkpoint = checkpoint_path or self.latest_checkpoint()
        checkpoint = self._needed_checkpoint(checkpoint or (self._warm_start_settings or [None])[0])
        if tf.gfile.IsDirectory(checkpoint):
            checkpoint = self._needed_checkpoint(tf.train.latest_checkpoint(checkpoint))
        with self._new_graph():
            receiver = serving_input_receiver_fn()
            spec = self._call_model_fn(receiver.features, None, ModeKeys.PREDICT, self.config)
            with tf.Session(config=self._session_config) as session:
                options = assets_extra or {}, as_text, strip_default_attrs
                return export_model(session, spec, receiver, checkpoint, os.fsdecode(export_dir_base), *options)
