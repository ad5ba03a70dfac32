from functools import cache

import pytest

from routeval.core.errors import ScenarioError
from routeval.core.geo import great_circle_m
from routeval.network.landmark_names import LandmarkNames
from routeval.scenarios.candidates import needs_choice
from routeval.scenarios.places import PlaceFinder
from routeval.scenarios.trips import scenario_of
from tests.drawn import draw, street


@cache
def town():
    return draw(
        """
        A--h----B-------C-------D
        | a  f  |  t  o |  c  b |
        |       |       |       |
        |       |       |   w   |
        | p  g  |  e  k |  x  y |
        E-------F-------G-------H
        """,
        {"AhBCD": street("Oak Street"), "EFGH": street("Elm Street"), "AE": street("Ash Lane"), "BF": street()}
        | {"CG": street(), "DH": street()},
        nodes={
            "o": {"place": "town", "name": "Millford"},
            "t": {"railway": "station", "name": "Millford"},
            "c": {"historic": "castle", "name": "Greystones"},
            "a": {"shop": "bicycle", "name": "Spokes"},
            "b": {"shop": "bicycle", "name": "Bike Shop"},
            "f": {"shop": "supermarket", "name": "Foodway"},
            "y": {"shop": "supermarket", "name": "Foodway Local"},
            "g": {"amenity": "fuel"},
            "p": {"amenity": "place_of_worship", "religion": "christian", "name": "St Anne's"},
            "e": {"amenity": "place_of_worship", "religion": "muslim", "name": "Al Noor"},
            "k": {"tourism": "hotel", "name": "Airport Lodge"},
            "x": {"shop": "dry_cleaning", "name": "Pressed"},
        },
        cell_m=60,
    )


def find(text):
    return PlaceFinder(town().network).find(text, town().place("h"))


@pytest.mark.parametrize(
    ("text", "letter"),
    [
        ("Millford train station", "t"),
        ("the station", "t"),
        ("the castle", "c"),
        ("Graystones castle", "c"),
        ("the nearest bike shop", "a"),
        ("Nearest Bike Shop", "a"),
        ("closest bicycle store", "a"),
        ("Bike Shop", "b"),
        ("the nearest dry cleaner", "x"),
        ("a petrol station nearby", "g"),
        ("Saint Anne's church", "p"),
        ("the church", "p"),
        ("Foodway on Elm St", "y"),
        ("Foodway, Oak Street", "f"),
    ],
)
def test_a_kind_is_understood_alone_or_beside_a_name(text, letter):
    candidates = find(text)

    assert not needs_choice(candidates)
    assert great_circle_m(candidates[0].place.lonlat, town().lonlats[letter]) < 5


@pytest.mark.parametrize("text", ["the bike shop", "Foodway", "the airport", "Lodge", "Pressed on Oak Street"])
def test_what_may_be_another_place_is_a_question(text):
    assert needs_choice(find(text))


@pytest.mark.parametrize("text", ["Millford fire station", "Al Noor castle", "the nearest pharmacy"])
def test_a_kind_that_the_map_lacks_is_not_found(text):
    with pytest.raises(ScenarioError):
        find(text)


@pytest.mark.parametrize(("text", "name"), [("Millford", "central Millford"), ("the station", "Millford station")])
def test_a_prompt_tells_a_place_from_its_town(text, name):
    places = [find(each)[0].place for each in (text, "Spokes")]

    assert scenario_of([text, "Spokes"], places, "Millford", "any", False, None).prompt.startswith(f"I'm at {name} in")


@pytest.mark.parametrize(
    ("name", "kinds"),
    [
        ("a gas station", ["amenity=fuel"]),
        ("the church", ["amenity=place_of_worship"]),
        ("la gasolinera", ["amenity=fuel"]),
        ("the pharmacy", []),
    ],
)
def test_directions_may_call_a_landmark_by_its_kind(name, kinds):
    landmarks = town().network.landmarks

    assert [landmarks[index].kind for index in LandmarkNames(landmarks).match(name, (0, 0))[0]] == kinds
