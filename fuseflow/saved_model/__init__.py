"""`tf.saved_model`. What its modules hold is also here, as in TensorFlow."""

from fuseflow.frontend.saving.saved_model import SavedModelBuilder
from fuseflow.frontend.saving.saved_model import contains_saved_model as contains_saved_model
from fuseflow.frontend.saving.saved_model import simple_save as simple_save
from fuseflow.namespaces import late_names as _late_names
from fuseflow.saved_model import builder as builder
from fuseflow.saved_model import constants as constants
from fuseflow.saved_model import loader as loader
from fuseflow.saved_model import signature_constants as signature_constants
from fuseflow.saved_model import signature_def_utils as signature_def_utils
from fuseflow.saved_model import tag_constants as tag_constants
from fuseflow.saved_model import utils as utils
from fuseflow.saved_model.constants import *
from fuseflow.saved_model.loader import *
from fuseflow.saved_model.signature_constants import *
from fuseflow.saved_model.signature_def_utils import *
from fuseflow.saved_model.tag_constants import *
from fuseflow.saved_model.utils import *

Builder = SavedModelBuilder

__getattr__ = _late_names(__name__)
