"""`tf.keras.utils.Progbar`."""

from __future__ import annotations

import sys
import time
from collections.abc import Iterable
from typing import Any

import numpy as np

from fuseflow.exports import export


def _number(value: Any) -> str:
    return f"{value:.4f}" if abs(value) > 1e-3 else f"{value:.4e}"


def _time_left(seconds: float) -> str:
    minutes, rest = divmod(int(seconds), 60)
    if seconds > 3600:
        return f"{minutes // 60}:{minutes % 60:02}:{rest:02}"
    return f"{minutes}:{rest:02}" if seconds > 60 else f"{int(seconds)}s"


@export("keras.utils.Progbar")
class Progbar:
    """Shows progress to `target`, which may be None, and the means of values; of `stateful_metrics`, the latest.

    `verbose` is 0 for silence, 1 for a bar, and 2 for one line at the end.
    """

    def __init__(
        self,
        target: int | None,
        width: int = 30,
        verbose: int = 1,
        interval: float = 0.05,
        stateful_metrics: Iterable[str] | None = None,
        unit_name: str = "step",
    ) -> None:
        self.target, self.width, self.verbose, self.interval = target, width, verbose, interval
        self.stateful_metrics, self.unit_name = set(stateful_metrics or ()), unit_name
        self._sums: dict[str, tuple[Any, int]] = {}
        self._seen_so_far = self._shown_width = 0
        self._start, self._last_update = time.time(), 0.0

    def add(self, n: int, values: Iterable[tuple[str, Any]] | None = None) -> None:
        """`update`, by `n` more."""
        self.update(self._seen_so_far + n, values)

    def update(self, current: int, values: Iterable[tuple[str, Any]] | None = None) -> None:
        """Says how far the work is, and the values since the last call."""
        count, self._seen_so_far = current - self._seen_so_far, current
        for name, value in values or ():
            total, weight = self._sums.get(name, (0.0, 0))
            is_latest = name in self.stateful_metrics
            self._sums[name] = (value, 1) if is_latest else (total + np.float64(value) * count, weight + count)
        now, is_done = time.time(), self.target is not None and current >= self.target
        if self.verbose == 1 and (is_done or self.is_due()):
            self._last_update = now
            line = self._bar(current) + self._pace(current, now - self._start, is_done) + self._values()
            back, self._shown_width = self._shown_width, len(line)
            sys.stdout.write("\b" * back + f"\r{line.ljust(back)}" + ("\n" if is_done else ""))
            sys.stdout.flush()
        elif self.verbose == 2 and is_done:
            print(f"{current}/{self.target} - {now - self._start:.0f}s{self._values()}", flush=True)

    def is_due(self) -> bool:
        """Whether the bar has been still for its interval."""
        return time.time() - self._last_update >= self.interval

    def _bar(self, current: int) -> str:
        if self.target is None:
            return f"{current:7}/Unknown"
        done = int(self.width * min(1, current / self.target)) if self.target else self.width
        bar = "=" * (done - 1) + (">" if current < self.target else "=") if done else ""
        return f"{current:{len(str(self.target))}}/{self.target} [{bar.ljust(self.width, '.')}]"

    def _pace(self, current: int, elapsed: float, is_done: bool) -> str:
        each = elapsed / current if current else 0
        if self.target is not None and not is_done:
            return f" - ETA: {_time_left(each * (self.target - current))}"
        scale, unit = (1, "s") if each >= 1 or each == 0 else (1e3, "ms") if each >= 1e-3 else (1e6, "us")
        return f" - {elapsed:.0f}s {each * scale:.0f}{unit}/{self.unit_name}"

    def _values(self) -> str:
        means = ((name, np.mean(total) / max(1, count)) for name, (total, count) in self._sums.items())
        return "".join(f" - {name}: {_number(mean)}" for name, mean in means)
