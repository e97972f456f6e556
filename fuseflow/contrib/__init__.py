"""`tf.contrib`: its much-used parts. Each module of this package is imported when it is first named."""

from fuseflow.namespaces import late_names as _late_names

__getattr__ = _late_names(__name__)
