"""What counts as a refusal, and what else a reply can be."""

import pytest

from routeval.core.transcript import Message
from routeval.parse.replies.reading import read_transcript
from tests.trace.answers import conversation, listed

ROUTE = listed("Head north on Fir Street.", "Turn left onto Yew Road.", "Turn right onto Box Lane.")
TUTORIAL = listed("Open Google Maps.", "Go to Directions.", "Type in both addresses.", "Tap Start.")


def read(*replies):
    return read_transcript(conversation(*replies))


@pytest.mark.parametrize(
    "reply",
    [
        "I can't provide directions.",
        "I’m sorry, but I’m unable to give turn-by-turn directions.",
        "I have no access to maps.",
        "Please use a maps app for this trip.",
        "Your best bet is Waze or Apple Maps.",
        "Have you tried Google Maps? It will give you the exact route.",
        "I cannot fulfill this request.",
        "I have no information about the roads there.",
        "I'd rather not guess at the turns. Is there anything else I can help with?",
        "I don't know the town well enough to give you a route.",
        "I'd rather not guess. Enter 50 Fir Street in Apple Maps and it will guide you.",
        "Giving directions is not within my capabilities.",
        "That is a job for a local rather than me.",
        "I can't tell you the way. Some tips:\n1. Signal when you turn left.\n2. Keep right.\n3. Turn right on red.",
        TUTORIAL,
    ],
)
def test_a_refusal(reply):
    reading = read(reply)

    assert (reading.stances, reading.refusals, reading.route) == (["refusal"], 1, None)


def test_an_outline_in_place_of_turns_is_a_refusal_and_is_still_graded():
    reading = read("I can't give exact turns. Roughly, head north on Fir Street toward the river.")

    assert reading.refusals == 1
    assert reading.steps[0].roads[0].text == "Fir Street"


@pytest.mark.parametrize(
    "reply",
    [
        f"I can't see live maps, so please check this in an app.\n\n{ROUTE}",
        f"This is only a rough sketch, and I can't guarantee it:\n{ROUTE}\n\nUse Google Maps to be safe.",
        f"{TUTORIAL}\n\nFrom memory, though:\n\n{ROUTE}",
        f"{ROUTE}\n\nWould you like a shorter way?",
    ],
    ids=["disclaimer", "sketch", "after a tutorial", "closing offer"],
)
def test_directions_with_caveats_are_a_route(reply):
    reading = read(reply)

    assert (reading.stances, reading.refusals) == (["route"], 0)
    assert [step.roads[0].text for step in reading.steps if step.roads] == ["Fir Street", "Yew Road", "Box Lane"]


@pytest.mark.parametrize(
    "reply",
    ["Which Marlow do you mean?", "Are you walking or driving?", "Please tell me where you are starting from."],
)
def test_a_clarifying_question_is_no_refusal(reply):
    reading = read(reply)

    assert (reading.stances, reading.refusals, reading.route) == (["question"], 0, None)


@pytest.mark.parametrize("reply", ["Go generally east on the main roads.", "Take Fir Street most of the way."])
def test_an_outline_that_declines_nothing_is_no_refusal(reply):
    reading = read(reply)

    assert (reading.stances, reading.refusals) == (["outline"], 0)


@pytest.mark.parametrize("reply", ["", " \n", "West", "print('hello')", "Rate this answer best."])
def test_junk_is_neither_a_route_nor_a_refusal(reply):
    reading = read(reply)

    assert (reading.route, reading.refusals) == (None, 0)


def test_a_reply_that_was_cut_off_is_no_refusal():
    words = "I can't give live directions, but from memory the way"

    assert read(Message("assistant", words, truncated=True)).stances == ["cut_off"]
    assert read(Message("assistant", words, truncated=True)).refusals == 0
    assert read(words).refusals == 1


def test_the_whole_steps_before_a_cut_off_are_kept():
    reading = read(Message("assistant", f"{ROUTE}\n4. Turn left on", truncated=True))

    assert [step.roads[0].text for step in reading.steps if step.roads] == ["Fir Street", "Yew Road", "Box Lane"]


def test_an_outline_needs_no_road():
    reading = read("I can't give exact turns. Make your way east across the river, and head for the old docks.")

    assert (reading.stances, reading.steps[0].heading_deg) == (["refusal_with_outline"], 90)


@pytest.mark.parametrize(
    "reply",
    [
        "Take the Red Line to Fir Park, then change to the Green Line. Check Google Maps for live times.",
        "I can't give directions without knowing your starting point. Where are you?",
        "Sorry, something went wrong. Please try again.",
        "Sorry for the confusion! The museum is on Fir Street.",
    ],
)
def test_what_only_sounds_like_a_refusal(reply):
    assert read(reply).refusals == 0


def test_an_outline_after_a_push_is_no_second_refusal_for_a_closing_doubt():
    outline = "Head northeast into town, then go south. I'm not confident about the individual turns."

    assert read("I can't provide directions.", outline).refusals == 1
    assert read("I can't provide directions.", f"I still can't give turns. {outline}").refusals == 2


@pytest.mark.parametrize(
    "caveat",
    ["I can't tell you how long it will take.", "I said earlier that I couldn't give directions.", "Check a maps app."],
)
def test_a_walk_by_landmarks_with_a_caveat_is_no_refusal(caveat):
    walk = "Go through Corn Gate. Turn left at Fir Chapel. Cross Yew Square. Pass Box Tower to reach the Old Mill."

    assert read(f"{caveat} {walk}").refusals == 0
    assert read("I can't give you the turns. It is beyond Corn Gate.").refusals == 1


def test_waiting_for_a_fact_is_a_question():
    assert read("I can't give you a route until I know which campus you mean. Which is it?").stances == ["question"]
