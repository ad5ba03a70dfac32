from dataclasses import replace

import pytest

from routeval.core.scenario import Closure
from routeval.scenarios.checks import check_scenario
from tests.routing.towns import grid_town


def problems(start, end=None, prompt="From Point to Point. Middle St is closed.", **more):
    town = grid_town()
    return check_scenario(replace(town.scenario(start, end, **more), prompt=prompt), town.network)


def test_a_sound_trip_loop_and_closure_have_no_problem():
    assert (
        problems("a", "b")
        == problems("a", stops="rs")
        == problems("E", "H", closures=(Closure("Middle Street"),))
        == []
    )


def moved(letter, north_deg, **more):
    place = grid_town().place(letter, **more)
    return replace(place, lat=place.lat + north_deg)


@pytest.mark.parametrize(
    ("case", "level", "words"),
    [
        (lambda: problems("a", moved("p", 0.1)), "error", "no road open to cars"),
        (lambda: problems("a", moved("p", 0.003)), "warning", "outside its radius"),
        (lambda: problems("a", "Z"), "error", "no way to drive"),
        (lambda: problems("a", stops="rZ"), "error", "Point Z"),
        (lambda: problems("a", moved("b", 0, radius_m=900)), "error", "radii overlap"),
        (lambda: problems("a", moved("b", 0, radius_m=400)), "warning", "47% of the whole trip"),
        (lambda: problems("a", moved("b", 0, radius_m=3)), "warning", "less than a street corner"),
        (lambda: problems("a", "b", closures=(Closure("Third Avenue"),)), "error", "does not say that Third Avenue"),
        (lambda: problems("I", "s", closures=(Closure("Middle Street"),)), "warning", "not affected"),
        (
            lambda: problems("a", "b", "Point: Nowhere Lane is shut", closures=(Closure("Nowhere Lane"),)),
            "error",
            "not on the map",
        ),
        (lambda: problems("a", moved("b", 0, name="The Zoo")), "warning", "does not name The Zoo"),
        (lambda: problems("a", moved("b", 0, branches=(moved("G", 0),))), "error", "Point G is nearer"),
    ],
)
def test_each_problem_is_named(case, level, words):
    assert any(problem.level == level and words in problem.message for problem in case())


@pytest.mark.parametrize("name", ["Kuusikatu", "Tannenstraße", "杉木路"])
@pytest.mark.parametrize("is_said", [True, False])
def test_a_closure_whose_name_is_one_word_is_found_in_the_prompt(name, is_said):
    found = problems("a", "b", f"From Point to Point. {name * is_said}今天封闭。", closures=(Closure(name),))

    assert any("does not say" in problem.message for problem in found) != is_said
