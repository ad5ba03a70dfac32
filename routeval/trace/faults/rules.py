"""The rules of the road: one-ways, closed streets and banned turns."""

from collections.abc import Iterator
from itertools import takewhile

from routeval.core.geo import bearing_deg, compass_word, length_words, turn_deg
from routeval.core.result import Severity
from routeval.core.step import Span
from routeval.network.index import AGAINST, RoadClass
from routeval.network.spelling import as_ref
from routeval.trace import records as r
from routeval.trace.faults.manoeuvres import CLEARLY_BESIDE_M, with_travel
from routeval.trace.path import Stretch, Visit, metres_of
from routeval.trace.survey import UNSEEN_M, Fault, Survey

BREAK_M = 1000.0  # of driving against the rules; less where that is much of the trip
AT_THE_DOOR_M = 200.0
TWIN_M = 200.0
_WHO = {"drive": "cars", "bike": "bicycles", "walk": "walkers", "none": "all traffic"}


def rule_faults(survey: Survey, before: Stretch | None, index: int) -> Iterator[Fault]:
    stretch = survey.stretches[index]
    for repair in (r.WRONG_WAY, r.NO_ACCESS, r.BANNED_TURN):
        visits = [visit for visit in stretch.visits if visit.repairs & repair] if stretch.repairs & repair else []
        following = survey.stretches[index + 1 : index + 2]
        if not visits or _goes_on_with(survey, before, stretch, visits, repair):
            continue
        if following and _is_drawn_into(stretch, following[0], repair):
            continue
        point = stretch.line[0] if visits[0] is stretch.visits[0] else survey.tail(visits[0].edge)
        road, metres = survey.longest_road(visits), metres_of(visits) + _carried_on_m(survey, index, repair)
        severity: Severity = "local" if metres < min(BREAK_M, max(0.65 * BREAK_M, survey.trip_m / 3)) else "break"
        span = with_travel(stretch.move) if severity == "break" else None
        if repair == r.BANNED_TURN:
            message = f"the turn onto {survey.road(stretch)} is banned here"
            yield survey.fault("banned_turn", "local", message, index, point)
        elif repair == r.WRONG_WAY:
            lawful = compass_word(bearing_deg(survey.tail(visits[0].edge ^ 1), survey.tail(visits[0].edge)))
            extent = f"; this goes {length_words(metres)} against it" if metres > UNSEEN_M else ""
            severity = "note" if _is_harmless(survey, before, index, visits) else severity
            message = f"{road} is one-way {lawful}bound here{extent}"
            yield survey.fault("wrong_way", severity, message, index, point, span=span)
        elif any(visit.edge >> 1 in survey.ground.closed for visit in visits):
            yield survey.fault(
                "no_access", severity, f"{road} is closed", index, point, span=_naming(survey, index, visits)
            )
        else:
            severity = "note" if metres < AT_THE_DOOR_M and _at_the_door(survey, visits) else severity
            message = f"{road} is closed to {_WHO[survey.mode]} here"
            yield survey.fault("no_access", severity, message, index, point, span=span)


def twin_faults(survey: Survey, index: int) -> Iterator[Fault]:
    """ "Oak Street (Route 9)", traced by its number alone along the other street of a one-way pair."""
    stretch, streets, roads = survey.stretches[index], survey.streets, survey.ground.names.roads
    names = [name for name in stretch.move.step.roads if name.road_like and not as_ref(name.text)]
    if len(names) != 1 or len(stretch.move.step.roads) < 2 or survey.mode != "drive" or stretch.repairs:
        return
    named = {road for road, cost in roads.match(names[0].text).items() if cost < 1.0}
    driven = [visit for visit in stretch.on_road if survey.family(visit.edge)[0]]
    if metres_of(driven) < AT_THE_DOOR_M or any(visit.road in named for visit in stretch.visits):
        return
    middle = driven[len(driven) // 2].edge
    beside = [
        s
        for s in survey.network.segments_near(survey.tail(middle), TWIN_M).tolist()
        if streets.segment_road[s] in named
    ]
    along = [
        edge
        for edge in (2 * segment + end for segment in beside for end in (0, 1))
        if abs(turn_deg(float(streets.edge_bearing[middle]), float(streets.edge_bearing[edge]))) < 30
    ]
    against = [edge for edge in along if streets.edge_rules[edge] & AGAINST["drive"]]
    if len(against) > 0.7 * len(along):
        lawful = compass_word(float(streets.edge_bearing[against[0] ^ 1]))
        message = f"{names[0].text} is one-way {lawful}bound here; the way is {survey.longest_road(driven)}"
        severity: Severity = "local" if metres_of(driven) < BREAK_M else "break"
        yield survey.fault("wrong_way", severity, message, index, stretch.line[0])


def _naming(survey: Survey, index: int, visits: list[Visit]) -> Span | None:
    """The words that send the reader over this stretch, where a step names it in passing: "cross Oak Bridge"."""
    move, taken = survey.stretches[index].move, {visit.road for visit in visits}
    names = (clue.name for clue in move.clues if clue.role == "pass" and clue.name and clue.name.proper)
    named = (name for name in names if taken & survey.ground.names.roads.match(name.text).keys())
    return next((move.span_at(name.span[0]) for name in named), None)


def _goes_on_with(survey: Survey, before: Stretch | None, stretch: Stretch, visits: list[Visit], repair: int) -> bool:
    """Whether this only finishes a slip that was reported where it began."""
    if before is None or visits[0] is not stretch.visits[0] or not before.visits[-1].repairs & repair:
        return False
    if _is_drawn_into(before, stretch, repair):
        return False
    same_road = survey.longest_road(before.visits[-1:]) == survey.longest_road(visits)
    same_road |= not stretch.move.step.is_manoeuvre and not stretch.repairs & r.JUMP
    reported = metres_of([visit for visit in before.visits if visit.repairs & repair]) > UNSEEN_M
    return reported and (same_road or metres_of(visits) < AT_THE_DOOR_M / 2)


def _is_drawn_into(before: Stretch, stretch: Stretch, repair: int) -> bool:
    """Whether a step that began lawfully ends on the wrong carriageway only to meet the next, which is at fault."""
    if (
        repair != r.WRONG_WAY
        or not stretch.visits
        or not stretch.visits[0].repairs & before.visits[-1].repairs & repair
    ):
        return False
    lawful = [visit for visit in before.on_road if not visit.repairs & repair]
    against = [visit for visit in stretch.visits if visit.repairs & repair]
    return metres_of(lawful) > before.length_m / 2 and metres_of(against) > AT_THE_DOOR_M and stretch.move.is_named


def _carried_on_m(survey: Survey, index: int, repair: int) -> float:
    """How far the next step carries on with the same slip."""
    before, *after = survey.stretches[index : index + 2]
    visits = list(takewhile(lambda visit: visit.repairs & repair, after[0].visits)) if after else []
    return metres_of(visits) if visits and _goes_on_with(survey, before, after[0], visits, repair) else 0.0


def _is_harmless(survey: Survey, before: Stretch | None, index: int, visits: list[Visit]) -> bool:
    """A few metres inside a junction, or the loop of the grounds that the trip starts in."""
    stretch = survey.stretches[index]
    if before is None and survey.start.place.radius_m >= AT_THE_DOOR_M and _at_the_door(survey, visits):
        return True
    # The route ends as soon as it is there, so a last turn into a one-way counts however little of it is driven.
    is_last = stretch.visits[-1] is visits[-1] and not any(later.visits for later in survey.stretches[index + 1 :])
    turned_into = is_last and before is not None and stretch.move.step.turn in ("left", "right")
    return metres_of(visits) <= UNSEEN_M and not turned_into


def _at_the_door(survey: Survey, visits: list[Visit]) -> bool:
    if any(survey.streets.segment_class[visit.edge >> 1] == RoadClass.MOTORWAY for visit in visits):
        return False
    ends = [survey.tail(visit.edge ^ end) for visit in visits for end in (0, 1)]
    return any(all(site.beyond_m(point) < CLEARLY_BESIDE_M for point in ends) for site in (survey.start, survey.end))
