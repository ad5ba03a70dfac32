"""The Inspect AI tasks. `routeval/directions` asks a model the way and grades the chat; `routeval/walk` lets it travel.

Inspect imports this module whenever it looks for plug-ins, so the grader is imported only when the task runs.
"""

import base64
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import anyio
from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.model import (
    ChatMessage,
    ChatMessageAssistant,
    ChatMessageSystem,
    ChatMessageUser,
    ContentImage,
    ContentText,
    ModelUsage,
    get_model,
)
from inspect_ai.scorer import Score, Scorer, Target, mean, scorer, stderr
from inspect_ai.solver import Generate, Solver, TaskState, solver

from routeval.core.errors import InputError, ProviderError
from routeval.core.transcript import Transcript
from routeval.core.version import __version__
from routeval.scenarios.catalog import Catalog
from routeval.transcripts.chat import conversation, turn
from routeval.transcripts.formats.evals import STOP_REASON_KEY
from routeval.walk.episode import Kind, View

if TYPE_CHECKING:
    from routeval.app.grader import Grader
    from routeval.models.client import Turn
    from routeval.walk.tasks import Task as WalkTask
    from routeval.walk.world import Rules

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


def _folders(prompts: str, cache: str | None) -> tuple[str, str | None]:
    if prompts != "prompts" and not Path(prompts).is_dir():
        raise InputError(f"prompts={prompts}: no such folder")
    # Inspect runs a task in another working directory.
    return str(Path(prompts).absolute()), cache and str(Path(cache).absolute())


def _names(scenarios: str | Sequence[str] | None) -> list[str]:
    return list(filter(None, map(str.strip, scenarios.split(",") if isinstance(scenarios, str) else scenarios or ())))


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
    prompts, cache = _folders(prompts, cache)
    grader = _grader(prompts, cache, router)
    chosen = grader.catalog.chosen(_names(scenarios))
    for scenario in chosen:
        grader.setting(scenario)  # a missing map should stop the run before any tokens are paid for
    return Task(
        dataset=[Sample(id=each.id, input=each.prompt, metadata={"scenario": each.id}) for each in chosen],
        solver=ask_and_push(prompts, pushes),
        scorer=route_scorer(prompts, str(grader.cache), router),
        version=__version__,
    )


def _message(turn: "Turn") -> ChatMessage:
    if turn.role != "user":
        return (ChatMessageSystem if turn.role == "system" else ChatMessageAssistant)(content=turn.text)
    images = (ContentImage(image=f"data:image/png;base64,{base64.b64encode(each).decode()}") for each in turn.images)
    return ChatMessageUser(content=[ContentText(text=turn.text), *images] if turn.images else turn.text)


def _walker(tasks: dict[str, "WalkTask"], rules: "Rules", context: str) -> Solver:
    from routeval.results.walk_board import FIGURES
    from routeval.walk.context import Conversation, policy_named
    from routeval.walk.world import World

    policy = policy_named(context)

    @solver
    def walk_the_streets() -> Solver:
        async def solve(state: TaskState, generate: Generate) -> TaskState:
            world = World(tasks[str(state.sample_id)], rules)
            conversation = Conversation(world, policy)
            try:
                while not world.is_over:
                    sent = list(map(_message, conversation.turns()))
                    state.output = output = await get_model().generate(sent)
                    if output.error or output.stop_reason == "model_length":
                        raise ProviderError(output.error or "the conversation has outgrown the model's context")
                    usage = output.usage or ModelUsage()
                    conversation.hear(output.completion, usage.input_tokens, usage.output_tokens)
                    state.messages = [*sent, output.message]
            finally:
                episode = world.episode(str(state.model), context)
                state.metadata["figures"] = {name: float(figure(episode)) for name, figure in FIGURES.items()}
                state.metadata |= {"status": episode.status, "reason": episode.reason}
            return state

        return solve

    return walk_the_streets()


@scorer(metrics={key: [mean(), stderr()] for key in ("score", "success", "spl", "depth", "collisions")})
def walk_scorer() -> Scorer:
    """An episode that a limit of Inspect's cut short fails its sample, and is never a 0."""

    async def score(state: TaskState, target: Target) -> Score:
        if state.metadata["status"] == "error":
            raise ProviderError("the episode was interrupted")
        return Score(value=state.metadata["figures"], explanation=state.metadata["reason"])

    return score


@task
def walk(
    scenarios: str | Sequence[str] | None = None,
    prompts: str = "prompts",
    kind: Kind = "find",
    context: str = "full",
    view: View = "text",
    look_gate: bool = False,
    rounds: int | None = None,
    seed: int = 0,
    cache: str | None = None,
) -> Task:
    """Find the way through real streets, junction by junction. The arguments are those of `routeval walk`.

    Args:
        scenarios: Ids or patterns. By default all in `prompts`, else the demo's.
        prompts: The folder of scenario files.
        kind: The task: find, follow or errands.
        context: full, window, notes, or a policy of your own as module:Class.
        view: text, picture or blind.
        look_gate: Whether a move is refused until the model has looked.
        rounds: The budget. By default it follows the length of each task.
        seed: Of the errands.
        cache: Where maps are kept.
    """
    from routeval.app.walking.tasks import task_for
    from routeval.walk.world import Rules, World

    grader, rules = _grader(*_folders(prompts, cache), "builtin"), Rules(view, look_gate, rounds)
    chosen = grader.catalog.chosen(_names(scenarios) or grader.catalog.own_ids or ["demo-*"])
    tasks = {scenario.id: task_for(grader, scenario, kind, seed) for scenario in chosen}
    return Task(
        dataset=[
            Sample(id=id, input=str(World(each, rules).scene), metadata={"level": each.level})
            for id, each in tasks.items()
        ],
        solver=_walker(tasks, rules, context),
        scorer=walk_scorer(),
        version=__version__,
    )
