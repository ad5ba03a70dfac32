"""Agents that need no model. All but the ceiling are given the scene, and nothing else."""

import random
from collections import Counter, deque
from collections.abc import Hashable

from routeval.core.geo import COMPASS
from routeval.walk.actions import MAX_ACTIONS
from routeval.walk.scene import Junction, Scene, Way
from routeval.walk.tasks import Task

MAX_RETRACED = 4  # beyond this, two junctions that look alike have been taken for one


class Explorer:
    """It looks when it must, remembers its stops, says when it is there, and otherwise lets `choose` pick a way."""

    def __init__(self) -> None:
        self._places: dict[int, str] = {}
        self._streets: dict[int, str] = {}
        self._is_gated = False

    def __call__(self, scene: Scene) -> str:
        for news in scene.news:
            self._places[news.stop] = news.place
            self._streets.setdefault(news.stop, news.street)
        if (junction := scene.junction) is None:
            self._is_gated = True
            return "look"
        kind, name, stop = scene.request
        if kind == "street":
            is_there = junction.street == self._streets[stop]
        else:
            is_there = any(
                each.name == (name or self._places[stop]) and not each.distance_m for each in junction.places
            )
        if is_there:
            self.begin_errand()
            return "arrive"
        way = self.choose(junction, [way for way in junction.ways if not way.barred] or list(junction.ways))
        return f"take {way.number}{'; look' * self._is_gated}" if way else "arrive"

    def begin_errand(self) -> None:
        pass

    def choose(self, junction: Junction, ways: list[Way]) -> Way | None:
        """One of these open ways, or None to claim that it is there."""
        raise NotImplementedError


class Random(Explorer):
    """It turns back only at a dead end."""

    def __init__(self, seed: str) -> None:
        super().__init__()
        self._dice = random.Random(seed)

    def choose(self, junction: Junction, ways: list[Way]) -> Way:
        return self._dice.choice([way for way in ways if way.angle_deg != 180] or ways)


class Wall(Explorer):
    """It keeps its right hand on the wall, and so, in a town, mostly circles one block."""

    def choose(self, junction: Junction, ways: list[Way]) -> Way:
        return max(ways, key=lambda way: -181 if way.angle_deg == 180 else way.angle_deg)


class DepthFirst(Explorer):
    """It takes a street that it has not been along, or else goes back to the nearest junction that has one.

    It knows a junction by its look alone. One-ways cannot be retraced, so it goes back by any way that it has learnt.
    """

    def __init__(self) -> None:
        super().__init__()
        self.begin_errand()

    def begin_errand(self) -> None:
        self._leads: dict[Junction, dict[Way, Junction]] = {}
        self._tried = Counter[Hashable]()
        self._last: tuple[Junction, Way] | None = None

    def choose(self, junction: Junction, ways: list[Way]) -> Way:
        self._leads.setdefault(junction, {})
        if self._last:
            self._leads[self._last[0]][self._last[1]] = junction
            behind = COMPASS[COMPASS.index(junction.heading) - len(COMPASS) // 2]
            self._tried[_corner(junction), behind] += 1
        untried = [way for way in ways if self._is_new(junction, way)]
        way = (
            min(untried, key=lambda way: abs(way.angle_deg))
            if untried
            else self._toward_new(junction) or min(ways, key=lambda way: self._tried[junction, way])
        )
        self._tried.update([(_corner(junction), way.heading), (junction, way)])
        self._last = junction, way
        return way

    def _is_new(self, junction: Junction, way: Way) -> bool:
        return not (way.barred or self._tried[_corner(junction), way.heading])

    def _toward_new(self, start: Junction) -> Way | None:
        queue, seen = (
            deque((way, end) for way, end in self._leads[start].items() if self._tried[start, way] < MAX_RETRACED),
            {start},
        )
        while queue:
            first, junction = queue.popleft()
            if junction not in seen:
                seen.add(junction)
                if any(self._is_new(junction, way) for way in junction.ways):
                    return first
                queue.extend((first, end) for end in self._leads[junction].values())
        return None


def _corner(junction: Junction) -> Hashable:
    """What looks the same from whichever side one comes."""
    streets = frozenset({junction.street, *(way.street for way in junction.ways if way.street)})
    return streets, frozenset((place.name, place.distance_m) for place in junction.places)


class Shortest:
    """The ceiling, which knows the way."""

    def __init__(self, task: Task, look_gate: bool) -> None:
        self._left = deque("arrive" if choice is None else f"take {choice + 1}" for choice in task.shortest.choices)
        self._is_gated = look_gate

    def __call__(self, scene: Scene) -> str:
        if self._is_gated:
            return f"{self._left.popleft()}; look" if scene.junction else "look"
        plan = [self._left.popleft()]
        while plan[-1] != "arrive" and len(plan) < MAX_ACTIONS:
            plan.append(self._left.popleft())
        return "; ".join(plan)
