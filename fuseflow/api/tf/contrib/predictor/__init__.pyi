"""`tf.contrib.predictor`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.api.tf.contrib.predictor import (predictor as predictor)
from fuseflow.libraries.estimator.predictor import (
    from_estimator as from_estimator, from_saved_model as from_saved_model,
)

__all__ = [
    "from_estimator", "from_saved_model", "predictor",
]
