"""`tf.ConfigProto` and its parts: plain objects that are filled in as TensorFlow's messages are."""

from __future__ import annotations

import copy
import numbers
from collections.abc import Mapping
from typing import Any, ClassVar, Self

from fuseflow import errors
from fuseflow.exports import export
from fuseflow.formats import messages

# For each type of field, the values that convert to it.
_ACCEPTED: dict[type, Any] = {bool: numbers.Integral, int: numbers.Integral, float: numbers.Real, str: str}


class DeviceCounts(dict[str, int]):
    """A number for each type of device. As in a protocol buffer's map, one that is absent reads as 0."""

    def __missing__(self, kind: str) -> int:
        return 0


class Options:
    """A record whose fields are the lower-case attributes of its class, which also give their types and defaults."""

    _enums: ClassVar[Mapping[str, tuple[str, ...]]] = {}  # for a field, the names of the constants that it may hold

    def __init__(self, **fields: Any) -> None:
        vars(self).update((name, copy.deepcopy(default)) for name, default in self._defaults().items())
        for name, value in fields.items():
            if name not in vars(self):
                raise ValueError(self._no_field(name))
            if value is not None:
                self._merge(name, value)

    @classmethod
    def _defaults(cls) -> dict[str, Any]:
        return {name: default for name, default in vars(cls).items() if name[0].islower()}

    def _changed(self) -> dict[str, Any]:
        return {name: vars(self)[name] for name, default in self._defaults().items() if vars(self)[name] != default}

    def _no_field(self, name: str) -> str:
        return f"fuseflow's {type(self).__name__} has no field {name!r}. Its fields are {', '.join(self._defaults())}."

    def _merge(self, name: str, value: Any) -> None:
        field = vars(self)[name]
        if isinstance(field, Options):
            field.MergeFrom(type(field)(**value) if isinstance(value, Mapping) else value)
        elif isinstance(field, dict):
            field.update(value)
        elif isinstance(field, list):
            field.extend(value)
        else:
            setattr(self, name, value)

    def __setattr__(self, name: str, value: Any) -> None:
        if name not in vars(self):
            raise AttributeError(self._no_field(name))
        kind, where = type(vars(self)[name]), f"{type(self).__name__}.{name}"
        if kind not in _ACCEPTED:
            raise AttributeError(f"{where} cannot be assigned to. Change it in place.")
        if name in self._enums:
            constants = {label: getattr(self, label) for label in self._enums[name]}
            value = constants.get(value, value)
            if value not in constants.values():
                raise ValueError(f"{where} must be one of {', '.join(constants)}, not {value!r}")
        if not isinstance(value, _ACCEPTED[kind]):
            raise TypeError(f"{where} must be of type {kind.__name__}, not {value!r}")
        vars(self)[name] = kind(value)

    def MergeFrom(self, other: Self) -> None:
        """Takes over the fields of `other` that differ from their defaults."""
        if type(other) is not type(self):
            raise TypeError(f"Expected a {type(self).__name__}, not {other!r}")
        for name, value in other._changed().items():
            self._merge(name, value)

    def CopyFrom(self, other: Self) -> None:
        """Makes every field equal to that of `other`."""
        fresh = type(self)()
        fresh.MergeFrom(other)
        vars(self).update(vars(fresh))

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(other) == vars(self)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{name}={value!r}' for name, value in self._changed().items())})"


@export("GPUOptions")
class GPUOptions(Options):
    """How GPUs are used. All but `visible_device_list` are hints: fuseflow takes memory only as it needs it."""

    per_process_gpu_memory_fraction = 0.0
    allow_growth = False
    allocator_type = ""
    deferred_deletion_bytes = 0
    visible_device_list = ""
    polling_active_delay_usecs = 0
    polling_inactive_delay_msecs = 0
    force_gpu_compatible = False


@export("OptimizerOptions")
class OptimizerOptions(Options):
    """Which optimisations to try. All are hints: fuseflow always compiles, and its passes keep the results."""

    L1, L0 = 0, -1
    DEFAULT, OFF, ON_1, ON_2 = 0, -1, 1, 2
    _enums = {"opt_level": ("L1", "L0"), "global_jit_level": ("DEFAULT", "OFF", "ON_1", "ON_2")}

    do_common_subexpression_elimination = False
    do_constant_folding = False
    max_folded_constant_in_bytes = 0
    do_function_inlining = False
    opt_level = L1
    global_jit_level = DEFAULT


@export("core.protobuf.rewriter_config_pb2.RewriterConfig")
class RewriterConfig(Options):
    """Which of TensorFlow's rewrites to try. All are hints, so `auto_mixed_precision` lowers no precision."""

    DEFAULT, ON, OFF, AGGRESSIVE = range(4)
    DEFAULT_NUM_ITERS, ONE, TWO = range(3)
    DEFAULT_MEM_OPT, NO_MEM_OPT, MANUAL, HEURISTICS = range(4)
    SWAPPING_HEURISTICS, RECOMPUTATION_HEURISTICS, SCHEDULING_HEURISTICS = range(4, 7)
    TOGGLES = (
        "arithmetic_optimization", "auto_mixed_precision", "constant_folding", "debug_stripper",
        "dependency_optimization", "function_optimization", "implementation_selector", "layout_optimizer",
        "loop_optimization", "pin_to_host_optimization", "remapping", "scoped_allocator_optimization",
        "shape_optimization",
    )  # fmt: skip
    _enums = dict.fromkeys(TOGGLES, ("DEFAULT", "ON", "OFF", "AGGRESSIVE"))

    locals().update(dict.fromkeys(TOGGLES, DEFAULT))
    disable_model_pruning = disable_meta_optimizer = fail_on_optimizer_errors = False
    meta_optimizer_iterations = meta_optimizer_timeout_ms = min_graph_nodes = memory_optimization = 0
    memory_optimizer_target_node_name_scope = ""
    optimizers: list[str] = []


@export("GraphOptions")
class GraphOptions(Options):
    """How a graph is prepared to run. All but `infer_shapes`, which puts shapes in `Session.graph_def`, are hints."""

    infer_shapes = False
    rewrite_options = RewriterConfig()
    enable_recv_scheduling = False
    optimizer_options = OptimizerOptions()
    place_pruned_graph = False


@export("ConfigProto")
class ConfigProto(Options):
    """The settings of a Session."""

    device_count = DeviceCounts()  # the most devices of each type, such as "GPU", that the session may use
    intra_op_parallelism_threads = 0  # 0 means one for each core
    inter_op_parallelism_threads = 0  # with 2 or more, `py_func`s that no edge orders run at the same time
    use_per_session_threads = False
    placement_period = 0
    device_filters: list[str] = []
    gpu_options = GPUOptions()
    allow_soft_placement = False
    log_device_placement = False
    graph_options = GraphOptions()
    operation_timeout_in_ms = 0
    isolate_session_state = False  # whether a session with a target has variables and queues of its own


PROCESS_CONFIG = ConfigProto()  # for sessions that are given none: see `tf.config`


@export("RunOptions")
class RunOptions(Options):
    """The settings of one run. The thread pool and the report on memory are hints."""

    NO_TRACE, SOFTWARE_TRACE, HARDWARE_TRACE, FULL_TRACE = 0, 1, 2, 3
    _enums = {"trace_level": ("NO_TRACE", "SOFTWARE_TRACE", "HARDWARE_TRACE", "FULL_TRACE")}

    trace_level = NO_TRACE
    timeout_in_ms = 0  # 0 leaves it to the session's `operation_timeout_in_ms`
    inter_op_thread_pool = 0
    output_partition_graphs = False
    report_tensor_allocations_upon_oom = False


def check_run_options(options: RunOptions | None, run_metadata: Any) -> None:
    if options is not None and not isinstance(options, RunOptions):
        raise TypeError(f"options must be a tf.RunOptions, but got {type(options)}")
    if run_metadata is not None and not isinstance(run_metadata, messages.RunMetadata):
        raise TypeError(f"run_metadata must be a tf.RunMetadata, but got {type(run_metadata)}")
    if options is not None and options.output_partition_graphs:
        raise errors.UnimplementedError(None, None, "RunOptions.output_partition_graphs = True is not supported")


def session_config(config: ConfigProto | None, is_for_cluster: bool = False) -> ConfigProto:
    """A copy of `config` for a new session, which must be able to do what it asks."""
    if config is None:
        config = PROCESS_CONFIG
    if not isinstance(config, ConfigProto):
        raise TypeError(f"config must be a tf.ConfigProto, but got {type(config)}")
    for kind, count in config.device_count.items():
        if not isinstance(kind, str) or not isinstance(count, numbers.Integral):
            raise TypeError(f"ConfigProto.device_count maps device types to integers, not {kind!r} to {count!r}")
    visible = config.gpu_options.visible_device_list
    unsupported = {
        "device_filters": [] if is_for_cluster else config.device_filters,
        "gpu_options.visible_device_list": "" if visible == "0" else visible,
    }
    for name, value in unsupported.items():
        if value:
            raise errors.UnimplementedError(None, None, f"ConfigProto.{name} = {value!r} is not supported")
    return copy.deepcopy(config)
