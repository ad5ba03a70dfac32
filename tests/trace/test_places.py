"""Closures, branches, areas and the edge of the map."""

from dataclasses import replace

import pytest

from routeval.core.errors import ScenarioError
from routeval.core.scenario import Closure, Place
from routeval.network.cache import open_network
from routeval.scenarios.files import load_scenario
from routeval.score.judge import judge
from routeval.trace.mapped import lay_on_map
from tests.drawn import draw, street
from tests.shared import SHARED, needs_shared
from tests.trace.answers import Graded, assert_fault, assert_sound, conversation, grade, listed
from tests.trace.towns import COUNTY_STEPS, county, grid

NORTH = "Head north on Plover Avenue."
BY_DAMSON = listed(NORTH, "Turn right onto Damson Street.", "Turn left onto Dunlin Avenue.")
BY_SORREL = listed(NORTH, "Turn right onto Sorrel Street.", "Turn left onto Dunlin Avenue.")


@pytest.mark.parametrize("mode", ["drive", "walk", "bike"])
def test_a_closure_binds_every_mode(mode):
    closed = {"closures": (Closure("Damson Street"),), "mode": mode}

    assert_fault(grade(grid(), "s", "I", BY_DAMSON, **closed), "no_access", at="Damson Street", saying="closed")
    assert_sound(grade(grid(), "s", "I", BY_SORREL, **closed))


def test_a_closure_at_a_point_leaves_the_rest_of_the_street_open():
    def closed_at(letter):
        lon, lat = grid().lonlats[letter]
        return grade(grid(), "s", "I", BY_DAMSON, closures=(Closure("Damson Street", lat, lon, 40),))

    assert_fault(closed_at("z"), "no_access", at="Damson Street")
    assert_sound(closed_at("v"))


def test_a_closed_bridge_is_blamed_on_the_step_that_crosses_it():
    town = draw(
        "s-----A-----B-----d", {"sA": street("Fir Street"), "AB": street("Fir Bridge"), "Bd": street("Fir Street")}
    )
    steps = listed("Head east on Fir Street.", "Cross the Fir Bridge.")

    assert_fault(grade(town, "s", "d", steps, closures=(Closure("Fir Bridge"),)), "no_access", at="Fir Bridge")
    assert_sound(grade(town, "s", "d", steps))


def test_a_closure_does_not_outlast_its_scenario():
    assert grade(grid(), "s", "I", BY_DAMSON, closures=(Closure("Damson Street"),)).score < 3
    assert_sound(grade(grid(), "s", "I", BY_DAMSON))


def test_a_real_route_to_the_farther_branch():
    nearest = county().place("G", "Budgen Foods", branches=(county().place("d", "Budgen Foods"),))
    farther = grade(county(), "s", nearest, listed(*COUNTY_STEPS, "Budgen Foods is 2 km along, on the left."))

    assert (farther.score, farther.kinds) == (1, ["wrong_destination"]), farther
    assert "farther" in farther.faults[0].message
    assert_sound(grade(county(), "s", nearest, listed(COUNTY_STEPS[0], "Turn left onto Weaver Road and go 1 km.")))


def test_any_edge_of_an_area_is_there():
    answer = listed(NORTH, "Turn right onto Damson Street.", "Turn left onto Curlew Avenue and go 200 m.")
    ring = tuple(grid().lonlats[letter] for letter in "HCEJH")
    point = grid().place("E", "Bramble Park")

    assert_sound(grade(grid(), "s", replace(point, outline=ring), answer))
    assert grade(grid(), "s", point, answer).score < 3


def test_a_start_off_the_map_is_our_error_and_not_a_score():
    with pytest.raises(ScenarioError, match=r"Far Farm.*off the map"):
        grade(grid(), Place("Far Farm", 46.0, 11.0), "z", BY_DAMSON)


@needs_shared
def test_east_along_6th_street_in_austin_is_the_wrong_way_by_car_and_fine_on_foot(tmp_path):
    scenario = load_scenario(SHARED / "cases/judged/prompts/austin-dirty-sixth.toml")
    network = open_network(scenario.map, tmp_path)
    transcript = conversation(
        listed(
            "Head east on Barton Springs Road.",
            "Turn left onto Congress Avenue.",
            "Turn right onto East 6th Street and go east for three blocks.",
        )
    )

    def graded(mode):
        return Graded(transcript, judge(transcript, lay_on_map(replace(scenario, mode=mode), network)))

    assert_fault(graded("drive"), "wrong_way", at="East 6th Street", saying="westbound")
    assert_sound(graded("walk"))


def test_a_first_road_that_is_only_described_is_found_by_its_name():
    ways = {
        "AsB": street("Ferry Road"),
        "BX": street("Kiln Lane"),
        "BCE": street("Gull Promenade"),
        "Cd": street("Yew Road"),
    }
    town = draw("    E\nd---C\n\n\n\nA-s-B---X", ways, cell_m=40)

    assert_sound(grade(town, "s", "d", "Follow the promenade north. Turn left onto Yew Road."))
