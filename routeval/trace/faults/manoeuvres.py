"""Faults of one step: the wrong side or exit, and the rules of the road."""

import math
from collections.abc import Iterator

from routeval.geo import bearing_deg, compass_word, length_words, turn_deg
from routeval.network.index import RoadClass
from routeval.results.model import Severity
from routeval.steps.model import Span
from routeval.trace import records as r
from routeval.trace.moves import Move
from routeval.trace.path import Stretch, Visit
from routeval.trace.survey import TOWN_M, UNSEEN_M, Fault, Survey

BREAK_M = 1000.0  # of driving against the rules; less where that is much of the trip
AT_THE_DOOR_M = 200.0
CLEARLY_BESIDE_M = 60.0
EXIT_SERVES_M = 800.0
ONE_STEP_CHARACTERS = 170


def side_faults(survey: Survey, before: Stretch | None, index: int) -> Iterator[Fault]:
    stretch = survey.stretches[index]
    move, said = stretch.move, stretch.move.step.turn
    other = "left" if said == "right" else "right"
    if before is None and _leaves_by_the_other_side(survey, stretch):
        message = f"from {survey.start.name} the turn onto {survey.road(stretch)} is {other}, not {said}"
        yield survey.fault("wrong_side", "local", message, index, stretch.line[0])
    if not stretch.repairs & (r.WRONG_HEADING | r.WRONG_SIDE | r.U_TURN):
        return
    road = survey.road(stretch)
    entry = survey.tail(stretch.on_road[0].edge) if before else stretch.line[0]
    if stretch.repairs & r.WRONG_HEADING and move.heading_deg is not None:
        onward = stretch.line[-1] if stretch.length_m > UNSEEN_M else survey.tail(stretch.on_road[-1].edge ^ 1)
        told, actual = (
            compass_word(move.heading_deg),
            compass_word(bearing_deg(survey.tail(stretch.on_road[0].edge), onward)),
        )
        gained = math.dist(entry, survey.end.point) - math.dist(stretch.line[-1], survey.end.point)
        if gained > max(1000.0, 0.35 * survey.trip_m):
            message = f"{told} on {road} leads away from {survey.end.name}; the way is {actual}"
            yield survey.fault("reversed", "break", message, index, entry, span=_with_travel(move))
        else:
            yield survey.fault("wrong_side", "local", f"the way along {road} is {actual}, not {told}", index, entry)
    elif stretch.repairs & r.WRONG_SIDE:
        # Someone who has the road before the wrong way round has this turn mirrored too: that is one slip.
        mirrored = before is not None and before.repairs & r.WRONG_HEADING
        yield survey.fault(
            "wrong_side", "note" if mirrored else "local", f"the turn onto {road} is {other}, not {said}", index, entry
        )
    elif stretch.repairs & r.U_TURN:
        point = survey.tail(next(visit.edge for visit in stretch.visits if visit.repairs & r.U_TURN))
        yield survey.fault(
            "wrong_side", "local", f"this leads the wrong way along {road}, and needs a U-turn", index, point
        )


def _leaves_by_the_other_side(survey: Survey, stretch: Stretch) -> bool:
    """Coming out of a place and turning right puts the place on the right."""
    step, line = stretch.move.step, stretch.line
    if (
        step.turn not in ("left", "right")
        or step.degree == "slight"
        or stretch.move.heading_deg is not None
        or stretch.repairs
    ):
        return False
    onward = next((point for point in line if math.dist(point, line[0]) > 2 * CLEARLY_BESIDE_M), None)
    if onward is None or math.dist(survey.start.point, line[0]) < CLEARLY_BESIDE_M:
        return False
    angle = turn_deg(bearing_deg(survey.start.point, line[0]), bearing_deg(line[0], onward))
    return 60 < (angle if step.turn == "left" else -angle) < 120


def _with_travel(move: Move) -> Span:
    """The manoeuvre's words, with those that send the reader along it."""
    start, (later, end) = move.spans[0][0], move.spans[:2][-1]
    return (
        (start, min(end, start + ONE_STEP_CHARACTERS)) if later - start < 0.8 * ONE_STEP_CHARACTERS else move.spans[0]
    )


def exit_faults(survey: Survey, skipped: list[int], index: int) -> Iterator[Fault]:
    stretch = survey.stretches[index]
    step = stretch.move.step
    told = [i for i in (*skipped, index) if survey.stretches[i].move.step.exit]
    if told and (number := _exit_taken(survey, stretch.visits)):
        said = survey.stretches[told[0]].move.step.exit
        taken = survey.ground.names.signs.with_exit(number)
        if stretch.repairs & r.WRONG_EXIT or (
            told[0] != index and not taken & survey.ground.names.signs.with_exit(said or "")
        ):
            yield survey.fault("wrong_exit", "local", f"the exit is {number}, not {said}", told[0], stretch.line[0])
            return
    if stretch.repairs & r.WRONG_COUNT:
        message = f"{survey.road(stretch)} is not exit {step.roundabout_exit} of this roundabout"
        yield survey.fault("wrong_exit", "local", message, index, survey.tail(stretch.on_road[0].edge))
    for i in (*skipped, index):
        yield from _wrong_sign(survey, i, stretch)


def _exit_taken(survey: Survey, visits: list[Visit]) -> str | None:
    signs = (survey.network.signs[survey.streets.edge_sign[visit.edge]] for visit in visits[:40])
    return next((sign.exits[0] for sign in signs if sign.exits), None)


def _wrong_sign(survey: Survey, index: int, stretch: Stretch) -> Iterator[Fault]:
    """ "The Oak Street exit" is wrong where the ramp neither is signed for Oak Street nor comes near it."""
    move, names = survey.stretches[index].move, survey.ground.names
    if not move.step.ramp or move.is_named or move.step.exit or not move.step.signs or not move.step.signs[0].road_like:
        return
    name = move.step.signs[0]
    roads = [road for road, cost in names.roads.match(name.text).items() if cost < 1.1]
    signed = {int(survey.streets.edge_sign[visit.edge]) for visit in stretch.visits}
    if not roads or signed & names.signs.saying(name.text):
        return
    ramp = [visit for visit in stretch.visits if visit.phase != r.RENAMED]
    ends = [survey.tail(ramp[0].edge), survey.tail(ramp[-1].edge ^ 1), stretch.line[-1]]
    closest = min(survey.closest_m(roads, point) for point in ends)
    if closest > EXIT_SERVES_M:
        message = f"the exit here is not for {name.text}, which is {length_words(closest)} away"
        yield survey.fault(
            "wrong_exit", "local" if closest < TOWN_M / 1.5 else "break", message, index, stretch.line[0]
        )


def distance_faults(survey: Survey, index: int) -> Iterator[Fault]:
    """A loose distance beside a named turn is no fault; one so far out that the reader would not be looking is."""
    around = survey.stretches[max(0, index - 1) : index + 2]
    stretch = survey.stretches[index]
    move, said, actual = stretch.move, stretch.move.distance_m, stretch.length_m
    if (
        said is None
        or around[-1] is stretch
        or not all(s.visits and s.move.is_named and not s.move.optional for s in around)
    ):
        return
    if any(s.repairs for s in around) or around[-1].move.vague or move.step.becomes or around[-1].move.step.becomes:
        return
    shared = sum(
        s.length_m for s in around if s.move.step.item == move.step.item or s.move.matches.keys() & move.matches.keys()
    )  # a list item's length may be of all of it
    if said > 4 * shared + 1000 or (actual > 2.2 * said + 1500 and not move.at_least):
        span = next((span for span in move.spans if span[0] <= move.extent_at < span[1]), move.spans[0])
        message = f"{survey.road(around[-1])} comes after {length_words(actual)} of {survey.road(stretch)}, not {length_words(said)}"
        yield survey.fault("wrong_distance", "local", message, index, stretch.line[-1], span=span)


def rule_faults(survey: Survey, before: Stretch | None, index: int) -> Iterator[Fault]:
    stretch = survey.stretches[index]
    for repair in (r.WRONG_WAY, r.NO_ACCESS, r.BANNED_TURN):
        if not stretch.repairs & repair:
            continue
        visits = [visit for visit in stretch.visits if visit.repairs & repair]
        point = stretch.line[0] if visits[0] is stretch.visits[0] else survey.tail(visits[0].edge)
        if repair == r.BANNED_TURN:
            yield survey.fault(
                "banned_turn", "local", f"the turn onto {survey.road(stretch)} is banned here", index, point
            )
            continue
        road, metres = survey.longest_road(visits), sum(visit.length_m for visit in visits)
        carried_on = (
            before is not None
            and before.visits[-1].repairs & visits[0].repairs & repair
            and visits[0] is stretch.visits[0]
        )
        if (
            carried_on
            and before
            and survey.longest_road(before.visits[-1:]) == road
            and sum(v.length_m for v in before.visits if v.repairs & repair) > UNSEEN_M
        ):
            continue  # one slip, already reported where it began
        severity: Severity = "local" if metres < min(BREAK_M, max(0.65 * BREAK_M, survey.trip_m / 3)) else "break"
        span = _with_travel(stretch.move) if severity == "break" else None
        if repair == r.WRONG_WAY:
            lawful = compass_word(bearing_deg(survey.tail(visits[0].edge ^ 1), survey.tail(visits[0].edge)))
            message = f"{road} is one-way {lawful}bound here; this goes {length_words(metres)} against it"
            is_last = stretch.visits[-1] is visits[-1] and not any(
                later.visits for later in survey.stretches[index + 1 :]
            )
            turned_into = is_last and before is not None and stretch.move.step.turn in ("left", "right")
            in_grounds = (
                before is None and survey.start.place.radius_m >= AT_THE_DOOR_M and _at_the_door(survey, visits)
            )
            yield survey.fault(
                "wrong_way",
                severity if (metres > UNSEEN_M or turned_into) and not in_grounds else "note",
                message,
                index,
                point,
                span=span,
            )
        elif any(visit.edge >> 1 in survey.ground.closed for visit in visits):
            yield survey.fault("no_access", severity, f"{road} is closed", index, point)
        else:
            who = {"drive": "cars", "bike": "bicycles", "walk": "walkers", "none": "all traffic"}[survey.mode]
            severity = "note" if metres < AT_THE_DOOR_M and _at_the_door(survey, visits) else severity
            yield survey.fault("no_access", severity, f"{road} is closed to {who} here", index, point, span=span)


def _at_the_door(survey: Survey, visits: list[Visit]) -> bool:
    if any(survey.streets.segment_class[visit.edge >> 1] == RoadClass.MOTORWAY for visit in visits):
        return False
    ends = [survey.tail(visit.edge ^ end) for visit in visits for end in (0, 1)]
    return any(all(site.beyond_m(point) < CLEARLY_BESIDE_M for point in ends) for site in (survey.start, survey.end))
