"""`tf.keras.optimizers.schedules`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.libraries.keras.optimizers.schedules import (
    ExponentialDecay as ExponentialDecay, InverseTimeDecay as InverseTimeDecay,
    LearningRateSchedule as LearningRateSchedule, PiecewiseConstantDecay as PiecewiseConstantDecay,
    PolynomialDecay as PolynomialDecay, deserialize as deserialize, serialize as serialize,
)

__all__ = [
    "ExponentialDecay", "InverseTimeDecay", "LearningRateSchedule", "PiecewiseConstantDecay", "PolynomialDecay",
    "deserialize", "serialize",
]
