"""`tf.timestamp`."""

from __future__ import annotations

import time

import numpy as np

from fuseflow import dtypes
from fuseflow.exports import export
from fuseflow.frontend.graph.building import make_op
from fuseflow.frontend.graph.registry import op
from fuseflow.frontend.graph.shape_rules import always, scalar
from fuseflow.frontend.graph.tensor import Tensor
from fuseflow.frontend.lowering.lowering import Lowering
from fuseflow.ir import Value
from fuseflow.ir.program import FLOAT64


@export("timestamp")
def timestamp(name: str | None = None) -> Tensor:
    """The seconds since the Unix epoch when the op runs, as a float64."""
    return make_op("Timestamp", [], name)


@op("Timestamp", signature="-> ts=float64", shape=scalar, dtype=always(dtypes.float64), stateful=True)
def lower_timestamp(b: Lowering) -> Value:
    return b.host(lambda: [np.array(time.time())], [], [(FLOAT64, [])])[0]
