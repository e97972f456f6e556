"""Where the time of a step goes."""

from __future__ import annotations

import itertools
import numbers
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from fuseflow.exports import export
from fuseflow.ir import Origin
from fuseflow.tools.display.notebook import TimeRow, profile_html
from fuseflow.tools.display.wording import printable
from fuseflow.tools.inspection.kernels import Kernel
from fuseflow.tools.inspection.limits import Limits, limits_of
from fuseflow.tools.inspection.sources import forward_origin, source_lines
from fuseflow.tools.inspection.timeline import Timeline
from fuseflow.tools.inspection.timing import Timing, recording
from fuseflow.tools.inspection.tracing import step_stats_of

ENOUGH_SECONDS, MAX_RUNS = 0.5, 100  # unless a number of runs is asked for
HEADINGS = "kernel", "time", "share", "calls", "GF/s", "GB/s", "ops"
SHOWN_KERNELS = 20
SHOWN_TOTALS = 8
SHOWN_LINES = 4  # of one kernel


@export("compiler.KernelTime")
@dataclass(frozen=True)
class KernelTime:
    """What a kernel, or a call to the host, took and did in one run. Within a loop, that is the sum of its `calls`."""

    kernel: Kernel
    seconds: float
    calls: int
    flops: int
    bytes: int


def _duration(seconds: float) -> str:
    return f"{seconds * 1e6:.1f} µs" if seconds < 1e-3 else f"{seconds * 1e3:.2f} ms"


def _scope_of(origin: Origin) -> str:
    """The outermost one. A gradient counts for the op that it differentiates."""
    return printable((forward_origin(origin) or origin).name.partition("/")[0])


_GROUPINGS: dict[str, Callable[[Origin], str]] = {
    "type": lambda origin: printable(origin.type),
    "scope": _scope_of,
    "line": lambda origin: "".join(source_lines([origin])),
}


@export("compiler.Profile")
class Profile:
    """The median of some runs. `times` has the slowest kernel first, and `seconds` is the time of the whole step."""

    def __init__(self, runs: Sequence[Sequence[Timing]], seconds: float) -> None:
        self.seconds, self._runs, self._last = seconds, len(runs), runs[-1]
        tallies = defaultdict(list)
        for timing in itertools.chain(*runs):
            tallies[timing.timed].append(timing.tallies)
        times = [
            KernelTime(kernel, nanoseconds / 1e9, calls, flops, moved)
            for timed, each in tallies.items()
            for kernel, (nanoseconds, calls, flops, moved) in zip(
                timed.kernels, np.median(each, 0).astype(int).tolist()
            )
            if calls
        ]
        self.times: Sequence[KernelTime] = tuple(sorted(times, key=lambda row: -row.seconds))
        targets = [timed.target for timed in tallies]
        self._limits: Limits | None = limits_of(targets[0]) if targets and not any(t.is_gpu for t in targets) else None

    def chrome_trace(self) -> str:
        """The last run as JSON, for chrome://tracing or Perfetto."""
        return Timeline(step_stats_of(self._last)).generate_chrome_trace_format()

    def totals(self, by: str) -> dict[str, float]:
        """Seconds by "type", "scope" or "line", the most first. A kernel's are shared among its stages by work."""
        if by not in _GROUPINGS:
            raise ValueError(f"Totals are by {', '.join(map(repr, _GROUPINGS))}, and not by {by!r}")
        totals: dict[str, float] = defaultdict(float)
        for row in self.times:
            for origin, share in row.kernel._shares():
                if origin and (key := _GROUPINGS[by](origin)):
                    totals[key] += row.seconds * share
        return dict(sorted(totals.items(), key=lambda item: -item[1]))

    def _total_lines(self) -> list[str]:
        whole, lines = max(sum(row.seconds for row in self.times), 1e-9), []
        for by in _GROUPINGS:
            totals = list(self.totals(by).items())[:SHOWN_TOTALS]
            lines += ["", f"{'by ' + by:>17} {'share':>6}"] if totals else []
            lines += [f"{_duration(seconds):>17} {seconds / whole:6.1%}  {key}" for key, seconds in totals]
        return lines

    def _rate(self, amount: float, seconds: float, limit: float | None) -> str:
        rate = amount / max(seconds, 1e-9)
        return f"{rate / 1e9:.1f}" + (f" {rate / limit:4.0%}" if limit else "") if amount else "-"

    def _contents(self, count: int | None) -> tuple[list[str], list[TimeRow], str]:
        """The lines above the table, its rows, and the line below it."""
        total, limits = sum(row.seconds for row in self.times), self._limits
        above = [f"{_duration(self.seconds)} a run, {_duration(total)} of it in kernels (median of {self._runs} runs)"]
        if limits:
            above.append(
                f"This machine's peak is {limits.flops / 1e9:.0f} GF/s, and {limits.bytes / 1e9:.0f} GB/s from memory."
            )
        rows, rest = [], self.times[len(self.times) if count is None else count :]
        for row in self.times[:count]:
            rates = (self._rate(n, row.seconds, top) for n, top in zip((row.flops, row.bytes), limits or (None, None)))
            kernel, share = row.kernel, row.seconds / max(total, 1e-9)
            number = "host" if kernel.number is None else str(kernel.number)
            cells = number, _duration(row.seconds), f"{share:.1%}", str(row.calls), *rates, kernel._title
            more = [f"and {len(kernel.lines) - SHOWN_LINES} more lines"] if len(kernel.lines) > SHOWN_LINES else []
            rows.append(TimeRow(kernel.number, share, cells, (*kernel.lines[:SHOWN_LINES], *more)))
        below = f"and {len(rest)} more, which take {_duration(sum(row.seconds for row in rest))}" if rest else ""
        return above, rows, below

    def _table(self, count: int | None) -> str:
        above, rows, below = self._contents(count)
        layout = "{:>6} {:>10} {:>6} {:>6} {:>12} {:>12}  {}"
        lines = [*above, *self._total_lines(), "", layout.format(*HEADINGS)]
        for row in rows:
            lines += [layout.format(*row.cells), *(f"{'':9}{line}" for line in row.lines)]
        return "\n".join([*lines, below]).rstrip("\n")

    def _repr_html_(self) -> str:
        return profile_html(HEADINGS, *self._contents(SHOWN_KERNELS))

    def __repr__(self) -> str:
        return self._table(SHOWN_KERNELS)


def profile_of(run: Callable[[], object], runs: int | None) -> Profile:
    """`run` must use timed executables. A first run, which compiles them and touches their memory, is not counted."""
    if runs is not None and (not isinstance(runs, numbers.Integral) or runs < 1):
        raise ValueError(f"The number of runs must be a whole number of at least 1, not {runs!r}")
    run()
    recorded: list[list[Timing]] = []
    times: list[float] = []
    while len(times) < (runs or MAX_RUNS) and (runs or sum(times) < ENOUGH_SECONDS):
        with recording() as timings:
            start = time.perf_counter()
            run()
            times.append(time.perf_counter() - start)
        recorded.append(timings)
    return Profile(recorded, float(np.median(times)))
