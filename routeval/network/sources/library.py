"""The maps in the cache. Each is a file named by its hash, beside a record of what it covers."""

import json
import shutil
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np

from routeval.core.errors import MapError
from routeval.core.files import atomic_open, suggestion, write_text
from routeval.network.cache import check_size, open_network
from routeval.network.index import Network, RoadClass, Rule
from routeval.network.landmarks import HOUSE_NUMBER
from routeval.network.sources.area import Area

FORMAT_VERSION = 1
NO_LOCAL_STREETS = "local streets"


@dataclass(frozen=True)
class MapRecord:
    name: str
    hash: str
    suffix: str
    date: str | None
    source: str  # "file", "Overpass" or "regional extract"
    area: Area
    road_km: float
    lacks: tuple[str, ...]

    def path(self, cache: Path) -> Path:
        return _stem(cache, self.hash).with_suffix(f".{self.suffix}")

    def open(self, cache: Path) -> Network:
        return dated(open_network(self.path(cache), cache), cache)


def add_map(
    path: Path, cache: Path, name: str, source: str = "file", area: Area | None = None, date: str | None = None
) -> MapRecord:
    """Index a map file and keep a copy. Nothing is kept of one that cannot be read. Raises MapError."""
    from routeval.network.formats import format_of  # a warm run needs none of its libraries

    check_size(path)
    suffix = format_of(path)
    network = open_network(path, cache)
    road_km = round(float(network.streets.segment_length.sum(dtype=np.float64)) / 1000, 1)
    area, date = area or _area_of(network), date or dated(network, cache).date
    record = MapRecord(name, network.hash, suffix, date, source, area, road_km, lacks_of(network))
    with path.open("rb") as original, atomic_open(record.path(cache), "wb") as copy:
        shutil.copyfileobj(original, copy)
    write_text(_record_path(cache, record.hash), json.dumps({"format_version": FORMAT_VERSION, **asdict(record)}))
    return record


def remove_map(record: MapRecord, cache: Path) -> None:
    _record_path(cache, record.hash).unlink()
    record.path(cache).unlink()
    for folder in (cache / "index").glob(f"{record.hash[:24]}-v*"):  # those of earlier releases too
        shutil.rmtree(folder, ignore_errors=True)


def list_maps(cache: Path) -> list[MapRecord]:
    records = (_read_record(path) for path in (cache / "maps").glob("*.record"))
    whole = (record for record in records if record and record.path(cache).is_file())
    return sorted(whole, key=lambda record: (record.name, record.hash))


def named_map(name: str, cache: Path) -> MapRecord:
    """By its name, or the start of its hash. Raises MapError."""
    records = list_maps(cache)
    found = [r for r in records if r.name.casefold() == name.casefold() or (len(name) > 5 and r.hash.startswith(name))]
    if len(found) > 1:
        raise MapError(f'several maps are called "{name}": choose one of {", ".join(r.hash[:12] for r in found)}')
    if not found:
        hint = suggestion(name, [record.name for record in records]) or "; `routeval map list` shows those in the cache"
        raise MapError(f'there is no map file or cached map "{name}"{hint}')
    return found[0]


def dated(network: Network, cache: Path) -> Network:
    """With the date given when the map was imported: many extracts do not carry one."""
    record = _read_record(_record_path(cache, network.hash))
    return replace(network, date=record.date) if record and record.date != network.date else network


def lacks_of(network: Network) -> tuple[str, ...]:
    streets = network.streets
    ordinary = np.repeat(
        (streets.segment_class <= RoadClass.SERVICE) & (streets.segment_class != RoadClass.PEDESTRIAN), 2
    )
    present = {
        NO_LOCAL_STREETS: (streets.segment_class == RoadClass.STREET).any(),
        "access tags": (streets.edge_rules[ordinary] & int(Rule.NO_DRIVE | Rule.PRIVATE_DRIVE)).any(),
        "addresses": network.landmarks.has(HOUSE_NUMBER),
    }
    return (*network.lacks, *(what for what, found in present.items() if not found))


def _area_of(network: Network) -> Area:
    """Ferries reach far beyond what a map covers."""
    streets = network.streets
    on_land = np.repeat(streets.segment_class != RoadClass.FERRY, 2)
    lonlats = network.projection.lonlats(streets.node_xy[streets.edge_tail[on_land] if on_land.any() else slice(None)])
    return Area(*lonlats.min(axis=0).tolist(), *lonlats.max(axis=0).tolist())


def _stem(cache: Path, map_hash: str) -> Path:
    return cache / "maps" / map_hash[:24]


def _record_path(cache: Path, map_hash: str) -> Path:
    return _stem(cache, map_hash).with_suffix(".record")


def _read_record(path: Path) -> MapRecord | None:
    """None if it is absent or damaged."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        data = json.loads(path.read_bytes())
        if data["format_version"] > FORMAT_VERSION:
            raise MapError(f"{path} was saved by a newer routeval: upgrade, or choose another --cache")
        name, map_hash, suffix, source = (str(data[key]) for key in ("name", "hash", "suffix", "source"))
        area, lacks = Area(*map(float, data["area"])), tuple(map(str, data["lacks"]))
        if map_hash[:24] == path.stem and suffix.replace(".", "").isalnum():
            return MapRecord(
                name, map_hash, suffix, data["date"] and str(data["date"]), source, area, float(data["road_km"]), lacks
            )
    return None
