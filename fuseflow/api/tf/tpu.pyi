"""`tf.tpu`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.libraries.estimator.tpu import (CrossShardOptimizer as CrossShardOptimizer)

__all__ = [
    "CrossShardOptimizer",
]
