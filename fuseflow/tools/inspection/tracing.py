"""`RunOptions(trace_level=...)`: a run that reports the times of its kernels in a RunMetadata."""

from __future__ import annotations

import time
import weakref
from collections.abc import Sequence
from typing import Any

from fuseflow.formats import messages
from fuseflow.runtime.devices.devices import LOCAL_TASK
from fuseflow.runtime.session import Session
from fuseflow.tools.inspection.hooks import ToolHooks, switches_in_force
from fuseflow.tools.inspection.timing import Timing, recording

# Timed steps are compiled apart from a session's own, so that those stay as fast as they were.
_twins: weakref.WeakKeyDictionary[Session, Session] = weakref.WeakKeyDictionary()


def step_stats_of(timings: Sequence[Timing]) -> Any:
    stats, devices = messages.StepStats(), {}
    epoch = time.time_ns() - time.monotonic_ns()
    for timed, _, events in timings:
        name = timed.device or f"{LOCAL_TASK}/device:{'GPU' if timed.target.is_gpu else 'CPU'}:0"
        if name not in devices:
            devices[name] = stats.dev_stats.add(device=name)
        labels = ["\n".join([f"{kernel._name} = {kernel._types}()", *kernel.lines]) for kernel in timed.kernels]
        for position, start, end in events.tolist():
            node = devices[name].node_stats.add(node_name=timed.kernels[position]._name)
            node.timeline_label = labels[position]
            node.all_start_nanos, node.all_start_micros = epoch + start, (epoch + start) // 1000
            node.op_end_rel_nanos = node.all_end_rel_nanos = end - start
            node.op_end_rel_micros = node.all_end_rel_micros = round((end - start) / 1000)
    if not devices:  # a run that only gives constants or feeds has no kernel
        stats.dev_stats.add(device=f"{LOCAL_TASK}/device:CPU:0")
    return stats


def traced_run(session: Session, fetches: Any, feed_dict: Any, run_metadata: Any) -> Any:
    if session not in _twins:
        _twins[session] = session._with_hooks(ToolHooks(switches=switches_in_force(), timed=True))
    with recording() as timings:
        results = _twins[session].run(fetches, feed_dict)
    run_metadata.step_stats.CopyFrom(step_stats_of(timings))
    return results
