"""Look a name up on a Nominatim server. It is only ever asked on request.

The public server's policy is at https://operations.osmfoundation.org/policies/nominatim/: one request a second at
most, one at a time, an identifying User-Agent, and no question asked twice.
"""

import hashlib
import json
import time
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from routeval.core.errors import MapError
from routeval.core.files import MEGABYTE, write_text
from routeval.core.geo import LonLat
from routeval.network.sources import web
from routeval.network.sources.area import Area
from routeval.network.sources.download import one_at_a_time
from routeval.network.sources.settings import Servers, tell

FORMAT_VERSION = 1
POLICY_URL = "https://operations.osmfoundation.org/policies/nominatim/"
INTERVAL_S = 1.1


class Hit(NamedTuple):
    label: str
    lonlat: LonLat
    area: Area


def search(query: str, cache: Path, servers: Servers) -> list[Hit]:
    """Best first. Raises MapError."""
    digest = hashlib.sha256(json.dumps([servers.nominatim, query]).encode()).hexdigest()[:24]
    saved = cache / "nominatim" / f"{digest}.json"
    with suppress(OSError, ValueError, LookupError, TypeError):
        record = json.loads(saved.read_bytes())
        if record["format_version"] > FORMAT_VERSION:
            raise MapError(f"{saved} was saved by a newer routeval: upgrade, or delete the file")
        return _hits(record["reply"])
    if servers.offline:
        raise MapError("ROUTEVAL_OFFLINE forbids asking Nominatim")
    server = web.Server("Nominatim", servers.nominatim, MapError, MEGABYTE, 30, 1, 5.0, 30, tell)
    tell(f'asking {server} for "{query}" (data © OpenStreetMap contributors; policy: {POLICY_URL})')
    with one_at_a_time(cache):
        clock = saved.with_name("last-request")
        if clock.is_file():
            web.pause(min(INTERVAL_S, max(0.0, clock.stat().st_mtime + INTERVAL_S - time.time())))
        try:
            status, body = server.read("/search", params={"q": query, "format": "jsonv2", "limit": 5})
        finally:
            write_text(clock, "")
    try:
        reply = json.loads(body) if status == 200 else None
        hits = _hits(reply)
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        raise MapError(f"{server} sent no list of places (HTTP {status})") from error
    write_text(saved, json.dumps({"format_version": FORMAT_VERSION, "query": query, "reply": reply}))
    return hits


def _hits(reply: Any) -> list[Hit]:
    if not isinstance(reply, list):
        raise TypeError("not a list")
    hits = []
    for item in reply:
        south, north, west, east = map(float, item["boundingbox"])
        hits.append(
            Hit(str(item["display_name"]), (float(item["lon"]), float(item["lat"])), Area(west, south, east, north))
        )
    return hits
