"""Which servers to ask, if any."""

import os
import sys
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from routeval.core.errors import InputError

OVERPASS_URL = "https://overpass-api.de/api/interpreter"
NOMINATIM_URL = "https://nominatim.openstreetmap.org"


def is_server_url(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False


def _offline() -> bool:
    return os.environ.get("ROUTEVAL_OFFLINE", "").strip().lower() not in ("", "0", "false", "no")


@dataclass(frozen=True)
class Servers:
    overpass: str = field(default_factory=lambda: os.environ.get("ROUTEVAL_OVERPASS_URL") or OVERPASS_URL)
    mirror: str | None = field(default_factory=lambda: os.environ.get("ROUTEVAL_EXTRACT_MIRROR") or None)
    nominatim: str = field(default_factory=lambda: os.environ.get("ROUTEVAL_NOMINATIM_URL") or NOMINATIM_URL)
    offline: bool = field(default_factory=_offline)

    def __post_init__(self) -> None:
        for url in (self.overpass, self.mirror, self.nominatim):
            if url is not None and not is_server_url(url):
                raise InputError(f"{url!r} is not a server's address: it must begin with http:// or https://")


def tell(message: str) -> None:
    """A download can take minutes, so it says what it is doing."""
    print(f"routeval: {''.join(filter(str.isprintable, message))}", file=sys.stderr)
