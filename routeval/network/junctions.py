"""The ways on from the end of an arm that need no words of their own."""

import heapq
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple
from weakref import WeakKeyDictionary

from routeval.core.geo import turn_deg
from routeval.network.index import NodeFlag, RoadClass
from routeval.network.view import Arm, StreetView

VIEW_M = 150.0  # how far off a place or a street can be seen
JUNCTION_M = 45.0  # corners this close are one junction
UNNAMED_M = 150.0  # of an unnamed lane that a traveller takes without being told
RAMP_M = 3000.0
MAX_TURNINGS = 150
FORK_DEG = 60.0
HAIRPIN_DEG = 125.0


class Turning(NamedTuple):
    """A way onto `arm` that needs no words of its own: at once, across the junction, by a ramp or a roundabout."""

    arm: Arm
    via: tuple[Arm, ...]
    angle_deg: float  # from the arm arrived by to `arm`; right is positive
    first_deg: float  # the turn onto the first arm of the way
    last_deg: float  # and that onto `arm`
    street_m: float  # how much of `via` is neither ramp nor roundabout
    ramp_m: float
    circled: bool  # it leaves a roundabout
    exits: tuple[int, int]  # which exit of that it is: counting streets alone, and counting every arm

    @property
    def first(self) -> Arm:
        return self.via[0] if self.via else self.arm


_KNOWN: WeakKeyDictionary[StreetView, dict[tuple[int, float], list[Turning]]] = WeakKeyDictionary()


def turnings(view: StreetView, arm: Arm, jog_m: float = JUNCTION_M) -> list[Turning]:
    """Nearest first, by at most `jog_m` of named street. A turning's last arm may be unlawful; the way to it is not."""
    known = _KNOWN.get(view) or _KNOWN.setdefault(view, {})
    if (found := known.get((arm.edge, jog_m))) is None:
        found = known[arm.edge, jog_m] = list(_search(view, arm, jog_m))
    return found


def fork_side(view: StreetView, arrived_by: Arm, taken: Arm) -> int:
    """-1 if this is the left branch of a fork, 1 if it is the right, and 0 if there is no fork."""
    angle = turn_deg(arrived_by.arriving_deg, taken.bearing_deg)
    rivals = [
        (abs(other_deg - angle), other_deg, other)
        for other, other_deg in view.onward(arrived_by)
        if other is not taken
        and not other.breach
        and (other.is_street or other.is_link or not (taken.is_street or other.is_pavement))
        and abs(other_deg - angle) < 1.5 * FORK_DEG
    ]
    if not rivals:
        return 0
    _, rival_deg, _ = min(rivals, key=lambda rival: rival[0])
    return 1 if angle > rival_deg else -1


def _search(view: StreetView, origin: Arm, jog_m: float) -> Iterator[Turning]:
    order, seen = count(), {origin.edge, origin.edge ^ 1}
    queue = [(0.0, next(order), turning) for turning in _first_turnings(view, origin)]
    while queue and len(seen) < MAX_TURNINGS:
        metres, _, turning = heapq.heappop(queue)
        arm = turning.arm
        if arm.edge in seen:
            continue
        seen.add(arm.edge)
        yield turning
        if _leads_on(turning, jog_m):
            for further in _further_turnings(view, origin, turning):
                heapq.heappush(queue, (metres + arm.length_m, next(order), further))


def _first_turnings(view: StreetView, origin: Arm) -> Iterator[Turning]:
    onward = view.onward(origin)
    is_mini = origin.head_flags & int(NodeFlag.MINI_ROUNDABOUT)
    for arm, angle in onward:
        exits = (0, 0)
        if is_mini:
            sense = -1 if origin.head_flags & int(NodeFlag.CLOCKWISE) else 1
            passed = [other for other, other_deg in onward if sense * other_deg > sense * angle]
            exits = 1 + sum(other.is_street and not other.breach for other in passed), 1 + len(passed)
        circled = bool(is_mini) or (origin.is_roundabout and not arm.is_roundabout)
        yield Turning(arm, (), angle, angle, angle, 0.0, 0.0, circled, exits)


def _leads_on(turning: Turning, jog_m: float) -> bool:
    arm = turning.arm
    if arm.breach or arm.gated or (arm.is_roundabout and turning.circled):
        return False
    if arm.is_link or arm.is_roundabout:
        return turning.ramp_m + arm.length_m <= RAMP_M
    is_lane = not arm.road and arm.road_class <= RoadClass.STREET
    return turning.street_m + arm.length_m <= (UNNAMED_M if is_lane else jog_m if arm.is_street else JUNCTION_M)


def _further_turnings(view: StreetView, origin: Arm, turning: Turning) -> Iterator[Turning]:
    through = turning.arm
    is_ramp = through.is_link or through.is_roundabout
    street_m = turning.street_m + (0.0 if is_ramp else through.length_m)
    ramp_m = turning.ramp_m + (through.length_m if is_ramp else 0.0)
    onward, (streets, every) = view.onward(through), turning.exits
    exits = [arm for arm, _ in onward if through.is_roundabout and not arm.is_roundabout and not arm.is_pavement]
    lawful = [arm for arm in exits if not arm.breach]
    passed = streets + any(arm.is_street or arm.is_link for arm in lawful), every + len(lawful)
    for arm, last_deg in onward:
        if abs(last_deg) > HAIRPIN_DEG and not (through.is_link or through.is_roundabout):
            continue
        leaves = through.is_roundabout and not arm.is_roundabout
        counted = (streets + 1, every + max(1, len(lawful))) if leaves else passed
        angle = turn_deg(origin.arriving_deg, arm.bearing_deg)
        via = (*turning.via, through)
        yield Turning(
            arm, via, angle, turning.first_deg, last_deg, street_m, ramp_m, turning.circled or leaves, counted
        )
