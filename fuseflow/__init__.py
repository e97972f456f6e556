"""A graph compiler for TensorFlow 1.x programs: `import fuseflow as tf`."""

import typing as _typing

from fuseflow.api import namespaces as _namespaces
from fuseflow.api import wiring as _wiring

if _typing.TYPE_CHECKING:
    from fuseflow.api.tf import *

_wiring.connect_layers()
_namespaces.serve(__name__)
