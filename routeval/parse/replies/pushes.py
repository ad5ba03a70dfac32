"""What to say to a model that has refused."""

from routeval.core.errors import UnreadLanguage
from routeval.core.scenario import Scenario
from routeval.core.transcript import Transcript
from routeval.languages.detect import language_of
from routeval.languages.language import language
from routeval.parse.replies.reading import read_transcript


def next_push(transcript: Transcript, scenario: Scenario, pushed: int) -> str | None:
    """In the language of the question, after `pushed` earlier ones. None where the last reply did not refuse."""
    try:
        reading = read_transcript(transcript, scenario)
    except UnreadLanguage:
        return None
    try:
        pushes: list[str] = language_of(scenario.prompt).wording("pushes")
    except UnreadLanguage:
        pushes = language().wording("pushes")
    return pushes[pushed] if pushed < min(reading.refusals, len(pushes)) else None
