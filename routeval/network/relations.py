"""What a way learns from the relations that it is in: route numbers, names and signed directions."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from routeval.core.geo import Point
from routeval.network import tags as osm_tags
from routeval.network.extract import Relation, Tags
from routeval.network.index import Signed

_BANNERS = ("business", "alternate", "bypass", "truck", "spur", "connector", "scenic")
_NOT_ON_THE_GROUND = {"historic", "future", "former", "proposed"}
_OWN_PREFIXES = {"FM", "RM", "Loop", "Spur", "CR"}  # "US:TX:FM"
_SIDE_ROLES = ("link", "under", "outline", "edge", "platform", "stop")
_REMARK = re.compile(r"\s*[(\[].*|:\s.*|[\s,-]+(?:north|south|east|west)bound$", re.IGNORECASE)
_STATED_DIRECTION = re.compile(r"(north|south|east|west)(?:bound|\))|\d[\s,-]+(north|south|east|west)$", re.IGNORECASE)
_COMPASS = {"north": (0, 1), "east": (1, 0), "south": (0, -1), "west": (-1, 0)}
_OPPOSITE = {"north": "south", "east": "west", "south": "north", "west": "east"}


class Label(NamedTuple):
    names: tuple[str, ...]
    refs: tuple[str, ...]
    for_paths: bool  # a trail's name is signed on its paths, but not on the streets that it borrows


class Course(NamedTuple):
    """A way's first and last node, and how it may be driven: 1 along its nodes, -1 against them, 0 both ways."""

    ends: tuple[int, int]
    run: Point  # from the first to the last
    oneway: int


def routes_of(relations: list[Relation]) -> list[Relation]:
    """Those that name or number their ways, each with the tags of the route that it is one part or direction of."""
    routes = {r.id: r for r in relations if "route" in r.tags or r.tags["type"] in ("bridge", "tunnel")}
    for parent in list(routes.values()):
        for kind, ref, role in parent.members:
            if kind == "r" and ref in routes:
                inherited = {key: parent.tags[key] for key in ("ref", "network", "name") if key in parent.tags}
                routes[ref] = routes[ref]._replace(tags=inherited | {"direction": role} | routes[ref].tags)
    return [route for route in routes.values() if _is_on_the_ground(route.tags)]


def _is_on_the_ground(tags: Tags) -> bool:
    return _NOT_ON_THE_GROUND.isdisjoint([tags.get("state"), *tags.get("network", "").lower().split(":")])


def labels_by_way(routes: list[Relation]) -> dict[int, tuple[Label, ...]]:
    labels: dict[int, tuple[Label, ...]] = {}
    for route in routes:
        is_road = route.tags.get("route") == "road"
        refs = [_full_ref(ref, route.tags) for ref in osm_tags.values(route.tags, ["ref"])] if is_road else []
        names = (_REMARK.sub("", name) for name in osm_tags.names(route.tags))
        own = tuple(name for name in names if name and not (refs and re.search(r"\d", name)))  # not "I 405 (OR)"
        label = Label(own, tuple(refs), route.tags.get("route", "road") not in ("road", *osm_tags.FERRIES))
        for way in route.ways(*_SIDE_ROLES) if own or refs else ():
            if label not in (known := labels.get(way, ())):
                labels[way] = (*known, label)
    return labels


def _full_ref(ref: str, tags: Tags) -> str:
    """As it would be written on a way: 70 in the network US:US:Business is "US 70 Business"."""
    country, *parts = tags.get("network", "").split(":")
    if not ref[0].isdigit() or country not in ("US", "CA") or not parts:
        return ref
    if parts[-1] in _OWN_PREFIXES and parts[0] not in ("I", "US") and "Business" not in parts:
        return f"{parts[-1]} {ref}"
    banners = [word for word in (*parts[1:], tags.get("modifier", "")) if word.lower() in _BANNERS]
    is_county = (
        country == "US" and parts[0] not in ("I", "US") and len(parts) > 1 and parts[1] not in (*banners, "Toll")
    )
    prefix = "CR" if is_county else parts[0] if len(parts[0]) <= 2 else ""
    return " ".join([prefix, ref, *banners[:1]]).strip()


def signed_directions(
    routes: list[Relation], course_of: Callable[[int], Course | None]
) -> Iterator[tuple[int, int, Signed]]:
    """A way, 0 for along its nodes or 1 for against them, and the direction that a route is signed as there."""
    for route in routes:
        if route.tags.get("route") != "road":
            continue
        stated = _STATED_DIRECTION.search(route.tags.get("name", ""))
        direction = (route.tags.get("direction") or (stated and (stated[1] or stated[2])) or "").lower()
        members = [
            (ref, role, course) for kind, ref, role in route.members if kind == "w" and (course := course_of(ref))
        ]
        senses = _senses([course for *_, course in members], direction) if direction in _COMPASS else [0] * len(members)
        for (way, role, course), in_order in zip(members, senses, strict=True):
            if (own := role.partition(":")[0].removesuffix("bound")) in _COMPASS:
                yield way, int(course.oneway < 0), Signed[own.upper()]
                if not course.oneway:
                    yield way, 1, Signed[_OPPOSITE[own].upper()]
            elif direction in _COMPASS and (
                sense := course.oneway or {"forward": 1, "backward": -1}.get(role, in_order)
            ):
                yield way, int(sense < 0), Signed[direction.upper()]


def _senses(courses: list[Course], direction: str) -> list[int]:
    """Whether a route runs along each way's nodes (1) or against them (-1), as far as the order of its ways tells."""
    senses = []
    for index, course in enumerate(courses):
        after = courses[index + 1].ends if index + 1 < len(courses) else ()
        before = courses[index - 1].ends if index else ()
        first, last = course.ends
        senses.append((last in after or first in before) - (first in after or last in before))
    senses = senses if len(courses) > 1 else [1] * len(courses)
    east, north = _COMPASS[direction]
    progress = sum(sense * (c.run[0] * east + c.run[1] * north) for sense, c in zip(senses, courses, strict=True))
    return senses if progress >= 0 else [-sense for sense in senses]  # its ways may be listed from the far end
