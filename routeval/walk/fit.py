"""How well a way out of a junction fits a step of some directions. A cost below 0 is evidence for it."""

import re
from dataclasses import dataclass
from functools import lru_cache

from routeval.core.geo import COMPASS, turn_deg
from routeval.core.step import Step
from routeval.core.transcript import Message, Transcript
from routeval.network.index import Road
from routeval.network.names import RoadNames
from routeval.network.spelling import plain_words
from routeval.parse.replies.reading import read_transcript
from routeval.walk.scene import Junction, Way

FORK_DEG = 50
_AIMS_DEG = {"slight": 30, "plain": 90, "sharp": 140}


@dataclass(eq=False)
class Leg:
    """A manoeuvre, and how far the words go before the next."""

    step: Step
    names: tuple[str, ...]
    metres: float | None
    arrives: bool = False

    def likeness(self, street: str) -> float:
        return _likeness(street, self.names)


def legs_of(directions: str) -> list[Leg]:
    legs: list[Leg] = []
    for step in read_transcript(Transcript("", "", "", (Message("assistant", directions),))).steps:
        if step.roads or step.is_manoeuvre or step.heading_deg is not None:
            legs.append(Leg(step, tuple(name.text for name in step.roads if not name.generic), step.distance_m))
        elif legs and step.distance_m:
            legs[-1].metres = (legs[-1].metres or 0.0) + step.distance_m
        if legs and step.arrives:
            legs[-1].arrives = True
    return legs


def staying(leg: Leg, junction: Junction, way: Way) -> float:
    """Of going on by this way with no new step."""
    is_ramp, was_on = way.kind == "ramp", leg.likeness(junction.street)
    on = max([leg.likeness(way.street), *(0.8 * leg.likeness(name) for name in way.leads_to)])
    bend = min(abs(way.angle_deg), abs(way.last_deg) + 30) / 90
    turning = 4.0 * (abs(way.angle_deg) > 150) + (0.4 * bend if way.exit_count else 0.4 * bend + bend**2)
    if junction.street.endswith("ramp") or (on and not was_on):  # it has yet to join the road
        return 0.4 * turning + 1.5 * (1 - on) + 0.5 * _off_course(leg.step, way) - 0.5 * _is_signed(leg.step, way)
    is_same = way.street == junction.street or not (way.street or leg.names)
    leaving = 1.3 * max(0.0, was_on - on) + 0.4 * (not (is_same or on)) + 0.15 * bool(leg.names) * (1 - on)
    return turning + leaving + 0.8 * is_ramp + 0.5 * (not way.street and bool(leg.names))


def taking(leg: Leg, junction: Junction, way: Way, trust: float) -> float:
    """Of beginning this step by this way. `trust` weighs its turn, which may be told from a step passed over."""
    step, is_ramp = leg.step, way.kind == "ramp"
    on = max([leg.likeness(way.street), *(0.75 * leg.likeness(name) for name in way.leads_to)])
    if leg.names:
        is_news = leg.likeness(junction.street) < on
        unnamed = 1.0 if is_ramp and step.ramp else 2.5 + bool(way.street)
        cost = 1.5 - on * (4.0 if is_news else 2.0) if on else unnamed
    else:
        cost = -1.0 if (is_ramp if step.ramp else not way.street) else 0.0 if step.turn and not step.roads else 1.5
    cost -= 2.5 * _is_signed(step, way)
    cost += 1.5 * (step.ramp and not is_ramp) + 1.5 * bool(step.exit and way.exits and step.exit not in way.exits)
    if step.roundabout:
        cost += -0.5 - (step.roundabout_exit == way.exit_count) if way.exit_count else 0.7
    is_bending = is_ramp or way.exit_count
    turn = min(_off_turn(step, junction, way, angle) for angle in (way.angle_deg, way.last_deg))
    turn += 0.1 * _off_turn(step, junction, way, way.angle_deg)
    cost += trust * turn * (0.3 if way.exit_count else 1.0) + _off_course(step, way) * (0.3 if is_bending else 1.0)
    return cost + 2.0 * (way.angle_deg == 180 and step.turn != "around" and step.heading_deg is None)


def _off_turn(step: Step, junction: Junction, way: Way, angle_deg: int) -> float:
    if step.turn == "around":
        return (180 - abs(angle_deg)) / 45
    if step.turn not in ("left", "right"):
        return 0.0 if step.roundabout or step.ramp else (abs(angle_deg) / 90) ** 2
    sense = 1 if step.turn == "right" else -1
    sided, aim = sense * angle_deg, _AIMS_DEG[step.degree]
    if abs(angle_deg) <= FORK_DEG:
        rivals = [
            each for each in junction.ways if each is not way and not each.barred and abs(each.angle_deg) <= FORK_DEG
        ]
        nearest = min(rivals, key=lambda each: abs(each.angle_deg - angle_deg), default=None)
        if nearest and sense * (way.number - nearest.number) > 0:  # ways are listed from left to right
            return 0.0 if step.degree == "slight" or way.kind == "ramp" else max(0.3, (aim - sided) / 90)
        if nearest and sided <= 20:
            return 2.0 + 2.0 * (step.degree != "slight")
    off = abs(turn_deg(aim, sided)) / 90
    return min(5.0, 0.5 * off + off**2 + 1.5 * (-170 < sided < -20))


def _off_course(step: Step, way: Way) -> float:
    if step.heading_deg is None:
        return 0.0
    return (turn_deg(step.heading_deg, 45 * COMPASS.index(way.heading)) / 90) ** 2


def _is_signed(step: Step, way: Way) -> bool:
    if step.exit in way.exits or not (step.signs and way.signs):
        return step.exit in way.exits
    shown = set(plain_words(" ".join(way.signs)))
    return any(set(plain_words(name.text)) <= shown for name in step.signs)


@lru_cache(maxsize=16_384)
def _likeness(street: str, names: tuple[str, ...]) -> float:
    """1 for the very name, and less where only its number or a near name agrees."""
    if not (street and names):
        return 0.0
    labelled = re.fullmatch(r"(.+) \((.+)\)", street)
    name, number = labelled.groups() if labelled else (street, "")
    own = {plain_words(each) for each in (street, name, number)}
    is_exact = [plain_words(each) in own for each in names]
    if is_exact[0]:
        return 1.0
    if any(is_exact):
        return 0.7
    return 0.55 * any(_index(name, number).match(each) for each in names)


@lru_cache(maxsize=4096)
def _index(name: str, number: str) -> RoadNames:
    return RoadNames({1: Road([name], [number] if number else [])})
