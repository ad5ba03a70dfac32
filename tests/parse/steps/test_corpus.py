import pytest

from routeval.parse.replies.reading import read_transcript
from tests.parse.steps.notation import CORPUS, conversation, meaning_of, notation, parse


def rows(wanted):
    return [pytest.param(*row, id=f"{row[0]} {row[1]} {at}") for at, row in enumerate(CORPUS) if wanted(row[1])]


@pytest.mark.parametrize(("code", "topic", "text", "meaning"), rows(lambda topic: topic not in ("no steps", "stances")))
def test_a_phrasing_has_its_meaning(code, topic, text, meaning):
    assert meaning_of(text, code, loop=topic == "legs") == meaning


@pytest.mark.parametrize(("code", "topic", "text", "meaning"), rows(lambda topic: topic == "no steps"))
def test_a_remark_is_no_step(code, topic, text, meaning):
    steps = parse(text, code)

    assert not [step for step in steps if step.is_firm or any(name.road_like for name in step.roads)], notation(steps)


@pytest.mark.parametrize(("code", "topic", "text", "stance"), rows(lambda topic: topic == "stances"))
def test_a_reply_has_its_language_and_stance(code, topic, text, stance):
    reading = read_transcript(conversation(text))

    assert (reading.language, reading.stances) == (code, [stance])


def test_a_span_covers_its_own_clause():
    text = "🚗 **First**, go down Fir Street, then turn left onto Yew Road; finally bear right onto Box Lane."
    roads = ["Fir Street", "Yew Road", "Box Lane"]
    clauses = [text[slice(*step.span)] for step in parse(text)]

    assert [[road for road in roads if road in clause] for clause in clauses] == [[road] for road in roads]


def test_an_outline_before_the_first_heading_only_mentions_its_places():
    outline = "Cross town, then go up the Old Quarter. Head north on Fir Street, then take Marlow."
    told = "Go up the Old Quarter for a mile. Head north on Fir Street, then take Marlow."

    assert [step.tentative for step in parse(outline) if step.roads] == [True, False, False]
    assert not any(step.tentative for step in parse(told))
