"""`tf.keras.Model`: a network that can be trained. `training/` does the work."""

from __future__ import annotations

from typing import Any

import fuseflow as tf
from fuseflow.exports import export
from fuseflow.libraries.keras import optimizers
from fuseflow.libraries.keras.backend.sessions import RUN_ARGUMENTS
from fuseflow.libraries.keras.engine.network import Network
from fuseflow.libraries.keras.engine.structures import leaves, unique, unwrapped
from fuseflow.libraries.keras.engine.weights import own_list
from fuseflow.libraries.keras.training import loops
from fuseflow.libraries.keras.training.batches import Batch
from fuseflow.libraries.keras.training.objective import Compilation
from fuseflow.libraries.keras.training.sources import Prefetch, source_of, training_sources
from fuseflow.libraries.keras.training.steps import PREDICT, TEST, TRAIN, Steps
from fuseflow.libraries.objects.trackable import no_automatic_dependency_tracking, untracked


def _of_objective(attribute: str) -> Any:
    def get(model: Model) -> Any:
        if (objective := model._steps.latest) is None:
            raise AttributeError(f"Model {model.name} has no `{attribute}` until it is compiled, and has inputs")
        return getattr(objective, attribute)

    return property(get)


@export("keras.Model", "keras.models.Model")
class Model(Network):
    """`Model(inputs, outputs)`, or a subclass with a `call`, which can be compiled with a loss and then fitted.

    Data is arrays (in a list or a dictionary if there are several), a dataset, an iterator, a `utils.Sequence` or a
    generator. All but arrays give whole batches, as `(inputs, targets)` or `(inputs, targets, sample_weights)`.
    """

    optimizer: Any = None
    history: Any = None
    stop_training = False
    train_function: Any = None
    test_function: Any = None
    predict_function: Any = None
    _compilation: Compilation | None = None
    _collected_trainable_weights: Any = None
    _own_steps = own_list()

    @property
    def _steps(self) -> Steps:
        if not self._own_steps:
            self._own_steps.append(Steps(self))
        return self._own_steps[0]

    total_loss = _of_objective("total_loss")
    targets = _targets = _feed_targets = _of_objective("targets")
    sample_weights = _feed_sample_weights = _of_objective("sample_weights")
    _is_compiled = property(lambda self: self._compilation is not None)
    _feed_inputs = property(lambda self: self._steps.trace(TEST).fed)

    @property
    def run_eagerly(self) -> bool:
        return False

    @run_eagerly.setter
    def run_eagerly(self, value: bool) -> None:
        if value:
            raise NotImplementedError("`run_eagerly` needs eager execution, which fuseflow does not have")

    def _after_call(self, inputs: Any, outputs: Any) -> None:
        if not self.inputs and not self._is_graph_network:
            self._set_ends(inputs, outputs)

    @no_automatic_dependency_tracking
    def _set_ends(self, inputs: Any, outputs: Any) -> None:
        """A subclass takes its inputs and outputs from its first call."""
        self.inputs, self.outputs = leaves(inputs), leaves(outputs)
        is_named = isinstance(inputs, dict) and len(inputs) == len(self.inputs)
        self.input_names = sorted(inputs) if is_named else [f"input_{i + 1}" for i in range(len(self.inputs))]
        self.output_names = [f"output_{i + 1}" for i in range(len(self.outputs))]

    def _set_inputs(self, inputs: Any) -> None:
        """Gives a subclass the inputs that suit these arrays or tensors."""
        self._steps.trace_for(inputs)

    def compile(
        self,
        optimizer: Any = "rmsprop",
        loss: Any = None,
        metrics: Any = None,
        loss_weights: Any = None,
        sample_weight_mode: Any = None,
        weighted_metrics: Any = None,
        target_tensors: Any = None,
        distribute: Any = None,
        **kwargs: Any,
    ) -> None:
        """Says how to train. Which layers are frozen is fixed now.

        The loss, the metrics and the weights are each one for all outputs, or a list or dictionary by output. `kwargs`
        go to `Session.run`.
        """
        self.run_eagerly = kwargs.pop("run_eagerly", False)
        kwargs.pop("experimental_run_tf_function", None)  # it chooses among ways to run eagerly
        if distribute is not None:
            raise NotImplementedError("Distribution strategies are not supported, so `distribute` must be None")
        if unknown := kwargs.keys() - RUN_ARGUMENTS:
            raise TypeError(f"Invalid keyword arguments of `compile`: {sorted(unknown)}")
        self.optimizer = optimizers.get(optimizer)
        with untracked(self):
            self.loss, self.loss_weights, self.sample_weight_mode = loss or {}, loss_weights, sample_weight_mode
            self._compile_metrics, self._compile_weighted_metrics = metrics or [], weighted_metrics
            self._function_kwargs = kwargs
            self._compilation = Compilation(self, target_tensors)
            self._steps.recompile()

    @property
    def metrics(self) -> list[Any]:
        """Those of `compile`, and then those that layers have added."""
        compiled = self._compilation.metrics if self._compilation else []
        return unique(compiled + self._added_metrics())

    def _all_metrics(self) -> list[Any]:
        return (self._compilation.loss_metrics if self._compilation else []) + self.metrics

    @property
    def metrics_names(self) -> list[str]:
        """What `evaluate` gives: the loss, that of each output if there are several, and the metrics."""
        return ["loss", *(metric.name for metric in self._all_metrics())]

    def reset_metrics(self) -> None:
        """Has the metrics forget the batches so far."""
        self._steps.reset_metrics()

    def _make_train_function(self) -> None:
        self._steps.prepare(TRAIN)

    def _make_test_function(self) -> None:
        self._steps.prepare(TEST)

    def _make_predict_function(self) -> None:
        self._steps.prepare(PREDICT)

    # One batch

    def train_on_batch(
        self, x: Any, y: Any = None, sample_weight: Any = None, class_weight: Any = None, reset_metrics: bool = True
    ) -> Any:
        """Takes one step, and gives what `metrics_names` lists. With `reset_metrics`, those start afresh after it."""
        return self._on_batch(TRAIN, Batch(x, y, sample_weight), class_weight, reset_metrics)

    def test_on_batch(self, x: Any, y: Any = None, sample_weight: Any = None, reset_metrics: bool = True) -> Any:
        """`train_on_batch` in inference mode, and without the step."""
        return self._on_batch(TEST, Batch(x, y, sample_weight), None, reset_metrics)

    def predict_on_batch(self, x: Any) -> Any:
        """The outputs for one batch."""
        return self._on_batch(PREDICT, Batch(x), None, False)

    def _on_batch(self, mode: str, batch: Batch, class_weight: Any, reset_metrics: bool) -> Any:
        if isinstance(batch.x, tf.data.Dataset | tf.data.Iterator):
            batch = source_of(self, mode, batch, steps=1, class_weight=class_weight).first()
        function, values = self._steps.bind(mode, batch, class_weight)
        results = function.run(values)
        if reset_metrics:
            self.reset_metrics()
        return unwrapped(results)

    # Whole epochs

    def fit(
        self,
        x: Any = None,
        y: Any = None,
        batch_size: int | None = None,
        epochs: int = 1,
        verbose: int = 1,
        callbacks: Any = None,
        validation_split: float = 0.0,
        validation_data: Any = None,
        shuffle: Any = True,
        class_weight: Any = None,
        sample_weight: Any = None,
        initial_epoch: int = 0,
        steps_per_epoch: int | None = None,
        validation_steps: int | None = None,
        validation_freq: Any = 1,
        max_queue_size: int = 10,
        workers: int = 1,
        use_multiprocessing: bool = False,
        **kwargs: Any,
    ) -> Any:
        """Trains from `initial_epoch` until `epochs`, and gives the History.

        `validation_split` takes the last rows of arrays. `validation_freq` is a period, or the epochs counted from 1.
        """
        epochs = kwargs.pop("nb_epoch", epochs)
        if kwargs:
            raise TypeError(f"Unrecognized keyword arguments of `fit`: {sorted(kwargs)}")
        training, validation = training_sources(
            self,
            Batch(x, y, sample_weight),
            validation_data,
            validation_split,
            validation_steps,
            batch_size=batch_size,
            steps=steps_per_epoch,
            shuffle=shuffle,
            class_weight=class_weight,
            prefetch=Prefetch(max_queue_size, workers, use_multiprocessing),
        )
        return loops.fit(self, training, validation, range(initial_epoch, epochs), validation_freq, callbacks, verbose)

    def evaluate(
        self,
        x: Any = None,
        y: Any = None,
        batch_size: int | None = None,
        verbose: int = 1,
        sample_weight: Any = None,
        steps: int | None = None,
        callbacks: Any = None,
        max_queue_size: int = 10,
        workers: int = 1,
        use_multiprocessing: bool = False,
    ) -> Any:
        """What `metrics_names` lists, over all the data, in inference mode."""
        prefetch = Prefetch(max_queue_size, workers, use_multiprocessing)
        source = source_of(self, TEST, Batch(x, y, sample_weight), batch_size, steps, prefetch=prefetch)
        return unwrapped(loops.evaluate(self, source, callbacks, verbose))

    def predict(
        self,
        x: Any,
        batch_size: int | None = None,
        verbose: int = 0,
        steps: int | None = None,
        callbacks: Any = None,
        max_queue_size: int = 10,
        workers: int = 1,
        use_multiprocessing: bool = False,
    ) -> Any:
        """The outputs for all the data: an array, or a list with one for each output."""
        prefetch = Prefetch(max_queue_size, workers, use_multiprocessing)
        source = source_of(self, PREDICT, Batch(x), batch_size, steps, prefetch=prefetch)
        return unwrapped(loops.predict(self, source, callbacks, verbose))

    def fit_generator(
        self,
        generator: Any,
        steps_per_epoch: int | None = None,
        epochs: int = 1,
        verbose: int = 1,
        callbacks: Any = None,
        validation_data: Any = None,
        validation_steps: int | None = None,
        validation_freq: Any = 1,
        class_weight: Any = None,
        max_queue_size: int = 10,
        workers: int = 1,
        use_multiprocessing: bool = False,
        shuffle: bool = True,
        initial_epoch: int = 0,
    ) -> Any:
        """`fit`, on a generator or a `utils.Sequence`."""
        training, validation = training_sources(
            self,
            Batch(generator),
            validation_data,
            0.0,
            validation_steps,
            steps=steps_per_epoch,
            shuffle=shuffle,
            class_weight=class_weight,
            prefetch=Prefetch(max_queue_size, workers, use_multiprocessing),
        )
        return loops.fit(self, training, validation, range(initial_epoch, epochs), validation_freq, callbacks, verbose)

    def evaluate_generator(
        self,
        generator: Any,
        steps: int | None = None,
        callbacks: Any = None,
        max_queue_size: int = 10,
        workers: int = 1,
        use_multiprocessing: bool = False,
        verbose: int = 0,
    ) -> Any:
        """`evaluate`, on a generator or a `utils.Sequence`."""
        prefetch = Prefetch(max_queue_size, workers, use_multiprocessing)
        source = source_of(self, TEST, Batch(generator), None, steps, prefetch=prefetch)
        return unwrapped(loops.evaluate(self, source, callbacks, verbose))

    def predict_generator(
        self,
        generator: Any,
        steps: int | None = None,
        callbacks: Any = None,
        max_queue_size: int = 10,
        workers: int = 1,
        use_multiprocessing: bool = False,
        verbose: int = 0,
    ) -> Any:
        """`predict`, on a generator or a `utils.Sequence`."""
        prefetch = Prefetch(max_queue_size, workers, use_multiprocessing)
        source = source_of(self, PREDICT, Batch(generator), None, steps, prefetch=prefetch)
        return unwrapped(loops.predict(self, source, callbacks, verbose))
