"""`tf.contrib.checkpoint`."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.libraries.contrib.checkpoint import (NumpyState as NumpyState, UniqueNameTracker as UniqueNameTracker)
from fuseflow.libraries.objects.manager import (CheckpointManager as CheckpointManager)
from fuseflow.libraries.objects.object_graph import (list_objects as list_objects)
from fuseflow.libraries.objects.restoring import (object_metadata as object_metadata)
from fuseflow.libraries.objects.trackable import (
    AutoTrackable as Checkpointable, Trackable as CheckpointableBase, NoDependency as NoDependency,
)

__all__ = [
    "CheckpointManager", "Checkpointable", "CheckpointableBase", "NoDependency", "NumpyState", "UniqueNameTracker",
    "list_objects", "object_metadata",
]
