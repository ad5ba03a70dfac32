"""What must hold on a map the size of a state."""

import math
import os
import random
import signal
import subprocess
import sys

import numpy as np
import pytest
from pyproj import Geod

from routeval.core.errors import MapError
from routeval.core.geo import Projection, turn_deg
from routeval.network import cache
from routeval.network.cache import content_hash, open_network
from routeval.network.elements import Elements
from routeval.network.formats import read_graph
from routeval.network.landmark_names import LandmarkNames
from routeval.network.landmarks import Landmark, LandmarkFiler
from routeval.network.nearby_names import names_near
from routeval.network.sources.area import Area
from tests.drawn import draw, street

EARTH = Geod(ellps="WGS84")


@pytest.mark.parametrize("centre", [(-83.0, 40.0), (15.0, 65.0), (179.0, -17.0)])
def test_lengths_and_bearings_are_right_across_a_thousand_kilometres(tmp_path, centre):
    found, streets = Elements(), []
    for toward in range(0, 360, 45):
        start = EARTH.fwd(*centre, toward, 500_000)[:2]
        end = EARTH.fwd(*start, toward + 30, 200)[:2]
        found.ways[toward + 1] = [found.new_node(start, {}), found.new_node(end, {})], street()
        streets.append((start, end, toward + 30))
    found.write_pbf(tmp_path / "wide.osm.pbf")
    network = open_network(tmp_path / "wide.osm.pbf", tmp_path)

    for start, end, bearing in streets:
        [snap] = network.snap(start, 1)
        points = [network.projection.point(*at) for at in (start, end)]
        assert network.streets.segment_length[snap.segment] == pytest.approx(200, rel=0.006)
        assert abs(turn_deg(bearing, network.streets.edge_bearing[2 * snap.segment])) < 0.3
        assert abs(turn_deg(bearing, network.projection.bearing_deg(*points))) < 0.3
        assert network.projection.lonlat(*snap.point) == pytest.approx(start, abs=1e-5)


def test_one_point_projects_as_it_does_among_many():
    plane = Projection(10, 45)
    assert (
        plane.points([(11, 46)]).tolist() == plane.points([(11, 46), (9, 44)])[:1].tolist() == [[*plane.point(11, 46)]]
    )


def test_landmarks_near_a_point_are_those_that_a_full_scan_finds():
    chance, filer = random.Random(3), LandmarkFiler()
    circles = [
        (chance.uniform(-9e3, 9e3), chance.uniform(-9e3, 9e3), chance.choice([0] * 30 + [200, 900, 5000]))
        for _ in range(3000)
    ]
    for circle in circles:
        filer.add(Landmark(["Inn"], "", "", False, *circle, [], {}))
    landmarks = filer.landmarks()

    for radius_m in (0, 150, 4000, math.inf):
        near = {i for i, (x, y, size) in enumerate(circles) if math.hypot(x - 70, y + 30) - size <= radius_m}
        assert set(landmarks.near((70, -30), radius_m).tolist()) == near


def test_a_name_means_the_namesake_that_is_near():
    nodes = {
        "a": {"amenity": "cafe", "name": "Heron Coffee House", "cuisine": "waffle"},
        "z": {"amenity": "cafe", "name": "Heron"},
        "b": {"amenity": "bicycle_rental"},
        "c": {"amenity": "bench"},
        "d": {"addr:housenumber": "4", "addr:street": "Fir Street"},
    }
    town = draw("A" + "-" * 200 + "B\nabcd" + " " * 197 + "z", {"AB": street("Fir Street")}, nodes=nodes)
    network, here = town.network, town.point("a")

    def meant(name, *where):
        found, exact = LandmarkNames(network.landmarks).match(name, *where)
        return [(network.landmarks[i].names or [network.landmarks[i].kind])[0] for i in found], exact

    assert meant("Heron") == (["Heron"], True)
    for name in ("Heron", "the waffle cafe", "Herron Coffee House"):
        assert meant(name, here, 300) == (["Heron Coffee House"], False)
    assert meant("bicycle rental", here, 300) == (["amenity=bicycle_rental"], False)
    assert meant("bicycle rental", town.point("z"), 300) == ([], False)
    assert [network.landmarks[i].kind for i in network.landmarks_near(here, 300)] == [
        "amenity=cafe",
        "amenity=bicycle_rental",
    ]


def test_the_segments_of_a_road_near_a_point_leave_out_its_namesake_in_the_next_town():
    town = draw(
        "A-B-C" + " " * 200 + "Y-Z", {"AB": street("Fir Street"), "BC": street("Yew Road"), "YZ": street("Fir Street")}
    )
    network, segment = town.network, town.edge("A", "B") >> 1
    fir = int(network.streets.segment_road[segment])

    assert len(network.segments_of(fir)) == 2
    assert network.segments_of_near([fir], town.point("A"), 500).tolist() == [segment]


def test_a_trip_on_a_large_map_knows_the_names_round_it_and_no_others(monkeypatch):
    monkeypatch.setattr("routeval.network.nearby_names.WHOLE_MAP_ROADS", 0)
    ways = {"YZ": street("Box Lane"), "AB": street("Fir Street"), "CD": street("Yew Road")}
    town = draw("AB      CD" + " " * 40 + "YZ", ways, cell_m=1000)
    names = names_near(town.network, [town.lonlats[letter] for letter in "AB"]).roads

    assert list(names.match("Yew Rd")) == [town.network.streets.segment_road[town.edge("C", "D") >> 1]]
    assert not names.match("Box Lane")


def test_the_graph_of_a_part_has_only_the_roads_that_reach_into_it():
    town = draw("A-B-C" + " " * 200 + "Y-Z", {"ABC": street("Fir Street"), "YZ": street("Yew Road")})
    graph = read_graph(town.path, Area.around([town.lonlats["A"]]).grown(10))
    assert sorted(graph) == [ord("A"), ord("C")]


def test_a_map_past_the_limit_is_refused_unread_with_the_way_to_cut_it(tmp_path, monkeypatch):
    with (tmp_path / "planet.osm.pbf").open("wb") as file:
        file.truncate(cache.MAX_MAP_BYTES + 1)
    monkeypatch.setattr(cache, "content_hash", lambda *_: pytest.fail("it was read"))

    with pytest.raises(MapError, match=r"planet\.osm\.pbf: larger than the limit .* --bbox"):
        open_network(tmp_path / "planet.osm.pbf", tmp_path)


def test_a_large_file_is_hashed_once_until_it_changes(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "ALWAYS_HASHED_BYTES", 0)
    monkeypatch.setattr(cache, "SETTLED_S", -1)
    path = tmp_path / "state.osm"
    path.write_text("old")
    first = content_hash(path, tmp_path)
    with monkeypatch.context() as patch:
        patch.setattr("hashlib.file_digest", lambda *_: pytest.fail("it was read again"))
        assert content_hash(path, tmp_path) == first
    path.write_text("new")
    os.utime(path, (1, 1))
    assert content_hash(path, tmp_path) != first


@pytest.mark.skipif(sys.platform == "win32", reason="it has no SIGKILL")
def test_a_killed_import_leaves_no_index_and_the_next_one_clears_its_files(tmp_path):
    one, other = (draw("A---B", {"AB": street(name)}).path for name in ("Fir Street", "Yew Road"))
    program = (
        "import os, sys, numpy, pathlib; from routeval.network.cache import open_network;"
        "numpy.save = lambda *a, **k: os.kill(os.getpid(), 9); open_network(*map(pathlib.Path, sys.argv[1:]))"
    )
    assert subprocess.run([sys.executable, "-c", program, one, tmp_path]).returncode == -signal.SIGKILL
    assert not list((tmp_path / "index").iterdir()) and list(tmp_path.rglob("ways"))

    assert np.isclose(open_network(other, tmp_path).streets.segment_length.sum(), 100, atol=1)
    assert not list(tmp_path.rglob("ways"))
