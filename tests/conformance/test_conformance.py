"""Small TF1 programs give what TensorFlow gave. `check.py --record` renews those answers."""

import subprocess
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).parent
GROUPS = sorted(path.stem for path in (HERE / "expected").iterdir())
EMULATED = ["autodiff", "control", "nn", "numerics", "optimizers", "shapes", "state"]


def check(group):
    done = subprocess.run([sys.executable, HERE / "check.py", group], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("group", GROUPS)
def test_group_agrees_with_tensorflow(group):
    check(group)


@pytest.mark.skipif(sys.platform != "linux", reason="the emulator needs Linux")
@pytest.mark.parametrize("group", EMULATED)
def test_group_agrees_on_the_emulated_gpu(group, monkeypatch):
    monkeypatch.setenv("FUSEFLOW_BACKEND", "cuda-emulator")
    check(group)
