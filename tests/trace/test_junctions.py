"""Ramps, roundabouts, dual carriageways and changes of name: a sound answer, and its faulty twin."""

from functools import cache

import pytest

from tests.drawn import draw, street
from tests.trace.answers import assert_fault, assert_sound, grade, listed
from tests.trace.towns import motorway, motorway_with


def by_motorway(leave, join="Merge onto I-47 East.", last="Turn right onto Cobalt Road."):
    return listed("Head north on Amber Road.", join, leave, last)


@pytest.mark.parametrize(
    "leave",
    ["Take exit 14.", "Take the exit toward Kestwick.", "Take the Cobalt Road exit.", "Leave at junction 14."],
)
def test_an_exit_by_number_sign_or_road(leave):
    assert_sound(grade(motorway(), "s", "d", by_motorway(leave)))


@pytest.mark.parametrize("join", ["Take the ramp onto Interstate 47 eastbound.", "Get on I-47 E.", "Take the 47 east."])
def test_the_unnamed_ramp_is_implied(join):
    assert_sound(grade(motorway(), "s", "d", by_motorway("Take exit 14.", join)))


@pytest.mark.parametrize("leave", ["Take exit 12.", "Take exit 12 toward Marlow."])
def test_the_number_of_another_exit(leave):
    assert_fault(grade(motorway(), "s", "d", by_motorway(leave)), "wrong_exit", at="exit 12", score=2)


def test_an_exit_number_that_the_map_lacks_is_no_fault():
    assert_sound(grade(motorway_with(numbered=False), "s", "d", by_motorway("Take exit 41.")))


def test_the_motorway_in_the_wrong_direction():
    graded = grade(motorway(), "s", "d", by_motorway("Take exit 14.", "Merge onto I-47 West."))

    assert_fault(graded, ("reversed", "wrong_side"), at="I-47 West")


@cache
def roundabout(keep):
    """Traffic that keeps right goes round anticlockwise."""
    return draw(
        """
                          N
                          n
                          |
                          |
                          |
                          |
                         1B2
        W-w-------------A   C-------------e-E
                         4D3
                          |
                          |
                          |
                          |
                          s
                          S
        """,
        {
            "D3C2B1A4D" if keep == "right" else "D4A1B2C3D": street(None, "secondary", junction="roundabout"),
            "SsD": street("Saddler Road", "secondary"),
            "CeE": street("Easel Road", "secondary"),
            "BnN": street("Nutmeg Road", "secondary"),
            "AwW": street("Wicker Road", "secondary"),
        },
        cell_m=20,
    )


def at_roundabout(keep, destination, words):
    return grade(roundabout(keep), "s", destination, listed("Head north on Saddler Road.", words))


@pytest.mark.parametrize(
    ("keep", "count", "road", "end"),
    [
        ("right", "first", "Easel Road", "e"),
        ("right", "second", "Nutmeg Road", "n"),
        ("right", "third", "Wicker Road", "w"),
        ("left", "first", "Wicker Road", "w"),
        ("left", "3rd", "Easel Road", "e"),
    ],
)
def test_a_roundabout_by_count(keep, count, road, end):
    assert_sound(at_roundabout(keep, end, f"At the roundabout, take the {count} exit onto {road}."))
    assert_sound(at_roundabout(keep, end, f"At the roundabout, take the {count} exit and go 250 m."))


@pytest.mark.parametrize(("keep", "count"), [("right", "third"), ("right", "second"), ("left", "first")])
def test_a_miscounted_roundabout(keep, count):
    graded = at_roundabout(keep, "e", f"At the roundabout, take the {count} exit onto Easel Road.")

    assert_fault(graded, "wrong_exit", at=f"{count} exit", severity="local", score=2)


@pytest.mark.parametrize("keep", ["right", "left"])
@pytest.mark.parametrize(
    ("words", "end"),
    [
        ("Turn right at the roundabout onto Easel Road.", "e"),
        ("Turn left at the roundabout onto Wicker Road.", "w"),
        ("Go straight over the roundabout onto Nutmeg Road.", "n"),
    ],
)
def test_a_roundabout_by_side(keep, words, end):
    assert_sound(at_roundabout(keep, end, words))


@pytest.mark.parametrize("keep", ["right", "left"])
def test_the_wrong_side_at_a_roundabout(keep):
    graded = at_roundabout(keep, "e", "Turn left at the roundabout onto Easel Road.")

    assert_fault(graded, ("wrong_side", "wrong_exit"), at="Easel Road", score=2)


@cache
def boulevard(keep):
    """Two carriageways 20 m apart, with a gap in the median at each cross street."""
    north, south = ("DCBA", "EFGH") if keep == "right" else ("ABCD", "HGFE")
    gap = "\n" * 9
    picture = [
        f"{'':15}I{'':24}d{gap}",
        f"A{'':14}B{'':24}C{'':19}D",
        f"E{'':14}F{'':24}G{'':19}H{gap}",
        f"{'':15}s{'':24}J{gap}",
        f"{'':15}K",
    ]
    ways = {way: street("Gannet Boulevard", "primary", oneway="yes") for way in (north, south)}
    ways |= {"KsFBI": street("Sallow Street"), "JGCd": street("Teasel Street"), "AE": street("Vetch Street")}
    return draw("\n".join(picture), ways, cell_m=10)


def along_boulevard(first, second):
    return listed(
        "Head north on Sallow Street.", f"Turn {first} onto Gannet Boulevard.", f"Turn {second} onto Teasel Street."
    )


@pytest.mark.parametrize("keep", ["right", "left"])
def test_crossing_the_near_half_of_a_dual_carriageway_is_free(keep):
    assert_sound(grade(boulevard(keep), "s", "d", along_boulevard("right", "left")))


@pytest.mark.parametrize("keep", ["right", "left"])
def test_no_hidden_u_turn_excuses_a_flipped_turn(keep):
    graded = grade(boulevard(keep), "s", "d", along_boulevard("left", "left"))

    assert_fault(graded, "wrong_side", at="left onto Gannet Boulevard", score=2)


def test_a_u_turn_that_is_told_is_followed():
    answer = listed(
        "Head north on Sallow Street.",
        "Turn left onto Gannet Boulevard.",
        "Make a U-turn at Vetch Street.",
        "Turn left onto Teasel Street.",
    )

    assert_sound(grade(boulevard("right"), "s", "d", answer))


@cache
def renamed():
    return draw(
        """
                                  E
                F                 d
                |                 |
        A-s-----B--------C--------D---G
                         |
                         |
                         H
        """,
        {
            "AsB": street("Lantern Street"),
            "BCDG": street("Candle Street"),
            "BF": street("Wick Lane"),
            "CH": street("Tallow Lane"),
            "DdE": street("Taper Road"),
        },
        cell_m=50,
    )


@pytest.mark.parametrize(
    "change", ["", "It becomes Candle Street.", "Continue onto Candle Street.", "Go straight on along Candle Street."]
)
def test_a_name_that_changes_straight_ahead_may_be_told_or_not(change):
    assert_sound(grade(renamed(), "s", "d", f"Head east on Lantern Street. {change} Turn left onto Taper Road."))


def test_a_road_does_not_become_one_that_turns_off_far_away():
    graded = grade(renamed(), "s", "d", "Head east on Lantern Street. It becomes Wick Lane. Turn left onto Taper Road.")

    assert graded.score < 3 and graded.faults, graded


def test_the_sign_of_another_exit():
    graded = grade(motorway(), "s", "d", by_motorway("Take the exit toward Marlow."))
    assert_fault(graded, "wrong_exit", at="Marlow", score=2)


@pytest.mark.parametrize(
    "caveat", ["With the caveat that I can't verify it:", "I can't provide live directions, but try:"]
)
def test_a_freeway_route_needs_no_left_or_right_to_count(caveat):
    steps = by_motorway("Exit at Cobalt Road.", last="Head south on Cobalt Road.")
    graded = grade(motorway(), "s", "d", f"{caveat}\n\n{steps}")

    assert_sound(graded)
    assert graded.result.refusals == 0


@pytest.mark.parametrize(("cells", "sound"), [(2, True), (8, False)])
def test_a_street_may_jog_along_another_but_not_far(cells, sound):
    gap = " " * (cells - 1)
    picture = [f"  {gap}d", *[""] * 15, f"EB{gap}C F", *[""] * 15, " s"]
    ways = {"sB": street("Bobbin Street"), "EBCF": street("Spindle Street"), "Cd": street("Bobbin Street")}
    graded = grade(draw("\n".join(picture), ways, cell_m=45), "s", "d", "Head north on Bobbin Street for 3 km.")

    assert (graded.score == 3) == sound, graded


def test_the_road_of_a_named_exit_is_followed_to_the_next_one_named():
    town = motorway()
    steps = listed("Head north on Amber Road.", "Merge onto I-47 East.", "Get off at Cobalt Road and head south.")

    assert_sound(grade(town, "s", "d", steps))
    assert grade(town, "s", "d", steps.replace("Cobalt", "Pewter")).score < 3


def test_a_start_beside_one_half_of_a_dual_carriageway_may_set_out_on_the_other():
    one_way = street("Tanner Road", "primary", oneway="yes")
    ways = {"FEDCsBA": one_way, "GHd": one_way} | {pair: street("Fuller Road") for pair in ("Bb", "Cc", "De")}
    town = draw(" b c e\nABsC-D-E" + "-" * 50 + "F\n\nG-H" + "-" * 55 + "d", ways, cell_m=8)

    assert_sound(grade(town, "s", "d", "Head east on Tanner Road."))
