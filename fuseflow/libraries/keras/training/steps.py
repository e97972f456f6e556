"""The functions that run a model on one batch. Each is made when data of its form first comes."""

from __future__ import annotations

import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import fuseflow as tf
from fuseflow.libraries.keras.backend.graph_state import is_symbolic, learning_phase
from fuseflow.libraries.keras.backend.sessions import Function, session_for
from fuseflow.libraries.keras.backend.tensors import is_placeholder
from fuseflow.libraries.keras.engine.structures import leaves, unique
from fuseflow.libraries.keras.metrics.base import Metric
from fuseflow.libraries.keras.training import batches
from fuseflow.libraries.keras.training.batches import Batch
from fuseflow.libraries.keras.training.objective import Form, Objective, updates_of
from fuseflow.libraries.keras.training.traces import Trace, own_trace, specs_of, trace_subclass

TRAIN, TEST, PREDICT = "train", "test", "predict"


def check_compiled(model: Any) -> None:
    if model._compilation is None:
        raise RuntimeError("You must compile a model before training or testing. Use `model.compile`")


class Step(Function):
    """A function that feeds the learning phase too, if that is not fixed."""

    def __init__(self, inputs: list[Any], outputs: list[Any], updates: list[Any], mode: str, **options: Any) -> None:
        phase = learning_phase()
        self._phase = [mode == TRAIN] if is_symbolic(phase) and mode != PREDICT else []
        super().__init__(inputs + [phase] * len(self._phase), outputs, updates, f"{mode}_function", **options)
        self._count = len(inputs)

    def run(self, values: Any) -> list[Any]:
        return super().run([*values, *self._phase] if len(values) == self._count else values)


class Steps:
    """All that one model has made to be run."""

    def __init__(self, model: Any) -> None:
        self._model = model
        self._traces: tuple[Trace, Trace] | None = None  # for training, and for inference
        self._specs: Any = None  # those that a subclass was traced for
        self._lock = threading.RLock()  # a server predicts on many threads, and the first makes the function
        self.recompile(is_first=True)

    def recompile(self, is_first: bool = False) -> None:
        self._objectives: dict[tuple[Trace, Form], Objective] = {}
        self._functions: dict[tuple[str, Trace, Form], Step] = {}
        self._reset: Any = None
        self.latest: Objective | None = None
        if not is_first:
            vars(self._model).update(dict.fromkeys(f"{mode}_function" for mode in (TRAIN, TEST, PREDICT)))
            if self._has_trace():
                self._objective(self.trace(TRAIN), None)

    # Traces

    def _has_trace(self) -> bool:
        """A subclass that was called on placeholders, such as `Input`s, can be run through those."""
        model = self._model
        if self._traces is not None and model.outputs and model.outputs[0] is self._end:
            return True
        self._traces = None
        if model._is_graph_network or (model.inputs and all(map(is_placeholder, model.inputs))):
            self._keep_traces((trace := own_trace(model)), trace)
        return self._traces is not None

    def _keep_traces(self, training: Trace, inference: Trace) -> None:
        self._traces, self._end = (training, inference), self._model.outputs[0]

    def trace(self, mode: str) -> Trace:
        if not self._has_trace() or self._traces is None:
            raise ValueError(f"Model {self._model.name} has no inputs yet. Call it on an `Input`, or give it data")
        return self._traces[mode != TRAIN]

    def trace_for(self, data: Any) -> None:
        """Calls a subclass on placeholders for such data, unless it has its inputs."""
        with self._lock:
            if not self._has_trace():
                self._trace_subclass(specs_of(data))

    def _trace_subclass(self, specs: Any) -> None:
        weights = [weight for layer in self._model._all_layers() for weight in layer._trainable_weights]
        with (weights[0].graph if weights else tf.get_default_graph()).as_default():
            self._specs = specs
            self._keep_traces(*trace_subclass(self._model, specs))

    def _widened(self, trace: Trace, x: Any) -> bool:
        """Calls a subclass again if this data differs from the first in a size, such as the length of sequences."""
        if self._specs is None:
            return False
        arrays, specs = batches.arrays_for(x, trace.fed_names, None, "input", trace.structure), leaves(self._specs)
        found = [spec.shape for spec in map(specs_of, arrays)]
        if any(shape.rank != spec.shape.rank for shape, spec in zip(found, specs)):
            return False
        wider = [replace(spec, shape=spec.shape.most_specific_compatible_shape(x)) for spec, x in zip(specs, found)]
        self._trace_subclass(tf.nest.pack_sequence_as(self._specs, wider))
        return True

    # Functions

    def _compilation(self, trace: Trace) -> Any:
        model = self._model
        check_compiled(model)
        compilation = model._compilation
        if not compilation.ends:
            with trace.graph.as_default(), _frozen_as(compilation.frozen):
                compilation.resolve(trace)
                vars(model)["_collected_trainable_weights"] = unique(model.trainable_weights)
        return compilation

    def _objective(self, trace: Trace, form: Form | None) -> Objective:
        if form is None:
            ends = self._compilation(trace).judged
            form = tuple(
                (len(end.shape) if end.is_fed and end.shape is not None else None, end.is_temporal) for end in ends
            )
        if (trace, form) not in self._objectives:
            with trace.graph.as_default():
                self._objectives[trace, form] = Objective(self._model, trace, form)
        self.latest = self._objectives[trace, form]
        return self.latest

    def _make(self, mode: str, trace: Trace, form: Form | None) -> Step:
        model = self._model
        options = getattr(model, "_function_kwargs", {})
        with trace.graph.as_default():
            if mode == PREDICT:
                return Step(trace.fed, trace.outputs, updates_of(model, trace, model.state_updates), mode, **options)
            objective = self._objective(trace, form)
            inputs = trace.fed + objective.targets + objective.sample_weights
            if mode == TEST:
                return Step(inputs, objective.results, updates_of(model, trace, model.state_updates), mode, **options)
            with _frozen_as(model._compilation.frozen), tf.name_scope("training"):
                weights = model._collected_trainable_weights
                updates = model.optimizer.get_updates(loss=objective.total_loss, params=weights) if weights else []
                return Step(
                    inputs, objective.results, [*updates, *updates_of(model, trace, model.updates)], mode, **options
                )

    def _function(self, mode: str, trace: Trace, form: Any) -> Step:
        key = mode, trace, form
        if key not in self._functions:
            with self._lock:
                if key not in self._functions:
                    self._functions[key] = vars(self._model)[f"{mode}_function"] = self._make(*key)
        return self._functions[key]

    def prepare(self, mode: str) -> None:
        """Makes the function for data of the usual form, and with it the optimizer's variables."""
        trace = self.trace(mode)
        if mode == PREDICT:
            self._function(mode, trace, ())
        elif getattr(self._model, f"{mode}_function") is None:
            self._objective(trace, None)
            self._function(mode, trace, next(form for (_, form), x in self._objectives.items() if x is self.latest))

    def bind(self, mode: str, batch: Batch, class_weight: Any = None, is_strict: bool = True) -> tuple[Step, list[Any]]:
        """The function for this data, and the values for its inputs."""
        if mode != PREDICT:
            check_compiled(self._model)
        if not self._has_trace():
            self.trace_for(batch.x)
        trace = self.trace(mode)
        try:
            inputs = batches.arrays_for(batch.x, trace.fed_names, trace.fed_shapes, "input", trace.structure)
        except ValueError:
            if not self._widened(trace, batch.x):
                raise
            trace = self.trace(mode)
            inputs = batches.arrays_for(batch.x, trace.fed_names, trace.fed_shapes, "input", trace.structure)
        if mode == PREDICT:
            batches.check_lengths(inputs)
            return self._function(mode, trace, ()), inputs
        compilation = self._compilation(trace)
        ends, names = compilation.judged, compilation.judged_names
        structure = getattr(self._model, "_nested_outputs", None)
        given = iter(batches.arrays_for(batch.y, compilation.fed_names, None, "target", structure))
        targets = [end.checked_target(next(given), is_strict) if end.is_fed else None for end in ends]
        weights: list[Any] = [None] * len(ends)
        is_weighted = batch.sample_weight is not None or class_weight is not None
        if is_weighted and batch.y is None:
            warnings.warn("As in TensorFlow 1.15, sample and class weights have no effect without `y`", stacklevel=2)
        elif is_weighted:
            kinds = batches.by_output(batch.sample_weight, names, "sample_weight")
            rows = zip(targets, kinds, batches.by_output(class_weight, names, "class_weight"), ends)
            weights = [
                batches.weights_for(target, own, by_class, end.is_temporal) for target, own, by_class, end in rows
            ]
        values = inputs + [value for value in targets + weights if value is not None]
        batches.check_lengths(values)
        form = tuple((_rank(target), weight is not None) for target, weight in zip(targets, weights))
        return self._function(mode, trace, form), values

    def reset_metrics(self) -> None:
        """The metrics that only need zeros get them in one run."""
        if self._reset is None or self._reset[0] != len(self._functions):
            metrics = self._model._all_metrics()
            others = [metric for metric in metrics if type(metric).reset_states is not Metric.reset_states]
            zeroings = [metric._zeroing() for metric in metrics if metric not in others and metric.variables]
            self._reset = len(self._functions), zeroings, others
        _, zeroings, others = self._reset
        if zeroings:
            session_for(zeroings[0].graph).run(zeroings)
        for metric in others:
            metric.reset_states()


def _rank(target: Any) -> int | None:
    if target is None:
        return None
    return target.shape.rank if is_symbolic(target) else len(target.shape)


@contextmanager
def _frozen_as(trainable: dict[Any, bool]) -> Iterator[None]:
    """A context in which each layer is as trainable as it was."""
    now = {layer: layer._trainable for layer in trainable}
    for layer, value in trainable.items():
        layer._trainable = value
    try:
        yield
    finally:
        for layer, value in now.items():
            layer._trainable = value
