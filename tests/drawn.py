"""Maps drawn in text, loaded through the product's own reader.

Letters and digits are nodes, north is up, and every other character is only for the reader. A character is `cell_m`
wide and a line twice that high. A way runs in the order of its letters.
"""

import tempfile
from dataclasses import dataclass
from pathlib import Path
from textwrap import dedent
from xml.etree import ElementTree

import numpy as np

from routeval.core.geo import Projection, bearing_deg, turn_deg
from routeval.core.scenario import Place, Scenario
from routeval.network.cache import open_network
from routeval.network.index import Network

PLANE = Projection(10.0, 45.0)
_SCRATCH = tempfile.TemporaryDirectory(prefix="routeval-drawn-")


@dataclass
class DrawnMap:
    path: Path
    network: Network
    lonlats: dict

    def place(self, letter, name=None, radius_m=60, **more):
        lon, lat = self.lonlats[letter]
        return Place(name or f"Point {letter}", lat, lon, radius_m, **more)

    def point(self, letter):
        return self.network.projection.point(*self.lonlats[letter])

    def node(self, letter):
        gaps = np.hypot(*(self.network.streets.node_xy - self.point(letter)).T)
        assert gaps.min() < 1, f"{letter} is no node of the network"
        return int(gaps.argmin())

    def edge(self, tail, toward):
        """The edge that leaves one letter in the direction of another."""
        streets, node = self.network.streets, self.node(tail)
        leaving = streets.out_edges[streets.out_start[node] : streets.out_start[node + 1]].tolist()
        bearing = bearing_deg(self.point(tail), self.point(toward))
        return min(leaving, key=lambda edge: abs(turn_deg(bearing, streets.edge_bearing[edge])))

    def scenario(self, start, destination=None, *, stops=(), mode="drive", id="drawn", **more):
        """Places are letters, or Places made with `place`."""

        def resolve(place):
            return self.place(place) if isinstance(place, str) else place

        end, stops = destination and resolve(destination), tuple(map(resolve, stops))
        return Scenario(id, "A drawn trip", "Drawn", "How?", resolve(start), end, stops, mode, self.path, **more)


def street(name=None, highway="residential", **tags):
    """Tags for a way; write "__" for the colon in a key."""
    return {"highway": highway, **({"name": name} if name else {})} | {k.replace("__", ":"): v for k, v in tags.items()}


def draw(picture, ways, *, nodes=None, restrictions=(), relations=(), cell_m=25):
    """`ways` and `nodes` map letters to tags. A restriction is (from way, via node or list of ways, to way, tags).

    Any other relation is (tags, {way: role}).
    """
    lonlats = {
        letter: PLANE.lonlat(column * cell_m, -row * 2 * cell_m)
        for row, line in enumerate(dedent(picture).splitlines())
        for column, letter in enumerate(line)
        if letter.isalnum()
    }
    root = ElementTree.Element("osm", version="0.6")

    def add(kind, number, tags, **attributes):
        element = ElementTree.SubElement(root, kind, id=str(number), version="1", **attributes)
        for key, value in tags.items():
            ElementTree.SubElement(element, "tag", k=key, v=value)
        return element

    for letter, (lon, lat) in sorted(lonlats.items()):
        add("node", ord(letter), (nodes or {}).get(letter, {}), lon=str(lon), lat=str(lat))
    way_ids = {letters: number for number, letters in enumerate(ways, 1)}
    for letters, tags in ways.items():
        way = add("way", way_ids[letters], tags)
        for letter in letters:
            ElementTree.SubElement(way, "nd", ref=str(ord(letter)))
    for number, (source, via, target, tags) in enumerate(restrictions, 1):
        relation = add("relation", number, {"type": "restriction", **tags})
        vias = [("node", ord(via))] if isinstance(via, str) else [("way", way_ids[way]) for way in via]
        members = [("way", way_ids[source], "from"), *((*v, "via") for v in vias), ("way", way_ids[target], "to")]
        for kind, ref, role in members:
            ElementTree.SubElement(relation, "member", type=kind, ref=str(ref), role=role)
    for number, (tags, roles) in enumerate(relations, len(restrictions) + 1):
        relation = add("relation", number, tags)
        for way, role in roles.items():
            ElementTree.SubElement(relation, "member", type="way", ref=str(way_ids[way]), role=role)

    path = Path(tempfile.mkdtemp(dir=_SCRATCH.name), "drawn.osm")
    ElementTree.ElementTree(root).write(path, encoding="utf-8", xml_declaration=True)
    return DrawnMap(path, open_network(path, Path(_SCRATCH.name, "cache")), lonlats)
