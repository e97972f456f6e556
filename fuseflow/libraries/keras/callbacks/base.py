"""The base of callbacks, a list of them, and those that only keep or show what they are told."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np

from fuseflow.exports import export
from fuseflow.libraries.keras.training.progress import Progbar


@export("keras.callbacks.Callback")
class Callback:
    """A subclass defines the hooks that it needs. `logs` has the loss and the metrics by name, once there are any."""

    model: Any = None
    params: Any = None
    validation_data: Any = None

    def set_params(self, params: dict[str, Any]) -> None:
        self.params = params

    def set_model(self, model: Any) -> None:
        self.model = model

    def on_train_batch_begin(self, batch: int, logs: Any = None) -> None:
        self.on_batch_begin(batch, logs)

    def on_train_batch_end(self, batch: int, logs: Any = None) -> None:
        self.on_batch_end(batch, logs)

    def _of_batch(self, batch: int, logs: Any = None) -> None:
        """Does nothing."""

    def _of_epoch(self, epoch: int, logs: Any = None) -> None:
        """Does nothing."""

    def _of_loop(self, logs: Any = None) -> None:
        """Does nothing."""

    on_batch_begin = on_batch_end = on_test_batch_begin = on_test_batch_end = _of_batch
    on_predict_batch_begin = on_predict_batch_end = _of_batch
    on_epoch_begin = on_epoch_end = _of_epoch
    on_train_begin = on_train_end = on_test_begin = on_test_end = on_predict_begin = on_predict_end = _of_loop


def _hook(callback: Any, name: str) -> Any:
    """The method, unless it does nothing. The callbacks of Keras 2.2 have only the older names."""
    found = getattr(callback, name, None)
    if found is None or getattr(found, "__func__", None) is getattr(Callback, name):
        return _hook(callback, name.replace("_train", "")) if name.startswith("on_train_batch") else None
    return found


@export("python.keras.callbacks.CallbackList")
class CallbackList:
    """Passes each call of a hook on to all its callbacks. `queue_length` is only a hint."""

    def __init__(self, callbacks: Any = None, queue_length: int = 10) -> None:
        self.callbacks = list(callbacks) if isinstance(callbacks, Iterable) else [callbacks] if callbacks else []

    def __iter__(self) -> Iterator[Any]:
        return iter(self.callbacks)

    def append(self, callback: Any) -> None:
        self.callbacks.append(callback)

    def set_params(self, params: dict[str, Any]) -> None:
        self.params = params
        for callback in self.callbacks:
            callback.set_params(params)

    def set_model(self, model: Any) -> None:
        self.model = model
        for callback in self.callbacks:
            callback.set_model(model)

    def hooks(self, name: str) -> list[Any]:
        """The methods of this name that do something."""
        return [hook for callback in self.callbacks if (hook := _hook(callback, name))]

    def __getattr__(self, name: str) -> Callable[..., None]:
        if not (name.startswith("on_") and hasattr(Callback, name)):
            raise AttributeError(f"CallbackList has no attribute {name!r}")
        count = int("batch" in name or "epoch" in name)

        def call(*args: Any, logs: Any = None) -> None:
            logs = args[count] if len(args) > count else logs
            for hook in self.hooks(name.replace("on_batch", "on_train_batch")):
                hook(*args[:count], {} if logs is None and count else logs)

        return call


@export("keras.callbacks.History")
class History(Callback):
    """Keeps each epoch's results by name. `fit` adds one itself, and gives it back."""

    def __init__(self) -> None:
        self.epoch: list[int] = []
        self.history: dict[str, list[Any]] = {}

    def on_train_begin(self, logs: Any = None) -> None:
        self.epoch, self.history = [], {}

    def on_epoch_end(self, epoch: int, logs: Any = None) -> None:
        self.epoch.append(epoch)
        for name, value in (logs or {}).items():
            self.history.setdefault(name, []).append(value)


@export("keras.callbacks.BaseLogger")
class BaseLogger(Callback):
    """Makes each epoch's results the means of its batches', but for the latest of `stateful_metrics`."""

    def __init__(self, stateful_metrics: Iterable[str] | None = None) -> None:
        self.stateful_metrics = set(stateful_metrics or ())
        self.on_epoch_begin(0)

    def on_epoch_begin(self, epoch: int, logs: Any = None) -> None:
        self.seen = 0
        self.totals: dict[str, Any] = {}

    def on_batch_end(self, batch: int, logs: Any = None) -> None:
        size = (logs or {}).get("size", 0)
        self.seen += size
        for name, value in (logs or {}).items():
            self.totals[name] = value if name in self.stateful_metrics else self.totals.get(name, 0) + value * size

    def on_epoch_end(self, epoch: int, logs: Any = None) -> None:
        for name in self.totals.keys() & self.params["metrics"] if logs is not None else ():
            logs[name] = self.totals[name] if name in self.stateful_metrics else self.totals[name] / self.seen


@export("keras.callbacks.ProgbarLogger")
class ProgbarLogger(Callback):
    """Shows a bar that counts "samples" or "steps". With `verbose`, `fit` shows one itself."""

    def __init__(self, count_mode: str = "samples", stateful_metrics: Iterable[str] | None = None) -> None:
        if count_mode not in ("samples", "steps"):
            raise ValueError(f'Unknown `count_mode` {count_mode!r}. It must be "samples" or "steps"')
        self.use_steps, self.stateful_metrics = count_mode == "steps", set(stateful_metrics or ())

    def on_epoch_begin(self, epoch: int, logs: Any = None) -> None:
        self.verbose, self.seen = self.params["verbose"], 0
        self.target = self.params["steps" if self.use_steps else "samples"]
        if self.verbose and self.params["epochs"] > 1:
            print(f"Epoch {epoch + 1}/{self.params['epochs']}")
        unit = "step" if self.use_steps else "sample"
        self.progbar = Progbar(
            self.target, verbose=self.verbose, stateful_metrics=self.stateful_metrics, unit_name=unit
        )

    def _show(self, logs: Any) -> None:
        self.progbar.update(self.seen, [(name, logs[name]) for name in self.params["metrics"] if name in (logs or ())])

    def on_batch_end(self, batch: int, logs: Any = None) -> None:
        self.seen += 1 if self.use_steps else (logs or {}).get("size", 0)
        if self.target is None or self.seen < self.target:
            self._show(logs)

    def on_epoch_end(self, epoch: int, logs: Any = None) -> None:
        self.progbar.target = self.seen
        self.progbar.stateful_metrics.update(logs or ())
        self._show(logs)


@export("keras.callbacks.TerminateOnNaN")
class TerminateOnNaN(Callback):
    """Ends training at the first batch whose loss is not finite."""

    def on_batch_end(self, batch: int, logs: Any = None) -> None:
        if not np.isfinite((logs or {}).get("loss", 0)):
            print(f"Batch {batch}: Invalid loss, terminating training")
            self.model.stop_training = True


@export("keras.callbacks.LambdaCallback")
class LambdaCallback(Callback):
    """A callback whose hooks are these functions."""

    def __init__(
        self,
        on_epoch_begin: Any = None,
        on_epoch_end: Any = None,
        on_batch_begin: Any = None,
        on_batch_end: Any = None,
        on_train_begin: Any = None,
        on_train_end: Any = None,
        **kwargs: Any,
    ) -> None:
        given = {name: hook for name, hook in locals().items() if name.startswith("on_") and hook is not None}
        vars(self).update(kwargs | given)
