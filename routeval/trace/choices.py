"""Whether the words settle which way a stranger would go."""

import math
from typing import Literal

from routeval.core.geo import bearing_deg, turn_deg
from routeval.network.index import RoadClass
from routeval.network.junctions import JUNCTION_M, VIEW_M, turnings
from routeval.network.view import Arm, StreetView
from routeval.trace.arrival import SIGNS_M
from routeval.trace.following import STRAIGHT_DEG
from routeval.trace.lookup import Target
from routeval.trace.mapped import MappedPlace
from routeval.trace.marks import Mark
from routeval.trace.other_way import OTHER_WAY_DEG
from routeval.trace.stretches import Stretch

# "only_way": there is nothing to choose. "false_cue": the one thing to go by is not there.
Choice = Literal["only_way", "settled", "open", "false_cue"]


def choice_at(stretch: Stretch, start: MappedPlace, destination: MappedPlace, *, is_last: bool) -> Choice:
    manoeuvre, step = stretch.manoeuvre, stretch.manoeuvre.step
    if _is_no_exit(stretch) or _is_left_to_luck(stretch, is_last=is_last):
        return "open"
    is_told = manoeuvre.is_directed or step.roundabout_exit or step.exit
    if is_told or step.becomes or step.turn == "around":
        return "settled"
    if not has_other_way(stretch) or _keeps_its_heading(stretch):
        return "only_way"
    if stretch.start and not is_last and start.beyond_m(stretch.end) < JUNCTION_M:
        return "settled"
    seen = destination.beyond_m(stretch.begin) if is_last else math.dist(stretch.begin, stretch.end)
    says_nothing = step.turn == "either" and not manoeuvre.is_named
    if seen <= VIEW_M - destination.place.radius_m * is_last / 2 and (is_last or not says_nothing):
        return "settled"
    assert stretch.label and stretch.label.evidence
    marks = stretch.label.evidence.marks(stretch.visits[-1])
    verdicts = {
        _guides(stretch, target, marks.get((part, index), ()), destination)
        for part, targets in enumerate(manoeuvre.targets)
        for index, target in enumerate(targets)
    }
    if "settled" in verdicts or (manoeuvre.back and manoeuvre.is_named) or (step.signs and _is_signposted(stretch)):
        return "settled"
    return "false_cue" if verdicts == {"false_cue"} else "open"


def has_other_way(stretch: Stretch) -> bool:
    """Whether the reader could as lawfully have set off in another direction."""
    label, manoeuvre = stretch.label, stretch.manoeuvre
    assert label and label.first
    view, arm, turning = stretch.view, label.first.arm, label.turning
    if not (turning and label.left_at) or (label.parent and label.parent.index < 0):
        behind_m = arm.length_m - label.first.metres
        return not view.arm(arm.edge ^ 1).breach and _runs_on(view, view.arm(arm.edge ^ 1), behind_m)
    if not manoeuvre.is_named:
        return manoeuvre.step.turn == "either" and not manoeuvre.step.ramp and len(view.onward(label.left_at.arm)) > 1
    merges = turning.ramp_m and not turning.circled and abs(turning.last_deg) < STRAIGHT_DEG and turning.ramp_m > VIEW_M
    if (
        merges
        or (turning.circled and manoeuvre.step.roundabout)
        or arm.is_link
        or arm.is_roundabout
        or (abs(turning.angle_deg) < STRAIGHT_DEG and not turning.ramp_m)
    ):
        return False
    for visit in label.left_at.trail():
        if not 0 <= label.left_at.metres - visit.metres <= JUNCTION_M:
            break
        for other in turnings(view, visit.arm):
            is_rival = other.arm.road in manoeuvre.roads and not other.arm.breach and not other.arm.is_roundabout
            is_near = other.ramp_m <= turning.ramp_m + VIEW_M and abs(other.angle_deg) < 165
            is_opposed = abs(turn_deg(arm.bearing_deg, other.arm.bearing_deg)) > OTHER_WAY_DEG
            if is_rival and is_near and is_opposed and _runs_on(view, other.arm, other.arm.length_m):
                return True
    return False


def _is_left_to_luck(stretch: Stretch, *, is_last: bool) -> bool:
    """Whether a way with no name is a bare heading after vague words, or a long "park, then walk there"."""
    manoeuvre = stretch.manoeuvre
    if manoeuvre.roads or manoeuvre.names or manoeuvre.step.is_manoeuvre:
        return False
    if manoeuvre.heading_deg is not None:
        leads_to_a_street = any(target.roads for targets in manoeuvre.targets for target in targets)
        return bool(manoeuvre.vague) and not (is_last or leads_to_a_street) and stretch.start is None
    return is_last and manoeuvre.back and stretch.length_m > SIGNS_M


def _is_no_exit(stretch: Stretch) -> bool:
    """Whether "take the exit" was made at a plain street corner, of which one is as good as another."""
    manoeuvre, label = stretch.manoeuvre, stretch.label
    if not (manoeuvre.step.ramp and label and label.turning and label.left_at) or manoeuvre.roads or manoeuvre.side:
        return False
    arms = label.left_at.arm, *label.turning.via, label.turning.arm
    return all(arm.is_street and arm.road_class > RoadClass.TRUNK and not arm.is_roundabout for arm in arms)


def _keeps_its_heading(stretch: Stretch) -> bool:
    """Whether it only names the road that "walk north" has set the reader on."""
    course = stretch.label.parent.course if stretch.label and stretch.label.parent else None
    if (
        course is None
        or course.manoeuvre.is_named
        or course.manoeuvre.heading_deg is None
        or stretch.manoeuvre.step.turn
    ):
        return False
    return abs(turn_deg(course.manoeuvre.heading_deg, bearing_deg(stretch.begin, stretch.end))) < STRAIGHT_DEG


def _runs_on(view: StreetView, arm: Arm, metres: float) -> bool:
    """Whether its road goes on for more than a stub. `metres` of it are counted already."""
    while metres < JUNCTION_M:
        ahead = [other for other, angle in view.onward(arm) if not other.breach and abs(angle) < OTHER_WAY_DEG]
        same = [other for other in ahead if other.road == arm.road or view.is_same_road(other.road, arm.road)]
        if not same:
            return False
        arm = same[0]
        metres += max(arm.length_m, 1.0)
    return True


def _guides(stretch: Stretch, target: Target, met: tuple[Mark, ...], destination: MappedPlace) -> Choice:
    """What one clue does for a stranger who must choose a way."""
    clue, name = target.clue, target.clue.name
    if name is None:
        return "open"
    if any(mark.first_m <= VIEW_M for mark in met):
        return "settled"
    if name.proper and destination.is_called(name.text):
        return "settled" if _is_signposted(stretch) else "open"
    if not name.proper and not target.roads:  # "toward the river", "with the sea on your right"
        return (
            "settled" if stretch.manoeuvre.is_named and (clue.role != "pass" or clue.side or name.generic) else "open"
        )
    if target.spots:
        ahead = [
            spot
            for spot in target.spots[:3]
            if math.dist(stretch.end, spot.point) < math.dist(stretch.begin, spot.point)
        ]
        is_findable = clue.role == "toward" or any(spot.is_known for spot in ahead)
        return ("settled" if is_findable else "open") if ahead or met else "false_cue"
    if target.roads or name.road_like:
        return "open" if met or (target.roads and clue.role == "toward") else "false_cue"
    # It may be a town beyond the map's edge, or the map may lack places.
    return "settled" if _is_signposted(stretch) or "places" in stretch.network.lacks else "false_cue"


def _is_signposted(stretch: Stretch) -> bool:
    arms = (visit.arm for visit in stretch.visits)
    return any(arm.road_class <= RoadClass.TRUNK or stretch.network.roads[arm.road].refs for arm in arms)
