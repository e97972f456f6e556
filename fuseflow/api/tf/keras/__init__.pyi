"""`tf.keras`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.api.tf.keras import (
    activations as activations, applications as applications, backend as backend, callbacks as callbacks,
    constraints as constraints, datasets as datasets, estimator as estimator, experimental as experimental,
    initializers as initializers, layers as layers, losses as losses, metrics as metrics, models as models,
    optimizers as optimizers, preprocessing as preprocessing, regularizers as regularizers, utils as utils,
    wrappers as wrappers,
)
from fuseflow.libraries.keras.engine.inputs import (Input as Input)
from fuseflow.libraries.keras.engine.model import (Model as Model)
from fuseflow.libraries.keras.engine.network_config import (VERSION as __version__)
from fuseflow.libraries.keras.engine.sequential import (Sequential as Sequential)

__all__ = [
    "Input", "Model", "Sequential", "__version__", "activations", "applications", "backend", "callbacks", "constraints",
    "datasets", "estimator", "experimental", "initializers", "layers", "losses", "metrics", "models", "optimizers",
    "preprocessing", "regularizers", "utils", "wrappers",
]
