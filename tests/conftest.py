import os

import pytest

from tests.loopback import refusing

# No test may download a map: those of downloading lift this, and name a server on loopback.
os.environ["ROUTEVAL_OFFLINE"] = "1"


@pytest.fixture
def workspace(tmp_path):
    from tests.workspace import Workspace

    return Workspace(tmp_path)


@pytest.fixture
def waits(monkeypatch):
    """The pauses between a request's attempts, recorded and not waited for."""
    seconds = []
    monkeypatch.setattr("routeval.network.sources.web.pause", seconds.append)
    return seconds


@pytest.fixture
def online(monkeypatch, waits):
    """Allow downloads. Every server is a closed port on loopback until the test names its own."""
    with refusing() as nobody:
        monkeypatch.delenv("ROUTEVAL_OFFLINE")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        for name in ("OVERPASS_URL", "EXTRACT_MIRROR", "NOMINATIM_URL"):
            monkeypatch.setenv(f"ROUTEVAL_{name}", nobody)
        yield
