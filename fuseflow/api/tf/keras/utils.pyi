"""`tf.keras.utils`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.libraries.keras.serialization import (
    CustomObjectScope as CustomObjectScope, custom_object_scope as custom_object_scope,
    deserialize_keras_object as deserialize_keras_object, get_custom_objects as get_custom_objects,
    serialize_keras_object as serialize_keras_object,
)
from fuseflow.libraries.keras.training.enqueuers import (
    GeneratorEnqueuer as GeneratorEnqueuer, OrderedEnqueuer as OrderedEnqueuer, Sequence as Sequence,
    SequenceEnqueuer as SequenceEnqueuer,
)
from fuseflow.libraries.keras.training.progress import (Progbar as Progbar)
from fuseflow.libraries.keras.utils.arrays import (normalize as normalize, to_categorical as to_categorical)
from fuseflow.libraries.keras.utils.downloads import (get_file as get_file)
from fuseflow.libraries.keras.utils.drawings import (model_to_dot as model_to_dot, plot_model as plot_model)
from fuseflow.libraries.keras.utils.hdf5_matrix import (HDF5Matrix as HDF5Matrix)
from fuseflow.libraries.keras.utils.layers import (
    convert_all_kernels_in_model as convert_all_kernels_in_model, get_source_inputs as get_source_inputs,
)

__all__ = [
    "CustomObjectScope", "GeneratorEnqueuer", "HDF5Matrix", "OrderedEnqueuer", "Progbar", "Sequence",
    "SequenceEnqueuer", "convert_all_kernels_in_model", "custom_object_scope", "deserialize_keras_object",
    "get_custom_objects", "get_file", "get_source_inputs", "model_to_dot", "normalize", "plot_model",
    "serialize_keras_object", "to_categorical",
]
