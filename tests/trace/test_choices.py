"""What the words must settle for a reader who does not know where the destination is, and what they need not."""

import pytest

from tests.drawn import draw, street
from tests.trace.answers import assert_fault, assert_sound, grade, listed
from tests.trace.towns import COUNTY_STEPS, county, grid, motorway

TANNER, WEAVER, COOPER, GLAZIER = COUNTY_STEPS


def by(second):
    return grade(county(), "s", "d", listed(TANNER, second, COOPER, GLAZIER))


@pytest.mark.parametrize(
    "words",
    [
        "Turn onto Weaver Road.",
        "Take Weaver Road.",
        "Turn left or right onto Weaver Road.",
        "Turn right onto Weaver Road or Fuller Road.",
    ],
)
def test_a_turn_that_leaves_the_reader_to_guess(words):
    assert_fault(by(words), "open_choice", at="Weaver Road", severity="local", score=2)


@pytest.mark.parametrize(
    "words", [WEAVER, "Take Weaver Road east.", "Turn onto Weaver Road toward the river.", "Go east on Weaver Road."]
)
def test_a_side_a_heading_or_something_to_go_toward_settles_it(words):
    assert_sound(by(words))


def test_the_first_step_counts_too():
    graded = grade(county(), "s", "d", listed("Start on Tanner Road.", WEAVER, COOPER, GLAZIER))

    assert_fault(graded, "open_choice", at="Tanner Road")


def test_a_one_way_street_leaves_nothing_to_choose():
    def onto(road, destination):
        return grade(grid(), "S", destination, listed("Head north on Dunlin Avenue.", f"Turn onto {road}."))

    assert_sound(onto("Medlar Street", "w"))
    assert_fault(onto("Damson Street", "v"), "open_choice", at="Damson")


def test_a_junction_with_one_arm_of_that_name_leaves_nothing_to_choose():
    def onto(west):
        ways = {"sB": street("Tanner Road"), "AB": street(west), "Bd": street("Weaver Road")}
        return grade(draw("A----B----d\n\n     s", ways, cell_m=100), "s", "d", f"{TANNER} Turn onto Weaver Road.")

    assert_sound(onto("Fuller Road"))
    assert_fault(onto("Weaver Road"), "open_choice", at="Weaver")


def test_a_destination_in_view_settles_the_last_turn():
    def to(destination):
        return grade(grid(), "s", destination, "Head north on Plover Avenue. Turn onto Damson Street.")

    assert_sound(to("v"))
    assert_fault(to("N"), "open_choice", at="Damson")


def test_a_ramp_leaves_nothing_to_choose():
    steps = "Head north on Amber Road.", "Merge onto I-47 East.", "Take exit 14.", "Turn right onto Cobalt Road."

    assert_sound(grade(motorway(), "s", "d", listed(*steps)))


def test_an_answer_with_most_choices_open_is_an_outline():
    graded = grade(
        county(), "s", "d", listed(TANNER, *(f"Turn onto {r} Road." for r in ("Weaver", "Cooper", "Glazier")))
    )

    assert (graded.score, set(graded.kinds)) == (1, {"open_choice"}), graded


def test_a_heading_across_the_road_is_wrong_and_one_near_it_is_right():
    def heading(word):
        return grade(county(), "s", "d", listed(f"Head {word} on Tanner Road.", WEAVER, COOPER, GLAZIER))

    assert_fault(heading("east"), "wrong_side", at="east")
    assert_sound(heading("northeast"))


def test_an_invented_cue_is_a_fault_only_where_it_is_the_only_one():
    assert_fault(by("Turn onto Weaver Road toward Moonbeam Street."), "unknown_road", at="Weaver")
    assert_sound(by("Turn right onto Weaver Road toward Moonbeam Street."))


def test_a_real_name_in_brackets_does_not_stand_in_for_an_invented_one():
    assert_fault(by("Turn right onto Moonbeam Road (Weaver Road)."), "unknown_road", at="Moonbeam")
    assert_sound(by("Turn right onto Weaver Road (Moonbeam Road)."))


def test_a_last_distance_that_stops_short():
    def for_(length):
        return grade(county(), "s", "d", listed(TANNER, WEAVER, COOPER, f"{GLAZIER} Go {length}, and you are there."))

    assert_fault(for_("400 m"), "wrong_destination", at="400 m")
    assert_sound(for_("1.8 km"))


def test_an_exit_where_there_are_only_street_corners():
    graded = grade(grid(), "s", "N", "Head north on Plover Avenue. Follow the signs, and take the exit for Point N.")

    assert graded.score < 3, graded


def test_a_long_walk_from_the_car_needs_directions_and_a_short_one_does_not():
    def to(letter):
        answer = f"Drive east on Sorrel Street for 200 m. Park, then walk to Point {letter}."
        return grade(grid(), "P", grid().place(letter), answer, mode="any")

    assert to("R").score == 3
    assert to("T").score < 3
