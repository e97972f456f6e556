"""Choosing between training and inference while the graph is built, if the choice is known then."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from fuseflow.exports import export
from fuseflow.frontend.control import cond
from fuseflow.frontend.graph.conversion import is_tensor
from fuseflow.frontend.graph.static_values import constant_value


@export("contrib.framework.smart_constant_value", "contrib.layers.utils.constant_value")
def smart_constant_value(pred: Any) -> bool | None:
    """The truth of `pred`, or None if only a run can tell."""
    if is_tensor(pred):
        value = constant_value(pred)
        return None if value is None else bool(value)
    if not isinstance(pred, int | np.integer | np.bool_) or pred not in (0, 1):
        raise TypeError(f"A condition must be a Tensor, a Python bool, or 1 or 0, not {pred!r}")
    return bool(pred)


@export("contrib.framework.smart_cond", "contrib.layers.utils.smart_cond")
def smart_cond(
    pred: Any,
    true_fn: Callable[[], Any] | None = None,
    false_fn: Callable[[], Any] | None = None,
    name: str | None = None,
) -> Any:
    """`tf.cond`, which builds only one branch if `pred` is a constant."""
    if not (callable(true_fn) and callable(false_fn)):
        raise TypeError("true_fn and false_fn must be callable.")
    known = smart_constant_value(pred)
    if known is None:
        return cond(pred, true_fn, false_fn, name=name)
    return true_fn() if known else false_fn()
