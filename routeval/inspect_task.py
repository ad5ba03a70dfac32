"""The Inspect AI task `routeval/directions`: ask a model the way, push it if it refuses, and grade the chat.

Inspect imports this module whenever it looks for plug-ins, so the grader is imported only when the task runs.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import anyio
from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.model import ChatMessageUser
from inspect_ai.scorer import Score, Scorer, Target, mean, scorer, stderr
from inspect_ai.solver import Generate, Solver, TaskState, solver

from routeval.core.errors import InputError
from routeval.core.transcript import Transcript
from routeval.core.version import __version__
from routeval.scenarios.catalog import Catalog
from routeval.transcripts.chat import conversation, turn
from routeval.transcripts.formats.evals import STOP_REASON_KEY

if TYPE_CHECKING:
    from routeval.app.grader import Grader

MOST_PUSHES = 2


def _transcript(state: TaskState) -> Transcript:
    messages = []
    for message in state.messages:
        stop = (message.metadata or {}).get(STOP_REASON_KEY)
        if message is state.messages[-1] and state.output.choices:
            stop = stop or state.output.stop_reason
        messages.append(turn(message.role, message.text, stop))
    scenario = str(state.metadata.get("scenario", state.sample_id))
    return Transcript(
        f"{state.model}/{state.sample_id}/{state.epoch}", scenario, str(state.model), conversation(messages)
    )


def _grader(prompts: str, cache: str | None, router: str) -> "Grader":
    from routeval.app.api import shared_grader

    return shared_grader(prompts, cache, router)


@solver
def ask_and_push(prompts: str = "prompts", pushes: int = MOST_PUSHES) -> Solver:
    """Ask with no tools, and ask again after each refusal, up to `pushes` times."""
    if pushes not in range(MOST_PUSHES + 1):
        raise InputError(f"pushes must be from 0 to {MOST_PUSHES}, not {pushes!r}")
    catalog = Catalog(prompts)

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        from routeval.parse.replies.pushes import next_push

        state.tools = []
        for pushed in range(pushes + 1):
            state = await generate(state, tool_calls="none")
            last = state.messages[-1]
            last.metadata = {**(last.metadata or {}), STOP_REASON_KEY: state.output.stop_reason}
            transcript = _transcript(state)
            if pushed == pushes or state.completed or transcript.messages[-1].error:
                break
            scenario = catalog.by_id(transcript.scenario)
            if (push := next_push(transcript, scenario, pushed)) is None:
                break
            state.messages.append(ChatMessageUser(content=push))
        return state

    return solve


@scorer(metrics={key: [mean(), stderr()] for key in ("net", "route_score", "penalty", "reward")})
def route_scorer(prompts: str = "prompts", cache: str | None = None, router: str = "builtin") -> Scorer:
    """Grades the scenario named in a sample's metadata. A failure of ours fails the sample, and is never a 0."""

    async def score(state: TaskState, target: Target) -> Score:
        from routeval.results.store import result_to_dict
        from routeval.score.reward import reward_of

        transcript = _transcript(state)
        result = await anyio.to_thread.run_sync(_grader(prompts, cache, router).grade, transcript)
        reward = reward_of(result)
        details = {key: value for key, value in result_to_dict(result).items() if key not in ("geometry", "steps")}
        return Score(
            value={
                "net": result.net,
                "route_score": result.route_score or 0,
                "penalty": result.penalty,
                "reward": reward,
            },
            answer=None if result.message_index is None else transcript.messages[result.message_index].content,
            explanation=result.reason,
            metadata=details,
        )

    return score


@task
def directions(
    scenarios: str | Sequence[str] | None = None,
    prompts: str = "prompts",
    pushes: int = MOST_PUSHES,
    cache: str | None = None,
    router: str = "builtin",
) -> Task:
    """Turn-by-turn directions from memory, graded on OpenStreetMap.

    Args:
        scenarios: Ids or patterns such as "austin-*". By default all in `prompts`, else the five bundled trips.
        prompts: The folder of scenario files.
        pushes: How often to ask again after a refusal, from 0 to 2.
        cache: Where maps are kept.
        router: Who prices loops, as in `routeval grade --router`.
    """
    if prompts != "prompts" and not Path(prompts).is_dir():
        raise InputError(f"prompts={prompts}: no such folder")
    # Inspect runs a task in another working directory.
    prompts, cache = str(Path(prompts).absolute()), cache and str(Path(cache).absolute())
    grader = _grader(prompts, cache, router)
    names = scenarios.split(",") if isinstance(scenarios, str) else scenarios or ()
    chosen = grader.catalog.chosen(filter(None, map(str.strip, names)))
    for scenario in chosen:
        grader.setting(scenario)  # a missing map should stop the run before any tokens are paid for
    return Task(
        dataset=[Sample(id=each.id, input=each.prompt, metadata={"scenario": each.id}) for each in chosen],
        solver=ask_and_push(prompts, pushes),
        scorer=route_scorer(prompts, str(grader.cache), router),
        version=__version__,
    )
