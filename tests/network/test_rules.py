"""One-ways, access and turn restrictions, as an answer meets them."""

import pytest

from tests.drawn import draw, street
from tests.trace.answers import grade


def faults_going(heading, tags, mode="drive"):
    """Along a way that is drawn eastward, between two ordinary streets."""
    town = draw(
        "w-------A-------B-------e",
        {"wA": street("Fir Street"), "AB": street("Yew Road") | tags, "Be": street("Box Lane")},
    )
    (start, first), (end, last) = [("w", "Fir Street"), ("e", "Box Lane")][:: 1 if heading == "east" else -1]
    answer = f"Head {heading} on {first}. Continue onto Yew Road. Continue onto {last}."
    return grade(town, start, end, answer, mode=mode).kinds


@pytest.mark.parametrize(
    ("tags", "barred"),
    [
        *(({"oneway": value}, "west") for value in ("yes", "true", "1")),
        *(({"oneway": value}, "east") for value in ("-1", "reverse")),
        *(({"oneway": value}, None) for value in ("no", "false", "0", "reversible", "alternating")),
        ({"oneway:motor_vehicle": "yes"}, "west"),
        ({"highway": "motorway"}, "west"),
        ({"highway": "motorway", "oneway": "no"}, None),
        ({"oneway:bicycle": "yes"}, None),
    ],
    ids=str,
)
def test_the_spellings_of_one_way(tags, barred):
    for heading in ("east", "west"):
        assert faults_going(heading, tags) == (["wrong_way"] if heading == barred else [])


@pytest.mark.parametrize(
    ("tags", "barred"),
    [
        ({}, ""),
        ({"highway": "pedestrian"}, "drive"),
        ({"highway": "footway", "access": "yes"}, "drive"),
        ({"highway": "pedestrian", "motor_vehicle": "yes"}, ""),
        ({"highway": "motorway"}, "walk bike"),
        ({"highway": "trunk", "motorroad": "yes"}, "walk bike"),
        ({"highway": "service", "access": "no"}, "drive walk bike"),
        ({"access": "no", "foot": "yes"}, "drive bike"),
        ({"motor_vehicle": "no"}, "drive"),
        ({"vehicle": "no"}, "drive bike"),
        ({"vehicle": "no", "bicycle": "yes"}, "drive"),
        ({"bicycle": "no"}, "bike"),
        ({"access": "destination"}, "drive walk bike"),
    ],
    ids=str,
)
@pytest.mark.parametrize("mode", ["drive", "walk", "bike"])
def test_access_by_mode(tags, barred, mode):
    assert faults_going("east", tags, mode) == (["no_access"] if mode in barred else [])


def crossroads(*restriction):
    return draw(
        """
                n       m
                |       |
                |       |
                |       |
        w-------X-------Y-------e
                |       |
                |       |
                |       |
                s       t
        """,
        {way: street("Fir Street") for way in ("sX", "Xn")}
        | {way: street("Yew Road") for way in ("wX", "XY", "Ye")}
        | {way: street("Box Lane") for way in ("tY", "Ym")},
        restrictions=[restriction],
    )


ANSWERS = {
    "sw": "Head north on Fir Street and turn left onto Yew Road.",
    "se": "Head north on Fir Street and turn right onto Yew Road.",
    "ws": "Head east on Yew Road and turn right onto Fir Street.",
    "st": "Head north on Fir Street, turn right onto Yew Road, then turn right onto Box Lane.",
    "wt": "Head east on Yew Road and turn right onto Box Lane.",
}


def banned_trips(town, mode="drive"):
    kinds = {trip: grade(town, *trip, answer, mode=mode).kinds for trip, answer in ANSWERS.items()}
    assert all(found in ([], ["banned_turn"]) for found in kinds.values()), kinds
    return [trip for trip, found in kinds.items() if found]


def test_a_ban_binds_one_turn_and_not_its_reverse():
    assert banned_trips(crossroads("sX", "X", "wX", {"restriction": "no_left_turn"})) == ["sw"]


def test_an_only_restriction_bans_every_other_turn():
    assert banned_trips(crossroads("sX", "X", "Xn", {"restriction": "only_straight_on"})) == ["sw", "se", "st"]
    assert banned_trips(crossroads("sX", "X", "XY", {"restriction": "only_right_turn"})) == ["sw"]


def test_a_ban_through_a_way_binds_only_the_whole_sequence():
    assert banned_trips(crossroads("sX", ["XY"], "tY", {"restriction": "no_u_turn"})) == ["st"]


@pytest.mark.parametrize(
    ("tags", "bound"),
    [
        ({"restriction": "no_left_turn"}, "drive bike"),
        ({"restriction": "no_left_turn", "except": "psv;bicycle"}, "drive"),
        ({"restriction": "no_left_turn", "except": "motorcar"}, "bike"),
        ({"restriction:motorcar": "no_left_turn"}, "drive"),
        ({"restriction:hgv": "no_left_turn"}, ""),
        ({"restriction:conditional": "no_left_turn @ (07:00-09:00)"}, ""),
    ],
    ids=str,
)
def test_whom_a_restriction_binds(tags, bound):
    town = crossroads("sX", "X", "wX", tags)

    for mode in ("drive", "bike", "walk"):
        assert banned_trips(town, mode) == (["sw"] if mode in bound else []), mode


def test_a_restriction_whose_members_do_not_meet_is_ignored():
    assert banned_trips(crossroads("sX", "Y", "wX", {"restriction": "only_left_turn"})) == []
