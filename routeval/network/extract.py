"""An OSM file as a stream, whole or clipped, sorted or not.

Handing Python one object for each node of each way is what makes reading slow. So osmium filters the file, puts each
node's position into its ways and writes lines of OPL text, all in C++, and those lines are parsed in bulk.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property, lru_cache
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import osmium
import osmium.filter
import osmium.index
import osmium.io
import osmium.osm
from numpy.typing import NDArray

from routeval.core.errors import MapError
from routeval.core.files import MEGABYTE
from routeval.core.geo import LonLat, Points
from routeval.network.grid import Indices, offsets, spans
from routeval.network.place_tags import PLACE_KEYS
from routeval.network.tags import FERRIES

Tags = dict[str, str]
Member = tuple[str, int, str]  # type ("n", "w" or "r"), id, role

BATCH_BYTES = MEGABYTE // 2
SAMPLED_BYTES = 8 * MEGABYTE
GREATEST_FILTERED_ID = 2**36  # osmium's filter keeps a table as long as the greatest id
_NODE_KEYS = (*PLACE_KEYS, "barrier", "crossing", "crossing:signals")
_WAY_KEYS = (*PLACE_KEYS - {"building", "landuse", "natural"}, "route", "public_transport", "religion")
_SHAPED_RELATIONS = ("multipolygon", "site", "building", "boundary")
_ROUTES = ("road", "bicycle", "foot", "hiking", "walking", *FERRIES)
_OPL = "opl,add_metadata=timestamp,locations_on_ways=true"
_ESCAPE = re.compile(r"%([0-9a-f]+)%")
_POSITION = re.compile(rb"x([-\d.]+)y([-\d.]+)")
_TO_SPACES = bytes.maketrans(b"Nnxy,", b"     ")
_NOWHERE = b"x999y999"


class Node(NamedTuple):
    id: int
    tags: Tags
    lonlat: LonLat


class Relation(NamedTuple):
    id: int
    tags: Tags
    members: list[Member]

    def ways(self, *but_roles: str) -> list[int]:
        return [ref for kind, ref, role in self.members if kind == "w" and role not in but_roles]


class Ways(NamedTuple):
    """Some ways. A node that the file lacks is at NaN: the way was clipped there."""

    ids: list[int]
    tags: list[Tags]
    start: NDArray[np.int32]  # of each way's rows in the next two
    nodes: Indices
    lonlats: Points

    def rows(self, ways: Any) -> Indices:
        ways = np.asarray(ways, np.int64)
        return spans(self.start[ways], self.start[ways + 1])


class Extract:
    """What directions can refer to in a file. It keeps its working files in `scratch`. Raises MapError."""

    def __init__(self, source: osmium.io.File, scratch: Path, date: str | None = None) -> None:
        self._source, self._scratch, self._stated_date, self._last_edit = source, scratch, date, b""
        self.share_read = 0.0  # of the elements that are being read
        with _reading():
            locations = osmium.NodeLocationsForWays(osmium.index.create_map("flex_mem"))
            locations.ignore_errors()
            # One pass for each type of element, so that the file need not be sorted.
            self._copy("relations", osmium.osm.RELATION, osmium.filter.KeyFilter("type"))
            self.relations = list(self._relations())
            self._copy("nodes", osmium.osm.NODE, locations, osmium.filter.KeyFilter(*_NODE_KEYS))
            self._copy("ways", osmium.osm.WAY, osmium.filter.KeyFilter(*_WAY_KEYS), locations)
            self._shaping = {way for relation in self.relations if has_shape(relation) for way in relation.ways()}
            if self._shaping:
                can_filter = min(self._shaping) > 0 and max(self._shaping) < GREATEST_FILTERED_ID
                only = [osmium.filter.IdFilter(self._shaping)] if can_filter else []
                self._copy("members", osmium.osm.WAY, *only, locations)

    def _copy(self, name: str, entities: Any, *handlers: Any) -> None:
        target = osmium.io.File(str(self._scratch / name), _OPL)
        with osmium.io.Reader(self._source, entities) as reader, osmium.SimpleWriter(target) as writer:
            self._stated_date = self._stated_date or reader.header().get("osmosis_replication_timestamp", "")[:10]
            osmium.apply(reader, *handlers, writer)

    def _lines(self, name: str) -> Iterator[list[list[bytes]]]:
        """In batches, each line as its fields: id, visibility, time, tags and then what its type has."""
        with (self._scratch / name).open("rb") as file:
            while lines := file.readlines(BATCH_BYTES):
                self.share_read = file.tell() / (self._scratch / name).stat().st_size
                yield [fields for fields in map(bytes.split, lines) if fields[1] == b"dV"]

    @property
    def date(self) -> str | None:
        """That of the last edit is known only once the ways have been read."""
        return self._stated_date or self._last_edit[1:11].decode() or None

    def _relations(self) -> Iterator[Relation]:
        for batch in self._lines("relations"):
            for number, _, _, text, listed in batch:
                tags = _tags(text)
                if _is_wanted(tags):
                    members = (member.partition("@") for member in listed[1:].decode().split(",") if member)
                    yield Relation(int(number[1:]), tags, [(ref[0], int(ref[1:]), role) for ref, _, role in members])

    def nodes(self) -> Iterator[list[Node]]:
        """Those with tags that matter, in batches."""
        with _reading():
            for batch in self._lines("nodes"):
                placed = (fields for fields in batch if len(fields[4]) > 1)
                nodes = (Node(int(n[1:]), _tags(text), (float(x[1:]), float(y[1:]))) for n, _, _, text, x, y in placed)
                yield [node for node in nodes if abs(node.lonlat[0]) <= 180 and abs(node.lonlat[1]) <= 90]

    def ways(self) -> Iterator[Ways]:
        for batch in self._lines("ways"):
            self._last_edit = max([self._last_edit, *(fields[2] for fields in batch)])
            yield self._ways(batch)

    def members(self) -> Ways:
        """The ways that give relations their shape."""
        batches = self._lines("members") if self._shaping else ()
        return self._ways([fields for batch in batches for fields in batch if int(fields[0][1:]) in self._shaping])

    def _ways(self, batch: list[list[bytes]]) -> Ways:
        batch = [fields for fields in batch if fields[4] != b"N"]
        text = b"".join(fields[4] for fields in batch).replace(b"xy", _NOWHERE).translate(_TO_SPACES)
        numbers = np.fromstring(text, sep=" ").reshape(-1, 3)
        nodes, lonlats = numbers[:, 0].astype(np.int64), numbers[:, 1:]
        lonlats[lonlats[:, 1] > 90] = np.nan
        with _reading():
            for row in np.flatnonzero(nodes < 0).tolist():
                lonlats[row] = self._new_nodes.get(nodes.item(row), np.nan)
            ids, tags = [int(fields[0][1:]) for fields in batch], [_tags(fields[3]) for fields in batch]
        return Ways(ids, tags, offsets([fields[4].count(b"n") for fields in batch]), nodes, lonlats)

    @cached_property
    def _new_nodes(self) -> dict[int, LonLat]:
        """Osmium's store cannot hold the negative ids that editors give to new nodes."""
        nodes: Iterable[Any] = osmium.FileProcessor(self._source, osmium.osm.NODE)
        return {node.id: (node.lon, node.lat) for node in nodes if node.id < 0 and node.location.valid()}

    def sample(self) -> Points:
        """The positions of some roads from all over the file."""
        path = self._scratch / "ways"
        with path.open("rb") as file:
            lines = islice(
                (line for line in file if b"highway=" in line), 0, None, 1 + path.stat().st_size // SAMPLED_BYTES
            )
            found = [match.groups() for line in lines if (match := _POSITION.search(line, line.rfind(b" N")))]
        lonlats = (
            np.array(found, np.float64)
            if found
            else np.concatenate([np.empty((0, 2)), *(ways.lonlats for ways in self.ways())])
        )
        return lonlats[~np.isnan(lonlats[:, 0])]


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except (RuntimeError, ValueError, osmium.InvalidLocationError) as error:
        if "Write failed" in str(error):  # to the working files
            raise OSError(str(error)) from error
        raise MapError(f"cannot be read as an OpenStreetMap extract: {error}") from error


def has_shape(relation: Relation) -> bool:
    return relation.tags["type"] in _SHAPED_RELATIONS or relation.tags.get("route") in FERRIES


def _is_wanted(tags: Tags) -> bool:
    kind = tags["type"]
    if kind in _SHAPED_RELATIONS:
        is_place = any(key in tags for key in _WAY_KEYS)
        return is_place and tags.get("boundary") not in ("administrative", "political", "census", "postal_code")
    return kind.startswith("restriction") or kind in ("bridge", "tunnel") or tags.get("route") in _ROUTES


def _tags(text: bytes) -> Tags:
    return dict(map(_tag, text[1:].split(b","))) if len(text) > 1 else {}


@lru_cache(maxsize=65_536)
def _tag(text: bytes) -> tuple[str, str]:
    key, _, value = text.decode().partition("=")
    return _unescaped(key), _unescaped(value)


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda match: chr(int(match[1], 16)), text) if "%" in text else text
