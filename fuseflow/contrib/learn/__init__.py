"""`tf.contrib.learn`: only its text preprocessing."""

from fuseflow.contrib.learn import preprocessing as preprocessing
from fuseflow.namespaces import late_names as _late_names

__getattr__ = _late_names(__name__)
