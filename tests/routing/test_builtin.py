import math
from dataclasses import replace

import pytest

from routeval.core.scenario import Closure
from routeval.routing.builtin import BuiltinRouter
from routeval.routing.protocol import NoRouteError
from tests.drawn import draw, street
from tests.routing.towns import grid_town

BLOCK = """
    A-------B-------C
    |       |       |
    |       |       |
    D---s---E---x---F
            |       |
            t       |
            G-------H
"""
STREETS = {
    "ABC": street("Top"),
    "DsE": street("West"),
    "ExF": street("East"),
    "AD": street("Left"),
    "BE": street("Upper"),
    "EtG": street("Lower"),
    "CF": street("Right"),
    "FH": street("Far"),
    "GH": street("Bottom"),
}


def passed(town, start, end, mode="drive", closures=()):
    """The letters on the route, in order."""
    line = (
        BuiltinRouter(town.network, mode, closures)
        .route([town.place(start, radius_m=10), town.place(end, radius_m=10)])
        .line
    )
    letters = [letter for point in line for letter, at in town.lonlats.items() if math.dist(point, at) < 2e-5]
    return "".join(letter for i, letter in enumerate(letters) if letters[i - 1 : i] != [letter])


def test_the_direct_way_is_taken_and_measured():
    town = draw(BLOCK, STREETS)
    assert passed(town, "s", "t") == "sEt"
    route = BuiltinRouter(town.network, "drive").route([town.place("s"), town.place("t")])
    assert route.distance_m == pytest.approx(200, abs=1)


def test_a_one_way_binds_cars_and_not_walkers():
    town = grid_town()
    assert passed(town, "a", "b") == "aFGb"
    assert "bG" not in passed(town, "b", "a")
    assert passed(town, "b", "a", "walk") == "bGFa"


def test_a_place_just_behind_on_a_one_way_means_going_round_the_block():
    town = draw("A-t--s-B\n|      |\nD------C", {"AtsB": street("One", oneway="yes"), "BCDA": street("Round")})
    assert passed(town, "t", "s") == "ts"
    assert passed(town, "s", "t") == "sBCDAt"


def test_a_banned_turn_binds_only_its_own_direction_and_mode():
    town = draw(BLOCK, STREETS, restrictions=[("DsE", "E", "EtG", {"restriction": "no_right_turn"})])
    assert "sEt" not in passed(town, "s", "t")
    assert passed(town, "t", "s") == "tEs"
    assert passed(town, "s", "t", "walk") == "sEt"


def test_an_only_turn_bans_the_others():
    town = draw(BLOCK, STREETS, restrictions=[("DsE", "E", "ExF", {"restriction": "only_straight_on"})])
    assert passed(town, "s", "x") == "sEx"
    assert "sEt" not in passed(town, "s", "t")


def test_a_ban_through_a_way_binds_only_the_whole_sequence():
    town = draw(BLOCK, STREETS, restrictions=[("DsE", ["ExF"], "FH", {"restriction": "no_right_turn"})])
    closed = [Closure("Lower")]
    assert passed(draw(BLOCK, STREETS), "s", "H", closures=closed) == "sExFH"
    assert "sExFH" not in passed(town, "s", "H", closures=closed)
    assert passed(town, "x", "H") == "xFH"
    assert passed(town, "s", "x") == "sEx"  # it ends part of the way through the ban


@pytest.mark.parametrize(
    ("ways", "nodes"),
    [
        ({"ExF": street("East", motor_vehicle="no")}, {}),
        ({}, {"x": {"barrier": "bollard"}}),
        ({"ExF": street("East", vehicle="private")}, {}),
    ],
)
def test_cars_keep_off_what_is_closed_to_them(ways, nodes):
    town = draw(BLOCK, STREETS | ways, nodes=nodes)
    assert "ExF" not in passed(town, "s", "F")
    assert passed(town, "s", "F", "walk") == "sExF"


def test_a_closure_binds_every_mode():
    town = draw(BLOCK, STREETS)
    assert all("x" not in passed(town, "s", "F", mode, [Closure("East")]) for mode in ("drive", "walk", "bike"))


def test_the_quickest_way_beats_the_shortest():
    ways = {
        "sAB": street("Lane", highway="living_street", maxspeed="10"),
        "ACDB": street("Bypass", "primary"),
        "Bt": street("End"),
    }
    assert passed(draw("s-A-----------B-t\n  C-----------D", ways), "s", "t") == "sACDBt"


def test_a_stop_beside_a_cut_off_lane_goes_to_the_connected_street():
    ways = {"ABC": street("Main"), "xyz": street(highway="service")}
    town = draw("A-------B-------C\n       xyz", ways)
    router = BuiltinRouter(town.network, "drive")
    places = [town.place("A"), town.place("y", radius_m=20)]
    assert router.route(places).distance_m == pytest.approx(200, abs=1)
    assert router.matrix([*places, town.place("C")]).distance_m[1].tolist() == pytest.approx([200, 0, 200], abs=1)


def test_an_area_is_reached_at_its_edge():
    town = draw(
        "A-------B-------C\n      w   x\n\n\n\n\n\n\n\n\n\n\n\n        m\n\n      z   y", {"ABC": street("Main")}
    )
    park = town.place("m", outline=tuple(town.lonlats[letter] for letter in "wxyzw"))
    assert BuiltinRouter(town.network, "drive").route([town.place("A"), park]).distance_m == pytest.approx(200, abs=60)


def test_the_matrix_is_asymmetric_and_matches_the_routes():
    town = grid_town()
    router, places = BuiltinRouter(town.network, "drive"), [town.place(letter) for letter in "abr"]
    table = router.matrix(places).distance_m
    assert table[0, 1] == pytest.approx(850, abs=2)
    assert table[1, 0] > 1900
    assert router.route([*places, places[0]]).distance_m == pytest.approx(
        table[0, 1] + table[1, 2] + table[2, 0], abs=1
    )


def test_places_without_a_road_or_a_way_are_named():
    town = grid_town()
    router, start = BuiltinRouter(town.network, "drive"), town.place("a")
    with pytest.raises(NoRouteError, match="no way to drive from Point a to Point Z"):
        router.route([start, town.place("Z")])
    with pytest.raises(NoRouteError, match="to Point Z and back"):
        router.matrix([start, town.place("Z"), town.place("b")])
    with pytest.raises(NoRouteError, match=r"Point a .* no road open to cars within"):
        router.route([town.place("b"), replace(start, lat=start.lat + 0.1)])
    with pytest.raises(NoRouteError, match="swapped"):
        router.route([town.place("b"), replace(start, lat=start.lon, lon=start.lat)])
