"""What each way's tags mean, as rows of tables that the ways share."""

import re
from functools import lru_cache
from typing import NamedTuple

from routeval.network import tags as osm_tags
from routeval.network.access import way_rules
from routeval.network.extract import Tags
from routeval.network.index import Flag, Road, RoadClass, Rule, Sign
from routeval.network.relations import Label
from routeval.network.tags import Topic, topic_of

Items = tuple[tuple[str, str], ...]
Words = tuple[str, ...]

_REMEMBERED = 200_000


class WayKind(NamedTuple):
    road_class: int
    flags: int
    forward_rules: int
    backward_rules: int
    speed_m_s: float
    needs_joining: bool  # a pier, platform or square is part of the network only where something leads to it
    may_have_pavement: bool  # closed to walkers, perhaps only because its pavement is mapped apart


class WayRows(NamedTuple):
    """Rows of the three tables."""

    kind: int
    road: int
    forward_sign: int
    backward_sign: int


class WayTables:
    def __init__(self) -> None:
        self.kinds: dict[WayKind, int] = {}
        self._roads: dict[tuple[Words, Words, Words], int] = {((), (), ()): 0}  # names, refs and former refs
        self._signs: dict[tuple[Words, Words], int] = {((), ()): 0}
        self._kind = lru_cache(_REMEMBERED)(self._read_kind)
        self._road = lru_cache(_REMEMBERED)(self._read_road)

    def of(self, tags: Tags, labels: tuple[Label, ...], *, is_area: bool) -> WayRows:
        """The tags must be those of a road."""
        rules, names, has_signs = [], [], False
        for item in tags.items():
            topic = topic_of(item[0])
            if topic is Topic.RULES:
                rules.append(item)
            elif topic is Topic.NAMES:
                names.append(item)
            elif topic:
                has_signs = True
        row, kind, is_platform = self._kind(tuple(rules), is_area)
        if labels and (kind.road_class < RoadClass.TRACK or kind.flags & (Flag.PAVEMENT | Flag.CROSSING)):
            labels = tuple(label for label in labels if not label.for_paths)
        road = 0 if is_platform else self._road(tuple(names), labels)  # a platform is often named after a street
        if not has_signs:
            return WayRows(row, road, 0, 0)
        exits = osm_tags.values(tags, ["junction:ref"]) if kind.flags & Flag.LINK else []
        return WayRows(row, road, *(self.sign(exits, osm_tags.signs(tags, way)) for way in ("forward", "backward")))

    def _read_kind(self, items: Items, is_area: bool) -> tuple[int, WayKind, bool]:
        tags = dict(items)
        road_class, rules = osm_tags.road_class(tags), way_rules(tags)
        assert road_class is not None
        ordinary = RoadClass.TRUNK <= road_class <= RoadClass.STREET and tags.get("motorroad") != "yes"
        kind = WayKind(
            int(road_class),
            int(osm_tags.flags(tags) | (Flag.AREA if is_area else 0)),
            int(rules[0]),
            int(rules[1]),
            osm_tags.speed_kmh(tags) / 3.6,
            needs_joining=road_class == RoadClass.PATH and tags.get("highway", "platform") == "platform",
            may_have_pavement=ordinary and Rule.NO_WALK in rules[0],
        )
        return self.kinds.setdefault(kind, len(self.kinds)), kind, osm_tags.is_platform(tags)

    def _read_road(self, items: Items, labels: tuple[Label, ...]) -> int:
        tags = dict(items)
        names, refs = osm_tags.names(tags), osm_tags.refs(tags)
        for label in labels:
            names += label.names
            refs += [ref for ref in label.refs if _numbers(ref) not in map(_numbers, refs)]
        return self.road(names, refs, osm_tags.values(tags, ["old_ref"]))

    def road(self, names: list[str], refs: list[str], former_refs: list[str]) -> int:
        return self._roads.setdefault((tuple(dict.fromkeys(names)), tuple(refs), tuple(former_refs)), len(self._roads))

    def with_names(self, wanted: set[tuple[int, Words]]) -> dict[tuple[int, Words], int]:
        """For each road and some more names, the road that has them too."""
        known = list(self._roads)
        return {
            (road, more): self.road([*known[road][0], *more], *map(list, known[road][1:]))
            for road, more in sorted(wanted)
        }

    def sign(self, exits: list[str], destinations: list[str]) -> int:
        return self._signs.setdefault((tuple(exits), tuple(destinations)), len(self._signs))

    @property
    def road_count(self) -> int:
        return len(self._roads)

    def roads(self) -> list[Road]:
        """A former number is a name: "Old US 47", and plain "US 47" too unless another road now has that number."""
        in_use = {ref for _, refs, _ in self._roads for ref in refs}
        return [
            Road([*names, *(f"Old {ref}" for ref in former), *(ref for ref in former if ref not in in_use)], list(refs))
            for names, refs, former in self._roads
        ]

    def signs(self) -> list[Sign]:
        return [Sign(list(exits), list(destinations)) for exits, destinations in self._signs]


def _numbers(ref: str) -> list[str]:
    """What "SR 47" and "OH 47" have in common."""
    return re.findall(r"\d+", ref) or [ref]
