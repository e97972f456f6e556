"""`fuseflow.compile`, and what it takes and gives. docs/tools.md says which of their parts stay as they are."""

from fuseflow.namespaces import late_names as _late_names
from fuseflow.runtime.tools.compiled import Compiled, compile
from fuseflow.runtime.tools.kernels import Kernel
from fuseflow.runtime.tools.pass_lists import Editor, default_passes
from fuseflow.runtime.tools.profiles import KernelTime, Profile
from fuseflow.runtime.tools.stages import Stages

__all__ = ["Compiled", "Editor", "Kernel", "KernelTime", "Profile", "Stages", "compile", "default_passes"]

__getattr__ = _late_names(__name__)
