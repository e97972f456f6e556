"""`tf.keras`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.api.tf.keras import (
    activations as activations, backend as backend, constraints as constraints, initializers as initializers,
    layers as layers, regularizers as regularizers, utils as utils,
)
from fuseflow.libraries.keras.engine.inputs import (Input as Input)

__all__ = [
    "Input", "activations", "backend", "constraints", "initializers", "layers", "regularizers", "utils",
]
