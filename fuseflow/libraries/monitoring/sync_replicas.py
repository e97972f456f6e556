"""`tf.train.SyncReplicasOptimizer`: replicas send their gradients, the chief applies the mean, and all go on."""

from __future__ import annotations

import contextlib
from collections.abc import Iterable
from typing import Any

from fuseflow import dtypes, errors
from fuseflow.exports import export
from fuseflow.frontend.graph.building import make_op, make_operation
from fuseflow.frontend.graph.graph_keys import GraphKeys
from fuseflow.frontend.graph.indexed_slices import IndexedSlices, convert_to_tensor_or_indexed_slices
from fuseflow.frontend.graph.scopes import colocate_with, control_dependencies, name_scope
from fuseflow.frontend.graph.tensor import Operation, Tensor
from fuseflow.frontend.graph.tensor_shape import TensorShape
from fuseflow.frontend.inputs.queue_runner import QueueRunner
from fuseflow.frontend.ops import maths
from fuseflow.frontend.ops.basic import group, no_op
from fuseflow.frontend.train import gathering as gathering
from fuseflow.frontend.train.optimizer import Optimizer
from fuseflow.frontend.variables import groups
from fuseflow.frontend.variables.updates import assign
from fuseflow.frontend.variables.variable import Variable
from fuseflow.libraries.monitoring.hook_protocol import SessionRunHook


def _parts_of(grad: Any) -> list[Tensor]:
    grad = convert_to_tensor_or_indexed_slices(grad)
    return [grad.values, maths.cast(grad.indices, dtypes.int64)] if isinstance(grad, IndexedSlices) else [grad]


@export("train.SyncReplicasOptimizer")
class SyncReplicasOptimizer(Optimizer):
    """Wraps `opt`, which updates the variables once for every `replicas_to_aggregate` gradients, by their mean.

    A replica's step sends its gradients and waits for a token. Gradients for a step that has passed are dropped.
    """

    def __init__(
        self,
        opt: Optimizer,
        replicas_to_aggregate: int,
        total_num_replicas: int | None = None,
        variable_averages: Any = None,
        variables_to_average: Any = None,
        use_locking: bool = False,
        name: str = "sync_replicas",
    ) -> None:
        super().__init__(use_locking, name)
        if replicas_to_aggregate < 1:
            raise ValueError(f"replicas_to_aggregate must be at least 1, not {replicas_to_aggregate}")
        self._opt, self._replicas_to_aggregate = opt, int(replicas_to_aggregate)
        self._total_num_replicas = int(replicas_to_aggregate if total_num_replicas is None else total_num_replicas)
        self._variable_averages, self._variables_to_average = variable_averages, variables_to_average
        self._runner: QueueRunner | None = None

    def compute_gradients(self, *args: Any, **kwargs: Any) -> list[tuple[Any, Any]]:
        return self._opt.compute_gradients(*args, **kwargs)

    def apply_gradients(
        self, grads_and_vars: Iterable[tuple[Any, Any]], global_step: Any = None, name: str | None = None
    ) -> Any:
        """One replica's step. Its value is the global step that its next gradients are for."""
        given = list(grads_and_vars)
        if not given:
            raise ValueError("Must supply at least one variable")
        if global_step is None:
            raise ValueError("SyncReplicasOptimizer needs a global_step, to tell which gradients are stale")
        self._global_step = global_step
        with colocate_with(no_op()):  # on the replica, where a device function would not put a variable
            self._local_step = local_step = Variable(
                0, False, [GraphKeys.LOCAL_VARIABLES], name="sync_rep_local_step", dtype=global_step.dtype.base_dtype
            )
        with control_dependencies(None):
            self.local_step_init_op = assign(local_step, global_step)
            self.ready_for_local_init_op = groups.report_uninitialized_variables(groups.global_variables())
        with name_scope(name, self._name):
            gradients = {var: _parts_of(grad) for grad, var in given if grad is not None}
            if len(gradients) < sum(grad is not None for grad, _ in given):
                raise ValueError("SyncReplicasOptimizer takes one gradient for each variable")
            meetings = {var: self._meeting("ReplicaGradients", var, dtype=var.dtype.base_dtype) for var in gradients}
            self._tokens = self._meeting("ReplicaTokens", global_step)
            means = {var: self._mean(meetings[var], var, parts) for var, parts in gradients.items()}
            self._make_chief_ops([(means.get(var), var) for _, var in given], [*meetings.values(), self._tokens])
            # It is in line for a token before its gradients count, or a quicker replica could take two.
            with control_dependencies([part for parts in gradients.values() for part in parts]):
                token = make_op("ReplicaTakeToken", [self._tokens])
                sent = [make_op("ReplicaAddGradient", [meetings[v], local_step, *x]) for v, x in gradients.items()]
            with control_dependencies(sent):
                return assign(local_step, maths.cast(token, local_step.dtype.base_dtype))

    def _meeting(self, op_type: str, variable: Any, **attrs: Any) -> Tensor:
        with control_dependencies(None), colocate_with(variable):
            return make_op(op_type, [], shared_name=f"{variable.op.name}/{op_type}", **attrs)

    def _mean(self, meeting: Tensor, var: Any, parts: list[Tensor]) -> Any:
        shapes = [TensorShape([None]).concatenate(var.shape[1:]), TensorShape([None])] if parts[1:] else [var.shape]
        attrs: dict[str, Any] = {"shapes": shapes, "dtypes": [part.dtype.base_dtype for part in parts]}
        with control_dependencies(None), colocate_with(var):
            taken = make_operation("ReplicaTakeMean", [meeting], count=self._replicas_to_aggregate, **attrs).outputs
        return IndexedSlices(*taken) if parts[1:] else taken[0]

    def _put_tokens(self, count: int) -> Operation:
        with colocate_with(self._global_step):
            return make_op("ReplicaPutTokens", [self._tokens, self._global_step], count=count)

    def _make_chief_ops(self, means: list[tuple[Any, Any]], meetings: list[Tensor]) -> None:
        """They wait for none of the ops that the replica's step does, or the chief's thread would run those too."""
        step = self._global_step
        with control_dependencies(None):
            with step.graph.device(step.device):
                update = self._opt.apply_gradients(means, step)
            if self._variable_averages is not None:
                with control_dependencies([update]), name_scope(""):
                    update = self._variable_averages.apply(self._variables_to_average)
            with control_dependencies([update]):
                release = self._put_tokens(max(self._total_num_replicas, self._replicas_to_aggregate))
            begin = [make_op("ReplicaBegin", [meeting, step]) for meeting in meetings]
            self.chief_init_op = group(self.local_step_init_op, *begin)
            leave = [make_op("ReplicaLeave", [meeting]) for meeting in reversed(meetings)]
            self._runner = _ChiefRunner(self._tokens.op, release, leave)

    def get_chief_queue_runner(self) -> QueueRunner:
        """The runner, for the chief to start, that applies the gradients and hands out the tokens."""
        if self._runner is None:
            raise ValueError("Call apply_gradients() or minimize() first")
        return self._runner

    def get_init_tokens_op(self, num_tokens: int = -1) -> Operation:
        """An op that adds spare tokens, `replicas_to_aggregate` by default. Each lets a replica go on at once."""
        self.get_chief_queue_runner()
        count = self._replicas_to_aggregate if num_tokens == -1 else num_tokens
        if count < (needed := self._replicas_to_aggregate - self._total_num_replicas):
            raise ValueError(f"{count} tokens are too few to finish the first step, which takes {needed}")
        return self._put_tokens(count) if count > 0 else no_op("no_init_tokens")

    def make_session_run_hook(self, is_chief: bool, num_tokens: int = -1) -> SessionRunHook:
        """The hook that every replica's monitored session needs. With `num_tokens=0` the replicas keep in step."""
        return _Hook(self, is_chief, num_tokens)

    def get_slot(self, var: Any, name: str) -> Any:
        return self._opt.get_slot(var, name)

    def get_slot_names(self) -> list[str]:
        return self._opt.get_slot_names()

    def variables(self) -> list[Variable]:
        return self._opt.variables()


class _ChiefRunner(QueueRunner):
    """A stop ends this session's waits and closes nothing, since the chief may be about to start again."""

    def __init__(self, tokens: Operation, release: Operation, leave: list[Operation]) -> None:
        super().__init__(tokens, [release], no_op(), group(*leave), (errors.CancelledError,))
        self._leave = leave

    def _close_on_stop(self, sess: Any, coord: Any) -> None:
        coord.wait_for_stop()
        for ops in _by_device(self._leave):
            with contextlib.suppress(RuntimeError, errors.OpError):  # the session is closed, or the task is lost
                sess.run(ops)


def _by_device(ops: list[Operation]) -> Iterable[list[Operation]]:
    """So that a lost task does not keep the others waiting."""
    found: dict[str, list[Operation]] = {}
    for op in ops:
        found.setdefault(op.inputs[0].device, []).append(op)
    return found.values()


class _Hook(SessionRunHook):
    def __init__(self, optimizer: SyncReplicasOptimizer, is_chief: bool, num_tokens: int) -> None:
        self._optimizer, self._is_chief, self._num_tokens = optimizer, is_chief, num_tokens

    def begin(self) -> None:
        self._runner = self._optimizer.get_chief_queue_runner()
        self._init_tokens = self._optimizer.get_init_tokens_op(self._num_tokens) if self._is_chief else None

    def after_create_session(self, session: Any, coord: Any) -> None:
        session.run(self._optimizer.chief_init_op if self._is_chief else self._optimizer.local_step_init_op)
        if self._is_chief:
            session.run(self._init_tokens)
            self._runner.create_threads(session, coord, daemon=True, start=True)
