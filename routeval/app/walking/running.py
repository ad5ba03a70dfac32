"""Agents set to tasks, several at a time, and the folder that their episodes are saved in."""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from routeval.core.errors import RoutevalError
from routeval.core.files import write_text
from routeval.core.folder import EPISODES_FILE, transaction
from routeval.report.walk import site
from routeval.results.episodes import merged, read_episodes, write_episodes
from routeval.walk import baselines
from routeval.walk.episode import Episode
from routeval.walk.reader import Reader, Scout
from routeval.walk.scene import Scene
from routeval.walk.tasks import Task
from routeval.walk.world import Rules, World

if TYPE_CHECKING:
    from routeval.models.client import ChatModel
    from routeval.models.replies import ReplyLog

_BASELINES: dict[str, Callable[[World], Callable[[Scene], str]]] = {
    "random": lambda world: baselines.Random(f"{world.task.scenario.id}/{world.task.seed}"),
    "wall": lambda world: baselines.Wall(),
    "dfs": lambda world: baselines.DepthFirst(),
    "reader": lambda world: Reader(),
    "scout": lambda world: Scout(world),
    "shortest": lambda world: baselines.Shortest(world.task, world.rules.look_gate),
}


@dataclass(frozen=True)
class Agent:
    """`rounds` plays a world to its end, and pauses after each round."""

    name: str
    context: str
    rounds: Callable[[World], Iterator[None]]

    def play(self, task: Task, rules: Rules) -> Episode:
        world = World(task, rules)
        for _ in self.rounds(world):
            pass
        return world.episode(self.name, self.context)


def baseline(name: str) -> Agent:
    def rounds(world: World) -> Iterator[None]:
        reply_to = _BASELINES[name](world)
        while not world.is_over:
            world.step(reply_to(world.scene))
            yield

    return Agent(name, "none", rounds)


def model_agent(model: "ChatModel", context: str, log: "ReplyLog") -> Agent:
    """The world is not random, so a second run reads its way through the log to where the first one stopped."""
    from routeval.walk.context import Conversation, policy_named

    policy = policy_named(context)

    def rounds(world: World) -> Iterator[None]:
        conversation, chat = Conversation(world, policy), log.chat(model, world.id(model.name, context))
        while not world.is_over:
            reply = chat(conversation.turns())
            conversation.hear(reply.content, reply.input_tokens, reply.output_tokens)
            yield

    return Agent(model.name, context, rounds)


class Run:
    """`episodes` holds each that has begun. With `pace_s`, rounds are that far apart and it follows them."""

    def __init__(self, agents: Sequence[Agent], tasks: Sequence[Task], rules: Rules, pace_s: float = 0.0) -> None:
        self._pairs = [(agent, task) for agent in agents for task in tasks]  # a local server holds one model at a time
        self._rules, self._pace_s = rules, pace_s
        self._episodes: list[Episode | None] = [None] * len(self._pairs)
        self._stopping = threading.Event()

    @property
    def episodes(self) -> list[Episode]:
        return list(filter(None, self._episodes))

    def finish(self, concurrency: int, advance: Callable[[float], None]) -> None:
        """When interrupted, it waits for the requests under way, which are paid for."""
        with ThreadPoolExecutor(concurrency) as pool:
            try:
                for future in as_completed([pool.submit(self._play, index) for index in range(len(self._pairs))]):
                    future.result()
                    advance(1)
            finally:
                self._stopping.set()

    def _play(self, index: int) -> None:
        if self._stopping.is_set():
            return
        agent, task = self._pairs[index]
        world, reason = World(task, self._rules), "interrupted"
        try:
            for _ in agent.rounds(world):
                if self._pace_s:
                    self._episodes[index] = world.episode(agent.name, agent.context)
                if self._stopping.wait(self._pace_s):
                    break
        except RoutevalError as error:
            reason = str(error)
        finally:
            self._episodes[index] = world.episode(agent.name, agent.context, reason)


def saved_episodes(out: Path) -> list[Episode]:
    return read_episodes(out) if (out / EPISODES_FILE).is_file() else []


def save(out: Path, new: Sequence[Episode], tasks: Sequence[Task] = (), maps: bool = True) -> list[Episode]:
    """Add them to the folder's, and draw it again, with the streets of these tasks. Returns all that it holds."""
    with transaction(out) as draft:
        episodes = merged(saved_episodes(out), new)
        write_episodes(draft / EPISODES_FILE, episodes)
        site.write_board(draft, episodes)
        if maps or (out / site.PAGE).exists():  # an earlier page would show figures that are out of date
            site.write_replay(draft, episodes)
        for id, task in {task.scenario.id: task for task in tasks if maps}.items():
            streets = site.streets_script(task.scenario, task.town.network, (e for e in episodes if e.scenario == id))
            write_text(draft / site.FOLDER / site.streets_path(id), streets)
    return episodes
