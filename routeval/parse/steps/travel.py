"""Which way a step goes and where it ends: headings, distances, counts, features of the road, and arrival."""

from dataclasses import replace
from typing import cast

from routeval.core.geo import COMPASS
from routeval.core.step import Clue, Count, Feature, Step
from routeval.parse.steps.cue import Cue
from routeval.parse.steps.draft import SIDES, Draft
from routeval.parse.steps.manoeuvres import read_turn


def read_heading(d: Draft, cue: Cue) -> None:
    degrees, step = 45.0 * COMPASS.index(cue.detail), d.own
    if d.remark:
        return
    is_another = step is not None and step.heading_deg not in (None, degrees) and (step.has_travel or not d.in_clause)
    is_another |= d.is_sealed and d.names_later and d.led_by != "follow"
    is_told = step is not None and bool(step.clues or (step.roads and d.road_next))
    is_another |= is_told and not d.in_clause and d.names_later and d.joined_by in ("and", "then")
    if step is None or is_another or id(step) in d.remarks or (d.lead_in is not None and step.has_ended):
        step = d.begin(cue)
    if step.heading_deg is None:
        step.heading_deg = degrees
    d.moving, d.role = True, d.role if d.role == "road" else None
    d.extend(step, cue)


def read_distance(d: Draft, cue: Cue) -> None:
    if d.role in ("after", "at"):
        d.role = None
        if not (d.turned or d.acts_later) and d.steps and d.steps[-1].distance_m:
            return  # it tells the last step's length again
        step = d.leg_before(cue)
    elif d.moving:
        step = d.current(cue)
        if step.distance_m is not None and not d.in_clause and d.joined_by in ("and", "then"):
            step = d.begin(cue)
    elif not d.steps or (d.steps[-1].distance_m and d.steps[-1].item == d.item):
        return
    else:
        step = d.current(cue) if d.own and not d.remark else d.sight(cue)
    step.distance_m = step.distance_m or cue.value


def read_count(d: Draft, cue: Cue) -> None:
    unit = d.counted if cue.detail == "same" else cue.detail
    count: Count = replace(cue.value, unit=unit, passing=d.role in ("pass", "cross", "through", "after"))

    def is_uncounted(step: Step) -> bool:
        is_told_again = count.ordinal and step.count == count
        return is_told_again or (step.count is None and not any(clue.feature for clue in step.clues))

    if unit in SIDES:
        read_turn(d, Cue(f"turn.{unit}", cue.start, cue.end))
        d.leg_before(cue, is_uncounted).count = replace(count, passing=False)
        return
    d.counted = unit
    if d.remark and d.role == "at":
        return  # it places a sight
    if d.role == "after" and unit == "block":
        count = replace(count, passing=False)
    if d.role == "before":
        feature = cast(Feature, "junction" if unit == "block" else unit)
        (d.current(cue) if d.in_clause else d.leg_before(cue)).clues.append(Clue("toward", feature=feature))
    elif d.role in ("after", "at") or (d.turned and d.role in ("road", None) and count.ordinal):
        if not (
            d.role == "after" and (d.placed or d.listed == "at")
        ):  # "at the second light, after the first" counts once
            d.leg_before(cue, is_uncounted).count = count
    elif d.moving or d.role == "end" or (d.steps and not d.remark and d.role != "seen"):
        step = d.current(cue)
        (step if is_uncounted(step) else d.begin(cue)).count = count
    elif d.remark and unit == "block" and not count.ordinal and d.steps and not d.steps[-1].has_ended:
        d.sight(cue).count = count  # "it is two blocks ahead"
    d.listed, d.role = d.role, d.role if d.role == "at" else None


def read_feature(d: Draft, cue: Cue) -> None:
    feature, role = cue.detail, d.role
    d.counted = {"light": "light", "stop_sign": "stop_sign", "junction": "block"}.get(feature, d.counted)
    if feature == "roundabout" and d.turned:
        d.extend(d.steps[-1], cue).roundabout = True
    elif feature == "roundabout" and role in ("at", "road", "bare", None) and not d.remark:
        d.roundabout, d.lead_in = True, d.clause_start if d.lead_in is None else d.lead_in
    elif role == "at" and not d.remark and not d.placed and (d.steps or d.acts_later):
        d.leg_before(cue).clues.append(Clue("end", feature=feature, at_turn=True))
    elif role == "end":
        d.current(cue).clues.append(Clue("end", feature=feature))
        d.roundabout = feature == "roundabout"
    elif role in ("pass", "cross", "through") and feature in ("light", "stop_sign", "junction"):
        step = d.current(cue)
        (d.begin(cue) if step.count else step).clues.append(Clue("pass", feature=feature))
    elif role == "before" and feature != "roundabout":
        (d.current(cue) if d.in_clause and not d.turned else d.leg_before(cue)).clues.append(
            Clue("toward", feature=feature)
        )
    d.listed, d.role = role, None


def read_arrive(d: Draft, cue: Cue) -> None:
    step = d.own if d.in_clause and not d.turned else None
    if step is None and d.own and d.lead_in is None and d.role == "end":  # "go on until you arrive"
        step = d.own
    if step is None and d.own and d.own.arrives:
        step = d.own
    step = d.extend(step or d.begin(cue), cue)
    step.arrives, d.turned, d.role = True, False, None
    d.remarks.discard(id(step))
