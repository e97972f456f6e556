"""`tf.keras.callbacks`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.libraries.keras.callbacks.base import (
    BaseLogger as BaseLogger, Callback as Callback, History as History, LambdaCallback as LambdaCallback,
    ProgbarLogger as ProgbarLogger, TerminateOnNaN as TerminateOnNaN,
)
from fuseflow.libraries.keras.callbacks.reporting import (
    CSVLogger as CSVLogger, RemoteMonitor as RemoteMonitor, TensorBoard as TensorBoard,
)
from fuseflow.libraries.keras.callbacks.steering import (
    EarlyStopping as EarlyStopping, LearningRateScheduler as LearningRateScheduler, ModelCheckpoint as ModelCheckpoint,
    ReduceLROnPlateau as ReduceLROnPlateau,
)

__all__ = [
    "BaseLogger", "CSVLogger", "Callback", "EarlyStopping", "History", "LambdaCallback", "LearningRateScheduler",
    "ModelCheckpoint", "ProgbarLogger", "ReduceLROnPlateau", "RemoteMonitor", "TensorBoard", "TerminateOnNaN",
]
