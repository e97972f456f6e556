"""Runs programs under real TensorFlow: 1.15 in the Python that TF1_PYTHON names, and 2.x in that of PEER_PYTHON.

Only a test that has TensorFlow read our files needs this. Any other uses `recording.py`, and so always runs.
"""

import json
import os
import subprocess
import textwrap
from pathlib import Path

import pytest

needs_tensorflow = pytest.mark.skipif("TF1_PYTHON" not in os.environ, reason="TF1_PYTHON is not set")


def run_in_tensorflow(program, directory=None, python="TF1_PYTHON"):
    """The `result` that `program` sets, through JSON.

    It runs in `directory`, with `tf` and `np` imported, and may import the modules that stand beside this one.
    """
    source = (
        "import json, sys, numpy as np, tensorflow as tf\nresult = None\n"
        f"sys.path.append({str(Path(__file__).parent)!r})\n"
        f"{textwrap.dedent(program)}\n"
        "print('\\n' + json.dumps(result, default=lambda x: x.decode() if isinstance(x, bytes) else x.tolist()))"
    )
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    command = [os.environ[python], "-B", "-c", source]
    done = subprocess.run(command, cwd=directory, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-4000:]
    return json.loads(done.stdout.splitlines()[-1])
