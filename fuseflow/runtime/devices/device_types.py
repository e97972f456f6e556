"""The table of device types. The CPU, the GPU and users' devices are all entered by `register_device`."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence

from fuseflow.exports import export
from fuseflow.runtime.config import ConfigProto
from fuseflow.runtime.devices.array_device import Device
from fuseflow.runtime.devices.drivers import Driver, UserDriver

Finder = Callable[[int | None], Sequence[Device | Driver]]

_FINDERS: dict[str, Finder] = {}


@export("extend.register_device")
def register_device(device_type: str, find: Finder) -> None:
    """Gives later sessions the devices `/device:TYPE:0` and so on, which are those that `find(count)` returns.

    Each session calls `find` once. `count` is the type's entry in `ConfigProto.device_count`, or None if it has none.
    """
    if not isinstance(device_type, str) or not re.fullmatch(r"[A-Z][A-Z0-9_]*", device_type):
        raise ValueError(f"A device type is a name in capitals, such as 'NPU', not {device_type!r}")
    if not callable(find):
        raise TypeError(f"`find` must be a function that gives a list of the {device_type} devices, not {find!r}")
    if device_type in _FINDERS:
        raise ValueError(f"The device type '{device_type}' is already registered")
    _FINDERS[device_type] = find


def registered_types() -> dict[str, Finder]:
    return dict(_FINDERS)


def find_drivers(finders: Mapping[str, Finder], config: ConfigProto) -> dict[str, Driver]:
    """By names such as "CPU:0"."""
    drivers = {}
    for device_type, find in finders.items():
        found = find(count := config.device_count.get(device_type))
        if not isinstance(found, list | tuple) or not all(isinstance(device, Device | Driver) for device in found):
            raise TypeError(f"The `find` of '{device_type}' must return a list of extend.Device, not {found!r}")
        for i, device in enumerate(found if device_type == "CPU" else found[:count]):  # a session always has a CPU
            drivers[f"{device_type}:{i}"] = UserDriver(device) if isinstance(device, Device) else device
    return drivers
