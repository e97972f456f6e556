"""`TPUEstimator` with `use_tpu=False`, as programs written for TPUs run it on other machines."""

from __future__ import annotations

from collections import namedtuple
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, Self

import fuseflow as tf
from fuseflow.exports import export, export_names
from fuseflow.libraries.estimator import run_config
from fuseflow.libraries.estimator.estimator import Estimator, call_with_named, check_model_fn
from fuseflow.libraries.estimator.spec import EstimatorSpec, ModeKeys
from fuseflow.libraries.internals.decorators import fn_args
from fuseflow.libraries.monitoring.hook_protocol import SessionRunHook


class InputPipelineConfig:
    PER_SHARD_V1, PER_HOST_V1, PER_HOST_V2, BROADCAST, SLICED = range(1, 6)


# All of it describes the TPUs, and so changes nothing without them.
TPUConfig = namedtuple(
    "TPUConfig",
    "iterations_per_loop num_shards num_cores_per_replica per_host_input_for_training tpu_job_name"
    " initial_infeed_sleep_secs input_partition_dims eval_training_input_configuration"
    " experimental_host_call_every_n_steps",
    defaults=(2, None, None, InputPipelineConfig.PER_HOST_V1, None, None, None, InputPipelineConfig.PER_HOST_V1, 1),
)


class RunConfig(run_config.RunConfig):
    def __init__(
        self,
        tpu_config: Any = None,
        evaluation_master: str | None = None,
        master: str | None = None,
        cluster: Any = None,
        **kwargs: Any,
    ) -> None:
        if cluster is not None:
            raise NotImplementedError("RunConfig(cluster=...) is not supported: fuseflow has no TPUs")
        super().__init__(**kwargs)
        self.tpu_config, self.cluster = tpu_config or TPUConfig(), None
        self._master = self._master if master is None else master
        self._evaluation_master = evaluation_master or self._evaluation_master or (master or "")

    def replace(self, **kwargs: Any) -> Self:
        tpu_config = kwargs.pop("tpu_config", self.tpu_config)
        changed = super().replace(**kwargs)
        changed.tpu_config = tpu_config
        return changed


def _applied(call: tuple[Callable[..., Any], Any]) -> Any:
    function, tensors = call
    return function(**tensors) if isinstance(tensors, Mapping) else function(*tensors)


class _HostCall(SessionRunHook):
    def __init__(self, ops: Any) -> None:
        self._ops = ops

    def after_create_session(self, session: Any, coord: Any) -> None:
        session.run(tf.contrib.summary.summary_writer_initializer_op())

    def before_run(self, run_context: Any) -> Any:
        return tf.train.SessionRunArgs(self._ops)


class TPUEstimatorSpec(NamedTuple):
    """`eval_metrics` and `host_call` are each a function and the tensors to call it with."""

    mode: Any
    predictions: Any = None
    loss: Any = None
    train_op: Any = None
    eval_metrics: Any = None
    export_outputs: Any = None
    scaffold_fn: Any = None
    host_call: Any = None
    training_hooks: Any = None
    evaluation_hooks: Any = None
    prediction_hooks: Any = None

    def as_estimator_spec(self) -> EstimatorSpec:
        hosts = [_HostCall(_applied(self.host_call))] if self.host_call else []
        hooks: Any = {name: [*(getattr(self, name) or ()), *hosts] for name in self._fields if name.endswith("_hooks")}
        metrics, scaffold = self.eval_metrics and _applied(self.eval_metrics), self.scaffold_fn and self.scaffold_fn()
        return EstimatorSpec(*self[:4], metrics, self.export_outputs, scaffold=scaffold, **hooks)


def _with(params: Any, **more: Any) -> Any:
    """`params` is a copy, and is a dictionary or HParams."""
    for key, value in more.items():
        if isinstance(params, dict):
            params[key] = value
        elif key in params:
            params.set_hparam(key, value)
        else:
            params.add_hparam(key, value)
    return params


class TPUEstimator(Estimator):
    """Its functions find the batch size of their mode in `params`."""

    def __init__(
        self,
        model_fn: Any = None,
        model_dir: Any = None,
        config: RunConfig | None = None,
        params: Any = None,
        use_tpu: bool = True,
        train_batch_size: int | None = None,
        eval_batch_size: int | None = None,
        predict_batch_size: int | None = None,
        batch_axis: Any = None,
        eval_on_tpu: bool = True,
        export_to_tpu: bool = True,
        export_to_cpu: bool = True,
        warm_start_from: Any = None,
        embedding_config_spec: Any = None,
        export_saved_model_api_version: Any = 1,
    ) -> None:
        if use_tpu or not export_to_cpu or embedding_config_spec is not None:
            raise NotImplementedError("fuseflow has no TPUs: TPUEstimator needs use_tpu=False and export_to_cpu=True")
        if not isinstance(config, RunConfig):
            raise ValueError(f"A TPUEstimator needs a tpu.RunConfig, not {config!r}")
        if params is not None and "batch_size" in params:
            raise ValueError("A TPUEstimator sets params['batch_size'] itself: give it train_batch_size and the like")
        check_model_fn(model_fn, params)

        def on_the_host(features: Any, labels: Any, mode: str, params: Any, config: Any) -> Any:
            if labels is not None and "labels" not in fn_args(model_fn):
                raise ValueError("The input_fn gives labels, but the model_fn has no such argument")
            spec = call_with_named(model_fn, features=features, labels=labels, mode=mode, params=params, config=config)
            return spec.as_estimator_spec() if isinstance(spec, TPUEstimatorSpec) else spec

        super().__init__(on_the_host, model_dir, config, params, warm_start_from)
        modes = ModeKeys.TRAIN, ModeKeys.EVAL, ModeKeys.PREDICT
        self._batch_sizes = dict(zip(modes, (train_batch_size, eval_batch_size, predict_batch_size)))

    def _params_for(self, mode: str) -> Any:
        size = self._batch_sizes[mode]
        return _with(self.params, use_tpu=False, **({} if size is None else {"batch_size": size}))


@export("tpu.CrossShardOptimizer", "contrib.tpu.CrossShardOptimizer")
class CrossShardOptimizer(tf.train.Optimizer):
    """There is one shard, so the mean and the sum of the shards' gradients are both its own."""

    def __init__(
        self,
        opt: Any,
        reduction: str = "weighted_mean",
        name: str = "CrossShardOptimizer",
        group_assignment: Any = None,
    ) -> None:
        if reduction not in (tf.losses.Reduction.SUM, tf.losses.Reduction.MEAN):
            raise ValueError(f"CrossShardOptimizer sums or averages, and cannot reduce by {reduction}")
        if group_assignment is not None:
            raise NotImplementedError(
                "CrossShardOptimizer(group_assignment=...) is not supported: fuseflow has no TPUs"
            )
        super().__init__(False, name)
        for method in ("compute_gradients", "apply_gradients", "get_slot", "get_slot_names", "variables"):
            setattr(self, method, getattr(opt, method))


export_names(
    __name__, "InputPipelineConfig RunConfig TPUConfig TPUEstimator TPUEstimatorSpec", "estimator.tpu", "contrib.tpu"
)
