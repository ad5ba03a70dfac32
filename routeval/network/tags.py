"""What OpenStreetMap's tags mean for directions."""

import re
from collections.abc import Mapping
from typing import Any

from routeval.network.index import Flag, NodeFlag, RoadClass, Rule

Tags = Mapping[str, str]

WANTED_WAY_KEYS = ("highway", "name", "route", "addr:housenumber", "brand")

_CLASSES = {
    "motorway": RoadClass.MOTORWAY,
    "trunk": RoadClass.TRUNK,
    "primary": RoadClass.PRIMARY,
    "secondary": RoadClass.SECONDARY,
    "tertiary": RoadClass.TERTIARY,
    **dict.fromkeys(("residential", "unclassified", "living_street", "road", "busway"), RoadClass.STREET),
    "pedestrian": RoadClass.PEDESTRIAN,
    "service": RoadClass.SERVICE,
    "track": RoadClass.TRACK,
    **dict.fromkeys(("footway", "path", "cycleway", "steps", "bridleway", "corridor"), RoadClass.PATH),
}
_SPEED_KMH = dict(zip(RoadClass, (100, 85, 65, 55, 45, 30, 10, 15, 10, 5, 20), strict=True))

_ACCESS_KEYS = {
    "drive": ("motorcar", "motor_vehicle", "vehicle", "access"),
    "bike": ("bicycle", "vehicle", "access"),
    "walk": ("foot", "access"),
}
_BARRED = {"no", "agricultural", "forestry", "emergency", "psv", "bus", "military"}
_PRIVATE = {"private", "destination", "delivery", "customers", "permit", "residents"}
_OPEN = {"yes", "designated", "permissive", "official", "public"}
_BLOCKING_BARRIERS = {"bollard", "block", "jersey_barrier", "planter", "bus_trap", "cycle_barrier", "stile"}

_NAME_KEY = re.compile(
    r"(?:(?:alt|official|short|loc|old|nat|reg|int|bridge|tunnel)[_:])?name(?:_\d|:(?:[a-z]{2,3}|left|right))?"
)
_REF_KEYS = ("ref", "int_ref", "nat_ref", "official_ref")
_KEPT_KEY = re.compile(
    r"(?:highway|route|junction|oneway|destination|access|motorcar|motor_vehicle|vehicle|bicycle|foot|motorroad|"
    r"cycleway|service|footway|bridge|tunnel|area|maxspeed|lanes|construction|noexit)(?::.*)?"
)
_PLACE_KEYS = (
    "place", "tourism", "historic", "aeroway", "amenity", "leisure", "shop", "railway", "public_transport", "office",
    "man_made", "natural", "waterway", "craft", "junction", "landuse", "building", "highway",
)  # fmt: skip
_POINT_HIGHWAYS = {"bus_stop", "motorway_junction", "mini_roundabout", "traffic_signals", "services", "rest_area"}


def _highway(tags: Tags) -> str:
    highway = tags.get("highway", "")
    return tags.get("construction", "") if highway == "construction" else highway


def road_class(tags: Tags) -> RoadClass | None:
    if tags.get("route") == "ferry":
        return RoadClass.FERRY
    return _CLASSES.get(_highway(tags).removesuffix("_link"))


def is_road(tags: Tags) -> bool:
    return road_class(tags) is not None


def road_tags(tags: Tags) -> dict[str, str]:
    return {k: v for k, v in tags.items() if k in _REF_KEYS or _KEPT_KEY.fullmatch(k) or _NAME_KEY.fullmatch(k)}


def road_node_tags(tags: Tags) -> dict[str, str]:
    if tags.get("highway") in ("motorway_junction", "traffic_signals", "mini_roundabout", "stop") or "barrier" in tags:
        keys = ("highway", "ref", "name", "exit_to", "barrier", "foot", "bicycle", *_ACCESS_KEYS["drive"])
        return {key: tags[key] for key in keys if key in tags}
    return {}


def _values(tags: Tags, keys: list[str] | tuple[str, ...]) -> list[str]:
    values = (value.strip() for key in keys for value in re.split(r"[;|]", tags.get(key, "")))
    return list(dict.fromkeys(value for value in values if value))


def names(tags: Tags) -> list[str]:
    """Every name, the main one first."""
    return _values(tags, ["name", *sorted(key for key in tags if _NAME_KEY.fullmatch(key))])


def refs(tags: Tags) -> list[str]:
    return _values(tags, _REF_KEYS)


def signs(tags: Tags, direction: str) -> list[str]:
    """What the signs say to someone travelling "forward" or "backward" along the way."""
    other = "backward" if direction == "forward" else "forward"
    skipped = (other, "symbol", "colour")
    return _values(tags, sorted(k for k in tags if k.startswith("destination") and not any(s in k for s in skipped)))


def exit_numbers(way: Tags, junction: Tags) -> list[str]:
    return _values(way, ("junction:ref",)) or _values(junction, ("ref",))


def oneway_direction(tags: Tags) -> int:
    """1 along the way's nodes, -1 against them, 0 for both ways."""
    for key in ("oneway:motorcar", "oneway:motor_vehicle", "oneway:vehicle", "oneway"):
        if value := tags.get(key, "").lower():
            return 1 if value in ("yes", "true", "1") else -1 if value in ("-1", "reverse") else 0
    return int(tags.get("highway") == "motorway" or tags.get("junction") in ("roundabout", "circular"))


def _access(tags: Tags, mode: str, direction: str = "") -> str:
    for key in _ACCESS_KEYS[mode]:
        values = set((tags.get(f"{key}:{direction}") or tags.get(key, "")).split(";"))
        for verdict, known in (("yes", _OPEN), ("private", _PRIVATE), ("no", _BARRED)):
            if values & known:
                return verdict
    return ""


def rules(tags: Tags, direction: str, *, against_oneway: bool) -> Rule:
    """Who may not travel the way in this direction, "forward" or "backward"."""
    kind = road_class(tags)
    fast = kind is RoadClass.MOTORWAY or tags.get("motorroad") == "yes"
    found = Rule(0)

    drive = _access(tags, "drive", direction)
    if kind in (RoadClass.PEDESTRIAN, RoadClass.PATH) or tags.get("highway") == "busway":
        # "access=yes" on a footway opens it to walkers, not to cars.
        by_car = _access({key: value for key, value in tags.items() if key != "access"}, "drive")
        drive = by_car if by_car == "yes" else "no"
    if drive == "no" or tags.get("highway") == "construction":
        found |= Rule.NO_DRIVE
    elif drive == "private":
        found |= Rule.PRIVATE

    # "foot=no" on an ordinary street means that its pavement is mapped apart: the street can still be walked.
    beside_pavement = kind is not None and RoadClass.TRUNK <= kind <= RoadClass.STREET and not tags.get("tunnel")
    walk = _access(tags, "walk")
    if (fast and "foot" not in tags) or (walk == "no" and (fast or not beside_pavement)):
        found |= Rule.NO_WALK
    if (fast and "bicycle" not in tags) or _access(tags, "bike", direction) == "no":
        found |= Rule.NO_BIKE

    if against_oneway:
        found |= Rule.AGAINST_DRIVE
        contraflow = any(key.startswith("cycleway") and value.startswith("opposite") for key, value in tags.items())
        if tags.get("oneway:bicycle") != "no" and not contraflow:
            found |= Rule.AGAINST_BIKE
    elif direction == "backward" and tags.get("oneway:bicycle") == "yes":
        found |= Rule.AGAINST_BIKE
    return found


def flags(tags: Tags) -> Flag:
    found = Flag(0)
    for flag, holds in (
        (Flag.LINK, _highway(tags).endswith("_link")),
        (Flag.ROUNDABOUT, tags.get("junction") in ("roundabout", "circular")),
        (Flag.BRIDGE, tags.get("bridge", "no") != "no"),
        (Flag.TUNNEL, tags.get("tunnel", "no") != "no"),
        (Flag.AREA, tags.get("area") == "yes"),
    ):
        if holds:
            found |= flag
    return found


def node_flags(tags: Tags) -> NodeFlag:
    kinds = {
        "traffic_signals": NodeFlag.SIGNAL,
        "mini_roundabout": NodeFlag.MINI_ROUNDABOUT,
        "stop": NodeFlag.STOP_SIGN,
    }
    found = kinds.get(tags.get("highway", ""), NodeFlag(0))
    if "barrier" in tags:
        access = _access(tags, "drive")
        if access == "no" or (not access and tags["barrier"] in _BLOCKING_BARRIERS):
            found |= NodeFlag.BLOCKS_CARS
    return found


def speed_kmh(tags: Tags) -> float:
    """The usual speed of a car: a little under the limit, else typical of the class."""
    kind = road_class(tags)
    typical = _SPEED_KMH[RoadClass.STREET if kind is None else kind] * (0.6 if flags(tags) & Flag.LINK else 1.0)
    if limit := re.match(r"([1-9]\d{0,2})\s*(mph)?", tags.get("maxspeed", "")):
        return min(0.85 * int(limit[1]) * (1.609 if limit[2] else 1.0), 1.3 * typical)
    return typical


def restriction_for(tags: Tags, mode: str) -> str:
    """The restriction that binds this mode at all hours ("no_left_turn"), or ""."""
    vehicles = ("motorcar", "motor_vehicle", "vehicle") if mode == "drive" else ("bicycle", "vehicle")
    if set(vehicles) & set(_values(tags, ("except",))) or any(key in tags for key in ("hour_on", "day_on", "time")):
        return ""
    for vehicle in vehicles:
        if specific := tags.get(f"restriction:{vehicle}"):
            return specific
    limited_to = tags.get("type", "").partition(":")[2]
    return tags.get("restriction", "") if not limited_to or limited_to in vehicles else ""


def place_record(tags: Tags) -> dict[str, Any] | None:
    """The names, kind ("tourism=museum") and address of a place; None for a street or an anonymous feature."""
    known_as = names(tags) or _values(tags, ("brand",))
    address = ""
    if "addr:housenumber" in tags and "addr:street" in tags:
        address = f"{tags['addr:housenumber']} {tags['addr:street']}"
    highway = tags.get("highway")
    is_street = highway is not None and highway not in _POINT_HIGHWAYS and tags.get("area") != "yes"
    is_line = "route" in tags or "boundary" in tags or tags.get("railway") in ("rail", "subway", "tram", "light_rail")
    kind = next((f"{key}={tags[key]}" for key in _PLACE_KEYS if key in tags), "")
    if is_street or is_line or not ((known_as and kind) or address):
        return None
    if tags.get("aeroway") == "aerodrome":
        known_as += _values(tags, ("iata",))
    return {"names": known_as, "kind": kind, "address": address, "notable": "wikidata" in tags or "wikipedia" in tags}
