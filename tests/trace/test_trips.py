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
    assert graded.roads == ["Sorrel Street", "Curlew Avenue", "Damson Street"]
