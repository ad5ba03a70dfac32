"""The real maps and labelled cases, which lie beside the checkout and not in it."""

import os
from pathlib import Path

import pytest

SHARED = Path(os.environ.get("ROUTEVAL_SHARED", Path(__file__).resolve().parents[2] / "shared"))

needs_shared = pytest.mark.skipif(not (SHARED / "maps").is_dir(), reason="needs the real maps and cases in ../shared")
