"""`tf.keras.wrappers.scikit_learn`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.libraries.keras.scikit_learn import (KerasClassifier as KerasClassifier, KerasRegressor as KerasRegressor)

__all__ = [
    "KerasClassifier", "KerasRegressor",
]
