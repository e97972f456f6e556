"""`tf.keras.backend`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.frontend.graph.scopes import (name_scope as name_scope)
from fuseflow.libraries.keras.activations import (
    elu as elu, hard_sigmoid as hard_sigmoid, relu as relu, sigmoid as sigmoid, softplus as softplus,
    softsign as softsign, tanh as tanh,
)
from fuseflow.libraries.keras.backend.crossentropy import (
    binary_crossentropy as binary_crossentropy, categorical_crossentropy as categorical_crossentropy,
    sparse_categorical_crossentropy as sparse_categorical_crossentropy,
)
from fuseflow.libraries.keras.backend.ctc import (
    ctc_batch_cost as ctc_batch_cost, ctc_decode as ctc_decode, ctc_label_dense_to_sparse as ctc_label_dense_to_sparse,
)
from fuseflow.libraries.keras.backend.graph_state import (
    get_uid as get_uid, learning_phase as learning_phase, learning_phase_scope as learning_phase_scope,
    reset_uids as reset_uids, set_learning_phase as set_learning_phase,
)
from fuseflow.libraries.keras.backend.sessions import (
    batch_get_value as batch_get_value, batch_set_value as batch_set_value, clear_session as clear_session,
    eval as eval, function as function, get_session as get_session, get_value as get_value,
    manual_variable_initialization as manual_variable_initialization, set_session as set_session,
    set_value as set_value,
)
from fuseflow.libraries.keras.backend.settings import (
    backend as backend, cast_to_floatx as cast_to_floatx, epsilon as epsilon, floatx as floatx,
    image_data_format as image_data_format, set_epsilon as set_epsilon, set_floatx as set_floatx,
    set_image_data_format as set_image_data_format,
)
from fuseflow.libraries.keras.backend.tensors import (
    constant as constant, count_params as count_params, dtype as dtype, int_shape as int_shape, is_sparse as is_sparse,
    ndim as ndim, placeholder as placeholder, to_dense as to_dense, variable as variable,
)

__all__ = [
    "backend", "batch_get_value", "batch_set_value", "binary_crossentropy", "cast_to_floatx",
    "categorical_crossentropy", "clear_session", "constant", "count_params", "ctc_batch_cost", "ctc_decode",
    "ctc_label_dense_to_sparse", "dtype", "elu", "epsilon", "eval", "floatx", "function", "get_session", "get_uid",
    "get_value", "hard_sigmoid", "image_data_format", "int_shape", "is_sparse", "learning_phase",
    "learning_phase_scope", "manual_variable_initialization", "name_scope", "ndim", "placeholder", "relu", "reset_uids",
    "set_epsilon", "set_floatx", "set_image_data_format", "set_learning_phase", "set_session", "set_value", "sigmoid",
    "softplus", "softsign", "sparse_categorical_crossentropy", "tanh", "to_dense", "variable",
]
