import os
import sys

import pytest


@pytest.fixture
def backend(monkeypatch):
    """The real GPU if the tests were asked to use it, and otherwise the emulator."""
    name = "cuda" if os.environ.get("FUSEFLOW_BACKEND") == "cuda" else "cuda-emulator"
    if name == "cuda-emulator" and sys.platform != "linux":
        pytest.skip("the emulator needs Linux")
    monkeypatch.setenv("FUSEFLOW_BACKEND", name)
    return name
