import os

import pytest

# No test may download a map: those of downloading lift this, and name a server on loopback.
os.environ["ROUTEVAL_OFFLINE"] = "1"


@pytest.fixture
def workspace(tmp_path):
    from tests.workspace import Workspace

    return Workspace(tmp_path)
