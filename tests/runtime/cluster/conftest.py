import pytest
from cluster_tasks import Tasks


@pytest.fixture
def tasks():
    with Tasks() as started:
        yield started
