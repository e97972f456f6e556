"""`tensorflow.python.client.device_lib`."""

from __future__ import annotations

from collections import namedtuple

from fuseflow.exports import export
from fuseflow.runtime import config
from fuseflow.runtime.devices import devices

DeviceAttributes = namedtuple("DeviceAttributes", "name device_type memory_limit physical_device_desc")


@export("python.client.device_lib.list_local_devices")
def list_local_devices(session_config: config.ConfigProto | None = None) -> list[DeviceAttributes]:
    """The devices of this process, under their short names, such as "/device:CPU:0"."""
    found = devices.Devices(config.session_config(session_config)).describe()
    return [DeviceAttributes(name.removeprefix(devices.LOCAL_TASK), *rest) for name, *rest in found]
