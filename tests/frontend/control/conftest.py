import pytest

from fuseflow.ir import verify
from fuseflow.runtime import step_cache


@pytest.fixture(autouse=True)
def modules(monkeypatch):
    """The modules that the test's steps were lowered to, each of which must be well formed."""
    seen, lower_step = [], step_cache.lower_step

    def recording(*args, **kwargs):
        step = lower_step(*args, **kwargs)
        verify(step.module)
        seen.append(step.module)
        return step

    monkeypatch.setattr(step_cache, "lower_step", recording)
    return seen
