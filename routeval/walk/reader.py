"""Agents that obey directions. They have the words, as the grader's parser reads them, and what the world shows."""

import heapq
import math
from collections import Counter, defaultdict, deque
from collections.abc import Iterable
from itertools import count

from routeval.core.geo import turn_deg
from routeval.network.lookout import Position
from routeval.walk.baselines import Explorer
from routeval.walk.progress import Guess, Progress
from routeval.walk.scene import InView, Junction, Scene, Way
from routeval.walk.world import World

BEAM, BEAM_COST = 24, 9.0
LOST_COST = 25.0  # more than at its surest
DOUBT_COST = 3.0  # of a way, beyond which the goal in view is a better guide than the words
MAX_HOMING = 15  # moves toward a place in view
SCOUTED_A_STEP = 300  # junctions
SCOUTED_COST = 8.0  # more than the cheapest way on to the next step
IN_VIEW_COST = -4.0  # the words say that they end there


class Reader(Explorer):
    """It takes the way that best fits the words, never looks back, and claims to be there when it is lost."""

    def __init__(self) -> None:
        super().__init__()
        self._progress, self._guesses = Progress(""), [Guess()]
        self._goal, self._least_cost = "", 0.0
        self._moved_m: float | None = None
        self._homing = Counter[tuple[Junction, Way]]()

    def __call__(self, scene: Scene) -> str:
        if scene.directions:
            self._progress = Progress(scene.directions)
        self._moved_m = next((event.metres for event in scene.events if event.outcome == "moved"), self._moved_m)
        self._goal = scene.request.name
        self._progress.read_to(scene.stop)
        return super().__call__(scene)

    def begin_errand(self) -> None:
        self._homing.clear()

    def choose(self, junction: Junction, ways: list[Way]) -> Way | None:
        progress = self._progress
        if not progress.legs:
            return None
        if self._moved_m is not None:
            self._guesses = _best(new for old in self._guesses for new in progress.moved(old, self._moved_m, junction))
            self._moved_m = None
        options = {
            way: _best(new for old in self._guesses for new in progress.leaving(old, junction, way)) for way in ways
        }
        if way := self._planned(junction):
            self._guesses, self._least_cost = options[way], options[way][0].cost
            return way
        way = min(ways, key=lambda way: options[way][0].cost)
        now, best = self._guesses[0], options[way][0]
        goal = self._goal_in(junction)
        if goal and (progress.is_spent(now) or self._homing or best.cost > now.cost + DOUBT_COST):
            way = min(
                ways, key=lambda way: abs(turn_deg(goal.angle_deg, way.angle_deg)) + 180 * self._homing[junction, way]
            )
            self._homing[junction, way] += 1
        self._guesses, self._least_cost = options[way], min(self._least_cost, best.cost)
        return None if self._homing.total() > MAX_HOMING or best.cost > self._least_cost + LOST_COST else way

    def _goal_in(self, junction: Junction) -> InView | None:
        return next((place for place in junction.places if place.name == self._goal), None)

    def _planned(self, junction: Junction) -> Way | None:
        return None


_Trail = tuple[Way, "_Trail"] | None  # the latest way first


class Scout(Reader):
    """It looks down the ways before it sets out, for the cheapest reading of all the words, as the tracer does.

    No model can do that. It shows whether the world holds the route that the words describe.
    """

    def __init__(self, world: World) -> None:
        super().__init__()
        self._world = world
        self._plan: deque[Way] | None = None

    def begin_errand(self) -> None:
        super().begin_errand()
        self._plan = None

    def _planned(self, junction: Junction) -> Way | None:
        if self._plan is None:
            self._plan, trail = deque(), self._scout(junction)
            while trail:
                way, trail = trail
                self._plan.appendleft(way)
        return self._plan.popleft() if self._plan else None

    def _scout(self, start: Junction) -> _Trail:
        progress, order = self._progress, count()
        queues: dict[int, list[tuple[Guess, int, Position, Junction, _Trail]]] = defaultdict(list)
        for guess in self._guesses:
            queues[guess.leg].append((guess, next(order), self._world.position, start, None))
        best: tuple[float, _Trail] = math.inf, None
        for leg in range(-1, len(progress.legs)):
            queue, seen, limit = queues[leg], set[Position](), math.inf
            while queue and len(seen) < SCOUTED_A_STEP:
                guess, _, position, junction, trail = heapq.heappop(queue)
                if guess.cost > limit:
                    break
                if position in seen:
                    continue
                seen.add(position)
                most = guess.cost + BEAM_COST
                if leg >= 0:
                    ending = guess.cost + progress.unfinished(guess) + IN_VIEW_COST * bool(self._goal_in(junction))
                    best = min(best, (ending, trail), key=lambda pair: pair[0])
                for way in (way for way in junction.ways if not way.barred):
                    for left in (each for each in progress.leaving(guess, junction, way) if each.cost < most):
                        end, metres, seen_there = self._world.peek(position, way)
                        for new in (each for each in progress.moved(left, metres, seen_there) if each.cost < most):
                            heapq.heappush(queues[new.leg], (new, next(order), end, seen_there, (way, trail)))
                            limit = min(limit, new.cost + SCOUTED_COST) if new.leg > leg else limit
        return best[1]


def _best(guesses: Iterable[Guess]) -> list[Guess]:
    kept: dict[tuple[int, int], Guess] = {}
    for guess in (ranked := sorted(guesses)):
        if guess.cost <= ranked[0].cost + BEAM_COST:
            kept.setdefault((guess.leg, round(guess.gone_m / 20)), guess)
    return list(kept.values())[:BEAM]
