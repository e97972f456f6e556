"""`tensorflow.python.client.timeline`: a traced run in the format of Chrome's trace viewer."""

from __future__ import annotations

import json
from typing import Any


class Timeline:
    def __init__(self, step_stats: Any, graph: Any = None) -> None:
        """`graph` is a hint: the statistics hold all that is shown."""
        self._step_stats = step_stats

    def generate_chrome_trace_format(self, show_dataflow: bool = True, show_memory: bool = False) -> str:
        """A row for each device, with a bar for each kernel. A trace has no records of tensors or memory to show."""
        events: list[dict[str, Any]] = []
        devices = self._step_stats.dev_stats
        # Microseconds since 1970 would leave a float no digits for the short kernels.
        starts = [[node.all_start_nanos or node.all_start_micros * 1000 for node in d.node_stats] for d in devices]
        zero = min((start for row in starts for start in row), default=0)
        for pid, device in enumerate(devices):
            events.append({"name": "process_name", "ph": "M", "pid": pid, "args": {"name": f"{device.device} Compute"}})
            for node, start in zip(device.node_stats, starts[pid]):
                call, *lines = node.timeline_label.split("\n")
                op = call.removeprefix(f"{node.node_name} = ").partition("(")[0] or "unknown"
                span = {"ts": (start - zero) / 1000, "dur": node.all_end_rel_nanos / 1000 or node.all_end_rel_micros}
                args = {"name": node.node_name, "op": op} | {f"line{i}": line for i, line in enumerate(lines)}
                events.append(
                    {"ph": "X", "cat": "Op", "name": op, "pid": pid, "tid": node.thread_id, **span, "args": args}
                )
        return json.dumps({"traceEvents": events})
