"""Grade free-text directions on OpenStreetMap.

The names in `__all__` are the public API. Each is imported on first use, which keeps commands quick to start.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from routeval.api import grade, load_graph, load_scenario, read_transcripts, to_geodataframe
    from routeval.errors import RoutevalError
    from routeval.grader import Grader
    from routeval.results.model import Result
    from routeval.results.store import read_results
    from routeval.reward import RouteReward, reward_of
    from routeval.scenarios.model import Scenario
    from routeval.transcripts.model import Message, Transcript

__version__ = "0.1.0"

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
    "Grader": "grader",
    "Message": "transcripts.model",
    "Result": "results.model",
    "RouteReward": "reward",
    "RoutevalError": "errors",
    "Scenario": "scenarios.model",
    "Transcript": "transcripts.model",
    "read_results": "results.store",
    "reward_of": "reward",
}

if not TYPE_CHECKING:  # a type checker should still notice a misspelt name

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'routeval' has no attribute {name!r}")
        return getattr(import_module(f"routeval.{_HOMES.get(name, 'api')}"), name)

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
