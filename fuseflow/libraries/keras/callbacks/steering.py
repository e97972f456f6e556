"""The callbacks that act on how training goes: they stop it, save the model, or change the rate."""

from __future__ import annotations

import inspect
import logging
import math
import os
import string
from typing import Any

import numpy as np

import fuseflow as tf
from fuseflow.exports import export
from fuseflow.formats import files
from fuseflow.libraries.keras.backend.sessions import get_value, set_value
from fuseflow.libraries.keras.callbacks.base import Callback

_log = logging.getLogger("fuseflow")


class _Monitor(Callback):
    """Watches one of the results. With the mode "auto", larger is better only if its name says it is an accuracy."""

    def _watch(self, monitor: str, mode: str, *of_maxima: str) -> None:
        if mode not in ("auto", "min", "max"):
            _log.warning("%s has the unknown mode %r, so it uses the mode 'auto'", type(self).__name__, mode)
        self.monitor, self.mode = monitor, mode
        self._maximises = mode == "max" or (mode != "min" and ("acc" in monitor or monitor.startswith(of_maxima)))
        self.monitor_op: Any = np.greater if self._maximises else np.less
        self._worst = -math.inf if self._maximises else math.inf
        self.best: Any = self._worst

    def get_monitor_value(self, logs: Any) -> Any:
        if (value := (logs or {}).get(self.monitor)) is None:
            _log.warning("%s needs `%s`, but the results are %s", type(self).__name__, self.monitor, list(logs or ()))
        return value


@export("keras.callbacks.EarlyStopping")
class EarlyStopping(_Monitor):
    """Ends training after `patience` epochs that were not better than the best, or `baseline`, by `min_delta`."""

    def __init__(
        self,
        monitor: str = "val_loss",
        min_delta: float = 0,
        patience: int = 0,
        verbose: int = 0,
        mode: str = "auto",
        baseline: float | None = None,
        restore_best_weights: bool = False,
    ) -> None:
        self._watch(monitor, mode)
        self.patience, self.verbose, self.baseline = patience, verbose, baseline
        self.min_delta = abs(min_delta) if self._maximises else -abs(min_delta)
        self.restore_best_weights, self.wait, self.stopped_epoch = restore_best_weights, 0, 0
        self.best_weights: Any = None

    def on_train_begin(self, logs: Any = None) -> None:
        self.wait = self.stopped_epoch = 0
        self.best = self._worst if self.baseline is None else self.baseline

    def on_epoch_end(self, epoch: int, logs: Any = None) -> None:
        if (value := self.get_monitor_value(logs)) is None:
            return
        if self.monitor_op(value - self.min_delta, self.best):
            self.best, self.wait = value, 0
            self.best_weights = self.model.get_weights() if self.restore_best_weights else None
            return
        self.wait += 1
        if self.wait >= self.patience:
            self.stopped_epoch, self.model.stop_training = epoch, True
            if self.best_weights is not None:
                if self.verbose:
                    print("Going back to the weights of the best epoch")
                self.model.set_weights(self.best_weights)

    def on_train_end(self, logs: Any = None) -> None:
        if self.stopped_epoch and self.verbose:
            print(f"Epoch {self.stopped_epoch + 1:05}: early stopping")


@export("keras.callbacks.ModelCheckpoint")
class ModelCheckpoint(_Monitor):
    """Saves after every `period` epochs, or every `save_freq` samples. The path may name `epoch` and the logs."""

    def __init__(
        self,
        filepath: Any,
        monitor: str = "val_loss",
        verbose: int = 0,
        save_best_only: bool = False,
        save_weights_only: bool = False,
        mode: str = "auto",
        save_freq: Any = "epoch",
        **kwargs: Any,
    ) -> None:
        if save_freq != "epoch" and not isinstance(save_freq, int):
            raise ValueError(f'Unrecognized save_freq {save_freq!r}. It must be "epoch" or a number of samples')
        self._watch(monitor, mode, "fmeasure")
        self.filepath, self.verbose, self.save_freq = os.fsdecode(filepath), verbose, save_freq
        self.save_best_only, self.save_weights_only = save_best_only, save_weights_only
        self.period, self.load_weights_on_restart = kwargs.get("period", 1), kwargs.get("load_weights_on_restart")
        self.epochs_since_last_save = self._samples_since_last_save = self._epoch = 0
        if save_freq != "epoch":
            vars(self)["on_batch_end"] = self._count_samples

    def set_model(self, model: Any) -> None:
        """A subclass has no configuration to save."""
        self.model = model
        self.save_weights_only |= not model._is_graph_network and type(model).__name__ != "Sequential"

    def on_train_begin(self, logs: Any = None) -> None:
        if self.load_weights_on_restart and (path := self._latest_saved()):
            self.model.load_weights(path)

    def _latest_saved(self) -> str | None:
        pieces = string.Formatter().parse(self.filepath)
        pattern = "".join(text if field is None else f"{text}*" for text, field, *_ in pieces)
        found = [*tf.gfile.Glob(pattern), *tf.gfile.Glob(f"{pattern}.index")]
        found = [path for path in found if ".data-" not in path]
        return max(found, key=lambda path: files.stat(path).mtime_nsec).removesuffix(".index") if found else None

    def on_epoch_begin(self, epoch: int, logs: Any = None) -> None:
        self._epoch = epoch

    def _count_samples(self, batch: int, logs: Any = None) -> None:
        self._samples_since_last_save += (logs or {}).get("size", 1)
        if self._samples_since_last_save >= self.save_freq:
            self._samples_since_last_save = 0
            self._save_model(self._epoch, logs)

    def on_epoch_end(self, epoch: int, logs: Any = None) -> None:
        self.epochs_since_last_save += 1
        if self.save_freq == "epoch" and self.epochs_since_last_save >= self.period:
            self.epochs_since_last_save = 0
            self._save_model(epoch, logs)

    def _save_model(self, epoch: int, logs: Any) -> None:
        path = self.filepath.format(epoch=epoch + 1, **logs or {})
        news, is_wanted = f"saving model to {path}", True
        if self.save_best_only:
            if (value := self.get_monitor_value(logs)) is None:
                return
            if is_wanted := self.monitor_op(value, self.best):
                news, self.best = f"{self.monitor} improved from {self.best:.5f} to {value:.5f}, {news}", value
            else:
                news = f"{self.monitor} did not improve from {self.best:.5f}"
        if self.verbose:
            print(f"\nEpoch {epoch + 1:05}: {news}")
        if is_wanted:
            (self.model.save_weights if self.save_weights_only else self.model.save)(path, overwrite=True)


def _rate_of(model: Any) -> Any:
    if not hasattr(model.optimizer, "lr"):
        raise ValueError(f'The optimizer must have an "lr" attribute, which {type(model.optimizer).__name__} lacks')
    return get_value(model.optimizer.lr)


@export("keras.callbacks.LearningRateScheduler")
class LearningRateScheduler(Callback):
    """Before each epoch, sets the rate to `schedule(epoch, rate)`, or to `schedule(epoch)`."""

    def __init__(self, schedule: Any, verbose: int = 0) -> None:
        self.schedule, self.verbose = schedule, verbose

    def on_epoch_begin(self, epoch: int, logs: Any = None) -> None:
        old = float(_rate_of(self.model))
        try:
            inspect.signature(self.schedule).bind(epoch, old)
        except TypeError:
            rate = self.schedule(epoch)
        else:
            rate = self.schedule(epoch, old)
        if not isinstance(rate := get_value(rate), float | np.floating):
            raise ValueError(f'The output of the "schedule" function should be a float, but is {rate!r}')
        set_value(self.model.optimizer.lr, rate)
        if self.verbose:
            print(f"\nEpoch {epoch + 1:05}: LearningRateScheduler sets the learning rate to {rate}.")

    def on_epoch_end(self, epoch: int, logs: Any = None) -> None:
        if logs is not None:
            logs["lr"] = _rate_of(self.model)


@export("keras.callbacks.ReduceLROnPlateau")
class ReduceLROnPlateau(_Monitor):
    """Multiplies the rate by `factor` after `patience` epochs with no gain, and then waits for `cooldown` epochs."""

    def __init__(
        self,
        monitor: str = "val_loss",
        factor: float = 0.1,
        patience: int = 10,
        verbose: int = 0,
        mode: str = "auto",
        min_delta: float = 1e-4,
        cooldown: int = 0,
        min_lr: float = 0,
        **kwargs: Any,
    ) -> None:
        if factor >= 1:
            raise ValueError(f"ReduceLROnPlateau needs a factor below 1, not {factor}")
        self._watch(monitor, mode)
        self.factor = factor
        self.patience = patience
        self.verbose = verbose
        self.cooldown = cooldown
        self.min_lr = min_lr
        self.min_delta = kwargs.get("epsilon", min_delta)  # its older name
        self._reset()

    def _reset(self) -> None:
        self.best, self.wait, self.cooldown_counter = self._worst, 0, 0

    def on_train_begin(self, logs: Any = None) -> None:
        self._reset()

    def in_cooldown(self) -> bool:
        return self.cooldown_counter > 0

    def on_epoch_end(self, epoch: int, logs: Any = None) -> None:
        logs = {} if logs is None else logs
        logs["lr"] = old = _rate_of(self.model)
        if (value := self.get_monitor_value(logs)) is None:
            return
        if self.in_cooldown():
            self.cooldown_counter, self.wait = self.cooldown_counter - 1, 0
        if self.monitor_op(value, self.best + (self.min_delta if self._maximises else -self.min_delta)):
            self.best, self.wait = value, 0
        elif not self.in_cooldown():
            self.wait += 1
            if self.wait >= self.patience and float(old) > self.min_lr:
                set_value(self.model.optimizer.lr, rate := max(float(old) * self.factor, self.min_lr))
                self.cooldown_counter, self.wait = self.cooldown, 0
                if self.verbose:
                    print(f"\nEpoch {epoch + 1:05}: ReduceLROnPlateau reducing learning rate to {rate}.")
