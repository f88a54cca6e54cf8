import os

import pytest
from hypothesis import settings

from resources.models import client, pace
from tests.support.asking import ask  # noqa: F401
from tests.support.browser import page  # noqa: F401
from tests.support.loopback import Loopback
from tests.support.projects import Workdir

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")

_OUTSIDE = ("FLAWLINE_HOME", "FLAWLINE_PROJECT", "DAGSTER_HOME")


@pytest.fixture(autouse=True, scope="session")
def _isolated_environment(tmp_path_factory):
    """No test may reach the developer's data, keys, endpoints or container engine."""
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name in _OUTSIDE or name.endswith(("_API_KEY", "_API_BASE", "_BASE_URL")):
                patch.delenv(name)
        for name in ("DOCKER_HOST", "CONTAINER_HOST"):
            patch.setenv(name, f"unix://{tmp_path_factory.getbasetemp()}/no-engine")
        patch.setattr(client, "FIRST_BACKOFF_S", 0.01)
        patch.setattr(pace, "FIRST_PAUSE_S", 0.01)
        yield


@pytest.fixture
def provider():
    server = Loopback()
    yield server
    server.close()
    assert not server.failures


@pytest.fixture
def workdir(tmp_path):
    return Workdir(tmp_path / "project")
