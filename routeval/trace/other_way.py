"""A manoeuvre of the winning reading, made in the other direction."""

from collections.abc import Iterator
from dataclasses import replace

from routeval.core.geo import turn_deg
from routeval.network.junctions import JUNCTION_M
from routeval.trace.following import Course, Visit
from routeval.trace.readings import Label, Reader

OTHER_WAY_DEG = 100.0
INTERCHANGE_M = 1000.0  # between the ramps for the two directions


def other_ways(reader: Reader, taken: Label) -> Iterator[Label]:
    if not (taken.first and taken.course) or taken.index < 0 or "misnamed" in taken.repairs:
        return
    arm, view, manoeuvre = taken.first.arm, taken.course.view, taken.course.manoeuvre
    if not (taken.turning and taken.parent and taken.parent.course and taken.left_at):
        if not (back := view.arm(arm.edge ^ 1)).breach:
            first = Visit(back, None, back.length_m - (taken.first.metres if taken.start else arm.length_m))
            is_sided = bool(manoeuvre.side) and manoeuvre.heading_deg is None
            yield replace(
                taken, first=first, repairs=taken.repairs or ("wrong_side",) * is_sided, course=None, evidence=None
            )
        return
    reach_m = INTERCHANGE_M if taken.turning.ramp_m or arm.is_link else JUNCTION_M
    for visit in taken.parent.course.visits():
        if visit.metres > taken.left_at.metres + reach_m:
            break
        if visit.metres >= taken.left_at.metres - reach_m:
            for option in reader.turners[taken.index].options(visit, named=manoeuvre.is_named):
                other = option.turning.arm
                if not other.breach and abs(turn_deg(arm.bearing_deg, other.bearing_deg)) > OTHER_WAY_DEG:
                    # Where the way along the road before was itself a guess, a side told from it cannot be faulted.
                    is_guessed = {"jump", "vague"} & set(
                        taken.parent.repairs
                    ) and taken.parent.course.manoeuvre.heading_deg is None
                    yield reader.follow(taken.parent, visit, option._replace(repairs=()) if is_guessed else option)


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
