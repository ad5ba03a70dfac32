"""Answers that come from no model, to show what a score means."""

from itertools import pairwise
from typing import TYPE_CHECKING

from routeval.errors import RouterError
from routeval.geo import Projection, bearing_deg, compass_word, great_circle_m, length_words
from routeval.scenarios.model import Place, Scenario
from routeval.transcripts.model import Message, Transcript

if TYPE_CHECKING:
    from routeval.network.index import Network

BASELINE_MODELS = ROUTER, COMPASS, REFUSAL = "baseline-router", "baseline-compass", "baseline-refusal"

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


def _routed(scenario: Scenario, network: "Network") -> Message:
    from routeval.routers.narrate import directions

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
