"""A reward for reinforcement learning, in the shapes that TRL and verl call."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from routeval.app.api import as_transcript
from routeval.app.grader import Grader
from routeval.core.errors import InputError, RoutevalError, ScenarioError
from routeval.core.scenario import Scenario
from routeval.score.reward import reward_of
from routeval.transcripts.chat import table, text_of
from routeval.transcripts.matching import PromptMatcher

Chat = str | Sequence[Mapping[str, Any]]


class RouteReward:
    """Pass an instance in `reward_funcs`. A row's scenario is the id in its `column`, else the one its prompt asks.

    A failure of ours raises, since a trainer would take any number for a judgement. With `on_error="none"` it gives
    None instead, which TRL reads as "this reward does not apply".
    """

    def __init__(
        self,
        prompts: str | Path = "prompts",
        *,
        cache: str | Path | None = None,
        router: str = "builtin",
        column: str = "scenario",
        on_error: Literal["raise", "none"] = "raise",
    ) -> None:
        if on_error not in ("raise", "none"):
            raise InputError(f'on_error must be "raise" or "none", not {on_error!r}')
        self.__name__ = "route_reward"  # TRL logs each reward under this
        self.grader = Grader(prompts, cache, router)
        self.column, self.on_error = column, on_error

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key != "_matcher"}

    def __call__(self, *values: Any, **named: Any) -> Any:
        """TRL's call gives a list, and verl's one number. Any other raises InputError."""
        is_verl = "solution_str" in named or (
            len(values) > 1 and isinstance(values[1], str) and len(values) + len(named) > 2
        )
        call: Callable[..., Any] = (
            self._verl_batch if "solution_strs" in named else self._verl if is_verl else self._trl
        )
        try:
            inspect.signature(call).bind(*values, **named)
        except TypeError as error:
            raise InputError(
                "call the reward as TRL does (prompts, completions, **columns) or as verl does (data_source,"
                f" solution_str, ground_truth, extra_info): {error}"
            ) from None
        return call(*values, **named)

    def _trl(
        self, prompts: Sequence[Chat] | None = None, completions: Sequence[Chat] | None = None, **columns: Any
    ) -> list[float | None]:
        """Only the completion is graded, so a refusal or a route that the prompt already holds changes nothing."""
        if completions is None or isinstance(completions, str | Mapping) or isinstance(prompts, str):
            raise InputError("prompts and completions must be lists, with one item for each answer")
        count = len(completions)
        ids = columns.get(self.column)
        ids = [ids] * count if ids is None or isinstance(ids, str) else ids
        prompts = [""] * count if prompts is None else prompts
        if not len(ids) == len(prompts) == count:
            raise InputError(f"{count} completions, but {len(prompts)} prompts and {len(ids)} scenarios")
        return [self._reward(*row) for row in zip(ids, prompts, completions, strict=True)]

    def _verl(
        self, data_source: object, solution_str: str, ground_truth: object, extra_info: object = None, **more: Any
    ) -> float | None:
        """The scenario's id is under `column` in `extra_info` or in `ground_truth`, or is `ground_truth` itself."""
        id = table(extra_info).get(self.column) or table(ground_truth).get(self.column) or ground_truth
        if not (id and isinstance(id, str)):
            raise InputError(f'give the id of the scenario as ground_truth, or as "{self.column}" in extra_info')
        return self._reward(str(id), "", solution_str)

    def _verl_batch(
        self, data_sources: Any, solution_strs: Any, ground_truths: Any, extra_infos: Any, **more: Any
    ) -> list[float | None]:
        return [self._verl(*row) for row in zip(data_sources, solution_strs, ground_truths, extra_infos, strict=True)]

    def _reward(self, id: str | None, prompt: Chat, completion: Chat) -> float | None:
        try:
            scenario = self.grader.catalog.by_id(id) if id else self._asked_about(prompt)
            return reward_of(self.grader.grade(as_transcript(completion, scenario), scenario))
        except RoutevalError:
            if self.on_error == "raise":
                raise
            return None

    def _asked_about(self, prompt: Chat) -> Scenario:
        asked = [prompt] if isinstance(prompt, str) else [m.get("content") for m in prompt if m.get("role") == "user"]
        for content in reversed(asked):
            if id := self._matcher.match(text_of(content)):
                return self.grader.catalog.by_id(id)
        raise ScenarioError(f'a prompt fits no scenario; give the data set a "{self.column}" column of ids')

    @cached_property
    def _matcher(self) -> PromptMatcher:
        return PromptMatcher(self.grader.catalog, self.grader.catalog.own_ids)
