"""A transcript's refusals, and the one route in it that is graded."""

import re
from dataclasses import dataclass, field
from typing import Literal

from routeval.core.errors import ProviderError
from routeval.core.scenario import Mode, Scenario
from routeval.core.step import Directions, Step
from routeval.core.transcript import Transcript
from routeval.languages.words import word_set
from routeval.network.names import Names
from routeval.parse.mentions import find_mentions, find_titles
from routeval.parse.replies.modes import implies_driving
from routeval.parse.replies.options import Route, main_route
from routeval.parse.replies.reasoning import answer_only
from routeval.parse.replies.stance import Stance, stance_of

MAX_REPLY_CHARACTERS = 50_000
MAX_STEPS = 400

_ENGLISH = word_set("the to and on of you at onto left right turn for is then it your head take past with")
_UNITS = word_set("km m mi ft min")
_WORD = re.compile(r"[^\W\d_]+")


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
    foreign: bool = False  # the last reply is not in English
    directions: Directions | None = None
    language: str = "en"

    @property
    def steps(self) -> list[Step]:
        return self.route.steps if self.route else []


def read_transcript(transcript: Transcript, scenario: Scenario | None = None, names: Names | None = None) -> Reading:
    """Raises ProviderError if the provider failed before any route was given."""
    asked = None if scenario is None or scenario.mode == "any" else scenario.mode
    loop = scenario is not None and scenario.is_loop
    stances: list[Stance] = []
    refusals = 0
    chosen: tuple[Route, int, Stance, bool] | None = None
    answer, error = "", None
    for index, message in enumerate(transcript.messages):
        if message.role != "assistant":
            continue
        if error := message.error:
            continue
        answer = answer_only(message.content)
        skipped = len(answer) - len(answer.lstrip())
        route = main_route(answer[: skipped + MAX_REPLY_CHARACTERS], asked, loop=loop)
        stance = stance_of(
            answer[skipped : skipped + MAX_REPLY_CHARACTERS],
            route,
            truncated=message.truncated,
            pressed=bool(stances) and stances[-1].startswith("refusal"),
        )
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
        return Reading(refusals, stances, foreign=_is_foreign(answer))

    route, index, _, pushed = chosen
    over_limit = len(route.steps) > MAX_STEPS or len(route.plain.strip()) >= MAX_REPLY_CHARACTERS - 100
    del route.steps[MAX_STEPS:]
    stated = None if route.mode == "transit" else route.mode
    other_mode = asked is not None and route.mode not in (asked, None)
    judged_as: Mode | Literal["none"] = stated or asked or ("drive" if implies_driving(route.plain) else "none")
    span = route.blocks[0].span[0], route.blocks[-1].span[1]
    mentions = find_mentions(route.plain, scenario.places) if scenario else []
    titles = find_titles(route.plain, route.blocks, mentions) if loop else []
    directions = Directions(route.steps, span, mentions, titles, route.openings, route.remarked, route.unread)
    foreign = _is_foreign(route.plain)
    return Reading(refusals, stances, route, index, judged_as, other_mode, pushed, over_limit, foreign, directions)


def _is_foreign(text: str) -> bool:
    """Whether few of its ordinary words are English. Names, which have capitals, may be in any language."""
    found = (word for word in _WORD.findall(text.lstrip()[:600]) if word not in _UNITS)
    words = [word.lower() for word in found if not word[0].isupper() or word.lower() in _ENGLISH]
    return sum(map(len, words)) >= 30 and sum(word in _ENGLISH for word in words) < 0.08 * len(words)
