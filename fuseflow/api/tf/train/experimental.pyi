"""`tf.train.experimental`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.frontend.train.loss_scaling import (
    DynamicLossScale as DynamicLossScale, FixedLossScale as FixedLossScale, LossScale as LossScale,
    MixedPrecisionLossScaleOptimizer as MixedPrecisionLossScaleOptimizer,
    disable_mixed_precision_graph_rewrite as disable_mixed_precision_graph_rewrite,
    enable_mixed_precision_graph_rewrite as enable_mixed_precision_graph_rewrite,
)
from fuseflow.libraries.objects.trackable import (PythonState as PythonState)

__all__ = [
    "DynamicLossScale", "FixedLossScale", "LossScale", "MixedPrecisionLossScaleOptimizer", "PythonState",
    "disable_mixed_precision_graph_rewrite", "enable_mixed_precision_graph_rewrite",
]
