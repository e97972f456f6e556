"""The base of the layers that slide a window along one to three spatial axes."""

from __future__ import annotations

from typing import Any

from fuseflow.libraries.keras.backend.settings import checked_format
from fuseflow.libraries.keras.engine.input_spec import InputSpec
from fuseflow.libraries.keras.layers.builtin import BuiltinLayer, per_axis


class Windowed(BuiltinLayer):
    rank: int

    def _set_window(self, strides: Any, padding: str, data_format: str | None, may_be_causal: bool = False) -> None:
        self.strides, self.padding = per_axis(strides, self.rank, "strides"), str(padding).lower()
        allowed = ("valid", "same", "causal") if may_be_causal else ("valid", "same")
        if self.padding not in allowed:
            raise ValueError(f"The padding of {type(self).__name__} must be one of {allowed}, not {padding!r}")
        self.data_format = checked_format(data_format)
        self.input_spec = InputSpec(ndim=self.rank + 2)

    @property
    def _layout(self) -> str:
        spatial = "DHW"[-self.rank :]
        return f"NC{spatial}" if self.data_format == "channels_first" else f"N{spatial}C"

    def _in_layout(self, batch: Any, spatial: Any, channels: Any) -> list[Any]:
        return [batch, channels, *spatial] if self.data_format == "channels_first" else [batch, *spatial, channels]

    def _spatial_axes(self) -> list[int]:
        return [axis for axis, letter in enumerate(self._layout) if letter not in "NC"]
