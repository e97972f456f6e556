"""`tf.distribute`: only its other name for `tf.train.Server`."""

from fuseflow.namespaces import late_names as _late_names

__getattr__ = _late_names(__name__, {"fuseflow.runtime.cluster.server": "Server"})
