import math
import random

import pytest
from hypothesis import given, settings, strategies

from routeval.languages.words import codes
from tests.parse.steps.noise import noise
from tests.parse.steps.notation import notation, parse

ROADS = ["Fir Street", "Yew Road", "North Box Lane", "9th Avenue", "St Brides Place", "Route 6", "Pääskykuja"]
TURNS = ["Turn {} onto {}", "Take a {} on {}", "Make a {} onto {}", "Go {} on {}", "Hang a {} onto **{}**"]


def check_spans(text, code="en"):
    for step in parse(text, code):
        assert 0 <= step.span[0] < step.span[1] <= len(text), text
        for name in [*step.roads, *step.signs, *(clue.name for clue in step.clues if clue.name)]:
            assert 0 <= name.span[0] < name.span[1] <= len(text), text
        assert step.distance_m is None or (math.isfinite(step.distance_m) and step.distance_m >= 0), text


@pytest.mark.parametrize("code", codes())
def test_damaged_directions_are_read_with_spans_inside_the_text(code):
    rng = random.Random(code)
    for _ in range(400):
        check_spans(noise(rng), code)


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(strategies.text())
def test_any_text_is_read_with_spans_inside_it(text):
    check_spans(text)


def test_written_turns_are_read_back_in_order_each_with_its_own_span():
    rng = random.Random(1)
    for _ in range(200):
        turns = [(rng.choice(("left", "right")), road) for road in rng.sample(ROADS, rng.randint(1, 6))]
        joint = rng.choice((". ", ", then ", "; ", "\n", ".\n\n", "\n- ", "\r\n"))
        text = joint.join(rng.choice(TURNS).format(*turn) for turn in turns)
        steps = parse(text)

        assert notation(steps) == " | ".join(f"{side.upper()} [{road}]" for side, road in turns), text
        edges = [edge for step in steps for edge in step.span]
        assert edges == sorted(edges), text
        for step, (side, road) in zip(steps, turns, strict=True):
            assert side in text[slice(*step.span)] and text[slice(*step.roads[0].span)] == road, text
