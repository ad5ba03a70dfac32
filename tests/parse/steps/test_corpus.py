import pytest

from routeval.parse.replies.options import main_route
from routeval.parse.replies.reasoning import answer_only
from routeval.parse.steps.parser import parse
from tests.parse.steps.corpus import NOT_STEPS, PHRASINGS
from tests.parse.steps.notation import notation

ROWS = [
    pytest.param(text, meaning, id=f"{topic} {number}")
    for topic, rows in PHRASINGS.items()
    for number, (text, meaning) in enumerate(rows, 1)
]


def meaning_of(text):
    route = main_route(answer_only(text), None, loop=text.startswith("Leg"))
    return notation(route.steps if route else parse(text))


@pytest.mark.parametrize(("text", "meaning"), ROWS)
def test_a_phrasing_has_its_meaning(text, meaning):
    assert meaning_of(text) == meaning


@pytest.mark.parametrize("text", NOT_STEPS)
def test_a_remark_is_no_step(text):
    steps = parse(text)

    assert not [step for step in steps if step.is_firm or any(name.road_like for name in step.roads)], notation(steps)


def test_a_span_covers_its_own_clause():
    text = "🚗 **First**, go down Fir Street, then turn left onto Yew Road; finally bear right onto Box Lane."
    roads = ["Fir Street", "Yew Road", "Box Lane"]
    clauses = [text[slice(*step.span)] for step in parse(text)]

    assert [[road for road in roads if road in clause] for clause in clauses] == [[road] for road in roads]
