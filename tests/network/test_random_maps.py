"""Seeded nonsense, as an editor's slips and a careless crop would leave it."""

import random

import numpy as np
import pytest

from routeval.core.errors import MapError
from routeval.network.cache import open_network
from routeval.network.elements import Elements
from routeval.network.formats import read_graph
from routeval.network.index import MAX_SEGMENT_M

ROADS = [{"highway": "primary", "oneway": "yes"}, {"highway": "path"}, {"highway": "residential", "foot": "no"}]
OTHERS = [
    {"highway": "pedestrian", "area": "yes", "name": "A b,c=d%20%@"},
    {"man_made": "bridge", "name": "Iron"},
    {"railway": "platform"},
    {"leisure": "park"},
    {"junction": "yes", "name": "Cross"},
    {"barrier": "gate", "locked": "yes"},
    {"highway": "motorway_junction", "ref": ";"},
    {"highway": "motorway_link", "bridge": "yes", "junction": "roundabout"},
    {},
]
RELATIONS = [
    {"type": "restriction", "restriction": "only_left_turn"},
    {"type": "multipolygon", "highway": "pedestrian", "name": "Plaza"},
    {"type": "route", "route": "road", "ref": "7", "direction": "north", "network": "US:"},
    {"type": "route", "route": "ferry"},
]


def random_map(path, seed, way_tags):
    chance, found = random.Random(seed), Elements()
    for node in chance.sample(range(1, 16), 13):
        found.nodes[node] = (10 + chance.randrange(9) / 1000, 45 + chance.randrange(9) / 1000), chance.choice(OTHERS)
    for way in range(1, chance.randrange(2, 9)):
        nodes = chance.choices(range(1, 16), k=chance.randrange(7))
        found.ways[way] = nodes + nodes[: chance.randrange(2)], chance.choice(way_tags)
    for relation in range(1, 5 if OTHERS[0] in way_tags else 1):
        roles = chance.choices(["from", "via", "to", "outer", "north", ""], k=chance.randrange(5))
        members = [(chance.choice("wwwnr"), chance.randrange(1, 9), role) for role in roles]
        found.relations[relation] = members, chance.choice(RELATIONS)
    found.write_pbf(path)
    return path


@pytest.mark.parametrize("way_tags", [ROADS, ROADS + OTHERS], ids=["roads", "everything"])
def test_any_map_gives_a_sound_index_with_the_roads_of_its_graph(tmp_path, way_tags):
    for seed in range(25):
        path = random_map(tmp_path / f"{seed}.osm.pbf", seed, way_tags)
        edges = [data for *_, data in read_graph(path).edges(data=True) if not data["reversed"]]
        try:
            streets = open_network(path, tmp_path).streets
        except MapError as error:
            assert "has no roads" in str(error) and all("highway" not in data for data in edges), seed
            continue
        steps = np.hypot(*np.diff(streets.shape_xy, axis=0).T)
        steps[streets.shape_start[1:-1] - 1] = 0
        assert np.add.reduceat(steps, streets.shape_start[:-1]) == pytest.approx(streets.segment_length, abs=0.01), seed
        assert streets.segment_length.max() <= MAX_SEGMENT_M
        if way_tags is ROADS:
            assert streets.segment_length.sum() == pytest.approx(sum(data["length"] for data in edges), abs=0.1), seed
