"""The rest of `tf.test`, and the decorators of `test_util` that programs' own tests use."""

from __future__ import annotations

import contextlib
import faulthandler
import os
import socket
import statistics
import time
from collections.abc import Callable, Mapping
from typing import Any
from unittest import mock

import fuseflow as tf
from fuseflow.exports import export, export_names


@export("test.assert_equal_graph_def")
def assert_equal_graph_def(
    actual: Any, expected: Any, checkpoint_v2: bool = False, hash_table_shared_name: bool = False
) -> None:
    """Raises AssertionError unless two GraphDefs have the same nodes. The order of nodes and of controls is free.

    The flags leave out what is random in TensorFlow's graphs: a sharded saver's suffix, and tables' shared names.
    """

    def described(graph_def: Any) -> dict[str, Any]:
        if not isinstance(graph_def, tf.GraphDef):
            raise TypeError(f"assert_equal_graph_def compares GraphDefs, not {type(graph_def).__name__}")
        return {node.name: parts_of(node) for node in graph_def.node}

    def parts_of(node: Any) -> dict[str, Any]:
        attrs = {name: node.attr[name] for name in node.attr if name[0] != "_"}
        if hash_table_shared_name and node.op.startswith("HashTable"):
            attrs.pop("shared_name", None)
        if checkpoint_v2 and "value" in attrs and any(b"_temp_" in x for x in attrs["value"].tensor.string_val):
            del attrs["value"]
        controls = {text for text in node.input if text[0] == "^"}
        inputs = [text.removesuffix(":0") for text in node.input if text not in controls]
        return {"op": node.op, "device": node.device, "inputs": inputs, "controls": controls, "attrs": attrs}

    ours, theirs = described(actual), described(expected)
    if names := sorted(ours.keys() ^ theirs.keys()):
        raise AssertionError(f"Only the {'actual' if names[0] in ours else 'expected'} graph has the node '{names[0]}'")
    for name, parts in ours.items():
        for key, found in parts.items():
            if found != theirs[name][key]:
                raise AssertionError(f"The node '{name}' has the {key} {found}, where {theirs[name][key]} is expected")


@export("test.create_local_cluster")
def create_local_cluster(
    num_workers: int, num_ps: int, protocol: str = "grpc", worker_config: Any = None, ps_config: Any = None
) -> tuple[list[Any], list[Any]]:
    """The workers and the parameter servers of a new cluster in this process, on free loopback ports."""
    with contextlib.ExitStack() as stack:
        sockets = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(num_workers + num_ps)]
        addresses = [f"localhost:{each.getsockname()[1]}" for each in sockets]
    jobs = {"worker": addresses[:num_workers], "ps": addresses[num_workers:]}
    cluster = tf.train.ClusterSpec({job: tasks for job, tasks in jobs.items() if tasks})
    workers, servers = (
        [tf.train.Server(cluster, job, i, protocol, config) for i in range(len(jobs[job]))]
        for job, config in (("worker", worker_config), ("ps", ps_config))
    )
    return workers, servers


@export("test.test_src_dir_path")
def test_src_dir_path(relative_path: str) -> str:
    """The path of one of TensorFlow's files in a test that Bazel runs."""
    return os.path.join(os.environ["TEST_SRCDIR"], "org_tensorflow/tensorflow", relative_path)


@export("test.StubOutForTesting")
class StubOutForTesting:
    """Replaces attributes until `CleanUp`, or the end of a `with`."""

    def __init__(self) -> None:
        self._plain, self._smart = contextlib.ExitStack(), contextlib.ExitStack()

    def Set(self, parent: Any, child_name: str, new_child: Any) -> None:
        self._plain.enter_context(mock.patch.object(parent, child_name, new_child))

    def SmartSet(self, obj: Any, attr_name: str, new_attr: Any) -> None:
        """What an instance has from its class is replaced in the class."""
        is_inherited = attr_name not in getattr(obj, "__dict__", ()) and hasattr(type(obj), attr_name)
        owner = type(obj) if is_inherited and not isinstance(obj, type) else obj
        self._smart.enter_context(mock.patch.object(owner, attr_name, new_attr))

    def UnsetAll(self) -> None:
        self._plain.close()

    def SmartUnsetAll(self) -> None:
        self._smart.close()

    def CleanUp(self) -> None:
        self.SmartUnsetAll()
        self.UnsetAll()

    def __enter__(self) -> StubOutForTesting:
        return self

    def __exit__(self, *exception: object) -> None:
        self.CleanUp()


@export("test.benchmark_config")
def benchmark_config() -> Any:
    """A ConfigProto for timing ops."""
    config = tf.ConfigProto()
    config.graph_options.rewrite_options.dependency_optimization = "OFF"
    return config


@export("test.Benchmark")
class Benchmark:
    """Times runs, and prints the results. A program calls its `benchmark…` methods itself."""

    def report_benchmark(
        self,
        iters: int | None = None,
        cpu_time: float | None = None,
        wall_time: float | None = None,
        throughput: float | None = None,
        extras: Mapping[str, Any] | None = None,
        name: str | None = None,
        metrics: Any = None,
    ) -> None:
        figures = {"iters": iters, "cpu_time": cpu_time, "wall_time": wall_time, "throughput": throughput}
        figures |= {**(extras or {}), **{metric["name"]: metric["value"] for metric in metrics or ()}}
        title = ".".join(filter(None, [type(self).__name__, name]))
        print(title, *(f"{key}={value}" for key, value in figures.items() if value is not None))

    def run_op_benchmark(
        self,
        sess: Any,
        op_or_tensor: Any,
        feed_dict: Any = None,
        burn_iters: int = 2,
        min_iters: int = 10,
        store_trace: bool = False,
        store_memory_usage: bool = True,
        name: str | None = None,
        extras: Mapping[str, Any] | None = None,
        mbs: float = 0,
    ) -> dict[str, Any]:
        """Reports the median time of a run. `store_memory_usage` is a hint."""
        if store_trace:
            raise NotImplementedError("run_op_benchmark does not support store_trace. Use `fuseflow profile`")
        times = []
        for _ in range(burn_iters + min_iters):
            start = time.perf_counter()
            sess.run(op_or_tensor, feed_dict)
            times.append(time.perf_counter() - start)
        median = statistics.median(times[burn_iters:])
        figures = {"iters": min_iters, "wall_time": median, "throughput": mbs / median, "name": name}
        self.report_benchmark(**figures, extras=extras)  # type: ignore[arg-type]
        return figures | {"extras": dict(extras or {})}


def as_it_is(func: Any = None, *args: Any, **kwargs: Any) -> Callable[..., Any]:
    """Decorates a test, with or without arguments. It runs once, as a graph: fuseflow has no other mode."""
    return func if callable(func) else lambda test: test


_MODES = (
    "deprecated_graph_mode_only disable_control_flow_v2 disable_xla enable_control_flow_v2 run_deprecated_v1"
    " run_all_in_graph_and_eager_modes run_in_graph_and_eager_modes run_v1_only with_control_flow_v2"
)
export_names(__name__, " ".join(f"{name}=as_it_is" for name in _MODES.split()), "python.framework.test_util")


@export("python.framework.test_util.InstallStackTraceHandler")
def InstallStackTraceHandler() -> None:
    """Has a crash print the Python stack."""
    faulthandler.enable()
