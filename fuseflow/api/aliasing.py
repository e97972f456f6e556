"""Serves fuseflow under the name `tensorflow`, when the user asks for that. It may import the public modules."""

from __future__ import annotations

import os
import sys

import fuseflow
from fuseflow.api.old_python.table import put_back
from fuseflow.api.startup import sitecustomize
from fuseflow.exports import export


@export("install_as_tensorflow")
def install_as_tensorflow() -> None:
    """Makes `import tensorflow` give fuseflow, in this process and in those that it starts from now on.

    It also puts back what programs of that time expect of Python and its libraries, such as `np.float`.
    """
    if sys.modules.get("tensorflow", fuseflow) is not fuseflow:
        raise RuntimeError("Another `tensorflow` is imported already. Restart Python, and make this call first.")
    sitecustomize.install_finder()
    put_back()
    os.environ["PYTHONPATH"] = child_python_path()


def child_python_path() -> str:
    """A PYTHONPATH under which a new Python serves fuseflow as `tensorflow`."""
    folders = [os.path.dirname(sitecustomize.__file__), *filter(None, os.getenv("PYTHONPATH", "").split(os.pathsep))]
    checkout = os.path.dirname(fuseflow.__path__[0])
    if os.path.abspath(sys.path[0]) == checkout:  # found as the current directory, which a script does not search
        folders.append(checkout)
    return os.pathsep.join(dict.fromkeys(folders))
