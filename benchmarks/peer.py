"""Compare what is lawful here and in Valhalla, on random trips. It needs the `valhalla` extra.

python benchmarks/peer.py MAP... [--trips 100] [--modes drive walk bike] [--verbose]

Each of Valhalla's routes is followed through our index, and Valhalla is asked about each edge of the built-in router's.
Disagreements are counted in trips, by the tags that bear on them.
"""

import argparse
import json
import random
import tempfile
from collections import Counter, defaultdict
from itertools import groupby
from pathlib import Path

import numpy as np
import shapely
import valhalla
from scipy.spatial import KDTree
from valhalla.midgard.utils import decode_polyline

from routeval.core.scenario import Place
from routeval.network.cache import default_cache, open_network
from routeval.network.formats import opened_extract
from routeval.network.index import AGAINST, BARRED, PRIVATE, Flag, RoadClass
from routeval.network.tags import Topic, road_class, topic_of
from routeval.routing.builtin import BuiltinRouter
from routeval.routing.engine_data import valhalla_tiles
from routeval.routing.protocol import NoRouteError
from routeval.routing.valhalla import configuration

COSTING = {"drive": "auto", "walk": "pedestrian", "bike": "bicycle"}
LONGEST_TRIP_M = {"drive": 8000, "walk": 2000, "bike": 4000}
SAME_NODE_M = 0.25
LOOK_AHEAD = 3  # a line may pass right over a node of another road
MOST_JOINTS = 200
END_OF_TRIP_M = 300  # private ground this near to an end of a trip may be the way to it
BESIDE_THE_POINT = (
    "maxspeed",
    "bridge",
    "tunnel",
    "cycleway",
    "sidewalk",
    "footway",
    "junction",
    "service",
    "smoothness",
)


class Map:
    def __init__(self, path):
        self.network = open_network(path, default_cache())
        self.streets, self.plane = self.network.streets, self.network.projection
        self.offered = {}  # routes share most of their edges
        self.nodes = KDTree(self.streets.node_xy)
        with tempfile.TemporaryDirectory() as scratch:
            config = Path(scratch, "valhalla.json")
            config.write_text(json.dumps(configuration(valhalla_tiles(path, self.network.hash, [], default_cache()))))
            self.peer = valhalla.Actor(config)
            with opened_extract(path, Path(scratch)) as extract:
                barriers = [node for batch in extract.nodes() for node in batch if "barrier" in node.tags]
                ways = [
                    (tags, ways.lonlats[ways.rows([row])])
                    for ways in extract.ways()
                    for row, tags in enumerate(ways.tags)
                ]
        ways = [(tags, line[np.isfinite(line[:, 0])]) for tags, line in ways if "highway" in tags or road_class(tags)]
        self.ways = self._filed(
            [(tags, shapely.LineString(self.plane.points(line))) for tags, line in ways if len(line) > 1]
        )
        self.barriers = self._filed([(node.tags, shapely.Point(self.plane.point(*node.lonlat))) for node in barriers])

    @staticmethod
    def _filed(rows):
        return [tags for tags, _ in rows], shapely.STRtree([shape for _, shape in rows])

    def tags_at(self, filed, point):
        tags = filed[0][filed[1].nearest(shapely.Point(point))]
        kept = (key for key in sorted(tags) if topic_of(key) is Topic.RULES or key in ("barrier", "locked", "bollard"))
        return " ".join(f"{key}={tags[key]}" for key in kept if not key.startswith(BESIDE_THE_POINT))

    def middle(self, edge):
        shape = self.network.shape(edge).astype(float)
        longest = np.hypot(*np.diff(shape, axis=0).T).argmax()
        return shape[longest : longest + 2].mean(axis=0), *shape[longest : longest + 2]

    def leaving(self, node):
        return self.streets.out_edges[self.streets.out_start[node] : self.streets.out_start[node + 1]].tolist()

    def head(self, edge):
        return int(self.streets.edge_tail[edge ^ 1])

    def trips(self, mode, count, chance):
        streets = self.streets
        ordinary = (streets.segment_class > RoadClass.TRUNK) & (streets.segment_class <= RoadClass.STREET)
        free = streets.edge_rules[::2] & int(BARRED[mode] | PRIVATE[mode]) == 0
        points = streets.node_xy[streets.edge_tail[::2][ordinary & free]]
        for _ in range(count if len(points) else 0):
            start = points[chance.randrange(len(points))]
            near = points[np.hypot(*(points - start).T) < LONGEST_TRIP_M[mode]]
            yield [self.plane.lonlat(*point) for point in (start, near[chance.randrange(len(near))])]

    def edges_along(self, points, closed):
        """Our edges from each of the line's junctions to the next. Where we have none, a point instead."""
        met = [(row, nodes) for row, nodes in enumerate(self.nodes.query_ball_point(points, SAME_NODE_M)) if nodes]
        at = 0
        while at < len(met) - 1:
            first, tails = met[at]
            for ahead, (last, heads) in enumerate(met[at + 1 : at + 1 + LOOK_AHEAD], at + 1):
                line = shapely.LineString(points[first : last + 1])
                chains = [self._chain(edge, heads) for tail in tails for edge in self.leaving(tail)]
                chains = [c for c in chains if c and line.distance(shapely.Point(self.middle(c[0])[0])) < 1]
                if chains or line.length < 2 * SAME_NODE_M:
                    # Ways may lie on each other.
                    yield from min(chains, key=lambda chain: self.streets.edge_rules[chain[0]] & closed, default=[])
                    at = ahead
                    break
            else:
                yield points[first : first + 2].mean(axis=0)
                at += 1

    def _chain(self, edge, heads):
        chain = [edge]
        while self.head(chain[-1]) not in heads:
            onward = [other for other in self.leaving(self.head(chain[-1])) if other != chain[-1] ^ 1]
            if len(onward) != 1 or len(chain) > MOST_JOINTS:
                return None
            chain += onward
        return chain

    def we_forbid(self, trip, mode):
        """None if Valhalla has no route; else what is wrong with it, and where."""
        locations = [{"lon": lon, "lat": lat, "search_cutoff": 50} for lon, lat in trip]
        try:
            reply = self.peer.route({"locations": locations, "costing": COSTING[mode], "directions_type": "none"})
        except (valhalla.ValhallaError, RuntimeError):
            return None
        points = self.plane.points(decode_polyline(reply["trip"]["legs"][0]["shape"]))
        found = {}
        for is_edge, run in groupby(
            self.edges_along(points, int(BARRED[mode] | AGAINST[mode])), key=lambda each: isinstance(each, int)
        ):
            if is_edge:
                found |= dict(self._faults(list(run), mode, points[[0, -1]]))
            else:
                found |= {f"no such road: {self.tags_at(self.ways, point)}": point for point in run}
        return found

    def _faults(self, edges, mode, ends):
        streets = self.streets
        for index, edge in enumerate(edges):
            node = streets.edge_tail[edge]
            point = streets.node_xy[node]
            kinds = {"barred": BARRED[mode], "against": AGAINST[mode]}
            if np.hypot(*(ends - point).T).min() > END_OF_TRIP_M:
                kinds["private"] = PRIVATE[mode]
            for word, bit in kinds.items():
                if streets.edge_rules[edge] & int(bit):
                    yield f"{word}: {self.tags_at(self.ways, self.middle(edge)[0])}", point
                if index and streets.node_rules[node] & int(bit):
                    yield f"{word}: {self.tags_at(self.barriers, point)}", point
            for ban in range(*streets.ban_start[edge : edge + 2]):
                before = streets.ban_path[slice(*streets.ban_path_start[ban : ban + 2])].tolist()
                if streets.ban_modes[ban] & int(BARRED[mode]) and edges[:index][::-1][: len(before)] == before:
                    yield f"banned turn: after {len(before)} edges", point

    def they_forbid(self, trip, mode):
        """None if we have no route; else its edges that Valhalla does not offer for this mode and direction."""
        try:
            [walk] = BuiltinRouter(self.network, mode).walks([Place("", lat, lon, 20) for lon, lat in trip])
        except NoRouteError:
            return None
        found = {}
        for edge in walk.edges[1:-1]:
            point, tail, tip = self.middle(edge)
            if not self._is_offered(edge, mode, point, tail, tip):
                is_square = self.streets.segment_flags[edge >> 1] & Flag.AREA
                found["a square" if is_square else self.tags_at(self.ways, point)] = point
        return found

    def _is_offered(self, edge, mode, point, tail, tip):
        if (key := (edge, mode)) not in self.offered:
            lon, lat = self.plane.lonlat(*point)
            spot = {
                "lon": lon,
                "lat": lat,
                "search_cutoff": 2,
                "radius": 1,
                "node_snap_tolerance": 0,
                "minimum_reachability": 0,
            }
            [reply] = self.peer.locate({"locations": [spot], "costing": COSTING[mode], "verbose": True})
            offered = reply.get("edges") or []
            heading = self.plane.bearing_deg(tail, tip)
            self.offered[key] = any(abs((each["heading"] - heading + 180) % 360 - 180) < 90 for each in offered)
        return self.offered[key]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("maps", nargs="+", type=Path, metavar="MAP")
    parser.add_argument("--trips", type=int, default=100, help="for each map and mode; a fifth as many of ours")
    parser.add_argument("--modes", nargs="+", choices=list(COSTING), default=list(COSTING))
    parser.add_argument("--verbose", action="store_true", help="list every kind of disagreement, with a place")
    args = parser.parse_args()
    routes, disputed, kinds, examples = Counter(), Counter(), defaultdict(Counter), {}
    for path in args.maps:
        area = Map(path)
        for mode in args.modes:
            for whose, check, count in (
                ("Valhalla's", area.we_forbid, args.trips),
                ("our", area.they_forbid, args.trips // 5),
            ):
                for trip in area.trips(mode, count, random.Random(f"{path.name} {mode}")):
                    if (found := check(trip, mode)) is not None:
                        routes[whose, mode] += 1
                        disputed[whose, mode] += bool(found)
                        kinds[whose, mode].update(list(found))
                        examples |= {kind: (path.name, *area.plane.lonlat(*at)[::-1]) for kind, at in found.items()}
    for (whose, mode), count in routes.items():
        print(f"{mode}: the other side forbids {disputed[whose, mode]} of {whose} {count} routes")
        for kind, trips in kinds[whose, mode].most_common(None if args.verbose else 5):
            print(f"  {trips:4} {kind}", *examples[kind] if args.verbose else ())


if __name__ == "__main__":
    main()
