"""Turn restrictions as sequences of edges that must not be driven."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from routeval.network.access import restriction_for
from routeval.network.extract import Relation
from routeval.network.index import BARRED, RoadClass

Path = tuple[int, ...]

MOST_PATHS = 10_000  # tried for one restriction: a tangle of via ways has no end of them


@dataclass(frozen=True)
class Topology:
    """The arrays are those of Streets, as memoryviews."""

    edges_of_way: Callable[[int], range]
    edge_tail: Any
    out_start: Any
    out_edges: Any
    segment_class: Any
    node_ids: Any

    def after(self, edge: int) -> list[int]:
        head = self.edge_tail[edge ^ 1]
        leaving: list[int] = self.out_edges[self.out_start[head] : self.out_start[head + 1]].tolist()
        return leaving

    def ends_at(self, edge: int, node_ids: list[int]) -> bool:
        head = self.edge_tail[edge ^ 1]
        return head < len(self.node_ids) and self.node_ids[head] in node_ids


def members_in(restriction: Relation, role: str, kind: str = "w") -> list[int]:
    return [ref for its_kind, ref, its_role in restriction.members if its_kind == kind and its_role == role]


def banned_paths(relations: list[Relation], topology: Topology) -> dict[Path, int]:
    """Each banned sequence of edges, with the BARRED bits of the modes that it binds."""
    bans: dict[Path, int] = defaultdict(int)
    for restriction in (relation for relation in relations if relation.tags["type"].startswith("restriction")):
        for kind, modes in _kinds(tuple(restriction.tags.items())).items():
            paths = list(_paths(restriction, topology, u_turn=kind.endswith("u_turn")))
            is_only = kind.startswith("only_")
            for path in _deviations(paths, topology) if is_only else paths:
                # "Ahead only" is about the roads: it does not forbid a cycle path at the side.
                onto_path = is_only and topology.segment_class[path[-1] >> 1] == RoadClass.PATH
                if bound := modes & int(BARRED["drive"]) if onto_path else modes:
                    bans[path] |= bound
    return bans


@lru_cache(maxsize=1024)
def _kinds(items: tuple[tuple[str, str], ...]) -> dict[str, int]:
    kinds: dict[str, int] = defaultdict(int)
    for mode, bit in BARRED.items():
        if kind := restriction_for(dict(items), mode):
            kinds[kind] |= int(bit)
    return kinds


def _paths(restriction: Relation, topology: Topology, *, u_turn: bool) -> Iterator[Path]:
    """The sequences from, via, to. There are none where the map has lost a member."""
    ways = [members_in(restriction, role) for role in ("from", "via", "to")]
    source, via, to = ({edge for way in some for edge in topology.edges_of_way(way)} for some in ways)
    via_nodes, same_way = members_in(restriction, "via", "n"), not via and source == to
    pending: list[Path] = [(edge,) for edge in source if via or topology.ends_at(edge, via_nodes)]
    for _ in range(MOST_PATHS):
        if not pending:
            return
        path = pending.pop()
        for edge in topology.after(path[-1]):
            turns_back = edge == path[-1] ^ 1
            if edge in via and not turns_back and edge not in path:
                pending.append((*path, edge))
            elif edge in to and (len(path) > 1 or not via) and turns_back == (same_way and u_turn):
                yield (*path, edge)


def _deviations(paths: list[Path], topology: Topology) -> set[Path]:
    """Every way of leaving these paths before their end."""
    beginnings = {path[:length] for path in paths for length in range(1, len(path))}
    return {(*path, edge) for path in beginnings for edge in topology.after(path[-1])} - beginnings - set(paths)
