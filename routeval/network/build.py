"""Build the search index from an extract, in arrays from end to end."""

from collections.abc import Callable
from typing import Any

import numpy as np

from routeval.core.errors import MapError
from routeval.core.geo import Projection
from routeval.network import surroundings
from routeval.network import tags as osm_tags
from routeval.network.bans import Topology, banned_paths
from routeval.network.extract import Extract, Relation
from routeval.network.gather import Gathered
from routeval.network.grid import offsets
from routeval.network.index import Bits, Flag, Ints, Network, NodeFlag, Road, RoadClass, Rule, Sign, Streets
from routeval.network.landmarks import NAMED, Landmarks
from routeval.network.lines import Lines, Segments, among, cut, repeated
from routeval.network.relations import Course, signed_directions
from routeval.network.squares import lines_across
from routeval.network.way_tables import WayKind, WayRows

# The share of the work that is done before the ways are read, and after.
_BEFORE_WAYS, _AFTER_WAYS = 0.15, 0.7


def build_network(extract: Extract, content_hash: str, progress: Callable[[float], None]) -> Network:
    """`progress` hears the share that is done. Raises MapError if there are no roads."""
    if not len(sample := extract.sample()):
        raise MapError("the map has no roads")
    progress(_BEFORE_WAYS)
    found = Gathered(
        extract, Projection.about(sample), lambda share: progress(_BEFORE_WAYS + share * (_AFTER_WAYS - _BEFORE_WAYS))
    )
    streets = _Builder(found).streets(extract.relations)
    roads, signs = found.tables.roads(), found.tables.signs()
    landmarks = found.places.landmarks()
    lacks = _lacks(streets, roads, signs, landmarks)
    return Network(content_hash, extract.date, found.projection, streets, roads, signs, landmarks, lacks)


def _lacks(streets: Streets, roads: list[Road], signs: list[Sign], landmarks: Landmarks) -> list[str]:
    has_motorways = bool((streets.segment_class == RoadClass.MOTORWAY).any())
    present = {
        "street names": len(roads) > 1,
        "one-ways": bool((streets.edge_rules & Rule.AGAINST_DRIVE).any()),
        "turn bans": len(streets.ban_modes) > 0,
        "exit numbers": not has_motorways or any(sign.exits for sign in signs),
        "exit signs": not has_motorways or any(sign.destinations for sign in signs),
        "paths": bool((streets.segment_class == RoadClass.PATH).any()),
        "places": landmarks.has(NAMED),
    }
    return [what for what, found in present.items() if not found]


class _Builder:
    def __init__(self, found: Gathered) -> None:
        if not found.tables.kinds:
            raise MapError("the map has no roads")
        self._found = found
        self._kinds: Any = WayKind._make(map(np.array, zip(*found.tables.kinds, strict=True)))  # a column in each field
        self._marks = np.array(found.marks, np.int64).reshape(-1, 3)
        lines = self._lines()
        located = np.isfinite(lines.xy[:, 0])
        joins = located[1:] & located[:-1] & (lines.nodes[1:] != lines.nodes[:-1])
        joins[lines.counts.cumsum()[:-1] - 1] = False
        if not joins.any():
            raise MapError("the map has no roads")
        self._segments: Segments = cut(lines, self._marks[:, 0], found.projection)
        self._way_rows: Any = WayRows(*lines.way_rows[self._segments.line].T)
        self._by_id = lines.way_ids.argsort(kind="stable")
        self._way_ids = lines.way_ids[self._by_id]
        self._way_start = offsets(np.bincount(self._segments.line, minlength=len(lines.way_ids)))

    def _lines(self) -> Lines:
        lines = Lines.joined(self._found.parts)
        self._found.parts.clear()
        is_latest = np.zeros(len(lines.way_ids), bool)  # files that were joined hold some ways twice
        is_latest[len(is_latest) - 1 - np.unique(lines.way_ids[::-1], return_index=True)[1]] = True
        lines = lines.only(is_latest)
        if (loose := self._kinds.needs_joining[lines.way_rows[:, 0]]).any():
            starts = offsets(lines.counts)
            rings = starts[:-1][(lines.nodes[starts[:-1]] == lines.nodes[starts[1:] - 1])]
            shared, their = repeated(np.delete(lines.nodes, rings)), lines.only(loose)
            loose[loose] = ~np.logical_or.reduceat(among(their.nodes, shared), offsets(their.counts)[:-1])
            lines = lines.only(~loose)
        if self._found.squares:
            is_rim = self._kinds.flags[lines.way_rows[:, 0]] & Flag.AREA > 0
            if across := lines_across(self._found.squares, lines.nodes[np.repeat(~is_rim, lines.counts)]):
                return Lines.joined([lines, across])
        return lines

    def _edges_of_way(self, way: int) -> range:
        row = self._way_ids.searchsorted(way)
        if row == len(self._way_ids) or self._way_ids.item(row) != way:
            return range(0)
        line = self._by_id.item(row)
        return range(2 * self._way_start.item(line), 2 * self._way_start.item(line + 1))

    def streets(self, relations: list[Relation]) -> Streets:
        segments, kinds, kind, found = self._segments, self._kinds, self._way_rows.kind, self._found
        flags, classes = kinds.flags.astype(np.uint16)[kind], kinds.road_class.astype(np.uint8)[kind]
        rules = np.column_stack([kinds.forward_rules, kinds.backward_rules]).astype(np.uint16)[kind].ravel()
        roads = self._way_rows.road.copy()
        surroundings.name_after_sites(roads, flags, segments, found.sites, found.tables)
        out_start = offsets(np.bincount(segments.edge_tail))
        out_edges = segments.edge_tail.argsort(kind="stable").astype(np.int32)
        arrays = segments.edge_tail, out_start, out_edges, classes, segments.node_ids
        topology = Topology(self._edges_of_way, *(array.data for array in arrays))
        bans = banned_paths(relations, topology)
        paths = sorted(bans, key=lambda path: path[::-1])
        by_cell = segments.cell.argsort(kind="stable").astype(np.int32)
        by_road = by_cell[roads[by_cell].argsort(kind="stable")]
        node_flags, node_rules = self._node_bits()
        streets = Streets(
            node_xy=segments.node_xy,
            node_flags=node_flags,
            node_rules=node_rules,
            out_start=out_start,
            out_edges=out_edges,
            edge_tail=segments.edge_tail,
            edge_bearing=segments.edge_bearing,
            edge_rules=rules,
            edge_signed=self._signed(rules),
            edge_sign=self._signs(flags),
            segment_length=segments.length,
            segment_speed=kinds.speed_m_s.astype(np.float32)[kind],
            segment_class=classes,
            segment_flags=flags,
            segment_road=roads,
            shape_start=segments.shape_start,
            shape_xy=segments.shape_xy,
            road_start=offsets(np.bincount(roads, minlength=found.tables.road_count)),
            road_segments=by_road,
            road_cells=segments.cell[by_road],
            ban_start=offsets(np.bincount(np.array([path[-1] for path in paths], np.int64), minlength=len(rules))),
            ban_modes=np.array([bans[path] for path in paths], np.uint8),
            ban_path_start=offsets([len(path) - 1 for path in paths]),
            ban_path=np.array([edge for path in paths for edge in path[-2::-1]], np.int32),
            cell_keys=segments.cell[by_cell],
            cell_segments=by_cell,
        )
        surroundings.mark_map_edge(streets)
        surroundings.turn_mini_roundabouts(streets)
        surroundings.move_signals_to_junctions(streets)
        surroundings.open_streets_with_pavements(streets, segments, np.flatnonzero(kinds.may_have_pavement[kind]))
        return streets

    def _node_bits(self) -> tuple[Bits, Any]:
        segments = self._segments
        flags, rules = np.zeros(len(segments.node_xy), np.uint8), np.zeros(len(segments.node_xy), np.uint16)
        marks = self._marks[among(self._marks[:, 0], segments.node_ids)]
        nodes = segments.node_ids.searchsorted(marks[:, 0])
        flags[nodes], rules[nodes] = marks[:, 1], marks[:, 2]
        flags[segments.clipped] |= int(NodeFlag.MAP_EDGE)
        return flags, rules

    def _signs(self, flags: Any) -> Ints:
        """The ramp that leaves a motorway junction also has that junction's number and name."""
        segments, tables, exits = self._segments, self._found.tables, self._found.exits
        signs: Ints = np.column_stack([self._way_rows.forward_sign, self._way_rows.backward_sign]).ravel()
        junctions = np.flatnonzero(among(segments.node_ids, np.array(sorted(exits), np.int64)))
        ramps, known = np.flatnonzero(np.repeat(flags & Flag.LINK, 2)), tables.signs()
        for edge in ramps[among(segments.edge_tail[ramps], junctions)].tolist():
            tags, own = exits[segments.node_ids.item(segments.edge_tail[edge])], known[signs[edge]]
            numbers = own.exits or osm_tags.values(tags, ["ref", "ref:left", "ref:right"])
            words = osm_tags.values(tags, ["exit_to", "exit_to:left", "exit_to:right"]) + osm_tags.names(tags)
            signs[edge] = tables.sign(numbers, own.destinations + words)
        return signs

    def _signed(self, rules: Any) -> Bits:
        segments, signed = self._segments, np.zeros(len(rules), np.uint8)

        def course_of(way: int) -> Course | None:
            if not (edges := self._edges_of_way(way)):
                return None
            first, last = segments.edge_tail.item(edges[0]), segments.edge_tail.item(edges[-1])
            along, against = (not rules.item(edge) & int(Rule.AGAINST_DRIVE) for edge in edges[:2])
            east, north = (segments.node_xy[last] - segments.node_xy[first]).tolist()
            return Course((first, last), (east, north), along - against)

        for way, backward, direction in signed_directions(self._found.routes, course_of):
            edges = self._edges_of_way(way)
            signed[edges.start + backward : edges.stop : 2] |= int(direction)
        return signed
