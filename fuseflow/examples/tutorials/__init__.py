"""`tensorflow.examples.tutorials`."""

from fuseflow.namespaces import late_names as _late_names

__getattr__ = _late_names(__name__)
