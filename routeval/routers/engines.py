"""Open the router that the user chose."""

from pathlib import Path

from routeval.errors import RouterError
from routeval.network.index import Network
from routeval.routers.builtin import BuiltinRouter
from routeval.routers.choice import RouterChoice
from routeval.routers.protocol import Router
from routeval.scenarios.model import Mode, Scenario


def open_router(choice: RouterChoice, scenario: Scenario, network: Network | None, mode: Mode, cache: Path) -> Router:
    if choice.engine != "builtin" or network is None:
        raise RouterError(f"{choice.engine} is not supported")
    return BuiltinRouter(network, mode, scenario.closures)
