"""`tf.contrib.slim`: the layers of `tf.contrib.layers`, with the scopes and variables of `tf.contrib.framework`."""

from fuseflow.contrib import layers as layers
from fuseflow.contrib import losses as losses
from fuseflow.contrib.framework import *
from fuseflow.contrib.layers import *
from fuseflow.contrib.slim import learning as learning
from fuseflow.contrib.slim import model_analyzer as model_analyzer
from fuseflow.namespaces import late_names as _late_names

__getattr__ = _late_names(__name__)
