"""`tf.keras`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.api.tf.keras import (
    activations as activations, backend as backend, callbacks as callbacks, constraints as constraints,
    estimator as estimator, experimental as experimental, initializers as initializers, layers as layers,
    losses as losses, metrics as metrics, models as models, optimizers as optimizers, regularizers as regularizers,
    utils as utils,
)
from fuseflow.libraries.keras.engine.inputs import (Input as Input)
from fuseflow.libraries.keras.engine.model import (Model as Model)
from fuseflow.libraries.keras.engine.network_config import (VERSION as __version__)
from fuseflow.libraries.keras.engine.sequential import (Sequential as Sequential)

__all__ = [
    "Input", "Model", "Sequential", "__version__", "activations", "backend", "callbacks", "constraints", "estimator",
    "experimental", "initializers", "layers", "losses", "metrics", "models", "optimizers", "regularizers", "utils",
]
