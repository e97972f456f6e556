"""`tf.keras.models`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.libraries.keras.engine.model import (Model as Model)
from fuseflow.libraries.keras.engine.sequential import (Sequential as Sequential)
from fuseflow.libraries.keras.files.hdf5 import (load_model as load_model, save_model as save_model)
from fuseflow.libraries.keras.models import (
    clone_model as clone_model, model_from_config as model_from_config, model_from_json as model_from_json,
    model_from_yaml as model_from_yaml,
)

__all__ = [
    "Model", "Sequential", "clone_model", "load_model", "model_from_config", "model_from_json", "model_from_yaml",
    "save_model",
]
