"""What OpenStreetMap's tags say of a road or a junction. Who may use it is in `access`."""

import re
from collections.abc import Iterable
from enum import Enum, auto
from functools import lru_cache

from routeval.network.access import OUT_OF_USE, Tags, must_dismount
from routeval.network.index import Flag, NodeFlag, RoadClass

_CLASSES = {
    "motorway": RoadClass.MOTORWAY,
    "trunk": RoadClass.TRUNK,
    "primary": RoadClass.PRIMARY,
    "secondary": RoadClass.SECONDARY,
    "tertiary": RoadClass.TERTIARY,
    **dict.fromkeys(("residential", "unclassified", "living_street", "road", "busway"), RoadClass.STREET),
    "pedestrian": RoadClass.PEDESTRIAN,
    **dict.fromkeys(("service", "bus_guideway", "raceway", "escape"), RoadClass.SERVICE),
    "track": RoadClass.TRACK,
    **dict.fromkeys(("footway", "path", "cycleway", "steps", "bridleway", "corridor"), RoadClass.PATH),
    **dict.fromkeys(("elevator", "platform", "via_ferrata"), RoadClass.PATH),
}
_SPEED_KMH = dict(zip(RoadClass, (100, 85, 65, 55, 45, 30, 10, 15, 10, 5, 20), strict=True))
FERRIES = ("ferry", "shuttle_train")

_LANGUAGE = r"[a-z]{2,3}(?:[-_][A-Za-z0-9]+)*"
_NAME_KEY = re.compile(
    r"(?:(?:bridge|tunnel|junction)[_:])?(?:(?:alt|official|short|long|loc|old|nat|reg|int)_|nick)?name"
    rf"(?:_\d|:(?:{_LANGUAGE}|left|right|forward|backward|full))*"
)
_REF_KEYS = ("ref", "int_ref", "nat_ref", "reg_ref", "loc_ref", "alt_ref", "official_ref", "unsigned_ref")
_RULE_KEY = re.compile(
    r"(?:oneway|access|motorcar|motor_vehicle|vehicle|bicycle|foot|cycleway|sidewalk|maxwidth)(?::.*)?|"
    r"highway|route|junction|motorroad|service|footway|path|bridge|tunnel|area|maxspeed|maxheight|"
    r"construction|disused|abandoned|smoothness|impassable|status|man_made|railway|public_transport|place"
)


class Topic(Enum):
    """What a road's tag is about. Ways share each of these far more often than all three."""

    RULES = auto()
    NAMES = auto()
    SIGNS = auto()


@lru_cache(maxsize=16_384)
def topic_of(key: str) -> Topic | None:
    if key in (*_REF_KEYS, "old_ref") or _NAME_KEY.fullmatch(key):
        return Topic.NAMES
    if key.startswith("destination") or key == "junction:ref":
        return Topic.SIGNS
    return Topic.RULES if _RULE_KEY.fullmatch(key) else None


def values(tags: Tags, keys: Iterable[str]) -> list[str]:
    found = (value.strip() for key in keys if key in tags for value in re.split(r"[;|]", tags[key]))
    return list(dict.fromkeys(value for value in found if value))


def _highway(tags: Tags) -> str:
    """A road that is out of use keeps the class that it had or will have."""
    highway = tags.get("highway", "")
    if highway in OUT_OF_USE:
        return tags[highway] if tags.get(highway, "").removesuffix("_link") in _CLASSES else "road"
    return highway


def is_platform(tags: Tags) -> bool:
    return "platform" in (tags.get("highway"), tags.get("railway"), tags.get("public_transport"))


def road_class(tags: Tags) -> RoadClass | None:
    if tags.get("route") in FERRIES:
        return RoadClass.FERRY
    if "highway" in tags:
        return _CLASSES.get(_highway(tags).removesuffix("_link"))
    is_square = tags.get("place") == "square" and tags.keys().isdisjoint(("building", "landuse", "leisure", "natural"))
    return RoadClass.PATH if is_square or is_platform(tags) or tags.get("man_made") == "pier" else None


def is_area(tags: Tags) -> bool:
    """Of a closed way: whether it is the rim of a surface, and not a loop of road."""
    if "area" in tags:
        return tags["area"] == "yes"
    return road_class(tags) == RoadClass.PATH and tags.get("highway", "platform") in ("platform", "elevator")


def names(tags: Tags) -> list[str]:
    """Every name, the main one first."""
    keys = (key for key in tags if "name" in key and topic_of(key) is Topic.NAMES)
    return values(tags, sorted(keys, key=lambda key: (not key.startswith("name"), key)))


def refs(tags: Tags) -> list[str]:
    return values(tags, _REF_KEYS)


def signs(tags: Tags, direction: str) -> list[str]:
    """What the signs say to someone travelling "forward" or "backward" along the way."""
    other = "backward" if direction == "forward" else "forward"
    skipped = (other, "symbol", "colour", "arrow", "distance")
    return values(tags, sorted(k for k in tags if k.startswith("destination") and not any(s in k for s in skipped)))


def flags(tags: Tags) -> Flag:
    sides = tags.get("footway"), tags.get("cycleway"), tags.get("path")
    on_path = road_class(tags) in (RoadClass.PATH, RoadClass.PEDESTRIAN)
    found = Flag(0)
    for flag, holds in (
        (Flag.LINK, _highway(tags).endswith("_link")),
        (Flag.ROUNDABOUT, tags.get("junction") in ("roundabout", "circular")),
        (Flag.BRIDGE, tags.get("bridge", "no") != "no"),
        (Flag.TUNNEL, tags.get("tunnel", "no") != "no"),
        (Flag.PAVEMENT, on_path and "sidewalk" in sides),
        (Flag.CROSSING, on_path and ("crossing" in sides or "traffic_island" in sides)),
        (Flag.DRIVEWAY, tags.get("service") in ("driveway", "parking_aisle", "drive-through")),
        (Flag.STEPS, tags.get("highway") == "steps"),
        (Flag.LIFT, tags.get("highway") == "elevator"),
        (Flag.DISMOUNT, must_dismount(tags)),
    ):
        if holds:
            found |= flag
    return found


def node_flags(tags: Tags) -> NodeFlag:
    highway = tags.get("highway", "")
    if highway == "traffic_signals":
        return NodeFlag.CROSSING_SIGNAL if "crossing" in tags.get("traffic_signals", "") else NodeFlag.SIGNAL
    if "traffic_signals" in tags.get("crossing", "") or tags.get("crossing:signals") == "yes":
        return NodeFlag.CROSSING_SIGNAL
    if highway == "mini_roundabout":
        return NodeFlag.MINI_ROUNDABOUT | (NodeFlag.CLOCKWISE if tags.get("direction") == "clockwise" else 0)
    return NodeFlag.STOP_SIGN if highway == "stop" else NodeFlag(0)


def speed_kmh(tags: Tags) -> float:
    """The usual speed of a car: a little under the limit, else typical of the class."""
    kind = road_class(tags)
    typical = _SPEED_KMH[RoadClass.STREET if kind is None else kind] * (0.6 if flags(tags) & Flag.LINK else 1.0)
    if limit := re.match(r"([1-9]\d{0,2})\s*(mph)?", tags.get("maxspeed", "")):
        return min(0.85 * int(limit[1]) * (1.609 if limit[2] else 1.0), 1.3 * typical)
    return typical
