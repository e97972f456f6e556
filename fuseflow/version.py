"""`tf.version`: that of the TensorFlow whose API fuseflow has, since programs choose their code by it."""

from fuseflow.namespaces import late_names as _late_names

VERSION = "1.15.5"

__getattr__ = _late_names(__name__)
