"""Where and how often an Estimator saves, and which task of a cluster this process is."""

from __future__ import annotations

import copy
import json
import os
from collections.abc import Callable
from typing import Any, Self

import fuseflow as tf
from fuseflow.exports import export

_UNSET: Any = object()
_COUNTS = (
    "save_summary_steps save_checkpoints_steps save_checkpoints_secs keep_checkpoint_max log_step_count_steps"
    " experimental_max_worker_delay_secs"
)
_PERIODS = ("save_checkpoints_steps", "save_checkpoints_secs")  # either takes the place of the other
_STRATEGIES = ("train_distribute", "eval_distribute", "experimental_distribute")
_SETTINGS = (
    "model_dir", "tf_random_seed", "session_config", "keep_checkpoint_every_n_hours", "device_fn", "protocol",
    "session_creation_timeout_secs", *_COUNTS.split(), *_STRATEGIES,
)  # fmt: skip
_OF_THE_TASK = (
    "cluster_spec", "task_type", "task_id", "global_id_in_cluster", "master", "evaluation_master", "is_chief",
    "num_ps_replicas", "num_worker_replicas", "service",
)  # fmt: skip
DEFAULT_CHECKPOINT_SECS = 600


@export("estimator.RunConfig")
class RunConfig:
    """Its settings are read-only attributes. The environment variable TF_CONFIG gives the cluster and the task."""

    def __init__(
        self,
        model_dir: Any = None,
        tf_random_seed: int | None = None,
        save_summary_steps: int | None = 100,
        save_checkpoints_steps: int | None = _UNSET,
        save_checkpoints_secs: float | None = _UNSET,
        session_config: Any = None,
        keep_checkpoint_max: int | None = 5,
        keep_checkpoint_every_n_hours: float = 10000,
        log_step_count_steps: int | None = 100,
        train_distribute: Any = None,
        device_fn: Callable[[Any], str] | None = None,
        protocol: str | None = None,
        eval_distribute: Any = None,
        experimental_distribute: Any = None,
        experimental_max_worker_delay_secs: float | None = None,
        session_creation_timeout_secs: float = 7200,
    ) -> None:
        given = {name: value for name, value in locals().items() if name in _SETTINGS}
        if save_checkpoints_steps is _UNSET and save_checkpoints_secs is _UNSET:
            given["save_checkpoints_secs"] = DEFAULT_CHECKPOINT_SECS
        environment = json.loads(os.getenv("TF_CONFIG") or "{}")
        named = environment.get("model_dir")
        if named is not None and model_dir is not None and os.fsdecode(model_dir) != named:
            raise ValueError(f"RunConfig was given the model_dir {model_dir}, but TF_CONFIG has {named}")
        given["model_dir"] = named if model_dir is None else model_dir
        self._set({name: None if value is _UNSET else value for name, value in given.items()})
        self._set_task(environment)

    def _set(self, settings: dict[str, Any]) -> None:
        periods = [name for name in _PERIODS if settings.get(name) is not None]
        if len(periods) > 1:
            raise ValueError("RunConfig takes save_checkpoints_steps or save_checkpoints_secs, but not both")
        for name, value in (dict.fromkeys(_PERIODS if periods else ()) | settings).items():
            if value is not None:
                _check(name, value)
            setattr(self, f"_{name}", os.fsdecode(value) if name == "model_dir" and value is not None else value)

    def _set_task(self, environment: dict[str, Any]) -> None:
        self._service = environment.get("service")
        self._cluster_spec = cluster = tf.train.ClusterSpec(environment.get("cluster", {}))
        task, jobs = environment.get("task", {}), cluster.as_dict()
        self._task_type = task.get("type", None if jobs else "worker")
        self._task_id = int(task.get("index", -bool(jobs)))
        self._master, self._evaluation_master = "", environment.get("eval_session_master", "")
        self._is_chief, self._num_ps_replicas, self._num_worker_replicas = True, 0, 1
        self._global_id_in_cluster: int | None = 0
        if not jobs:
            if (self._task_type, self._task_id) != ("worker", 0):
                raise ValueError(f"With no cluster in TF_CONFIG, the task must be worker 0, not {task}")
            self._master = environment.get("session_master", "")
            return
        chiefs = [job for job in ("chief", "master") if job in jobs]
        if len(chiefs) != 1 or len(jobs[chiefs[0]]) != 1:
            raise ValueError(f'The cluster of TF_CONFIG needs one task in a job "chief" or "master", but is {jobs}')
        self._is_chief = self._task_type == chiefs[0]
        if self._task_type == "evaluator" and self._task_id >= 0 and chiefs == ["chief"]:
            self._cluster_spec, self._global_id_in_cluster = tf.train.ClusterSpec({}), None
            self._num_worker_replicas = 0
            return
        if not 0 <= self._task_id < len(jobs.get(self._task_type, ())):
            raise ValueError(f"The task of TF_CONFIG, {task}, is not in its cluster {jobs}")
        order = sorted(jobs, key=lambda job: (job not in chiefs, job == "ps", job))
        self._global_id_in_cluster = self._task_id + sum(
            len(jobs[job]) for job in order[: order.index(self._task_type)]
        )
        self._master = environment.get("session_master") or f"grpc://{jobs[self._task_type][self._task_id]}"
        self._num_ps_replicas, self._num_worker_replicas = len(jobs.get("ps", ())), 1 + len(jobs.get("worker", ()))

    def replace(self, **kwargs: Any) -> Self:
        """A copy with other settings."""
        if unknown := kwargs.keys() - set(_SETTINGS):
            raise ValueError(f"{', '.join(sorted(unknown))} cannot be replaced in a RunConfig")
        changed = copy.copy(self)
        changed._set(kwargs)
        return changed

    def __getattr__(self, name: str) -> Any:
        if name not in _SETTINGS and name not in _OF_THE_TASK:
            raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")
        return getattr(self, f"_{name}")

    def __setattr__(self, name: str, value: Any) -> None:
        if name in _SETTINGS or name in _OF_THE_TASK:
            raise AttributeError(f"A RunConfig's {name} cannot be set: use `replace`")
        super().__setattr__(name, value)


def _check(name: str, value: Any) -> None:
    if name in _STRATEGIES:
        raise NotImplementedError(f"RunConfig({name}=...) is not supported: fuseflow has no distribution strategies")
    needs = {
        "model_dir": ("a path that is not empty", lambda: bool(value)),
        "tf_random_seed": ("a whole number", lambda: isinstance(value, int)),
        "session_config": ("a ConfigProto", lambda: isinstance(value, tf.ConfigProto)),
        "device_fn": ("a function of an op", lambda: callable(value)),
        "protocol": ('"grpc"', lambda: value == "grpc"),
        **dict.fromkeys(_COUNTS.split(), ("a number that is not negative", lambda: value >= 0)),
    }
    description, holds = needs.get(name, ("a positive number", lambda: value > 0))
    if not holds():
        raise ValueError(f"RunConfig's {name} must be {description}, not {value!r}")
