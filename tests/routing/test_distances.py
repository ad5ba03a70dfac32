"""Distances round a trip, and searches that keep to its surroundings."""

import math

import pytest

from routeval.routing.builtin import BuiltinRouter
from routeval.routing.distances import trip_distances
from routeval.routing.protocol import NoRouteError
from routeval.routing.reference import Reference
from tests.drawn import draw, street

RING = """
    s---A-------B---t---------------------------------------z
        |       |
        C-------D
    """


def ring(short=None, nodes=None):
    ways = {"sA": street("Fir Street"), "AB": street("Fir Street") | (short or {}), "Btz": street("Fir Street")}
    return draw(RING, ways | {"ACDB": street("Yew Road")}, nodes=nodes)


def between(town, start="s", end="t", mode="drive"):
    return trip_distances(town.network, mode, town.place(start, radius_m=10), town.place(end, radius_m=10))


def test_a_stretch_on_the_shortest_route_costs_nothing_more_and_its_reverse_does():
    town = ring()
    distances, edge = between(town), town.edge("A", "B")

    assert distances.shortest_m == pytest.approx(400, abs=2)
    assert distances.through_m([edge, edge ^ 1]).tolist() == pytest.approx([400, 800], abs=2)
    assert distances.from_start_m(town.node("A")) == pytest.approx(100, abs=2)
    assert math.isinf(distances.to_end_m(town.node("z")))


@pytest.mark.parametrize(
    ("short", "mode", "metres"),
    [({"oneway": "-1"}, "drive", 600), ({"oneway": "-1"}, "walk", 400), ({"access": "private"}, "drive", 600)],
)
def test_the_shortest_route_is_a_lawful_one(short, mode, metres):
    town = ring(short)

    assert between(town, mode=mode).shortest_m == pytest.approx(metres, abs=2)
    route = BuiltinRouter(town.network, mode).route([town.place(letter, radius_m=10) for letter in "st"])
    assert route.distance_m == pytest.approx(metres, abs=2)


def test_a_private_road_serves_the_end_of_a_trip():
    town = draw("s-------A-------------------t", {"sA": street("Fir Street"), "At": street(access="private")})

    assert between(town).shortest_m == pytest.approx(700, abs=2)
    assert BuiltinRouter(town.network, "drive").route(town.scenario("s", "t").places).distance_m > 650


def test_two_places_on_one_segment_and_two_with_no_way_between():
    town = draw("A-s---t-B" + " " * 40 + "y---z", {"AstB": street("Fir Street"), "yz": street("Yew Road")})

    assert between(town).shortest_m == pytest.approx(100, abs=2)
    assert between(town, end="z") is None


def test_distances_are_searched_once_and_a_damaged_file_again(tmp_path, monkeypatch):
    town = ring()

    def shortest_m():
        return Reference(town.scenario("s", "t"), town.network, tmp_path).distances("walk").shortest_m

    first = shortest_m()
    [saved] = tmp_path.rglob("*.npz")
    saved.write_bytes(saved.read_bytes()[:100])
    assert shortest_m() == first
    monkeypatch.setattr("routeval.routing.distance_search.search_distances", lambda *_: pytest.fail("searched again"))
    assert shortest_m() == first


def test_a_search_widens_until_it_finds_a_bridge_far_upstream(monkeypatch):
    monkeypatch.setattr("routeval.routing.builtin.WHOLE_MAP_SEGMENTS", 0)
    picture = "s------A\n\nt------B\n\ny-z"
    town = draw(picture, {"sABt": street("Fir Street"), "yz": street("Yew Road")}, cell_m=1000)
    router = BuiltinRouter(town.network, "drive")

    assert router.route(town.scenario("s", "t").places).distance_m == pytest.approx(18_000, rel=0.01)
    assert between(town).shortest_m == pytest.approx(18_000, rel=0.01)
    with pytest.raises(NoRouteError, match="no way to drive"):
        router.route(town.scenario("s", "z").places)


@pytest.mark.parametrize(("more", "metres"), [({}, 600), ({"bicycle": "yes"}, 400)])
def test_a_cyclist_rides_round_rather_than_wheel_along_a_footway(more, metres):
    town = ring({"highway": "footway"} | more)
    route = BuiltinRouter(town.network, "bike").route([town.place(letter, radius_m=10) for letter in "st"])
    assert route.distance_m == pytest.approx(metres, abs=2)
