"""A graph compiler for TensorFlow 1.x programs: `import fuseflow as tf`."""

from fuseflow import audio as audio
from fuseflow import bitwise as bitwise
from fuseflow import debugging as debugging
from fuseflow import dtypes as dtypes
from fuseflow import errors as errors
from fuseflow import graph_util as graph_util
from fuseflow import image as image
from fuseflow import initializers as initializers
from fuseflow import io as io
from fuseflow import linalg as linalg
from fuseflow import losses as losses
from fuseflow import math as math
from fuseflow import metrics as metrics
from fuseflow import nest as nest
from fuseflow import nn as nn
from fuseflow import python_io as python_io
from fuseflow import random as random
from fuseflow import saved_model as saved_model
from fuseflow import sparse as sparse
from fuseflow import summary as summary
from fuseflow import test as test
from fuseflow import train as train
from fuseflow.dtypes import *
from fuseflow.errors import OpError as OpError
from fuseflow.frontend.basic_ops import *
from fuseflow.frontend.control import *
from fuseflow.frontend.conversion import *
from fuseflow.frontend.custom_gradient import *
from fuseflow.frontend.default_session import *
from fuseflow.frontend.device_spec import *
from fuseflow.frontend.exchange.importer import *
from fuseflow.frontend.gradients import *
from fuseflow.frontend.graph import *
from fuseflow.frontend.graph_keys import *
from fuseflow.frontend.indexed_slices import *
from fuseflow.frontend.initializers import *
from fuseflow.frontend.inputs.queues import *
from fuseflow.frontend.inputs.readers import *
from fuseflow.frontend.inputs.tables import *
from fuseflow.frontend.ops.arrays import *
from fuseflow.frontend.ops.assertions import *
from fuseflow.frontend.ops.host import *
from fuseflow.frontend.ops.linalg import *
from fuseflow.frontend.ops.maths import *
from fuseflow.frontend.ops.nn.patches import *
from fuseflow.frontend.ops.parsing import *
from fuseflow.frontend.ops.random import *
from fuseflow.frontend.ops.sparse import *
from fuseflow.frontend.ops.strings import *
from fuseflow.frontend.registry import *
from fuseflow.frontend.saving.tensor_protos import *
from fuseflow.frontend.scopes import *
from fuseflow.frontend.sparse_tensor import *
from fuseflow.frontend.static_values import *
from fuseflow.frontend.tensor import *
from fuseflow.frontend.tensor_shape import *
from fuseflow.frontend.variables.groups import *
from fuseflow.frontend.variables.sharing import *
from fuseflow.frontend.variables.templates import *
from fuseflow.frontend.variables.updates import *
from fuseflow.frontend.variables.variable import *
from fuseflow.namespaces import MESSAGES as _MESSAGES
from fuseflow.namespaces import late_names as _late_names
from fuseflow.runtime.config import *
from fuseflow.runtime.session import *
from fuseflow.version import VERSION as _VERSION

__version__ = VERSION = _VERSION

__getattr__ = _late_names(__name__, {
    _MESSAGES: "AttrValue Event GraphDef HistogramProto LogMessage MetaGraphDef NameAttrList NodeDef RunMetadata"
               " SessionLog Summary SummaryMetadata TensorInfo TensorProto",
    "fuseflow.aliasing": "install_as_tensorflow",
    "fuseflow.compiler": "compile",
    "fuseflow.logging": "get_logger",
}, internal="aliasing backends cli display formats frontend ir namespaces passes runtime testing")  # fmt: skip

# Set from here, so that mypy still checks the names that our own code takes from these two.
vars(dtypes)["__getattr__"] = _late_names(dtypes.__name__)
vars(errors)["__getattr__"] = _late_names(errors.__name__)
