"""What counts as a choice, and what binds it."""

import pytest

from tests.drawn import draw, street
from tests.walk.towns import outcomes, ways, world_of

CROSSING = """
        N
        |
        |
W-------X-------E
        |
   d----p--q
        |
        S
"""


def crossing(main=None, side=None, restrictions=(), nodes=None):
    lines = {"SpX": street("Main Street"), "XN": street("Main Street", **main or {}), "WX": street("Oak Street")}
    lines |= {"XE": street("Oak Street", **side or {}), "NE": street("Ring Road"), "NW": street("Ring Road")}
    lines |= {"pd": street(highway="service", service="driveway"), "pq": street(highway="footway", footway="crossing")}
    return draw(CROSSING, lines, restrictions=restrictions, nodes=nodes)


@pytest.mark.parametrize("mode", ["drive", "walk"])
def test_a_driveway_and_a_crossing_are_no_choice(mode):
    world = world_of(crossing(), "S", "N", mode)

    world.step("take Main Street")

    assert ways(world) == [
        ("Oak Street", -90, ""),
        ("Main Street", 0, ""),
        ("Oak Street", 90, ""),
        ("Main Street", 180, ""),
    ]


@pytest.mark.parametrize(
    ("tags", "why"),
    [
        ({"side": {"oneway": "-1"}}, "one-way, no entry"),
        ({"side": {"motor_vehicle": "no"}}, "no access"),
        ({"restrictions": [("SpX", "X", "XE", {"restriction": "no_right_turn"})]}, "banned turn"),
    ],
)
def test_an_unlawful_turn_is_a_collision_for_a_car_alone(tags, why):
    town = crossing(**tags)
    car, walker = (world_of(town, "S", "E", mode) for mode in ("drive", "walk"))

    assert outcomes(car, "take Main; right; left") == ["moved", "collision"]
    assert why in str(car.scene) and ways(car)[2] == ("Oak Street", 90, why)
    assert outcomes(walker, "take Main; right; arrive") == ["moved", "moved", "arrived"]
    assert car.task.shortest.length_m > walker.task.shortest.length_m + 100


def test_a_barrier_ends_the_street_for_a_car():
    lines = {"SXbN": street("Main Street"), "XEN": street("Oak Street")}
    town = draw("N---E\n\nb\n\nX\n\nS", lines, nodes={"b": {"barrier": "bollard"}})
    car, walker = (world_of(town, "S", "N", mode) for mode in ("drive", "walk"))

    assert outcomes(car, "take Main; straight; straight") == ["moved", "moved", "collision"]
    assert outcomes(car, "back") == ["moved"]
    assert outcomes(walker, "take Main; straight; arrive")[-1] == "arrived"


def test_a_ban_through_a_whole_block_remembers_where_one_came_from():
    picture = "C-----D---F\n\n\nA-----B---G\n\n\n      S"
    lines = {
        "AB": street("Ash Street"),
        "BD": street("Main Street"),
        "DC": street("Elm Street"),
        "SB": street("Main Street"),
    }
    lines |= {"DF": street("Fir Street"), "BG": street("Gum Street")}
    town = draw(picture, lines, restrictions=[("AB", ["BD"], "DC", {"restriction": "no_u_turn"})])

    assert outcomes(world_of(town, "A", "C"), "take Ash; left; left")[-1] == "collision"
    assert outcomes(world_of(town, "S", "C"), "take Main; straight; left")[-1] == "moved"


def test_a_dual_carriageway_is_crossed_as_one_junction():
    picture = f"{'N':>21}\n\n\n\n\nA{'X':->20}{'B':->20}\nC{'Y':->20}{'D':->20}"
    lines = {"BXA": street("Grand Avenue", oneway="yes"), "CYD": street("Grand Avenue", oneway="yes")}
    lines |= {"SYXN": street("Main Street"), "AC": street("West End"), "DB": street("East End")}
    world = world_of(draw(picture + "\n\n\n\n\n                    S", lines, cell_m=10), "S", "N")

    world.step("take Main")

    assert ways(world)[:3] == [("Grand Avenue", -90, ""), ("Main Street", 0, ""), ("Grand Avenue", 90, "")]
    assert len(ways(world)) == 4
    assert outcomes(world, "straight; arrive") == ["moved", "arrived"]


def test_a_roundabout_is_one_choice_of_exit():
    picture = "        N\n\n\n        c\nW-----d   b-----E\n        a\n\n\n        S"
    lines = {"abcda": street(junction="roundabout"), "Sa": street("South Road"), "bE": street("East Road")}
    world = world_of(draw(picture, lines | {"cN": street("North Road"), "dW": street("West Road")}), "S", "W")

    world.step("take South Road")

    exits = [(way.exit_count, way.street) for way in world.scene.junction.ways]
    assert exits == [(1, "East Road"), (2, "North Road"), (3, "West Road"), (0, "South Road")]
    assert outcomes(world, "exit 3; arrive") == ["moved", "arrived"]


def test_a_path_is_a_way_only_where_no_street_stands_in_for_it():
    picture = "C---------------D\n\n\nA----------p----B"
    picture += "\n           e----f"
    lines = {"ApBDC": street("Long Road"), "AC": street(highway="footway"), "pefB": street(highway="footway")}
    world = world_of(draw(picture, lines), "A", "C", "walk")

    assert world.task.shortest.length_m == pytest.approx(150, abs=2)
    assert outcomes(world, "take Long Road; arrive") == ["moved", "arrived"]  # with no stop at the side path
    assert world.episode("m", "none").spl == pytest.approx(150 / 950, abs=0.01)


def test_a_one_way_off_the_map_is_shown_as_such_and_traps_nobody():
    town = draw("N\n\nX-----E\n\nS", {"SXN": street("Main Street"), "XE": street("Exit Road", oneway="yes")})
    world = world_of(town, "S", "N")

    assert outcomes(world, "take Main; right") == ["moved", "collision"]
    assert ("Exit Road", 90, "leaves the map") in ways(world)


def test_a_move_stops_at_a_destination_between_two_junctions():
    town = draw("S-----m-n-----N", {"Sm": street("Main Street"), "mn": street("Mid Bridge"), "nN": street("End Road")})

    assert outcomes(world_of(town, "S", "n"), "take Main; arrive") == ["moved", "arrived"]
