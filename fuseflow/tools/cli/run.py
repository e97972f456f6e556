"""Run a Python program with fuseflow as its `tensorflow`.

What follows `run` goes to Python as it is: `fuseflow run train.py --epochs 3`, `fuseflow run -m pytest`.
The processes that the program starts get fuseflow too. Python and its libraries have their old names again, such as
`np.float` and `scipy.misc.imread`, unless FUSEFLOW_OLD_PYTHON is 0.
"""

from __future__ import annotations

import argparse
import os
import subprocess
import sys

from fuseflow.api.aliasing import child_python_path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("words", nargs="+", metavar="ARGUMENT", help="a script or `-m MODULE`, and its arguments")


def run(args: argparse.Namespace) -> None:
    # A new Python, so that `__main__`, tracebacks, signals and the exit status are what they are without us.
    command, environment = [sys.executable, *args.words], {**os.environ, "PYTHONPATH": child_python_path()}
    if os.name == "nt":  # where `exec` returns to the shell at once
        sys.exit(subprocess.call(command, env=environment))
    os.execve(sys.executable, command, environment)
