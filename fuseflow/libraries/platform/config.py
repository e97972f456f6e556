"""`tf.config`. As in TensorFlow 1.15, it sets up the later sessions that are given no ConfigProto."""

from __future__ import annotations

from collections import namedtuple
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from fuseflow.exports import export, export_names
from fuseflow.runtime.config import PROCESS_CONFIG, ConfigProto, OptimizerOptions, RewriterConfig
from fuseflow.runtime.devices.devices import Devices

PhysicalDevice = namedtuple("PhysicalDevice", "name device_type")
LogicalDevice = namedtuple("LogicalDevice", "name device_type")
VirtualDeviceConfiguration = namedtuple("VirtualDeviceConfiguration", "memory_limit", defaults=[None])
export_names(__name__, "VirtualDeviceConfiguration", "config.experimental")

_POLICIES = ("explicit", "silent", "silent_for_int32", "warn")
_of_eager_mode = {"policy": "silent", "is_synchronous": True}  # they are kept, but there is nothing that they affect
_grows: dict[PhysicalDevice, bool] = {}
_virtual: dict[PhysicalDevice, list[Any]] = {}
_hidden: set[PhysicalDevice] = set()


def _accessors(field: str) -> tuple[Callable[[], Any], Callable[[Any], None]]:
    def get() -> Any:
        return getattr(PROCESS_CONFIG, field)

    def set_to(value: Any) -> None:
        setattr(PROCESS_CONFIG, field, value)

    get.__doc__ = set_to.__doc__ = f"The `{field}` of sessions that are given no ConfigProto."
    return get, set_to


get_inter_op_parallelism_threads, _set_inter_op = _accessors("inter_op_parallelism_threads")
get_intra_op_parallelism_threads, _set_intra_op = _accessors("intra_op_parallelism_threads")
get_soft_device_placement, _set_soft = _accessors("allow_soft_placement")
get_log_device_placement, _set_log = _accessors("log_device_placement")
export_names(__name__, "get_inter_op_parallelism_threads get_intra_op_parallelism_threads", "config.threading")
export_names(__name__, "get_soft_device_placement", "config")
export_names(__name__, "get_log_device_placement", "debugging")


@export("config.threading.set_inter_op_parallelism_threads")
def set_inter_op_parallelism_threads(num_threads: int) -> None:
    _set_inter_op(num_threads)


@export("config.threading.set_intra_op_parallelism_threads")
def set_intra_op_parallelism_threads(num_threads: int) -> None:
    _set_intra_op(num_threads)


@export("config.set_soft_device_placement")
def set_soft_device_placement(enabled: bool) -> None:
    _set_soft(bool(enabled))


@export("debugging.set_log_device_placement")
def set_log_device_placement(enabled: bool) -> None:
    _set_log(bool(enabled))


@export("config.optimizer.get_jit")
def get_jit() -> bool:
    return PROCESS_CONFIG.graph_options.optimizer_options.global_jit_level > 0


@export("config.optimizer.set_jit")
def set_jit(enabled: bool) -> None:
    """A hint: fuseflow always compiles."""
    level = OptimizerOptions.ON_1 if enabled else OptimizerOptions.OFF
    PROCESS_CONFIG.graph_options.optimizer_options.global_jit_level = level


@export("config.optimizer.get_experimental_options")
def get_experimental_options() -> dict[str, Any]:
    options = PROCESS_CONFIG.graph_options.rewrite_options
    found = {name: x == options.ON if name in options.TOGGLES else x for name, x in options._changed().items()}
    return {"disable_model_pruning": False, "disable_meta_optimizer": False} | found


@export("config.optimizer.set_experimental_options")
def set_experimental_options(options: Mapping[str, Any]) -> None:
    """Sets fields of the RewriterConfig, which are all hints."""
    for name, value in options.items():
        toggled = (RewriterConfig.ON if value else RewriterConfig.OFF) if name in RewriterConfig.TOGGLES else value
        setattr(PROCESS_CONFIG.graph_options.rewrite_options, name, toggled)


@export("config.experimental.get_device_policy")
def get_device_policy() -> Any:
    return _of_eager_mode["policy"]


@export("config.experimental.set_device_policy")
def set_device_policy(device_policy: str | None) -> None:
    """It concerns only eager execution."""
    if device_policy not in (None, *_POLICIES):
        raise ValueError(f"A device policy is one of {', '.join(_POLICIES)}, not {device_policy!r}")
    _of_eager_mode["policy"] = device_policy or "silent"


@export("config.experimental.get_synchronous_execution")
def get_synchronous_execution() -> Any:
    return _of_eager_mode["is_synchronous"]


@export("config.experimental.set_synchronous_execution")
def set_synchronous_execution(enable: bool | None) -> None:
    """It concerns only eager execution."""
    _of_eager_mode["is_synchronous"] = enable is None or bool(enable)


# Devices


@export("config.experimental.list_physical_devices")
def list_physical_devices(device_type: str | None = None) -> list[PhysicalDevice]:
    """The devices of this process, whether or not sessions may use them."""
    found = (x for x in Devices(ConfigProto()).describe() if device_type in (None, x.device_type))
    return [PhysicalDevice(f"/physical_device:{x.name.rpartition('/device:')[2]}", x.device_type) for x in found]


@export("config.experimental.list_logical_devices")
def list_logical_devices(device_type: str | None = None) -> list[LogicalDevice]:
    """The devices that a session has."""
    found = Devices(PROCESS_CONFIG).describe()
    return [LogicalDevice(x.name, x.device_type) for x in found if device_type in (None, x.device_type)]


@export("config.experimental_list_devices")
def experimental_list_devices() -> list[str]:
    return [device.name for device in list_logical_devices()]


def _known(device: Any) -> PhysicalDevice:
    if device not in list_physical_devices():
        raise ValueError(f"{device!r} is not one of the physical devices")
    return device


@export("config.experimental.get_visible_devices")
def get_visible_devices(device_type: str | None = None) -> list[PhysicalDevice]:
    return [device for device in list_physical_devices(device_type) if device not in _hidden]


@export("config.experimental.set_visible_devices")
def set_visible_devices(devices: Any, device_type: str | None = None) -> None:
    """Hides the other devices of that type, or of all types, from later sessions. They always have a CPU."""
    shown = [_known(x) for x in ([devices] if isinstance(devices, PhysicalDevice) else devices)]
    affected = list_physical_devices(device_type)
    if others := [device for device in shown if device not in affected]:
        raise ValueError(f"{others[0].name} is not of the type {device_type}")
    counts = {}
    for kind in {device.device_type for device in affected} - {"CPU"}:
        kept = [device in shown for device in affected if device.device_type == kind]
        if kept != sorted(kept, reverse=True):
            raise NotImplementedError(f"set_visible_devices can hide only the last devices of the type {kind}")
        counts[kind] = sum(kept)
    PROCESS_CONFIG.device_count.update(counts)
    _hidden.update(affected)
    _hidden.difference_update(shown)


@export("config.experimental.get_memory_growth")
def get_memory_growth(device: PhysicalDevice) -> bool | None:
    return _grows.get(_known(device))


@export("config.experimental.set_memory_growth")
def set_memory_growth(device: PhysicalDevice, enable: bool) -> None:
    """A hint: fuseflow takes memory only as it needs it."""
    if _known(device).device_type != "GPU" or device in _virtual:
        raise ValueError("Memory growth can be set only for a GPU that has no virtual devices")
    _grows[device] = PROCESS_CONFIG.gpu_options.allow_growth = bool(enable)


@export("config.experimental.get_virtual_device_configuration")
def get_virtual_device_configuration(device: PhysicalDevice) -> list[Any] | None:
    return _virtual.get(_known(device))


@export("config.experimental.set_virtual_device_configuration")
def set_virtual_device_configuration(device: PhysicalDevice, virtual_devices: Sequence[Any]) -> None:
    """Gives sessions several CPUs. A GPU stays one device, and its memory limit is a hint."""
    is_cpu = _known(device).device_type == "CPU"
    if any((each.memory_limit is None) != is_cpu for each in virtual_devices):
        raise ValueError("A virtual GPU needs a memory limit, and a virtual CPU takes none")
    if is_cpu:
        PROCESS_CONFIG.device_count["CPU"] = len(virtual_devices)
    elif len(virtual_devices) != 1:
        raise NotImplementedError("set_virtual_device_configuration cannot divide a GPU into several")
    _virtual[device] = list(virtual_devices)
