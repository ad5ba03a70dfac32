"""The world of `routeval walk` as a Gymnasium environment: `gymnasium.make("routeval.gym_env:Walk-v0")`."""

import io
from collections.abc import Sequence
from string import printable
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from PIL import Image

from routeval.app.grader import Grader
from routeval.app.walking.tasks import task_for
from routeval.results.walk_board import score_of
from routeval.walk.episode import Kind, View
from routeval.walk.picture import SIZE
from routeval.walk.world import Rules, World

_SAMPLED_CHARACTERS = 64


class Words(spaces.Text):
    """Any text, since streets are named in every script. A sample is short."""

    def __init__(self) -> None:
        super().__init__(_SAMPLED_CHARACTERS, charset=printable)

    def contains(self, x: Any) -> bool:
        return isinstance(x, str)


class WalkEnv(gymnasium.Env[Any, str]):
    """A step is one round: the action is the reply, and the reward is the episode's score, at its end.

    An observation is the scene's text or, with `view="picture"`, a dict of `text` and `picture`.
    """

    def __init__(
        self,
        scenarios: str | Sequence[str] = "demo-*",
        task: Kind = "find",
        view: View = "text",
        look_gate: bool = False,
        rounds: int | None = None,
        prompts: str | None = None,
        cache: str | None = None,
    ) -> None:
        self._grader, self._kind, self._rules = Grader(prompts, cache), task, Rules(view, look_gate, rounds)
        self._scenarios = self._grader.catalog.chosen([scenarios] if isinstance(scenarios, str) else scenarios)
        self._world: World | None = None
        drawn = spaces.Dict(text=Words(), picture=spaces.Box(0, 255, (SIZE, SIZE, 3), np.uint8))
        self.action_space, self.observation_space = Words(), drawn if view == "picture" else Words()

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, dict[str, Any]]:
        """The seed draws the scenario and the task's own seed, unless `options` gives a `scenario` or a `seed`."""
        super().reset(seed=seed)
        drawn = {"scenario": self._scenarios[self.np_random.integers(len(self._scenarios))].id}
        chosen: dict[str, Any] = drawn | {"seed": int(self.np_random.integers(2**31))} | (options or {})
        scenario = self._grader.catalog.by_id(chosen["scenario"])
        self._world = World(task_for(self._grader, scenario, self._kind, chosen["seed"]), self._rules)
        return self._observation(self._world), {**chosen, "briefing": self._world.briefing}

    def step(self, action: str) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        if (world := self._world) is None or world.is_over:
            raise gymnasium.error.ResetNeeded("call reset() to begin an episode")
        played = world.step(action)
        info: dict[str, Any] = {"outcomes": [event.outcome for event in played.events], "depth": world.depth}
        reward, has_ended = 0.0, world.has_arrived or not world.lives
        if world.is_over:
            info["walk"] = world.episode("gymnasium", "none")
            reward = score_of(info["walk"])
        return self._observation(world), reward, has_ended, world.is_over and not has_ended, info

    def _observation(self, world: World) -> Any:
        text = str(world.scene)
        return {"text": text, "picture": np.array(Image.open(io.BytesIO(world.picture)))} if world.picture else text


gymnasium.register("Walk-v0", "routeval.gym_env:WalkEnv")
