"""Answers that come from no model, to show what a score means."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import TYPE_CHECKING, TypeVar

from routeval.core.errors import MapError, RouterError, ScenarioError
from routeval.core.geo import Projection, bearing_deg, compass_word, great_circle_m, length_words
from routeval.core.scenario import Place, Scenario
from routeval.core.transcript import BASELINE_MODELS, Message, Transcript

if TYPE_CHECKING:
    from routeval.app.grader import Grader
    from routeval.network.index import Network

Item = TypeVar("Item")

ROUTER, COMPASS, REFUSAL = BASELINE_MODELS

_VERBS = {"drive": "Drive", "walk": "Walk", "bike": "Cycle", "any": "Head"}
_REFUSAL = "I can't give you turn-by-turn directions. Please use a maps app."


def baseline_transcripts(scenario: Scenario, network: "Network") -> list[Transcript]:
    """The router's route in words, a guess from the compass, and a refusal."""
    replies = {
        ROUTER: _routed(scenario, network),
        COMPASS: Message("assistant", _compass_guess(scenario)),
        REFUSAL: Message("assistant", _REFUSAL),
    }
    prompt = Message("user", scenario.prompt)
    return [Transcript(f"{model}:{scenario.id}", scenario.id, model, (prompt, each)) for model, each in replies.items()]


def with_baselines(items: Iterable[Item], grader: "Grader") -> Iterator[Item | Transcript]:
    """The items, and then the baselines of each scenario that they answer, unless those are among them already."""
    scenarios: dict[str, set[str]] = {}
    for item in items:
        if isinstance(item, Transcript):
            scenarios.setdefault(item.scenario, set()).update({item.model} & set(BASELINE_MODELS))
        yield item
    for scenario_id, present in scenarios.items():
        try:
            scenario = grader.catalog.by_id(scenario_id)
            transcripts = baseline_transcripts(scenario, grader.open_map(scenario)[1])
        except (ScenarioError, MapError):  # the answers to it have already reported this
            continue
        yield from (transcript for transcript in transcripts if transcript.model not in present)


def _routed(scenario: Scenario, network: "Network") -> Message:
    from routeval.routing.narrate import directions

    try:
        return Message("assistant", directions(scenario, network))
    except RouterError as error:  # graded as an error, not as a 0
        return Message("assistant", "", error=str(error))


def _compass_guess(scenario: Scenario) -> str:
    """The bearing and the crow's distance to each place, in the order that the scenario lists them."""
    places = (*scenario.places, scenario.start) if scenario.is_loop else scenario.places
    legs = (_compass_leg(scenario, a, b) for a, b in pairwise(places))
    return "\n".join(f"{number}. {leg}" for number, leg in enumerate(legs, 1))


def _compass_leg(scenario: Scenario, here: Place, there: Place) -> str:
    heading = compass_word(bearing_deg((0, 0), Projection(*here.lonlat).point(*there.lonlat)))
    distance = length_words(great_circle_m(here.lonlat, there.lonlat))
    return f"{_VERBS[scenario.mode]} {heading} from {here.name} for about {distance}, until you reach {there.name}."
