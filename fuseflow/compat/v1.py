"""`tf.compat.v1`, which is fuseflow itself."""

import sys

import fuseflow

sys.modules[__name__] = fuseflow
