import os
import sys

import pytest


def needs_linux():
    if sys.platform != "linux":
        pytest.skip("the emulator needs Linux")


@pytest.fixture
def backend(monkeypatch):
    """The real GPU if the tests were asked to use it, and otherwise the emulator."""
    name = "cuda" if os.environ.get("FUSEFLOW_BACKEND") == "cuda" else "cuda-emulator"
    if name == "cuda-emulator":
        needs_linux()
    monkeypatch.setenv("FUSEFLOW_BACKEND", name)
    return name


@pytest.fixture
def machine(monkeypatch):
    """One with a stand-in for NVIDIA's driver and libraries, whose rules the test must not break."""
    needs_linux()
    from backends.cuda.stand_in import Machine

    yield (made := Machine().install(monkeypatch))
    assert made.faults == [] and made.contexts == []


@pytest.fixture
def gpu(request):
    """The real GPU if the tests were asked to use it, and otherwise the stand-in."""
    if os.environ.get("FUSEFLOW_BACKEND") != "cuda":
        request.getfixturevalue("machine")
