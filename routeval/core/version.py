"""The release."""

import hashlib
from functools import cache
from pathlib import Path

__version__ = "0.2.0"


@cache
def code_version() -> str:
    """The release and a hash of its code and languages, so that an edited checkout counts as another version."""
    package, digest = Path(__file__).parents[1], hashlib.sha256()
    languages = (path for path in package.glob("languages/**/[!.]*.*") if path.suffix != ".pyc")
    for path in sorted({*package.rglob("*.py"), *languages}, key=Path.as_posix):
        digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return f"{__version__}+{digest.hexdigest()[:12]}"
