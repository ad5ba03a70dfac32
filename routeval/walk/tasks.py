"""The three tasks, made from a scenario and a seed."""

import math
import random
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import groupby

from routeval.core.errors import ScenarioError
from routeval.core.records import digest
from routeval.core.scenario import Mode, Place, Scenario
from routeval.network.index import Network
from routeval.network.lookout import Position
from routeval.routing.loops.orders import rank_orders
from routeval.routing.narrate import directions
from routeval.scenarios.prominence import INCIDENTAL, prominence
from routeval.walk.course import Errand, News, Request, Way, shortest_way
from routeval.walk.episode import LEVELS, WORLD_VERSION, Kind, Level
from routeval.walk.town import Spot, Town, town_of

MOST_MOVES = {"easy": 10, "medium": 25, "hard": math.inf}  # on the shortest way through the scenario's own places
# After the scenario's own places: a new place, the street of an earlier stop, or an earlier stop that has moved.
LATER_ERRANDS = {
    "easy": ("place", "street"),
    "medium": ("place", "place", "street", "stop"),
    "hard": ("place", "place", "street", "place", "stop", "place", "street"),
}
CLOSURES = {"easy": 1, "medium": 1, "hard": 2}
NEAREST_STOP_M, FARTHEST_STOP_M = 200.0, 700.0
STOP_RADIUS_M = 40.0
FEW_PLACES = 30
ROUNDS_PER_ACTION = 4
ROUNDS_STEP = 50  # a budget is rounded up to this, so that it says little of how far there is to go


@dataclass(frozen=True)
class Told:
    """Directions from an answer, with the line that the grader traced for them and, for a loop, their order."""

    source: str
    text: str
    line: Sequence[Sequence[float]] = ()
    order: Sequence[int] | None = None
    mode: Mode | None = None


@dataclass(frozen=True, eq=False)
class Task:
    kind: Kind
    scenario: Scenario
    seed: int
    level: Level
    town: Town
    start: Position
    errands: list[Errand]
    shortest: Way
    told: Told | None = None

    @property
    def rounds(self) -> int:
        """The default budget."""
        return ROUNDS_STEP * math.ceil(ROUNDS_PER_ACTION * len(self.shortest.choices) / ROUNDS_STEP)

    @property
    def hash(self) -> str:
        errands = [(each.request, each.news, sorted(each.spot.nodes), sorted(each.closed)) for each in self.errands]
        where = self.town.network.hash, self.town.view.mode, self.start, round(self.shortest.length_m)
        return digest([WORLD_VERSION, where, errands, self.told and self.told.text])[:16]


def task_of(scenario: Scenario, network: Network, kind: Kind = "find", seed: int = 0, told: Told | None = None) -> Task:
    """`follow` takes the router's directions unless it is `told` others. Raises ScenarioError or RouterError."""
    mode: Mode = scenario.mode if scenario.mode != "any" else (told and told.mode) or "drive"
    town = town_of(scenario, network, mode)
    places, order = list(scenario.places), told and told.order
    if scenario.is_loop:
        if not order or sorted(order) != list(range(len(scenario.stops))):
            order = rank_orders(town.router.matrix(places)).orders[0].order
        places = [scenario.start, *(scenario.stops[stop] for stop in order), scenario.start]
    if kind == "follow" and not told:
        told = Told(
            "router", directions(scenario, network, order or None, router=town.router), town.router.route(places).line
        )
    start = town.start(scenario.start, told.line if told else ())
    errands = [Errand(Request("place", place.name), town.spot(place)) for place in places[1:]]
    way = _solved(town, start, errands)
    level = next(level for level in LEVELS if way.moves <= MOST_MOVES[level])
    if kind == "errands":
        dice = random.Random(f"{scenario.id}/{seed}")
        errands = _with_closures(town, start, _with_later_errands(town, errands, level, dice), level, dice)
        way = _solved(town, start, errands)
    return Task(kind, scenario, seed, level, town, start, errands, way, told)


def is_of_level(level: Level, network: Network, mode: Mode, start: Place, end: Place) -> bool:
    try:
        return task_of(Scenario("trip", "", "", "trip", start, end, mode=mode), network).level == level
    except ScenarioError:
        return False


def _solved(town: Town, start: Position, errands: list[Errand]) -> Way:
    if (way := shortest_way(town, start, errands)) is None:
        raise ScenarioError(f"the map has no lawful way to {', then '.join(each.spot.name for each in errands)}")
    return way


def _with_later_errands(town: Town, first: list[Errand], level: Level, dice: random.Random) -> list[Errand]:
    """An errand that the map has no room for is left out."""
    errands, used = list(first), [errand.spot for errand in first]
    stops = dict(enumerate(used, 1))  # those at a place, by number, until they are referred to
    for kind in LATER_ERRANDS[level]:
        here, number = errands[-1].spot, len(errands) + 1
        earlier = [stop for stop in stops if stop < len(errands)]
        if kind == "street":
            streets = ((stop, town.street(stops[stop].street)) for stop in earlier if stops[stop].street)
            if away := [(stop, street) for stop, street in streets if street.nodes.isdisjoint(here.nodes)]:
                stop, street = dice.choice(away)
                errands.append(Errand(Request("street", stop=stop), street))
                del stops[stop]
        elif spot := _new_spot(town, used, dice):
            used.append(spot)
            if kind == "place":
                errands.append(Errand(Request("place", spot.name), spot))
                stops[number] = spot
            elif earlier:
                stop = dice.choice(earlier)
                told_at = dice.randrange(stop, len(errands))  # at least one errand before it matters
                errands[told_at] = replace(
                    errands[told_at], news=(*errands[told_at].news, News("moved", stop, spot.name))
                )
                errands.append(Errand(Request("stop", stop=stop), spot))
                del stops[stop]
    return errands


def _new_spot(town: Town, used: list[Spot], dice: random.Random) -> Spot | None:
    """A named place not far from the last one, the better known first; failing that, a corner."""
    network, last = town.network, used[-1].place
    assert last
    reach_m = last.reach_m + FARTHEST_STOP_M
    landmarks = [network.landmarks[index] for index in sorted(network.landmarks_near(last.point, reach_m))]
    named = [
        each for each in landmarks if each.names and prominence(each) != INCIDENTAL and each.radius_m < NEAREST_STOP_M
    ]
    names = Counter(each.names[0] for each in named)
    choices = [(not each.notable, each.names[0], (each.x, each.y)) for each in named if names[each.names[0]] == 1]
    corners = []
    for segment in sorted(network.segments_near(last.point, reach_m).tolist()) if len(choices) < FEW_PLACES else ():
        arm = town.view.arm(2 * segment)
        streets = {town.street_name(each.road) for each in town.view.leaving(arm.head) if each.is_street and each.road}
        corners += [(True, " & ".join(sorted(streets)), arm.end)] * (len(streets) == 2)
    choices += corners
    dice.shuffle(choices)
    for _, name, point in sorted(choices, key=lambda choice: choice[0]):
        if all(each.place and each.name != name and each.place.beyond_m(point) > NEAREST_STOP_M for each in used):
            lon, lat = network.projection.lonlat(*point)
            with suppress(ScenarioError):
                spot = town.spot(Place(name, lat, lon, STOP_RADIUS_M))
                if spot.street and all(spot.nodes.isdisjoint(each.nodes) for each in used):
                    return spot
    return None


def _with_closures(
    town: Town, start: Position, errands: list[Errand], level: Level, dice: random.Random
) -> list[Errand]:
    """Each closes part of a street that the shortest way would have taken, for the length of one errand."""
    for stage in sorted(dice.sample(range(1, len(errands)), min(CLOSURES[level], len(errands) - 1))):
        before, way = (_solved(town, start, errands[:end]) for end in (stage, stage + 1))
        stretches = [(road, list(arms)) for road, arms in groupby(way.arms[len(before.arms) :], lambda arm: arm.road)]
        near = errands[stage - 1].spot.nodes | errands[stage].spot.nodes
        dice.shuffle(stretches)
        for road, arms in stretches:
            errand = errands[stage]
            closed = frozenset(
                arm.edge >> 1 for arm in arms if near.isdisjoint((arm.head, town.view.arm(arm.edge ^ 1).head))
            )
            news = (*errand.news, News("closed", street=town.street_name(road)))
            changed = [*errands[:stage], replace(errand, closed=closed, news=news), *errands[stage + 1 :]]
            if road and closed and _traps_nobody(town, changed[stage]) and shortest_way(town, start, changed):
                errands = changed
                break
    return errands


def _traps_nobody(town: Town, errand: Errand) -> bool:
    """Whether whoever comes up to the closed stretch can still get round it."""
    ends = {town.view.arm(2 * segment + side).head for segment in errand.closed for side in (0, 1)}
    arriving = (edge for node in sorted(ends) for edge in town.edges_into(node) if edge >> 1 not in errand.closed)
    return all(shortest_way(town, (edge,), [errand]) for edge in arriving)
