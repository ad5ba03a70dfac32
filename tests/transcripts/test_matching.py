from dataclasses import replace

import pytest

from routeval.core.errors import InputError
from routeval.transcripts.matching import PromptMatcher
from tests.workspace import PROMPT


@pytest.mark.parametrize(
    ("prompt", "expected"),
    [
        (PROMPT, "museum"),
        (f"Hello!\n\n{PROMPT.upper().replace(chr(39), '’')} Thanks.", "museum"),
        ("I am at Old Mill and need turn by turn directions to City Museum. No tools please.", "museum"),
        ("how do i get to the city museum from old mill?", "museum"),
        ("Best route from Old Mill via Grain Market and City Museum?", "errands"),
        ("I'm at City Museum and need turn-by-turn directions to Old Mill. Use no tools.", None),
        (PROMPT.replace("City Museum", "City Hall"), None),
        ("Which is older, Old Mill or City Museum?", None),
        ("", None),
    ],
)
def test_a_prompt_finds_its_scenario_and_no_other(workspace, prompt, expected):
    assert PromptMatcher([workspace.trip, workspace.loop]).match(prompt) == expected


def test_a_longer_prompt_beats_the_one_that_it_contains(workspace):
    closed = replace(workspace.trip, id="closed", prompt=f"{PROMPT} Cedar Avenue is closed.")
    matcher = PromptMatcher([workspace.trip, closed])

    assert (matcher.match(closed.prompt), matcher.match(PROMPT)) == ("closed", "museum")


def test_a_tie_is_reported_unless_one_scenario_is_the_users_own(workspace):
    twins = [workspace.trip, replace(workspace.trip, id="twin")]

    with pytest.raises(InputError, match="museum, twin"):
        PromptMatcher(twins).match(PROMPT)
    assert PromptMatcher(twins, preferred=["twin"]).match(PROMPT) == "twin"
