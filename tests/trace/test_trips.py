"""Steps that come once the reader is there: advice and second tellings are left out, and last turns are not."""

import pytest

from tests.trace.answers import assert_fault, assert_sound, grade
from tests.trace.towns import COUNTY_STEPS, county, grid

ROUTE = f"{' '.join(COUNTY_STEPS)} It is on your left."


@pytest.mark.parametrize(
    "afterword",
    [
        "To return, head west on Glazier Road and turn left onto Cooper Road.",
        "For a quieter drive, take Fuller Road.",
        "So basically: north on Tanner Road, right on Weaver Road.",
    ],
)
def test_a_paragraph_after_the_arrival_is_no_part_of_the_route(afterword):
    assert_sound(grade(county(), "s", "d", f"{ROUTE}\n\n{afterword}"))


def test_a_last_turn_in_a_paragraph_of_its_own_is_still_graded():
    first = "Head north on Plover Avenue. You will see a bank on your left."

    assert_fault(grade(grid(), "s", "G", f"{first}\n\nMake a right onto Medlar Street."), "wrong_way", at="Medlar")


def test_a_route_told_twice_over_is_graded_once_by_its_fuller_telling():
    brief = "Take Tanner Road, Weaver Road and Cooper Road, then turn right."
    flipped = ROUTE.replace("left onto Cooper", "right onto Cooper")

    assert_sound(grade(county(), "s", "d", f"{ROUTE} {brief}"))
    assert grade(county(), "s", "d", f"{flipped} {brief}").score < 3


def test_of_two_routes_run_together_the_first_is_graded():
    first = "Head east on Sorrel Street, turn left on Curlew Avenue, then right on Damson Street."
    second = "Another is to head north on Heron Avenue, then turn right on Damson Street."
    graded = grade(grid(), "P", "z", f"{first} {second}")

    assert_sound(graded)
    assert list(dict.fromkeys(graded.roads)) == ["Sorrel Street", "Curlew Avenue", "Damson Street"]


def test_a_preview_is_no_part_of_the_route_that_retells_it():
    preview = "You only need one tricky turn, a left onto Cooper Road."

    assert_sound(grade(county(), "s", "d", f"{preview}\n\n{ROUTE}"))
    assert grade(county(), "s", "d", f"{preview.replace('Cooper', 'Fuller')}\n\n{ROUTE}").score < 3


def test_advice_about_a_road_already_left_is_no_step():
    assert_sound(grade(county(), "s", "d", " ".join(COUNTY_STEPS) + "\n\nStay right on Weaver Road, which is busy."))


def test_a_road_that_is_only_remarked_on_may_close_a_gap():
    told = "Head north on Tanner Road. Your next road is {}, and that is a right. Turn left onto Cooper Road. {}"
    linked = "Head north on Tanner Road. The link you need is {}, quite short. Turn left onto Cooper Road. {}"

    assert_sound(grade(county(), "s", "d", told.format("Weaver Road", COUNTY_STEPS[3])))
    assert grade(county(), "s", "d", linked.format("Weaver Road", COUNTY_STEPS[3])).kinds == ["open_choice"]
    assert grade(county(), "s", "d", linked.format("Fuller Road", COUNTY_STEPS[3])).score < 2


def test_a_road_among_the_sights_is_not_taken():
    passing = "Head north on Plover Avenue past the shops on Damson Street. Turn right onto Quince Street."

    assert grade(grid(), "s", "y", passing).roads == ["Plover Avenue", "Quince Street"]


def test_the_total_after_a_chain_of_steps_is_not_graded():
    chain = "Tanner Rd N > R Weaver Rd > L Cooper Rd > R Glazier Rd. ~{} km"

    assert_sound(grade(county(), "s", "d", chain.format(8)))
    assert_sound(grade(county(), "s", "d", chain.format(20)))
