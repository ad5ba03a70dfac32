import pytest

from routeval.parse.replies.reading import read_transcript
from tests.parse.steps.notation import conversation, notation

SCRATCH = "Head north on Box Lane, turn left on Bay Street, then turn right on Ivy Way."
ANSWER = "Turn left on Fir Street, then right on Yew Road."


@pytest.mark.parametrize(
    "reply",
    [
        f"{SCRATCH}</think>{ANSWER}",
        f"analysisWe recall the town. {SCRATCH}assistantfinal{ANSWER}",
        f"<|channel|>analysis<|message|>{SCRATCH}<|end|><|start|>assistant<|channel|>final<|message|>{ANSWER}<|return|>",
    ],
)
def test_only_what_follows_the_reasoning_is_read(reply):
    assert notation(read_transcript(conversation(reply)).steps) == "LEFT [Fir Street] | RIGHT [Yew Road]"


@pytest.mark.parametrize(
    "transcript",
    [
        conversation(SCRATCH, "Which way?\n<think>\n"),
        conversation(f"Okay, the user wants to reach the mill. {SCRATCH}"),
        conversation(f"Hmm, let me recall. {SCRATCH}", truncated=True),
        conversation("好的，用户想去磨坊。沿杉木路向北走，右转进入黄杨街，再左转进入紫杉大道。"),
        conversation(f"analysisWe recall the town. {SCRATCH}"),
        conversation(f"<|channel|>analysis<|message|>{SCRATCH}"),
        conversation(f"{SCRATCH}</think>"),
    ],
)
def test_reasoning_that_never_reaches_an_answer_is_no_route_and_no_refusal(transcript):
    reading = read_transcript(transcript)

    assert (reading.directions, reading.refusals) == (None, 0)


@pytest.mark.parametrize(
    "transcript",
    [
        conversation(f"Okay, let me think. {SCRATCH}"),
        conversation(f"Analysis of the route: {SCRATCH}"),
        conversation(SCRATCH, "Which way? Put any reasoning inside <think>"),
        conversation(SCRATCH, truncated=True),
    ],
)
def test_an_answer_that_only_sounds_like_reasoning_is_read(transcript):
    assert len(read_transcript(transcript).steps) == 3
