"""The reader of the MNIST tutorials."""

from fuseflow.examples.tutorials.mnist import input_data as input_data
from fuseflow.namespaces import late_names as _late_names

__getattr__ = _late_names(__name__)
