from contextlib import suppress
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from routeval.core.errors import RoutevalError, ScenarioError
from routeval.core.geo import great_circle_m
from routeval.network.closures import closed_segments
from routeval.scenarios.candidates import likeliest
from routeval.scenarios.places import PlaceFinder, closure_of
from tests.drawn import draw, street


@cache
def town():
    """A river with one bridge runs between Oak and Elm, so from h the shop at v is near only as the crow flies."""
    return draw(
        """
        A-------B-------C-------D-------E
        |  m    |  t    |   l   |       |   w  x
        |       |       |       |       |
        F---h---G-------H---u---I-------J   z  y
                                        |
        K---v---L-------M-------N-------O
           k        a        b      s  p
        """,
        {
            "ABCDE": street("East 6th Street"),
            "FhGHuIJ": street("Oak Street"),
            "KvLMNO": street("Elm Street", alt_name="Rue de l'Orme"),
            "AF": street("Congress Avenue"),
            "BG": street("Harbour Point"),
            "CH": street("Third Avenue"),
            "DI": street(ref="I 35"),
            "EJ": street("Last Avenue"),
            "JO": street("Mill Bridge", bridge="yes"),
            "wxyzw": {"leisure": "park", "name": "Green Park"},
        },
        nodes={
            "m": {
                "tourism": "museum",
                "name": "Acme World of Wonders",
                "alt_name": "Wonder Hall",
                "name:fi": "Ihmetalo",
            },
            "t": {"railway": "station", "name": "Wonder Hall"},
            "s": {"tourism": "attraction", "name": "Harbour Point"},
            "l": {"amenity": "library", "name": "Town Library"},
            "k": {"amenity": "library", "name": "Town Library"},
            "u": {"shop": "supermarket", "name": "Foodway"},
            "v": {"shop": "supermarket", "name": "Foodway"},
            "a": {"addr:housenumber": "40", "addr:street": "Elm Street"},
            "b": {"shop": "books", "name": "Oak & Third"},
            "p": {"highway": "bus_stop", "name": "Green Park"},
        },
        cell_m=50,
    )


def found(text, start=None):
    return likeliest(PlaceFinder(town().network).find(text, start and town().place(start)))


@pytest.mark.parametrize(
    ("text", "letter"),
    [
        ("Wonder Hall", "m"),
        ("the wonder hall, Townsville", "m"),
        ("IHMETALO", "m"),
        ("Wonder Hall station", "t"),
        ("World of Wonders", "m"),
        ("Acme Wrold of Wonders", "m"),
        ("Harbor Point", "s"),
        ("Harbour Point, Townsville", "s"),
        ("Oak & Third", "b"),
        ("Oak St & 3rd Ave", "H"),
        ("the corner of Sixth and Congress", "A"),
        ("rue de l’Orme at Mill Bridge", "O"),
        ("40 Elm St", "a"),
        ("Elm Street 40", "a"),
        ("44.9991, 10.0", "A"),
        ("10.0° E, 44.9991° N", "A"),
    ],
)
def test_a_description_finds_its_one_place(text, letter):
    [candidate] = found(text)
    assert great_circle_m(candidate.place.lonlat, town().lonlats[letter]) < 5


def test_a_place_keeps_the_name_asked_for_and_its_others_as_aliases():
    [place] = [candidate.place for candidate in found("wonder hall")]
    assert (place.name, place.aliases) == ("Wonder Hall", ("Acme World of Wonders", "Ihmetalo"))
    assert found("Home = 40 Elm St")[0].place.name == "Home"


def test_namesakes_of_one_kind_are_ambiguous():
    assert len(found("Town Library")) == 2


def test_an_area_has_its_outline_and_a_radius_that_reaches_the_road():
    [candidate] = found("Green Park")
    assert candidate.place.outline[0] == candidate.place.outline[-1]
    assert 275 < PlaceFinder(town().network).within_reach(candidate.place).radius_m < 400


@pytest.mark.parametrize(
    "text", ["East 6th Street from Congress to I-35", "Sixth between Interstate 35 and Congress Ave"]
)
def test_a_stretch_runs_between_its_cross_streets(text):
    [candidate] = found(text)
    assert sorted(candidate.place.outline) == [pytest.approx(town().lonlats[letter], abs=1e-5) for letter in "AD"]


@pytest.mark.parametrize("text", ["the nearest Foodway", "closest supermarket"])
def test_the_nearest_is_by_road_and_the_others_are_remembered(text):
    [candidate] = found(text, start="h")
    assert candidate.place.lonlat == pytest.approx(town().lonlats["u"], abs=1e-5)
    assert [branch.name for branch in candidate.place.branches] == ["Foodway on Elm Street"]
    assert found(text, start="K")[0].place.lonlat == pytest.approx(town().lonlats["v"], abs=1e-5)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Grand Perk", "Did you mean 'Green Park'"),
        ("41 Elm Street", "nothing on the map fits"),
        ("Elm Street & Congress Avenue", "do not meet"),
        ("10.0, 45.0", "swapped"),
        ("-122.3, 37.5", "swapped"),
        ("the nearest Foodway", "cannot be the start"),
        ("", "needs a description"),
    ],
)
def test_what_cannot_be_found_says_why(text, words):
    with pytest.raises(ScenarioError, match=words):
        found(text)


@pytest.mark.parametrize(
    ("text", "metres"),
    [("Mill Bridge", 200), ("Sixth from Congress to Third", 800), ("Oak Street at Last Avenue", 200)],
)
def test_a_closure_closes_just_what_it_names(text, metres):
    network = town().network
    closed = sorted(closed_segments(network, [closure_of(text, network)]))
    assert network.streets.segment_length[closed].sum() == pytest.approx(metres, abs=2)


WORDS = [
    "Oak",
    "Elm",
    "6th",
    "I-35",
    "&",
    "and",
    "at",
    "from",
    "to",
    "between",
    "nearest",
    "the",
    "=",
    ",",
    "40",
    "4.5",
    "(",
    "é",
]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from(WORDS), max_size=6).map(" ".join))
def test_any_description_gives_named_places_or_a_message(text):
    with suppress(RoutevalError):
        assert all(candidate.place.name for candidate in found(text, start="h"))
