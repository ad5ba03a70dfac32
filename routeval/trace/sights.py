"""What on the map would satisfy a clue or a sign, and how much it matters if nothing does."""

import math
from typing import NamedTuple

from routeval.core.step import Clue, Name
from routeval.network.index import Landmark
from routeval.trace import records as r
from routeval.trace.costs import Costs
from routeval.trace.ground import Ground, Site
from routeval.trace.moves import OWN_NAME
from routeval.trace.records import Target

IN_VIEW_M = 55.0
MAX_LANDMARKS = 6
MAX_NAMESAKES = 400

_ROLES = {"pass": r.PASS, "end": r.END, "toward": r.TOWARD}
_SIDES = {None: 0, "left": -1, "right": 1}
_FEATURES = {
    "light": r.LIGHT,
    "stop_sign": r.STOP_SIGN,
    "roundabout": r.ROUNDABOUT,
    "road_end": r.ROAD_END,
    "bridge": r.BRIDGE,
    "junction": r.JUNCTION,
}
_SETTLEMENT_RADIUS_M = {"city": 4000.0, "town": 2000.0, "village": 1000.0, "suburb": 1000.0, "hamlet": 600.0}


class Sight(NamedTuple):
    role: int
    weight: float
    targets: list[Target]


def is_town(landmark: Landmark) -> bool:
    return landmark.kind in ("place=city", "place=town", "place=village", "place=hamlet")


def reach_m(landmark: Landmark) -> float:
    """How near a route must come for a reader to say that it passes this place."""
    key, _, value = landmark.kind.partition("=")
    return max(landmark.radius_m + IN_VIEW_M, _SETTLEMENT_RADIUS_M.get(value, 400.0) if key == "place" else 0.0)


class Sights:
    def __init__(self, ground: Ground, start: Site, end: Site, costs: Costs) -> None:
        self._landmarks, self._names = ground.network.landmarks, ground.names
        self._start, self._end, self._costs = start.point, end.point, costs

    def of_clue(self, clue: Clue, bit: int) -> Sight:
        c, role = self._costs, _ROLES[clue.role]
        if clue.feature or clue.name is None:
            return Sight(role, c.end_feature, [Target(r.FEATURE, bit, _FEATURES[clue.feature or "junction"])])
        roads = self._roads(clue.name, bit) if not clue.side or clue.name.road_like else []
        places = self._places(clue.name) if not (roads and clue.name.road_like) else []
        if clue.role == "toward":
            return Sight(role, c.toward, roads + [Target(r.LEADS_TO, bit, x=at.x, y=at.y) for at in places])
        if clue.role == "end":
            weight = c.end_road if roads else c.end_landmark
        else:
            weight = c.passed_road if roads else c.passed_landmark
        in_town = not clue.side and any(map(is_town, places))
        points = [Target(r.POINT, bit, 0, _SIDES[clue.side], at.x, at.y, reach_m(at)) for at in places]
        return Sight(role, max(weight, c.town * in_town), roads + points)

    def of_sign(self, name: Name, bit: int) -> Sight:
        signs = [Target(r.SIGN, bit, sign) for sign in sorted(self._names.signs.saying(name.text))]
        roads = self._roads(name, bit) if name.road_like else []
        return Sight(r.PASS, self._costs.exit_road if roads else self._costs.sign, signs + roads)

    def _roads(self, name: Name, bit: int) -> list[Target]:
        matches = {} if name.generic else self._names.roads.match(name.text)
        best = min(matches.values(), default=math.inf)
        if best > (3.0 if name.road_like else OWN_NAME if name.proper else 0.5):
            return []
        return [Target(r.ROAD, bit, road) for road, cost in matches.items() if cost <= best + 0.7]

    def _places(self, name: Name) -> list[Landmark]:
        """Those of the name that lie nearest to the trip."""
        found = [] if name.generic else self._names.landmarks.match(name.text)[0][:MAX_NAMESAKES]
        places = [self._landmarks[i] for i in found]
        if len(places) > MAX_LANDMARKS:
            places.sort(key=lambda at: math.dist(self._start, (at.x, at.y)) + math.dist((at.x, at.y), self._end))
        return places[:MAX_LANDMARKS]
