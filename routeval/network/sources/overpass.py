"""Download a town from an Overpass server."""

import html
import re
from pathlib import Path

from routeval.core.errors import MapError
from routeval.core.files import MEGABYTE
from routeval.network.sources.area import Area
from routeval.network.sources.settings import tell
from routeval.network.sources.web import Progress, Server

MAX_REPLY_BYTES = 1024 * MEGABYTE
REPLY_S = 600.0
RATE_LIMIT_WAIT_S = 30.0  # the public server's rule
RETRIES, BACKOFF_S = 2, 10.0
BUSY_WORDS = (b"too busy", b"rate_limited", b"dispatcher_client")

# The server's own limits on time and memory: declaring more makes a 504 likelier.
QUERY = """[out:json][timeout:180];
(way[highway]({box});way[route~"^(ferry|shuttle_train)$"]({box});way[man_made=pier]({box});
way[railway=platform]({box});way[public_transport=platform]({box});)->.roads;
(nw[name][!highway][!boundary]({box});node[name][highway]({box});nw[brand]({box});
nw[amenity]({box});nw[shop]({box});nw[leisure]({box});nw[tourism]({box});nw[historic]({box});
node[railway=subway_entrance]({box});)->.places;
(rel[name][type=multipolygon]({box});rel[highway][type=multipolygon]({box});)->.areas;
(.roads;.places;.areas;way(r.areas);rel(bw.roads)[type~"^restriction"];
rel(bw.roads)[route~"^(road|ferry|bicycle|foot|hiking)$"];)->.found;
(.found;node(w.found););
out body qt;
nw["addr:housenumber"]["addr:street"]({box});
out center qt;
"""


def download(area: Area, url: str, target: Path, progress: Progress | None) -> None:
    """Save the reply. It may still be incomplete, which reading it reveals. Raises MapError."""
    server = Server(
        "Overpass", url, MapError, MAX_REPLY_BYTES, REPLY_S, RETRIES, BACKOFF_S, RATE_LIMIT_WAIT_S, tell, BUSY_WORDS
    )
    query = QUERY.format(box=f"{area.south:.5f},{area.west:.5f},{area.north:.5f},{area.east:.5f}")
    with target.open("w+b") as file:
        status = server.save(file, progress=progress, data={"data": query})
        if status != 200:
            file.seek(0)
            raise MapError(f"{server} refused the request (HTTP {status}){_complaint(file.read(20_000))}")


def _complaint(page: bytes) -> str:
    """Its errors are web pages."""
    text = " ".join(html.unescape(re.sub(r"<[^<>]*>", " ", page.decode("utf-8", "replace"))).split())
    start = text.find("Error")
    return f": {text[max(start, 0) :][:200]}" if text else ""
