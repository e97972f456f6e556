"""The switches between TensorFlow 1's ways and TensorFlow 2's, and the dates of forward compatibility."""

from __future__ import annotations

import contextlib
import datetime
from collections.abc import Callable, Iterator
from typing import NoReturn

from fuseflow.exports import export, export_names


class _State:
    control_flow_v2 = False
    horizon = datetime.date(2019, 8, 21)  # that of TensorFlow 1.15


@export("enable_control_flow_v2")
def enable_control_flow_v2() -> None:
    """A hint: fuseflow has one kind of cond and loop, which gives the results of both."""
    _State.control_flow_v2 = True


@export("disable_control_flow_v2")
def disable_control_flow_v2() -> None:
    _State.control_flow_v2 = False


@export("control_flow_v2_enabled")
def control_flow_v2_enabled() -> bool:
    return _State.control_flow_v2


@export("experimental.output_all_intermediates")
def output_all_intermediates(state: bool | None) -> None:
    """A hint: conds and loops keep just what their gradients need."""


@export("experimental.function_executor_type")
def function_executor_type(executor_type: str) -> contextlib.AbstractContextManager[None]:
    """A hint, which concerns only eager execution."""
    return contextlib.nullcontext()


def _refused(name: str, reason: str) -> Callable[[], NoReturn]:
    def refuse() -> NoReturn:
        raise NotImplementedError(f"fuseflow does not support tf.{name}: {reason}")

    return refuse


enable_tensor_equality = _refused("enable_tensor_equality", "`==` compares tensors by identity. Use tf.equal")
enable_v2_tensorshape = _refused("enable_v2_tensorshape", "a shape holds Dimensions. Use tf.compat.dimension_value")
export_names(__name__, "enable_tensor_equality enable_v2_tensorshape", "")


@export("compat.forward_compatible")
def forward_compatible(year: int, month: int, day: int) -> bool:
    """Whether the horizon is past that date. Libraries ask, to choose between an older op and a newer."""
    return _State.horizon > datetime.date(year, month, day)


@export("compat.forward_compatibility_horizon")
@contextlib.contextmanager
def forward_compatibility_horizon(year: int, month: int, day: int) -> Iterator[None]:
    """A context in which `forward_compatible` has another horizon."""
    before, _State.horizon = _State.horizon, datetime.date(year, month, day)
    try:
        yield
    finally:
        _State.horizon = before
