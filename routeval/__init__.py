"""Grade free-text directions on OpenStreetMap.

The names in `__all__` are the public API. Each is imported on first use, which keeps commands quick to start.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from routeval.core.version import __version__ as __version__

if TYPE_CHECKING:
    from routeval.app.api import grade, load_graph, load_scenario, read_transcripts, to_geodataframe
    from routeval.app.grader import Grader
    from routeval.app.reward import RouteReward
    from routeval.core.errors import RoutevalError
    from routeval.core.result import Result
    from routeval.core.scenario import Scenario
    from routeval.core.transcript import Message, Transcript
    from routeval.results.store import read_results
    from routeval.score.reward import reward_of

__all__ = [
    "Grader",
    "Message",
    "Result",
    "RouteReward",
    "RoutevalError",
    "Scenario",
    "Transcript",
    "grade",
    "load_graph",
    "load_scenario",
    "read_results",
    "read_transcripts",
    "reward_of",
    "to_geodataframe",
]

_HOMES = {
    "Grader": "app.grader",
    "Message": "core.transcript",
    "Result": "core.result",
    "RouteReward": "app.reward",
    "RoutevalError": "core.errors",
    "Scenario": "core.scenario",
    "Transcript": "core.transcript",
    "read_results": "results.store",
    "reward_of": "score.reward",
}

if not TYPE_CHECKING:  # a type checker should still notice a misspelt name

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'routeval' has no attribute {name!r}")
        return getattr(import_module(f"routeval.{_HOMES.get(name, 'app.api')}"), name)

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
