"""`tf.contrib.opt`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.libraries.contrib.opt import (
    ExternalOptimizerInterface as ExternalOptimizerInterface, ScipyOptimizerInterface as ScipyOptimizerInterface,
)
from fuseflow.libraries.contrib.optimizers import (
    AdaMaxOptimizer as AdaMaxOptimizer, AdamWOptimizer as AdamWOptimizer, AddSignOptimizer as AddSignOptimizer,
    DecoupledWeightDecayExtension as DecoupledWeightDecayExtension, LARSOptimizer as LARSOptimizer,
    LazyAdamOptimizer as LazyAdamOptimizer, MomentumWOptimizer as MomentumWOptimizer,
    MovingAverageOptimizer as MovingAverageOptimizer, NadamOptimizer as NadamOptimizer,
    PowerSignOptimizer as PowerSignOptimizer, extend_with_decoupled_weight_decay as extend_with_decoupled_weight_decay,
)

__all__ = [
    "AdaMaxOptimizer", "AdamWOptimizer", "AddSignOptimizer", "DecoupledWeightDecayExtension",
    "ExternalOptimizerInterface", "LARSOptimizer", "LazyAdamOptimizer", "MomentumWOptimizer", "MovingAverageOptimizer",
    "NadamOptimizer", "PowerSignOptimizer", "ScipyOptimizerInterface", "extend_with_decoupled_weight_decay",
]
