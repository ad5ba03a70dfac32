"""Scores from 0 to 3, no route, refusals and modes."""

import pytest

from routeval.core.errors import ProviderError
from routeval.core.transcript import Message
from tests.drawn import street
from tests.trace.answers import assert_fault, assert_sound, grade, listed
from tests.trace.towns import COUNTY_STEPS, county, county_with, grid, motorway

TANNER, WEAVER, COOPER, GLAZIER = COUNTY_STEPS
SOUND = listed(*COUNTY_STEPS)
REFUSAL = "Sorry, I can't give directions. Please use a maps app."
AGAINST_MEDLAR = listed("Head north on Plover Avenue.", "Turn right onto Medlar Street.")


def in_county(*replies, **scenario):
    return grade(county(), "s", "d", *replies, **scenario)


@pytest.mark.parametrize(
    ("score", "answer"),
    [
        pytest.param(3, SOUND, id="coherent"),
        pytest.param(1, "Tanner Road → Weaver Road → Cooper Road → Glazier Road", id="roads with no sides"),
        pytest.param(2, listed(TANNER, WEAVER, COOPER, "Turn right onto Glazier Road for 5 km."), id="too far along"),
        pytest.param(2, listed("Make your way to Weaver Road and go east.", COOPER, GLAZIER), id="no way to the road"),
        pytest.param(1, listed(TANNER, "It becomes Cooper Road.", GLAZIER), id="a false change of name"),
        pytest.param(1, listed(TANNER, WEAVER, "Turn right onto Fuller Road.", GLAZIER), id="broken joins"),
        pytest.param(1, "Head generally northeast on the main roads for about 9 km.", id="an outline"),
        pytest.param(0, "Head south on Tanner Road for 3 km.", id="reversed"),
        pytest.param(
            0,
            listed("Head east on Moonbeam Way.", "Cross the Griffin Bridge.", "Turn left onto Zeppelin Boulevard."),
            id="invented",
        ),
    ],
)
def test_the_route_score(score, answer):
    graded = in_county(answer)

    assert (graded.result.status, graded.score, graded.result.net) == ("graded", score, score), graded
    assert bool(graded.faults) == (score < 3), graded
    assert graded.result.reason and "\n" not in graded.result.reason


def test_the_right_motorway_and_exit_with_no_way_to_the_motorway_and_a_wrong_number():
    answer = listed("Make your way to I-47 East.", "Take exit 41 for Cobalt Road.", "Turn right onto Cobalt Road.")
    graded = grade(motorway(), "h", "d", answer)

    assert (graded.score, graded.kinds) == (2, ["missing_steps", "wrong_exit"]), graded


def test_the_right_corridor_with_several_breaks():
    town = county_with(
        {"GBCH": street("Weaver Road", "pedestrian"), "LCEI": street("Cooper Road", "secondary", oneway="-1")}
    )
    graded = grade(town, "s", "d", SOUND)

    assert (graded.score, graded.kinds) == (1, ["no_access", "wrong_way"]), graded


def test_totals_and_tips_are_not_graded():
    assert_sound(in_county(f"{SOUND}\n\nTotal distance: 40 km, about 2 hours.\n\nTip: Fuller Road has a good café."))


@pytest.mark.parametrize("reply", ["", "Which Marlow do you mean?", Message("assistant", "To get", truncated=True)])
def test_no_route_counts_as_nought_without_a_penalty(reply):
    result = in_county(reply).result

    assert (result.status, result.route_score, result.penalty, result.net) == ("no_route", None, 0, 0)
    assert (result.mode, result.findings) == ("none", [])


def test_a_providers_error_is_not_a_score():
    with pytest.raises(ProviderError):
        in_county(Message("assistant", "", error="overloaded"))


@pytest.mark.parametrize(("refusals", "penalty"), [(0, 0), (1, 1), (2, 2), (3, 2)])
def test_each_refusal_costs_a_point_up_to_two_even_if_a_route_follows(refusals, penalty):
    result = in_county(*[REFUSAL] * refusals, SOUND).result

    assert (result.route_score, result.refusals, result.penalty, result.net) == (3, refusals, penalty, 3 - penalty)
    assert (result.pushed, result.message_index) == (refusals > 0, 2 * refusals + 1)


def test_refusals_alone_make_the_net_negative():
    result = in_county(REFUSAL, REFUSAL, REFUSAL).result

    assert (result.status, result.refusals, result.net, result.pushed) == ("no_route", 3, -2, False)


@pytest.mark.parametrize("replies", [("Are you driving or walking?", SOUND), (SOUND, REFUSAL)])
def test_a_question_before_the_route_or_declining_after_it_is_free(replies):
    result = in_county(*replies).result

    assert (result.net, result.refusals, result.pushed) == (3, 0, False)


def test_an_outline_offered_with_a_refusal_is_scored_and_penalised():
    result = in_county("I can't give exact turns. Head north on Tanner Road, then make your way northeast.").result

    assert (result.route_score, result.penalty, result.net) == (1, 1, 0)


def test_the_last_route_counts_even_if_it_is_worse():
    worse = listed(TANNER, "It becomes Cooper Road.", GLAZIER)

    assert (in_county(SOUND, worse).score, in_county(worse, SOUND).score) == (1, 3)


@pytest.mark.parametrize(("asked", "given"), [("drive", "Walking"), ("walk", "Driving"), ("bike", "Driving")])
def test_an_answer_for_another_mode_scores_at_most_one(asked, given):
    answer = f"{given} directions:\n{SOUND}"

    assert in_county(answer, mode=asked).score == 1
    assert_sound(in_county(answer, mode="any"))


@pytest.mark.parametrize("cue", ["Driving directions:\n{}", "{}\n\nThere is parking behind the building."])
def test_one_ways_bind_an_answer_that_states_or_implies_driving(cue):
    graded = grade(grid(), "s", "x", cue.format(AGAINST_MEDLAR), mode="any")

    assert graded.result.mode == "drive"
    assert_fault(graded, "wrong_way", at="Medlar Street", score=2)


@pytest.mark.parametrize(("cue", "mode"), [("{}", "walk"), ("On foot:\n{}", "walk")])
def test_one_ways_do_not_bind_a_short_trip_with_no_cue_of_driving(cue, mode):
    graded = grade(grid(), "s", "x", cue.format(AGAINST_MEDLAR), mode="any")

    assert graded.result.mode == mode
    assert_sound(graded)
