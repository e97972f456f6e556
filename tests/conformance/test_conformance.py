"""Small TF1 programs give what TensorFlow gave. `check.py --record` renews those answers."""

import subprocess
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).parent
GROUPS = ["autodiff", "control", "naming", "nn", "numerics", "optimizers", "session", "shapes", "state"]


@pytest.mark.parametrize("group", GROUPS)
def test_group_agrees_with_tensorflow(group):
    done = subprocess.run([sys.executable, HERE / "check.py", group], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
