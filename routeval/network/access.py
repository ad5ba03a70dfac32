"""Who may pass where: OpenStreetMap's access tags on ways, barriers and turn restrictions, read by one table.

The most specific tag decides. Where a rule changes with the hour, the most lenient of its readings counts, since
directions do not say when they will be followed.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from enum import IntEnum
from typing import TypeVar

from routeval.network.hours import clauses
from routeval.network.index import AGAINST, BARRED, PRIVATE, Rule

Tags = Mapping[str, str]
T = TypeVar("T")


class Access(IntEnum):
    OPEN = 0
    PRIVATE = 1  # only to reach a place there
    BARRED = 2


# The classes of traffic that each mode belongs to, the most specific first. `access` itself stands above them all.
CLASSES = {"drive": ("motorcar", "motor_vehicle", "vehicle"), "bike": ("bicycle", "vehicle"), "walk": ("foot",)}


def _table(words: Mapping[str, T]) -> dict[str, T]:
    return {word: value for several, value in words.items() for word in several.split()}


VALUES = _table(
    {
        # Directions name the street, not the path beside it that one is sent to.
        "yes designated permissive official public discouraged dismount use_sidepath optional_sidepath": Access.OPEN,
        "private destination customers customer delivery permit residents visitors employees": Access.PRIVATE,
        "no agricultural forestry emergency military psv bus taxi hgv restricted": Access.BARRED,
    }
)
# The modes that each kind of way or barrier shuts out, unless its tags let them in. A bicycle can be wheeled.
HIGHWAYS = _table(
    {
        "motorway motorway_link": "bike walk",
        "pedestrian footway path cycleway bridleway steps corridor platform elevator": "drive",
        "busway bus_guideway": "drive",
        "raceway escape via_ferrata": "drive bike walk",
    }
)
BARRIERS = _table(
    {
        "bollard block chain rope log bar planter jersey_barrier tank_trap barrier_board bus_trap sump_buster": "drive",
        "cycle_barrier motorcycle_barrier horse_stile wicket_gate": "drive",
        "stile kissing_gate turnstile full-height_turnstile": "drive bike",
        "wall fence hedge retaining_wall city_wall ditch debris": "drive bike walk",
    }
)
FOR_WALKERS = ("pedestrian", "footway", "steps", "corridor", "platform", "elevator")
OUT_OF_USE = ("construction", "disused", "abandoned")
CAR_SIZE_M = {"maxwidth": 1.7, "maxwidth:physical": 1.7, "maxheight": 1.6}

_ONEWAYS = _table({"yes true 1": "forward", "-1 reverse": "backward", "no false 0 reversible alternating": "both"})
_OPPOSITE = {"forward": "backward", "backward": "forward"}
_BAN = re.compile(r"(?:no|only)_(?:left_turn|right_turn|straight_on|u_turn)|no_entry|no_exit")
_TIMED_BAN_KEYS = ("hour_on", "day_on", "date_on", "time")


def _readings(tags: Tags, keys: Iterable[str], known: Mapping[str, T], default: T) -> Iterator[T]:
    """All that the first of these keys to say anything may mean, at one hour or another."""
    for key in keys:
        timed = clauses(tags[f"{key}:conditional"]) if f"{key}:conditional" in tags else []
        for text, when in [*timed, (tags.get(key, ""), "always")]:
            values = [known[word] for word in re.split(r"[\s;,]+", text.lower()) if word in known]
            if values and when != "never":
                yield from values
                if when == "always":
                    return
    yield default


def _keys(mode: str, direction: str = "", *, general: bool) -> list[str]:
    names = [key for name in CLASSES[mode] for key in (name, f"access:{name}")] + ["access"] * general
    keys = [key for name in names for key in ([f"{name}:{direction}", name] if direction else [name])]
    return [key for key in keys if mode != "walk" or key != f"access:{direction}"]  # that is a sign for vehicles


def _too_small_for_a_car(tags: Tags) -> bool:
    limits = ((re.fullmatch(r"(\d+(?:\.\d+)?) ?m?", tags.get(key, "")), size) for key, size in CAR_SIZE_M.items())
    return any(limit and 0 < float(limit[1]) < size for limit, size in limits)


def _way_access(tags: Tags, mode: str, direction: str) -> Access:
    highway = tags.get("highway", "" if "route" in tags else "footway")  # a pier, a platform or a square
    if (
        "impassable" in (tags.get("status"), mode != "walk" and tags.get("smoothness"))
        or tags.get("impassable") == "yes"
    ):
        return Access.BARRED
    out_of_use = highway in OUT_OF_USE or "yes" in (tags.get("disused"), tags.get("abandoned"))
    if mode == "drive" and (out_of_use or _too_small_for_a_car(tags)):  # a car's tags outlast the closing of its road
        return Access.BARRED
    if mode == "walk" and highway != "motorway" and not out_of_use and _has_pavement_apart(tags):
        return Access.OPEN
    shut = (
        out_of_use
        or mode in HIGHWAYS.get(highway, "")
        or (mode != "drive" and tags.get("motorroad") == "yes")
        or (mode == "drive" and tags.get("service") == "emergency_access")
    )
    if not shut:
        return min(_readings(tags, _keys(mode, direction, general=True), VALUES, Access.OPEN))
    # `access=yes` on a footway does not open it to cars, nor do the hours for deliveries.
    values = VALUES | {"delivery": Access.BARRED}
    return min(_readings(tags, _keys(mode, direction, general=False), values, Access.BARRED))


def must_dismount(tags: Tags) -> bool:
    if "bicycle" in tags:
        return tags["bicycle"] == "dismount"
    return "route" not in tags and tags.get("highway", "footway") in FOR_WALKERS


def _has_pavement_apart(tags: Tags) -> bool:
    apart = any(key.startswith("sidewalk") and value == "separate" for key, value in tags.items())
    return apart and VALUES.get(tags.get("foot", tags.get("access", ""))) != Access.PRIVATE


def goes_against(tags: Tags, mode: str, direction: str) -> bool:
    """Whether travelling "forward" or "backward" along the way's nodes is against its one-way, at every hour."""
    keys = [f"oneway:{name}" for name in CLASSES[mode]]
    if mode == "walk":
        usual = "both"
    else:
        if any(VALUES.get(tags.get(f"{name}:{direction}", "")) == Access.OPEN for name in CLASSES[mode]):
            return False
        if mode == "bike" and "oneway:bicycle" not in tags and _has_contraflow(tags):
            return False
        implied = tags.get("highway") == "motorway" or tags.get("junction") in ("roundabout", "circular")
        keys, usual = [*keys, "oneway"], "forward" if implied else "both"
    return set(_readings(tags, keys, _ONEWAYS, usual)) == {_OPPOSITE[direction]}


def _has_contraflow(tags: Tags) -> bool:
    lanes = [(key, value) for key, value in tags.items() if key.startswith("cycleway")]
    return any(
        value.startswith("opposite") or (key.endswith(":oneway") and value in ("-1", "no")) for key, value in lanes
    )


def _bits(access: Access, mode: str) -> Rule:
    return (Rule(0), PRIVATE[mode], BARRED[mode])[access]


def way_rules(tags: Tags) -> tuple[Rule, Rule]:
    """Along the way's nodes, and against them."""
    rules = dict.fromkeys(_OPPOSITE, Rule(0))
    for mode in CLASSES:
        access = {direction: _way_access(tags, mode, direction) for direction in _OPPOSITE}
        against = {direction: goes_against(tags, mode, direction) for direction in _OPPOSITE}
        for direction, back in _OPPOSITE.items():
            if access[direction] == Access.BARRED != access[back] and not against[back]:
                rules[direction] |= AGAINST[mode]  # closed in one direction only, it is a one-way
            else:
                rules[direction] |= _bits(access[direction], mode) | (AGAINST[mode] if against[direction] else 0)
    return rules["forward"], rules["backward"]


def barrier_rules(tags: Tags) -> Rule:
    """Of a node. Access tags on any other node, such as a crossing, are about the way that crosses."""
    rules = Rule(0)
    if tags.get("barrier", "no") == "no":
        return rules
    locked = set(_readings(tags, ["locked"], {"yes": True, "no": False}, False)) == {True}
    for mode in CLASSES:
        shut = any(mode in BARRIERS.get(kind, "") for kind in tags["barrier"].split(";"))
        usual = Access.PRIVATE if shut and tags.get("bollard") == "rising" else Access.BARRED if shut else Access.OPEN
        if locked:  # whoever is let through in general still needs a key
            access = min(_readings(tags, _keys(mode, general=False), VALUES, Access.BARRED))
            access = Access.BARRED if access else access
        else:
            access = min(_readings(tags, _keys(mode, general=True), VALUES, usual))
        rules |= _bits(Access.BARRED if mode == "drive" and _too_small_for_a_car(tags) else access, mode)
    return rules


def restriction_for(tags: Tags, mode: str) -> str:
    """The turn restriction that binds this mode at all hours ("no_left_turn"), or ""."""
    exempt = set(re.split(r"[\s;,]+", tags.get("except", "")))
    if exempt & {*CLASSES[mode], "destination"} or any(key in tags for key in _TIMED_BAN_KEYS):
        return ""
    keys = [f"restriction:{name}" for name in CLASSES[mode]]
    limited_to = tags.get("type", "").partition(":")[2]
    if limited_to in CLASSES[mode] or (limited_to in ("", "conditional") and mode != "walk"):
        keys.append("restriction")
    # Any other value lifts the ban: "none", a cyclist's "give_way", and "no_right_turn_on_red".
    words = (word for key, text in tags.items() if key.startswith("restriction") for word in re.findall(r"\w+", text))
    readings = set(_readings(tags, keys, {word: word if _BAN.fullmatch(word) else "" for word in words}, ""))
    return readings.pop() if len(readings) == 1 else ""
