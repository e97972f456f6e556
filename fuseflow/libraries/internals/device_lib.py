"""`tensorflow.python.client.device_lib`."""

from __future__ import annotations

from collections import namedtuple as _namedtuple

from fuseflow.runtime import config as _config
from fuseflow.runtime.devices import devices as _devices

DeviceAttributes = _namedtuple("DeviceAttributes", "name device_type memory_limit physical_device_desc")


def list_local_devices(session_config: _config.ConfigProto | None = None) -> list[DeviceAttributes]:
    """The devices of this process, under their short names, such as "/device:CPU:0"."""
    found = _devices.Devices(_config.session_config(session_config)).describe()
    return [DeviceAttributes(name.removeprefix(_devices.LOCAL_TASK), *rest) for name, *rest in found]
