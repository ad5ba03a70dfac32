"""One pass over an extract, which keeps its roads as arrays and files its places."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import shapely

from routeval.core.geo import Points, Projection
from routeval.network import tags as osm_tags
from routeval.network.access import barrier_rules
from routeval.network.extract import Extract, Node, Relation, Tags, Ways, has_shape
from routeval.network.grid import offsets
from routeval.network.index import Flag
from routeval.network.landmarks import Landmark, LandmarkFiler
from routeval.network.lines import Lines
from routeval.network.place_tags import PlaceTags, place_of
from routeval.network.relations import labels_by_way, routes_of
from routeval.network.squares import Square
from routeval.network.way_tables import WayRows, WayTables, Words

ON_BRIDGE_M = 3.0
ROUND_JUNCTION_M = 60.0
OUTLINE_DETAIL = 30  # an outline may be off by its radius over this


class NamedSite(NamedTuple):
    """A bridge or a junction that is mapped apart from the roads that it gives its name to."""

    names: Words
    flag: Flag  # of those roads
    zone: Any


class Gathered:
    def __init__(self, extract: Extract, projection: Projection, progress: Callable[[float], None]) -> None:
        self.projection = projection
        self.tables = WayTables()
        self.places = LandmarkFiler()
        self.routes = routes_of(extract.relations)
        self.parts: list[Lines] = []
        self.squares: list[Square] = []
        self.sites: list[NamedSite] = []
        self.marks: list[tuple[int, int, int]] = []  # a node, its flags and its rules
        self.exits: dict[int, Tags] = {}  # by node
        self._labels = labels_by_way(self.routes)
        for nodes in extract.nodes():
            self._add_nodes(nodes)
        for ways in extract.ways():
            self._add_ways(ways)
            progress(extract.share_read)
        self._add_relations(extract.relations, extract.members())

    def _add_nodes(self, nodes: list[Node]) -> None:
        points = self.projection.points([node.lonlat for node in nodes]).round(1).tolist()
        for (node, tags, _), (x, y) in zip(nodes, points, strict=True):
            flags, rules = osm_tags.node_flags(tags), _barrier_rules(tuple(tags.items())) if "barrier" in tags else 0
            is_exit = tags.get("highway") == "motorway_junction"
            if is_exit:
                self.exits[node] = tags
            if flags or rules or is_exit:
                self.marks.append((node, int(flags), rules))
            if place := place_of(tags):
                self.places.add(_landmark(place, x, y, 0.0, []))
                if place.names and "junction" in tags:
                    self._add_site(place, np.array([[x, y]]))

    def _add_ways(self, ways: Ways) -> None:
        xy = self.projection.points(ways.lonlats)
        closed = (ways.nodes[ways.start[:-1]] == ways.nodes[ways.start[1:] - 1]).tolist()
        roads, places = {}, {}
        for row, (way, tags) in enumerate(zip(ways.ids, ways.tags, strict=True)):
            if osm_tags.road_class(tags) is not None:
                is_area = closed[row] and osm_tags.is_area(tags)
                roads[row] = self.tables.of(tags, self._labels.get(way, ()), is_area=is_area)
                if is_area:
                    self._add_square(roads[row], ways, xy, [row])
            if place := place_of(tags):
                places[row] = place
        self._add_lines(ways, xy, roads)
        self._add_places(list(places.values()), xy[ways.rows(list(places))], np.diff(ways.start)[list(places)])

    def _add_relations(self, relations: list[Relation], members: Ways) -> None:
        xy, row_of = self.projection.points(members.lonlats), {way: row for row, way in enumerate(members.ids)}
        roads: dict[int, WayRows] = {}
        for relation in filter(has_shape, relations):
            rows = [row_of[way] for way in relation.ways() if way in row_of]
            is_area = relation.tags["type"] == "multipolygon"
            tags = relation.tags | {"area": "yes"} if is_area else relation.tags
            if osm_tags.road_class(tags) is not None and (is_area or "route" in tags):
                way_rows = self.tables.of(tags, (), is_area=is_area)
                if is_area:
                    self._add_square(way_rows, members, xy, rows)
                else:  # a ferry's relation also holds its quays
                    rows = [
                        row_of[way]
                        for kind, way, role in relation.members
                        if not role and kind == "w" and way in row_of
                    ]
                roads |= {row: way_rows for row in rows if osm_tags.road_class(members.tags[row]) is None}
            if rows and (place := place_of(tags)):
                points = xy[members.rows(rows)]
                self._add_places([place], points, [len(points)])
        self._add_lines(members, xy, roads)

    def _add_lines(self, ways: Ways, xy: Points, roads: dict[int, WayRows]) -> None:
        rows, points = list(roads), ways.rows(list(roads))
        way_rows = np.array(list(roads.values()), np.int32).reshape(-1, len(WayRows._fields))
        way_ids, counts = np.array(ways.ids, np.int64)[rows], np.diff(ways.start)[rows]
        self.parts.append(Lines(way_ids, way_rows, counts, ways.nodes[points], xy[points].astype(np.float32)))

    def _add_square(self, way_rows: WayRows, ways: Ways, xy: Points, rows: list[int]) -> None:
        rims = [(ways.nodes[points], xy[points]) for points in (ways.rows([row]) for row in rows)]
        self.squares.append(Square(way_rows, rims))

    def _add_places(self, places: list[PlaceTags], xy: Points, counts: Any) -> None:
        for place, (x, y, radius_m), points in zip(places, _circles(xy, counts), _split(xy, counts), strict=True):
            if not radius_m >= 0:  # all its points are off the map
                continue
            outline: list[list[float]] = []
            if place.tags and len(points := points[np.isfinite(points[:, 0])]) > 3:
                hull = shapely.simplify(shapely.convex_hull(shapely.linestrings(points)), radius_m / OUTLINE_DETAIL)
                outline = shapely.get_coordinates(hull).round(1).tolist() if isinstance(hull, shapely.Polygon) else []
                if place.names and ("junction" in place.tags or place.tags.get("man_made") in ("bridge", "tunnel")):
                    self._add_site(place, points)
            self.places.add(_landmark(place, x, y, radius_m, outline))

    def _add_site(self, place: PlaceTags, points: Points) -> None:
        shape = shapely.Point(points[0]) if len(points) == 1 else shapely.make_valid(shapely.Polygon(points))
        flag = Flag.ROUNDABOUT if "junction" in place.tags else Flag[place.tags["man_made"].upper()]
        reach_m = ROUND_JUNCTION_M if len(points) == 1 else ON_BRIDGE_M
        self.sites.append(NamedSite(tuple(place.names), flag, shape.buffer(reach_m)))


@lru_cache(maxsize=4096)
def _barrier_rules(items: tuple[tuple[str, str], ...]) -> int:
    return int(barrier_rules(dict(items)))


def _landmark(place: PlaceTags, x: float, y: float, radius_m: float, outline: list[list[float]]) -> Landmark:
    return Landmark(place.names, place.kind, place.address, place.notable, x, y, radius_m, outline, place.tags)


def _split(xy: Points, counts: Any) -> Iterator[Points]:
    return (xy[start:end] for start, end in pairwise(offsets(counts).tolist()))


def _circles(xy: Points, counts: Any) -> list[list[float]]:
    """The middle of each run of points, and its radius."""
    starts = offsets(counts)[:-1]
    middles = (np.fmin.reduceat(xy, starts) + np.fmax.reduceat(xy, starts)) / 2
    radii = np.fmax.reduceat(np.hypot(*(xy - np.repeat(middles, counts, axis=0)).T), starts)
    circles: list[list[float]] = np.column_stack([middles, radii]).round(1).tolist()
    return circles
