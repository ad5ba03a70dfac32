"""Tasks for scenarios, and for the answers whose directions are to be followed."""

from routeval.app.grader import Grader
from routeval.core.errors import InputError
from routeval.core.result import Result
from routeval.core.scenario import Scenario
from routeval.core.transcript import Transcript
from routeval.parse.replies.reasoning import answer_only
from routeval.scenarios.approximate import locate_approximate
from routeval.walk.episode import KINDS, Kind
from routeval.walk.tasks import Task, Told, task_of


def task_for(grader: Grader, scenario: Scenario, kind: Kind, seed: int = 0, told: Told | None = None) -> Task:
    """Raises RoutevalError."""
    if kind not in KINDS:
        raise InputError(f"the task must be one of {', '.join(KINDS)}, not {kind!r}")
    network = grader.open_map(scenario)[1]
    return task_of(locate_approximate(scenario, network), network, kind, seed, told)


def told_by(transcript: Transcript, result: Result) -> Told | None:
    """The reply that was graded, or None if the answer gives no route."""
    if result.status != "graded" or result.message_index is None:
        return None
    text = answer_only(transcript.messages[result.message_index].content).strip()
    pieces = result.geometry["coordinates"] if result.geometry else []
    mode = None if result.mode == "none" else result.mode
    return Told(transcript.id, text, pieces[0] if pieces else (), result.order, mode)
