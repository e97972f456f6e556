"""`tf.contrib.staging`."""

from fuseflow.frontend.inputs.queues import StagingArea
from fuseflow.namespaces import late_names as _late_names

__all__ = ["StagingArea"]

__getattr__ = _late_names(__name__)
