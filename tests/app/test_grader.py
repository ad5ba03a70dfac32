import pytest

from routeval import Grader
from tests.workspace import SOUND, chat


def test_a_grader_takes_a_transcript_as_a_dict(workspace):
    grader = Grader(workspace.prompts, workspace.cache)

    result = grader.grade(chat("a", SOUND))

    assert result.route_score == 3
    assert grader.grade({"id": "a", "model": "sample", "response": SOUND}, workspace.trip) == result
    malformed = grader.grade({"id": "b", "scenario": "museum", "mesages": []})
    assert (malformed.id, malformed.error) == ("b", "InputError")
    with pytest.raises(TypeError, match=r"use routeval\.grade"):
        grader.grade(SOUND)
