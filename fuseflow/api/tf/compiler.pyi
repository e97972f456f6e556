"""`fuseflow.compile`, and what it takes and gives. docs/tools.md says which of their parts stay."""
# Written by tools/generate_api.py. Do not edit it.
from fuseflow.tools.inspection.compiled import (Compiled as Compiled, compile as compile)
from fuseflow.tools.inspection.kernels import (Kernel as Kernel)
from fuseflow.tools.inspection.pass_lists import (Editor as Editor, default_passes as default_passes)
from fuseflow.tools.inspection.profiles import (KernelTime as KernelTime, Profile as Profile)
from fuseflow.tools.inspection.stages import (Stages as Stages)

__all__ = [
    "Compiled", "Editor", "Kernel", "KernelTime", "Profile", "Stages", "compile", "default_passes",
]
