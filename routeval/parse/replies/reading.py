"""A transcript's refusals, and the one route in it that is graded."""

from dataclasses import dataclass, field
from typing import Literal

from routeval.core.errors import ProviderError
from routeval.core.scenario import Mode, Scenario
from routeval.core.step import Directions, Step
from routeval.core.transcript import Transcript
from routeval.languages.detect import language_of
from routeval.network.names import Names
from routeval.parse.mentions import find_mentions, find_titles
from routeval.parse.replies.modes import implies_driving
from routeval.parse.replies.options import Route, main_route
from routeval.parse.replies.reasoning import answer_only, is_scratch_work, opens_reasoning
from routeval.parse.replies.stance import Stance, stance_of
from routeval.parse.steps.parser import Page

MAX_REPLY_CHARACTERS = 50_000
MAX_STEPS = 400


@dataclass(frozen=True)
class Reading:
    refusals: int = 0
    stances: list[Stance] = field(default_factory=list)
    route: Route | None = None
    message_index: int | None = None
    mode: Mode | Literal["none"] = "none"  # what the route is judged as
    other_mode: bool = False  # the route is only for a mode that was not asked for
    pushed: bool = False
    over_limit: bool = False
    directions: Directions | None = None
    language: str | None = None  # of the route, or else of the last reply

    @property
    def steps(self) -> list[Step]:
        return self.route.steps if self.route else []


def read_transcript(transcript: Transcript, scenario: Scenario | None = None, names: Names | None = None) -> Reading:
    """Raises ProviderError if the provider failed before any route was given, and UnreadLanguage."""
    asked = None if scenario is None or scenario.mode == "any" else scenario.mode
    loop = scenario is not None and scenario.is_loop
    stances: list[Stance] = []
    refusals = 0
    chosen: tuple[Route, int, Stance, bool] | None = None
    language, error, opened = None, None, False
    for index, message in enumerate(transcript.messages):
        if message.role != "assistant":
            opened = opens_reasoning(message.content)
            continue
        if error := message.error:
            continue
        answer = answer_only(message.content)
        skipped = len(answer) - len(answer.lstrip())
        language = language_of(answer)
        if is_scratch_work(answer, language, opened=opened and answer == message.content, truncated=message.truncated):
            stances.append("cut_off")
            continue
        page = Page(answer[: skipped + MAX_REPLY_CHARACTERS], language, names.roads.knows if names else None)
        route = main_route(page, asked, loop=loop)
        pressed = bool(stances) and stances[-1].startswith("refusal")
        stance = stance_of(page, route, truncated=message.truncated, pressed=pressed)
        stances.append(stance)
        has_full_route = chosen is not None and chosen[2] == "route"
        if route and stance in ("route", "outline", "refusal_with_outline"):
            restates = (
                stance == "route" and chosen is not None and route.firm_steps >= min(4, chosen[0].firm_steps * 0.6)
            )
            if not has_full_route or restates:
                chosen = route, index, stance, refusals > 0
        refusals += stance.startswith("refusal") and not has_full_route
    if chosen is None:
        if error:
            raise ProviderError(f"the provider returned an error: {error}")
        return Reading(refusals, stances, language=language.code if language else None)

    route, index, _, pushed = chosen
    over_limit = len(route.steps) > MAX_STEPS or len(route.plain.strip()) >= MAX_REPLY_CHARACTERS - 100
    del route.steps[MAX_STEPS:]
    stated = None if route.mode == "transit" else route.mode
    other_mode = asked is not None and route.mode not in (asked, None)
    judged_as: Mode | Literal["none"] = stated or asked or ("drive" if implies_driving(route.page) else "none")
    span = route.blocks[0].span[0], route.blocks[-1].span[1]
    mentions = find_mentions(route.page, scenario.places) if scenario else []
    titles = find_titles(route.page, route.blocks, mentions) if loop else []
    directions = Directions(route.steps, span, mentions, titles, route.openings, route.remarked, route.unread)
    code = route.page.language.code
    return Reading(refusals, stances, route, index, judged_as, other_mode, pushed, over_limit, directions, code)
