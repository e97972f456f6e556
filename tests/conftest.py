import os
import signal
from pathlib import Path

import pytest

import fuseflow as tf
from fuseflow.runtime.devices import device_types

ABOUT_THE_CPU = (
    "backends/cpu/", "backends/test_arenas.py", "native/", "passes/", "runtime/devices/test_placer.py",
    "tools/exporting/", "tools/inspection/test_stages.py",
)  # fmt: skip

# A shell's background job ignores Ctrl-C, as its children then do, and some tests wait for one.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def graph():
    with tf.Graph().as_default() as fresh:
        yield fresh


@pytest.fixture(autouse=True, scope="session")
def private_cache(tmp_path_factory):
    """Keeps the tests' thousands of kernels out of the user's cache."""
    with pytest.MonkeyPatch.context() as patch:
        if "FUSEFLOW_CACHE_DIR" not in os.environ:
            patch.setenv("FUSEFLOW_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(autouse=True, scope="session")
def no_drafts():
    """Tests run most steps once, so drafts would stand in for nearly all the code that is to be tested."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FUSEFLOW_DRAFTS", os.environ.get("FUSEFLOW_DRAFTS", "never"))
        yield


@pytest.fixture
def own_device_types(monkeypatch):
    """The device types that a test registers go away with it."""
    monkeypatch.setattr(device_types, "_FINDERS", device_types.registered_types())


@pytest.fixture(autouse=True)
def cpu_where_it_is_the_subject(request, monkeypatch):
    """So that the whole suite can be run with FUSEFLOW_BACKEND set to a GPU."""
    is_about_cpu = request.path.relative_to(Path(__file__).parent).as_posix().startswith(ABOUT_THE_CPU)
    if is_about_cpu and os.environ.get("FUSEFLOW_BACKEND", "").startswith("cuda"):
        monkeypatch.setenv("FUSEFLOW_BACKEND", "cpu")
