"""A junction as an agent is shown it: names, rough angles and rough distances, and never a coordinate."""

import math
from functools import lru_cache

from routeval.core.geo import Point, bearing_deg, compass_word, turn_deg
from routeval.network.index import Flag, NodeFlag, RoadClass
from routeval.network.junctions import VIEW_M
from routeval.network.lookout import Position
from routeval.network.view import Arm
from routeval.walk.course import Errand, exits_at
from routeval.walk.scene import InView, Junction, Way
from routeval.walk.town import Town

OTHER_TURN_DEG = 45.0
BARS = {
    "wrong_way": "one-way, no entry",
    "no_access": "no access",
    "banned_turn": "banned turn",
    "no_return": "leaves the map",
}
_FEATURES = {int(NodeFlag.SIGNAL): "traffic lights", int(NodeFlag.STOP_SIGN): "a stop sign"}
_KINDS = {RoadClass.SERVICE: "service road", RoadClass.TRACK: "track", RoadClass.PATH: "path", RoadClass.FERRY: "ferry"}
_UNNAMED = {int(road_class): kind for road_class, kind in _KINDS.items()} | {int(RoadClass.PEDESTRIAN): "path"}
_STEPS = int(Flag.STEPS)


def kind_of(arm: Arm) -> str:
    return "ramp" if arm.is_link else "stairway" if arm.flags & _STEPS else _UNNAMED.get(arm.road_class, "road")


def street_words(street: str, kind: str) -> str:
    return street or f"an unnamed {kind}"


def ways_at(town: Town, position: Position, errand: Errand) -> tuple[Way, ...]:
    ways = []
    for number, exit in enumerate(exits_at(town, position, errand), 1):
        numbers, signs = town.network.signs[exit.sign]
        street = town.street_name(exit.way.road)
        angle_deg, last_deg = 10 * round(exit.angle_deg / 10), 45 * round(exit.last_deg / 45)
        is_other = abs(turn_deg(exit.angle_deg, exit.last_deg)) > OTHER_TURN_DEG and 0 < abs(last_deg) < 180
        ways.append(
            Way(
                number,
                angle_deg,
                last_deg if is_other and not exit.exit_count else angle_deg,
                compass_word(exit.heading_deg),
                street,
                "ramp" if exit.way.is_link else "" if exit.way.road else kind_of(exit.way),
                tuple(name for name in dict.fromkeys(map(town.street_name, exit.leads_to)) if name != street),
                tuple(numbers),
                tuple(signs),
                exit.exit_count,
                BARS[exit.bar] if exit.bar else "closed" if errand.is_closed(exit) else "",
            )
        )
    return tuple(ways)


@lru_cache(maxsize=20_000)
def junction_at(town: Town, position: Position, errand: Errand) -> Junction:
    here, spot = town.view.arm(position[0]), errand.spot
    ways = ways_at(town, position, errand)
    features = [words for flag, words in _FEATURES.items() if here.head_flags & flag]
    features += ["a roundabout"] * any(way.exit_count for way in ways)
    places = [
        _in_view(
            here, sight.name, sight.kind, sight.point, max(10.0, math.dist(here.end, sight.point) - sight.radius_m)
        )
        for sight in town.sights(position)
        if sight.name != spot.name
    ]
    if spot.place and here.head in spot.nodes:
        places.insert(0, InView(spot.name, "", 0, 0))
    elif spot.place and (beyond_m := spot.place.beyond_m(here.end)) <= VIEW_M:
        places.insert(0, _in_view(here, spot.name, "", spot.place.point, max(10.0, beyond_m)))
    return Junction(
        street_words(town.street_name(here.road), kind_of(here)),
        compass_word(here.arriving_deg),
        tuple(features),
        ways,
        tuple(places),
    )


def _in_view(here: Arm, name: str, kind: str, point: Point, metres: float) -> InView:
    angle_deg = turn_deg(here.arriving_deg, bearing_deg(here.end, point))
    return InView(name, kind, 10 * round(metres / 10), 45 * round(angle_deg / 45))
