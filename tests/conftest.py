import os

import pytest

import fuseflow as tf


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
