"""`tf.keras.optimizers`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.api.tf.keras.optimizers import (schedules as schedules)
from fuseflow.libraries.keras.optimizers import (deserialize as deserialize, get as get, serialize as serialize)
from fuseflow.libraries.keras.optimizers.base import (OptimizerV2 as Optimizer)
from fuseflow.libraries.keras.optimizers.rules import (
    Adadelta as Adadelta, Adagrad as Adagrad, Adam as Adam, Adamax as Adamax, Ftrl as Ftrl, Nadam as Nadam,
    RMSprop as RMSprop, SGD as SGD,
)

__all__ = [
    "Adadelta", "Adagrad", "Adam", "Adamax", "Ftrl", "Nadam", "Optimizer", "RMSprop", "SGD", "deserialize", "get",
    "schedules", "serialize",
]
