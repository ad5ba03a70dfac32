"""Download the smallest regional extract that covers a long trip, and crop it. pyrosm does both."""

import urllib.error
import urllib.request
import warnings
from email.message import Message
from pathlib import Path
from typing import Any

from routeval.core.errors import MapError
from routeval.core.files import MEGABYTE, size_words
from routeval.network.sources.area import Area
from routeval.network.sources.web import USER_AGENT, Progress

MAX_REGION_BYTES = 4096 * MEGABYTE
GEOFABRIK = "https://download.geofabrik.de"


def download(area: Area, mirror: str | None, folder: Path, target: Path, progress: Progress | None) -> None:
    """The whole region stays in `folder`, for the next trip in it. Raises MapError."""
    import pyrosm

    def watch(written: int, total: int | None) -> None:
        if max(written, total or 0) > MAX_REGION_BYTES:
            raise MapError(f"the regional extract is larger than the limit of {size_words(MAX_REGION_BYTES)}")
        if progress:
            progress(written, total)

    options = {"headers": {"User-Agent": USER_AGENT}, "opener": mirror and _Mirror(mirror), "progress": watch}
    try:
        with warnings.catch_warnings(action="ignore"):  # of each provider that it passes over
            region = Path(pyrosm.get_data_by_bbox(list(area), crop=False, directory=str(folder), **options))
    except MapError:
        raise
    except Exception as error:  # pyrosm's own, and those of its network and PBF libraries
        raise MapError(f"no regional extract could be downloaded: {str(error)[:400]}") from error
    try:
        crop(region, area, target)
    except MapError:
        region.unlink()
        raise


def crop(source: Path, area: Area, target: Path) -> None:
    """Keeps whole ways and turn restrictions. Raises MapError."""
    import pyrosm

    try:
        pyrosm.OSM(str(source), bounding_box=list(area), progress=False).to_pbf(str(target))
    except Exception as error:
        raise MapError(f"{source}: cannot crop it to {area}: {str(error)[:300]}") from error


class _Mirror:
    """Sends pyrosm's requests for Geofabrik to a copy of that site, and no request to anyone else."""

    def __init__(self, url: str) -> None:
        self._url = url.rstrip("/")

    def open(self, request: urllib.request.Request, timeout: float) -> Any:
        if not request.full_url.startswith(f"{GEOFABRIK}/"):
            raise urllib.error.HTTPError(request.full_url, 404, "not on the mirror", Message(), None)
        request.full_url = self._url + request.full_url.removeprefix(GEOFABRIK)
        return urllib.request.urlopen(request, timeout=timeout)
