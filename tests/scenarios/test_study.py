"""The study's five scenarios. Three have no real map at hand, so their traps are drawn at their coordinates."""

import re
from dataclasses import replace
from pathlib import Path

import pytest

from routeval.app.grader import Grader
from routeval.core.geo import Projection, great_circle_m
from routeval.network.sources.library import add_map
from routeval.network.sources.locate import network_for
from routeval.routing.narrate import directions
from routeval.routing.reference import Reference
from routeval.scenarios.approximate import is_approximate, locate_approximate
from routeval.scenarios.catalog import Catalog
from routeval.scenarios.checks import check_scenario
from routeval.scenarios.files import load_scenario
from routeval.transcripts.store import answer_transcript
from tests import drawn
from tests.drawn import street
from tests.shared import SHARED, needs_shared

IDS = ["austin-dirty-sixth", "bermuda-lighthouse", "casper-albertsons", "ohio-loop", "san-mateo-sfo"]


@pytest.fixture
def draw_at(monkeypatch):
    def draw(corner, *arguments, **options):
        monkeypatch.setattr(drawn, "PLANE", Projection(*corner))
        return drawn.draw(*arguments, **options)

    return draw


def settled(id, town):
    scenario = locate_approximate(replace(Catalog().get(id), map=town.path), town.network)
    assert check_scenario(scenario, town.network) == []
    return scenario


def graded(text, scenario, cache):
    return Grader(cache=cache).grade(answer_transcript(text, scenario.id, scenario.prompt), scenario)


@pytest.mark.parametrize("id", IDS)
def test_the_package_has_the_scenarios_of_the_prompts_folder(id):
    path = Path(__file__).parents[2] / "prompts" / f"{id}.toml"
    scenario = Catalog().get(id)
    assert scenario == load_scenario(path)
    assert check_scenario(scenario, None) == []
    assert sum(map(is_approximate, scenario.places)) == len(re.findall(r"\]  # approximate", path.read_text()))


@needs_shared
@pytest.mark.parametrize("id", [IDS[0], IDS[4]])
def test_austin_and_san_mateo_run_once_their_maps_are_imported(id, tmp_path):
    scenario = Catalog().get(id)
    add_map(SHARED / "maps" / f"{scenario.city.lower().replace(' ', '-')}.osm.pbf", tmp_path, "map")
    network = network_for(scenario, tmp_path)
    assert check_scenario(scenario, network) == []
    assert graded(directions(scenario, network), scenario, tmp_path).route_score == 3


@pytest.mark.parametrize("second_name", ["Oregon Trail Way", "Oregon Trail Road"])
def test_casper_has_another_albertsons_across_town(draw_at, second_name, tmp_path):
    shop = {"shop": "supermarket", "name": "Albertsons"}
    town = draw_at(
        (-106.397, 42.848),
        """
           T
        W--A-------B----------------------------y-E
           |       |
           U       C-------------x--D
        """,
        {
            "WAB": street("Poison Spider Road"),
            "TAU": street(second_name),
            "ByE": street("Second Street"),
            "BC": street("Ford Road"),
            "CxD": street("CY Avenue"),
        },
        nodes={"x": shop, "y": shop},
        cell_m=200,
    )
    scenario = settled("casper-albertsons", town)
    assert great_circle_m(scenario.start.lonlat, town.lonlats["A"]) < 2
    assert great_circle_m(scenario.destination.lonlat, town.lonlats["x"]) < 2
    assert graded(directions(scenario, town.network), scenario, tmp_path).route_score == 3
    farther = graded(
        "Drive east on Poison Spider Road. Continue onto Second Street for 5.8 km. Albertsons is on the right.",
        scenario,
        tmp_path,
    )
    assert farther.route_score == 1
    assert any(f.kind == "wrong_destination" and "Albertsons" in f.message for f in farther.findings)


def test_bermuda_starts_in_st_georges_and_not_in_hamilton(draw_at, tmp_path):
    town = draw_at(
        (-64.782, 32.385),
        """
                                       B-------A
                                       |
                                       C
                                       D------------------E
                                       |                  F
                                       |
                                       |
                                       |
        H---I--------------------------G
        """,
        {
            "AB": street("Mullet Bay Road"),
            "BCD": street("Swing Bridge", bridge="yes"),
            "DEF": street("St. David's Road"),
            "DG": street("Kindley Field Road"),
            "GI": street("Middle Road"),
            "IH": street("Front Street"),
        },
        nodes={
            "A": {"place": "square", "name": "Kings Square"},
            "H": {"place": "square", "name": "King's Square"},
            "F": {"man_made": "lighthouse", "name": "Saint David’s Lighthouse"},
        },
        cell_m=245,
    )
    scenario = settled("bermuda-lighthouse", town)
    assert [
        great_circle_m(p.lonlat, town.lonlats[letter]) < 2 for p, letter in zip(scenario.places, "AF", strict=True)
    ] == [True] * 2
    assert graded(directions(scenario, town.network), scenario, tmp_path).route_score == 3
    from_hamilton = directions(replace(scenario, start=town.place("H", "King's Square")), town.network)
    result = graded(from_hamilton, scenario, tmp_path)
    assert result.route_score == 0
    assert "wrong_start" in [finding.kind for finding in result.findings]


def test_the_ohio_stops_form_two_pairs(draw_at, tmp_path):
    town = draw_at(
        (-83.15, 40.44),
        """
                           f--k



         z

        l

            S
        """,
        {
            "Sl": street("West Road", "primary"),
            "lz": street("River Road", "primary"),
            "zf": street("North Road", "primary"),
            "fk": street("College Road", "primary"),
            "kS": street("East Road", "primary"),
        },
        nodes={
            "f": {"amenity": "fountain", "name": "Dog Fountain"},
            "k": {"amenity": "college", "name": "Kenyon College"},
            "z": {"tourism": "zoo", "name": "Columbus Zoo and Aquarium"},
            "l": {"amenity": "library", "name": "Metropolitan Library Hilliard Branch"},
        },
        cell_m=2990,
    )
    scenario = locate_approximate(
        replace(Catalog().get("ohio-loop"), map=town.path, start=town.place("S", "Fox in the Snow")), town.network
    )
    assert [
        great_circle_m(stop.lonlat, town.lonlats[letter]) < 2
        for stop, letter in zip(scenario.stops, "kzfl", strict=True)
    ] == [True] * 4
    reference = Reference(scenario, town.network, tmp_path)
    assert reference.orders[0].order in ([3, 1, 2, 0], [0, 2, 1, 3])
    assert reference.price([0, 1, 2, 3]).excess > 0.5  # it splits both pairs


def test_a_place_that_the_map_does_not_name_stays_put_and_is_reported(draw_at):
    town = draw_at((-64.677, 32.381), "A---------B\n\n\n\n          C", {"ABC": street("Some Road")}, cell_m=235)
    scenario = Catalog().get("bermuda-lighthouse")
    assert locate_approximate(scenario, town.network) == scenario
    assert sum("approximate" in problem.message for problem in check_scenario(scenario, town.network)) == 2
