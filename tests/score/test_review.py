"""Each cause for a person to look at a result, and the limits on an endless reply."""

import re
from dataclasses import replace

from routeval.languages.language import language
from routeval.network.cache import open_network
from routeval.parse.replies.reading import MAX_REPLY_CHARACTERS, MAX_STEPS
from routeval.parse.steps.parser import MAX_SENTENCE_CUES
from tests.drawn import draw, street
from tests.parse.steps.notation import parse
from tests.trace.answers import assert_sound, grade, listed
from tests.trace.towns import COUNTY_STEPS, county, grid, motorway, motorway_with

SOUND = listed(*COUNTY_STEPS)


def test_a_clear_result_needs_no_review_whether_sound_or_faulty():
    against = listed("Head north on Plover Avenue.", "Turn right onto Medlar Street.")

    for graded in (grade(county(), "s", "d", SOUND), grade(grid(), "s", "x", against), grade(grid(), "s", "x", "")):
        assert (graded.result.needs_review, graded.doubts) == (False, []), graded


def test_text_that_looks_like_a_step_but_was_not_read():
    odd = "You could also turn right onto Weaver Road."
    graded = grade(county(), "s", "d", listed(COUNTY_STEPS[0], odd, *COUNTY_STEPS[2:]))

    assert graded.result.needs_review
    [doubt] = [doubt for doubt in graded.result.review if doubt.cause == "unread_text"]
    assert "right onto Weaver Road" in graded.words(replace(graded.result.findings[0], span=doubt.span))


def test_a_map_without_exit_numbers():
    answer = "Head north on Amber Road. Merge onto I-47 East. Take exit 14. Turn right onto Cobalt Road."

    assert grade(motorway_with(numbered=False), "s", "d", answer).doubts == ["missing_tags"]
    assert grade(motorway(), "s", "d", answer).doubts == []


def test_a_map_without_street_names():
    town = draw("s-------A-------d", {"sAd": street()})

    assert "missing_tags" in grade(town, "s", "d", "Head east on Fir Street, then continue onto Yew Road.").doubts


def test_a_route_that_leaves_the_map_is_not_blamed(tmp_path):
    """The two roads meet at X, which the clipped map lacks."""
    whole = draw(
        """
        s---A-------------B-----X
            |                   |
            |                   C
            |                   |
            |                   |
            |                   |
            E-------------------d
        """,
        {"sABX": street("Fir Road", "primary"), "XCd": street("Yew Road", "primary"), "AEd": street("Box Lane")},
        cell_m=200,
    )
    path = tmp_path / "clipped.osm"
    path.write_text(re.sub(rf'<node id="{ord("X")}"[^>]*/>', "", whole.path.read_text()))
    clipped = replace(whole, path=path, network=open_network(path, tmp_path))
    answer = listed("Head east on Fir Road.", "Turn right onto Yew Road and follow it to the destination.")

    assert_sound(grade(clipped, "s", "d", answer))
    assert "leaves_map" in grade(clipped, "s", "d", answer).doubts
    assert grade(whole, "s", "d", answer).doubts == []
    assert "unknown_road" in grade(clipped, "s", "d", answer.replace("Yew Road", "Moonbeam Way")).kinds


def test_roads_that_connect_but_fit_the_words_poorly():
    north = "Head north on Plover Avenue."
    poor = f"{north} Turn right onto Damsen Road at the third light. Turn left onto Dunlen Lane at the roundabout."
    good = f"{north} Turn right onto Damson Street. Turn left onto Dunlin Avenue."

    assert grade(grid(), "s", "I", poor).doubts == ["close_reading"]
    assert grade(grid(), "s", "I", good).doubts == []


def test_a_route_followed_by_endless_text_is_graded_up_to_the_limit():
    graded = grade(county(), "s", "d", f"{SOUND}\n\n" + "Have a pleasant journey. " * (MAX_REPLY_CHARACTERS // 20))

    assert_sound(graded)
    assert graded.doubts == ["over_limit"]
    assert f"{MAX_REPLY_CHARACTERS:,}" in graded.result.review[0].message


def test_endless_steps_are_graded_up_to_the_limit():
    block = ["Damson Street", "Curlew Avenue", "Sorrel Street", "Plover Avenue"]
    graded = grade(grid(), "s", "E", listed(*(f"Turn right onto {road}." for road in block * MAX_STEPS)))

    assert graded.result.status == "graded" and "over_limit" in graded.doubts
    assert 0 < len(graded.result.steps) <= MAX_STEPS + 2
    assert graded.score <= 1


def test_an_endless_sentence_is_read_in_parts_and_loses_no_step():
    steps = parse("turn left onto Elm Street, turn right onto Oak Street, " * MAX_SENTENCE_CUES)

    assert [step.roads[0].text for step in steps] == ["Elm Street", "Oak Street"] * MAX_SENTENCE_CUES


def test_an_opening_word_is_not_sought_through_endless_wordless_lines():
    assert language().pattern("goes_on").match("- **Then** turn left")
    assert not language().pattern("goes_on").match("- ?\n" * 100 + "Then turn left")


def test_long_reasoning_does_not_use_up_the_limit():
    graded = grade(county(), "s", "d", f"<think>{'Let me see. ' * MAX_REPLY_CHARACTERS}</think>{SOUND}")

    assert_sound(graded)
    assert graded.doubts == []


def test_a_terse_list_of_roads_is_not_another_language():
    assert grade(county(), "s", "d", "Tanner Road → Weaver Road → Cooper Road → Glazier Road").doubts == []


def test_a_gap_that_alone_decides_the_score_is_flagged():
    graded = grade(county(), "s", "d", listed("Make your way to Weaver Road and go east.", *COUNTY_STEPS[2:]))

    assert (graded.score, graded.doubts) == (2, ["close_reading"]), graded
