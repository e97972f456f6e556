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

__all__ = [
    "CustomObjectScope", "GeneratorEnqueuer", "OrderedEnqueuer", "Progbar", "Sequence", "SequenceEnqueuer",
    "custom_object_scope", "deserialize_keras_object", "get_custom_objects", "serialize_keras_object",
]
