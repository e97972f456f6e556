"""Device names such as "/job:worker/task:1/device:GPU:0", of which any part may be left out."""

from __future__ import annotations

from typing import Any

from fuseflow.exports import export

_FIELDS = ("job", "replica", "task", "device_type", "device_index")


def _canonical(field: str, value: Any) -> Any:
    if value is None or (field, value) == ("device_index", "*"):
        return None
    if field == "device_type":
        return value.upper() if value in ("cpu", "gpu") else value
    return str(value) if field == "job" else int(value)


@export("DeviceSpec")
class DeviceSpec:
    """A parsed device name. The parts that are not given are None."""

    def __init__(
        self,
        job: str | None = None,
        replica: int | None = None,
        task: int | None = None,
        device_type: str | None = None,
        device_index: int | None = None,
    ) -> None:
        self.job, self.replica, self.task = job, replica, task
        self.device_type, self.device_index = device_type, device_index

    def __setattr__(self, name: str, value: Any) -> None:
        vars(self)[name] = _canonical(name, value) if name in _FIELDS else value

    @classmethod
    def from_string(cls, spec: str | None) -> DeviceSpec:
        fields: dict[str, Any] = {}
        for part in filter(None, (spec or "").split("/")):
            key, *rest = part.split(":")
            if key in ("job", "replica", "task") and len(rest) == 1:
                fields[key] = rest[0]
                continue
            if key.upper() in ("CPU", "GPU") and len(rest) <= 1:
                rest = [key.upper(), *rest]
            elif key != "device" or len(rest) not in (1, 2):
                raise ValueError(f"Unknown attribute: {key!r} in {spec!r}")
            if "device_type" in fields:
                raise ValueError(f"Cannot specify multiple device types: {spec}")
            fields.update(zip(("device_type", "device_index"), rest))
        return cls(**fields)

    def parse_from_string(self, spec: str) -> DeviceSpec:
        vars(self).update(vars(self.from_string(spec)))
        return self

    def replace(self, **kwargs: Any) -> DeviceSpec:
        """A copy with some parts changed."""
        return DeviceSpec(**{field: getattr(self, field) for field in _FIELDS} | kwargs)

    def make_merged_spec(self, dev: DeviceSpec) -> DeviceSpec:
        """A copy in which the parts that `dev` gives win."""
        return self.replace(**{field: value for field in _FIELDS if (value := getattr(dev, field)) is not None})

    def merge_from(self, dev: DeviceSpec) -> None:
        vars(self).update(vars(self.make_merged_spec(dev)))

    def to_string(self) -> str:
        text = "".join(f"/{field}:{value}" for field in _FIELDS[:3] if (value := getattr(self, field)) is not None)
        if self.device_type is not None:
            text += f"/device:{self.device_type}:{'*' if self.device_index is None else self.device_index}"
        return text

    def __eq__(self, other: object) -> bool:
        return isinstance(other, DeviceSpec) and self.to_string() == other.to_string()

    def __hash__(self) -> int:
        return hash(self.to_string())

    def __repr__(self) -> str:
        return f"DeviceSpec.from_string({self.to_string()!r})"


def device_name(device: str | DeviceSpec) -> str:
    if not isinstance(device, str | DeviceSpec):
        raise TypeError(f"A device is a string or a DeviceSpec, not {device!r}")
    return device if isinstance(device, str) else device.to_string()
