"""The loops over epochs and batches. A batch costs one run, and nothing for the callbacks that do not watch batches."""

from __future__ import annotations

from collections.abc import Callable, Container
from contextlib import closing
from typing import Any

import numpy as np

import fuseflow as tf
from fuseflow.libraries.keras.callbacks.base import CallbackList, History
from fuseflow.libraries.keras.training.progress import Progbar
from fuseflow.libraries.keras.training.sources import Source
from fuseflow.libraries.keras.training.steps import PREDICT, TEST, TRAIN


class _Progress:
    """A bar that gets to its end only with the epoch's results."""

    def __init__(self, source: Source, verbose: int) -> None:
        self._source, self._verbose, self._seen = source, verbose, 0
        unit = "step" if source.samples is None else "sample"
        self._bar = Progbar(source.samples or source.steps, verbose=verbose, unit_name=unit)

    def _update(self, values: dict[str, Any]) -> None:
        self._bar.stateful_metrics.update(values)
        self._bar.update(self._seen, values.items())

    def advance(self, size: int, values: Callable[[], dict[str, Any]]) -> None:
        self._seen += 1 if self._source.samples is None else size
        if self._verbose == 1 and self._seen != self._bar.target and self._bar.is_due():
            self._update(values())

    def finish(self, values: dict[str, Any]) -> None:
        if self._verbose:
            self._bar.target = self._seen
            self._update(values)


class _Averages:
    """The mean loss of an epoch's batches, and the latest values of the metrics, which keep their own sums."""

    def __init__(self, model: Any, by_size: bool) -> None:
        self._model, self._by_size = model, by_size
        self._total, self._count = 0.0, 0
        self._names: list[str] = []
        self._latest: list[Any] = []

    def add(self, results: list[Any], size: int) -> None:
        weight = size if self._by_size else 1
        self._total += float(results[0]) * weight
        self._count += weight
        self._latest = results

    def of_batch(self, results: list[Any]) -> dict[str, Any]:
        self._names = self._names or self._model.metrics_names
        return dict(zip(self._names, results))

    def results(self) -> list[Any]:
        return [np.float64(self._total / self._count), *self._latest[1:]] if self._count else []

    def logs(self) -> dict[str, Any]:
        return self.of_batch(self.results())


class _Outputs:
    def __init__(self) -> None:
        self._batches: list[list[Any]] = []

    def add(self, results: list[Any], size: int) -> None:
        self._batches.append(results)

    def of_batch(self, results: list[Any]) -> dict[str, Any]:
        return {"outputs": results}

    def results(self) -> list[Any]:
        return [_joined(parts) for parts in zip(*self._batches)]

    def logs(self) -> dict[str, Any]:
        return {}


def _joined(parts: tuple[Any, ...]) -> Any:
    if isinstance(parts[0], tf.SparseTensorValue):
        starts = np.cumsum([0, *(part.dense_shape[0] for part in parts)])
        shifts = np.outer(starts, np.arange(len(parts[0].dense_shape)) == 0)
        indices = np.concatenate([part.indices + shift for part, shift in zip(parts, shifts)])
        shape = np.array([starts[-1], *np.max([part.dense_shape for part in parts], 0)[1:]], np.int64)
        return tf.SparseTensorValue(indices, np.concatenate([part.values for part in parts]), shape)
    if hasattr(parts[0], "row_splits"):
        starts = np.cumsum([0, *(part.row_splits[-1] for part in parts)])
        splits = np.concatenate([[0], *(part.row_splits[1:] + start for part, start in zip(parts, starts))])
        return type(parts[0])(_joined(tuple(part.values for part in parts)), splits)
    return np.concatenate([np.atleast_1d(part) for part in parts])


def _run_epoch(model: Any, mode: str, source: Source, tally: Any, callbacks: CallbackList, progress: _Progress) -> None:
    before, after = (callbacks.hooks(f"on_{mode}_batch_{moment}") for moment in ("begin", "end"))
    is_training = mode == TRAIN
    for index, (function, values, size) in enumerate(source.epoch()):
        if before or after:
            logs = {"batch": index, "size": size}
            for hook in before:
                hook(index, logs)
        results = function.run(values)
        tally.add(results, size)
        if after:
            logs.update(tally.of_batch(results))
            for hook in after:
                hook(index, logs)
        progress.advance(size, tally.logs)
        if is_training and model.stop_training:
            return


def _configured(
    model: Any, callbacks: Any, source: Source, names: list[str], verbose: int, **more: Any
) -> CallbackList:
    listed = CallbackList(callbacks)
    listed.set_model(model)
    sizes = {
        "batch_size": source.batch_size,
        "epochs": 1,
        "steps": source.steps,
        "samples": source.samples or source.steps,
    }
    listed.set_params(sizes | {"verbose": verbose, "do_validation": False, "metrics": names} | more)
    return listed


def _test(model: Any, source: Source, callbacks: CallbackList, verbose: int) -> _Averages:
    model.reset_metrics()
    tally, progress = _Averages(model, by_size=source.samples is not None), _Progress(source, verbose)
    callbacks.on_test_begin()
    _run_epoch(model, TEST, source, tally, callbacks, progress)
    if not tally.results():
        raise ValueError("Empty data: there was no batch to evaluate")
    progress.finish(tally.logs())
    callbacks.on_test_end()
    return tally


def evaluate(model: Any, source: Source, callbacks: Any, verbose: int) -> list[Any]:
    with closing(source):
        listed = _configured(model, callbacks, source, model.metrics_names, verbose)
        return _test(model, source, listed, verbose).results()


def predict(model: Any, source: Source, callbacks: Any, verbose: int) -> list[Any]:
    listed, tally, progress = _configured(model, callbacks, source, [], verbose), _Outputs(), _Progress(source, verbose)
    with closing(source):
        listed.on_predict_begin()
        _run_epoch(model, PREDICT, source, tally, listed, progress)
        progress.finish({})
        listed.on_predict_end()
    return tally.results()


def _is_due(frequency: Any, epoch: int) -> bool:
    if isinstance(frequency, Container):
        return epoch + 1 in frequency
    if not isinstance(frequency, int | np.integer) or frequency < 1:
        raise ValueError(f"`validation_freq` must be a positive integer, or a collection of epochs, not {frequency!r}")
    return (epoch + 1) % frequency == 0


def _amount(source: Source) -> str:
    return f"{source.steps} steps" if source.samples is None else f"{source.samples} samples"


def fit(
    model: Any, training: Source, validation: Source | None, epochs: range, frequency: Any, callbacks: Any, verbose: int
) -> History:
    model.history, model.stop_training = History(), False
    history, names = model.history, model.metrics_names
    if verbose and training.is_announced:
        print(f"Train on {_amount(training)}" + (f", validate on {_amount(validation)}" if validation else ""))
    names += [f"val_{name}" for name in names] if validation else []
    every = [*CallbackList(callbacks), history]
    listed = _configured(model, every, training, names, verbose, epochs=epochs.stop, do_validation=bool(validation))
    with closing(training), closing(validation or Source()):
        listed.on_train_begin()
        for epoch in epochs:
            if model.stop_training:
                break
            model.reset_metrics()
            listed.on_epoch_begin(epoch, {})
            if verbose and epochs.stop > 1:
                print(f"Epoch {epoch + 1}/{epochs.stop}")
            tally, progress = _Averages(model, by_size=True), _Progress(training, verbose)
            _run_epoch(model, TRAIN, training, tally, listed, progress)
            if training.is_exhausted:
                model.stop_training = True
            if not (logs := tally.logs()):
                if epoch == epochs.start:
                    raise ValueError("Empty training data: there was no batch")
                break
            if validation and _is_due(frequency, epoch) and not model.stop_training:
                logs |= {f"val_{name}": value for name, value in _test(model, validation, listed, 0).logs().items()}
            shown = dict(logs)
            listed.on_epoch_end(epoch, logs)
            progress.finish(shown)
        listed.on_train_end()
    return history
