"""A manoeuvre of the winning reading, made in the other direction."""

from collections.abc import Iterator
from dataclasses import replace

from routeval.core.geo import turn_deg
from routeval.network.junctions import FORK_DEG, JUNCTION_M
from routeval.trace.following import Course, Visit
from routeval.trace.readings import Label, Reader
from routeval.trace.turning import WRONG_SIDE

OTHER_WAY_DEG = 100.0
INTERCHANGE_M = 1000.0  # between the ramps for the two directions


def other_ways(reader: Reader, taken: Label) -> Iterator[Label]:
    if not (taken.first and taken.course) or taken.index < 0 or "misnamed" in taken.repairs:
        return
    arm, manoeuvre, parent, turning = taken.first.arm, taken.course.manoeuvre, taken.parent, taken.turning
    is_sided = bool(manoeuvre.side) and manoeuvre.heading_deg is None
    if not (turning and parent and parent.course and taken.left_at):
        if not (back := taken.course.view.arm(arm.edge ^ 1)).breach:
            first = Visit(back, None, back.length_m - (taken.first.metres if taken.start else arm.length_m))
            repairs = taken.repairs or (WRONG_SIDE if is_sided else ())
            yield replace(taken, first=first, repairs=repairs, course=None, evidence=None)
        return
    # Where the way along the road before was itself a guess, a side told from it cannot be faulted.
    is_guessed = {"jump", "vague"} & set(parent.repairs) and parent.course.manoeuvre.heading_deg is None
    was_plain = is_sided and not taken.repairs and manoeuvre.side * turning.last_deg > FORK_DEG
    reach_m = INTERCHANGE_M if turning.ramp_m or arm.is_link else JUNCTION_M
    for visit in parent.course.visits():
        if visit.metres > taken.left_at.metres + reach_m:
            break
        if visit.metres < taken.left_at.metres - reach_m:
            continue
        for option in reader.turners[taken.index].options(visit, named=manoeuvre.is_named):
            other = option.turning
            if not other.arm.breach and abs(turn_deg(arm.bearing_deg, other.arm.bearing_deg)) > OTHER_WAY_DEG:
                is_opposite = was_plain and manoeuvre.side * other.last_deg < 0 and other.via == turning.via
                repairs = () if is_guessed else option.repairs or (WRONG_SIDE if is_opposite else ())
                yield reader.follow(parent, visit, option._replace(repairs=repairs))


def as_told(reader: Reader, mended: Label) -> Course | None:
    """Where a reader goes who obeys the side or heading that this label mends, if there is such a way."""
    heading = reader.manoeuvre(mended.index).heading_deg
    for label in other_ways(reader, mended):
        assert label.first
        if heading is None:
            obeys = "wrong_side" not in label.repairs or not label.turning
        else:
            obeys = abs(turn_deg(heading, label.first.arm.bearing_deg)) < 90
        if obeys and (opened := reader.open(label)):
            return opened[0]
    return None
