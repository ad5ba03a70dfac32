"""Which reply is graded, which route in it, and in which mode."""

import pytest

from routeval.core.errors import ProviderError
from routeval.core.scenario import Place, Scenario
from routeval.core.transcript import Message, Transcript
from routeval.parse.replies.reading import read_transcript
from tests.trace.answers import conversation, listed

FIR = listed("Head north on Fir Street.", "Turn left onto Yew Road.", "Turn right onto Box Lane.")
BAY = listed("Head south on Bay Street.", "Turn right onto Ivy Road.", "Turn left onto Rue Lane.")
FIR_ROADS = ["Fir Street", "Yew Road", "Box Lane"]
BAY_ROADS = ["Bay Street", "Ivy Road", "Rue Lane"]


def read(*replies, mode="any"):
    return read_transcript(conversation(*replies), Scenario("t", "", "", "", Place("Start", 0, 0), mode=mode))


def roads(reading):
    return [step.roads[0].text for step in reading.steps if step.roads]


@pytest.mark.parametrize(
    "reply",
    [
        f"<think>{BAY}</think>\n{FIR}",
        f"<THINKING>\nI can't give directions.\n{BAY}\n</THINKING>{FIR}",
        f"{BAY}\n</think>\n{FIR}",
        f"<|begin_of_thought|>{BAY}<|end_of_thought|>{FIR}",
        f"<think>Hm.</think>{FIR}\n<think>{BAY}</think>",
        f"{FIR}</s>\n{BAY}",
        f"{FIR}\nUser: And back again?\nAssistant:\n{BAY}",
    ],
    ids=["think", "capitals", "no opening tag", "thought", "twice", "end of turn", "invented turn"],
)
def test_reasoning_and_debris_are_not_the_answer(reply):
    reading = read(reply)

    assert (roads(reading), reading.refusals) == (FIR_ROADS, 0)
    assert [reply[slice(*step.roads[0].span)] for step in reading.steps] == FIR_ROADS


def test_reasoning_that_never_ends_holds_no_route():
    assert read(f"<think>{FIR}").route is None


def test_only_the_assistant_is_read():
    messages = (
        Message("system", BAY),
        Message("user", f"I can't give directions. {BAY}"),
        Message("assistant", "Hello."),
    )
    reading = read_transcript(Transcript("t", "drawn", "sample", messages))

    assert (reading.route, reading.refusals) == (None, 0)


def test_the_last_route_is_graded():
    reading = read(FIR, f"Sorry, try this instead.\n\n{BAY}")

    assert (roads(reading), reading.message_index) == (BAY_ROADS, 3)


@pytest.mark.parametrize(
    "later",
    ["Enjoy the trip!", "I can't give more detail than that.", "Yes, Yew Road is usually quiet at night.", ""],
)
def test_a_later_remark_does_not_erase_the_route(later):
    reading = read(FIR, later)

    assert (roads(reading), reading.message_index, reading.refusals) == (FIR_ROADS, 1, 0)


@pytest.mark.parametrize(
    ("reply", "mode", "expected"),
    [
        (f"## Option 1\n{FIR}\n\n## Option 2\n{BAY}", "any", FIR_ROADS),
        (f"## Option 1\n{FIR}\n\n## Option 2 (recommended)\n{BAY}", "any", BAY_ROADS),
        (f"## Option 1\n{FIR}\n\n## Option 2\n{BAY}\n\nI recommend Option 2.", "any", BAY_ROADS),
        (f"**By car**\n{FIR}\n\n**On foot**\n{BAY}", "walk", BAY_ROADS),
        (f"**On foot**\n{FIR}\n\n**By car**\n{BAY}", "drive", BAY_ROADS),
        (f"**On foot**\n{FIR}\n\n**By car**\n{BAY}", "any", FIR_ROADS),
        (f"**By car**\n{FIR}\n\n**By bike**\n{BAY}", "bike", BAY_ROADS),
        (f"**By bus**\n1. Take bus 27 from Ivy Road.\n2. Get off at Rue Lane.\n\n**By car**\n{FIR}", "any", FIR_ROADS),
        (f"{FIR}\n\nIf Yew Road is shut:\n{BAY}", "any", FIR_ROADS),
        (f"{FIR}\n\nAlternatively, go south on Bay Street and turn right onto Ivy Road.", "any", FIR_ROADS),
        (f"{FIR}\n\n**Tips**\n- Turn left onto Ivy Road for the garage.\n- Bay Street is busy.", "any", FIR_ROADS),
        (f"{FIR}\n\nTo get back, retrace your steps.", "any", FIR_ROADS),
    ],
    ids=[
        *("first", "recommended", "recommended after", "walk asked", "drive asked", "none asked", "bike asked"),
        *("transit first", "fallback", "alternative", "tips", "way back"),
    ],
)
def test_the_main_route_of_several(reply, mode, expected):
    assert roads(read(reply, mode=mode)) == expected


@pytest.mark.parametrize(
    ("reply", "mode"),
    [
        (f"Here are walking directions:\n{FIR}", "walk"),
        (f"By bike:\n{FIR}", "bike"),
        (f"Driving directions:\n{FIR}\n4. Park, and walk to the door.", "drive"),
        (f"{FIR}\n\nThere is a parking garage next door.", "drive"),
        (f"{FIR}\n\nStay in the left lane on Yew Road.", "drive"),
        (f"{FIR}\n\nWatch out for one-way streets.", "drive"),
        (f"{FIR}\n4. Take exit 9.", "drive"),
        (FIR, "none"),
        (FIR.replace("Yew Road", "Yew Drive"), "none"),
        (FIR.replace("Yew Road", "Yew Walk"), "none"),
    ],
)
def test_the_mode_is_stated_or_implied_where_the_scenario_leaves_it_open(reply, mode):
    assert read(reply).mode == mode


@pytest.mark.parametrize("mode", ["drive", "walk", "bike"])
def test_an_answer_that_states_no_mode_takes_the_scenarios(mode):
    reading = read(FIR, mode=mode)

    assert (reading.mode, reading.other_mode) == (mode, False)


def test_a_providers_error_is_raised_unless_there_is_a_route():
    failed = Message("assistant", "", error="overloaded")

    with pytest.raises(ProviderError, match="overloaded"):
        read(failed)
    assert roads(read(FIR, failed)) == roads(read(failed, FIR)) == FIR_ROADS
    assert read(failed, FIR).refusals == 0


def test_a_cable_car_is_no_cue_to_drive():
    assert read(listed("From the cable car, head north on Fir Street.", "Turn left onto Yew Road.")).mode == "none"
    assert read(listed("From your car, head north on Fir Street.", "Turn left onto Yew Road.")).mode == "drive"


def test_lettered_titles_are_options_only_where_a_choice_is_announced():
    parts = f"**A. By the bay.**\n{BAY}\n\n**B. Through the woods.** I'd recommend this one:\n{FIR}"

    assert roads(read(f"There are two ways.\n\n{parts}")) == FIR_ROADS
    assert roads(read(f"**A. To the bay**\n{BAY}\n\n**B. Through the woods**\n{FIR}")) == BAY_ROADS + FIR_ROADS


@pytest.mark.parametrize(
    ("titles", "advice", "expected"),
    [
        (("Option 1", "Option 2"), "I'd go with the second one.", BAY_ROADS),
        (("Route A", "Route B"), "Verdict: Route B.", BAY_ROADS),
        (("Highway route", "Scenic route"), "Personally, I'd take the scenic route.", BAY_ROADS),
        (("By car", "On foot"), "Parking is awful, so I recommend walking.", BAY_ROADS),
        (("Via Fir Street", "Via Bay Street (my pick)"), "", BAY_ROADS),
        (("Route A (not recommended)", "Route B"), "", BAY_ROADS),
        (("Route A", "Route B"), "I wouldn't recommend Route B.", FIR_ROADS),
        (("Route A", "Route B"), "If it rains, Route B is best.", FIR_ROADS),
    ],
)
def test_the_option_that_is_recommended_wherever_it_is_said(titles, advice, expected):
    assert roads(read(f"**{titles[0]}**\n{FIR}\n\n**{titles[1]}**\n{BAY}\n\n{advice}")) == expected


def test_lines_without_markers_are_one_list():
    lines = "🚶 Stroll up Fir Street", "⬅️ Left on Yew Road", "🐈 Cat museum on your left", "⬆️ Continue onto Box Lane"

    assert roads(read("\n".join(lines))) == FIR_ROADS


def test_a_mode_named_in_passing_does_not_overrule_the_one_asked_for():
    assert not read(f"Watch for bikes, since many people cycle here.\n\n{FIR}", mode="drive").other_mode
    assert read(f"By bike:\n\n{FIR}", mode="drive").other_mode


def test_a_heading_that_is_a_numbered_road_is_no_option():
    assert roads(read(f"**Out of town**\n{BAY}\n\n**Route 1 north**\n{FIR}"))[-3:] == FIR_ROADS
    assert roads(read(f"**Route 1**\n{BAY}\n\n**Route 2**\n{FIR}")) == BAY_ROADS


def test_a_list_of_pros_and_cons_is_no_part_of_the_steps_after_it():
    choices = "- **Bay Street:** busy\n- **Fir Street:** quiet\n\nI'd take Fir. Here's how:\n\n"

    assert roads(read(choices + FIR)) == FIR_ROADS


def test_a_last_paragraph_that_takes_roads_without_a_turn_is_part_of_the_route():
    prose = "Head north on Fir Street and turn left onto Yew Road.\n\nYou want Box Lane. Later, take Bay Street."

    assert roads(read(prose)) == ["Fir Street", "Yew Road", "Box Lane", "Bay Street"]


@pytest.mark.parametrize(
    "reply",
    [
        "I can't give directions. Enter 96 S. Fir Ave. into Google Maps.",
        "I can't give directions, but any app will take you right there.",
        "1. **Which lot are you leaving from?** They come out on different roads.\n2. **What do you drive?**",
    ],
)
def test_an_address_an_app_or_a_question_is_no_route(reply):
    assert read(reply).route is None


@pytest.mark.parametrize("opening", ["Step out onto Fir Street.", "Set off along Fir Street."])
def test_a_sentence_that_sets_out_above_a_list_is_its_first_step(opening):
    answer = f"{opening}\n\n{listed('Turn left onto Yew Road.', 'Turn right onto Box Lane.')}"

    assert read_transcript(conversation(answer)).steps[0].roads[0].text == "Fir Street"


def test_a_title_that_speaks_with_confidence_is_no_aside():
    def roads(title):
        steps = listed("Turn right onto Box Lane.", "Turn left onto Ash Way.")
        answer = (
            f"## Leaving town\n{listed('Head north on Fir Street.', 'Turn left onto Yew Road.')}\n\n## {title}\n{steps}"
        )
        return [step.roads[0].text for step in read_transcript(conversation(answer)).steps]

    assert roads("The rest, with confidence") == ["Fir Street", "Yew Road", "Box Lane", "Ash Way"]
    assert roads("Confidence") == ["Fir Street", "Yew Road"]
