"""The settings of a process. They start as `keras.json` has them, in `$KERAS_HOME` or `~/.keras`, if it exists."""

from __future__ import annotations

import contextlib
import json
import os
from typing import Any

import numpy as np

from fuseflow.exports import export

_settings: dict[str, Any] = {"floatx": "float32", "epsilon": 1e-7, "image_data_format": "channels_last"}
_CHOICES = {"floatx": ("float16", "float32", "float64"), "image_data_format": ("channels_first", "channels_last")}


def _set(name: str, value: Any) -> None:
    if value not in _CHOICES.get(name, (value,)):
        raise ValueError(f"Unknown {name}: {value!r}. It must be one of {_CHOICES[name]}")
    _settings[name] = value


@export("keras.backend.backend")
def backend() -> str:
    """The name by which programs choose their code."""
    return "tensorflow"


@export("keras.backend.floatx")
def floatx() -> str:
    """The name of the default floating point type."""
    return _settings["floatx"]


@export("keras.backend.set_floatx")
def set_floatx(value: str) -> None:
    """Sets the default floating point type."""
    _set("floatx", str(value))


@export("keras.backend.cast_to_floatx")
def cast_to_floatx(x: Any) -> np.ndarray:
    """An array of the default floating point type."""
    return np.asarray(x, floatx())


@export("keras.backend.epsilon")
def epsilon() -> float:
    """What losses and constraints add, or clip by, to keep away from zero."""
    return _settings["epsilon"]


@export("keras.backend.set_epsilon")
def set_epsilon(value: float) -> None:
    """Sets `epsilon`."""
    _set("epsilon", value)


@export("keras.backend.image_data_format")
def image_data_format() -> str:
    """Where the channels of images are by default."""
    return _settings["image_data_format"]


@export("keras.backend.set_image_data_format")
def set_image_data_format(data_format: str) -> None:
    """Sets `image_data_format`."""
    _set("image_data_format", data_format)


def checked_format(data_format: str | None) -> str:
    """A layer's `data_format`, where None is the default."""
    found = image_data_format() if data_format is None else str(data_format).lower()
    if found not in _CHOICES["image_data_format"]:
        raise ValueError(f'data_format must be "channels_first" or "channels_last", not {data_format!r}')
    return found


def _read_file() -> None:
    home, stored = os.environ.get("KERAS_HOME") or os.path.expanduser("~/.keras"), {}
    with contextlib.suppress(OSError, ValueError), open(os.path.join(home, "keras.json"), encoding="utf-8") as file:
        stored = json.load(file)
    for name in _settings.keys() & stored:
        _set(name, stored[name])


_read_file()
