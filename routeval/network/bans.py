"""Turn restrictions as sequences of edges that must not be driven."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from routeval.network import tags as osm_tags
from routeval.network.index import BARRED

Path = tuple[int, ...]


@dataclass(frozen=True)
class Topology:
    edge_tail: Sequence[int]
    leaving: Sequence[Sequence[int]]  # edges, by node
    edges_of_way: Mapping[int, Sequence[int]]
    node_of_osm_id: Mapping[int, int]

    def head(self, edge: int) -> int:
        return self.edge_tail[edge ^ 1]

    def edges(self, ways: list[int]) -> set[int]:
        return {edge for way in ways for edge in self.edges_of_way.get(way, ())}


def banned_paths(restrictions: list[dict[str, Any]], topology: Topology) -> dict[Path, int]:
    """Each banned sequence of edges, with the BARRED bits of the modes that it binds."""
    bans: dict[Path, int] = defaultdict(int)
    for restriction in restrictions:
        for mode in ("drive", "bike"):
            kind = osm_tags.restriction_for(restriction["tags"], mode)
            if not kind.startswith(("no_", "only_")):
                continue
            paths = list(_paths(restriction, topology, u_turn=kind.endswith("u_turn")))
            if kind.startswith("only_"):
                others = (_deviations(path, topology) for path in paths)
                paths = [path for group in others for path in group if path not in paths]
            for path in paths:
                bans[path] |= BARRED[mode]
    return bans


def _paths(restriction: dict[str, Any], topology: Topology, *, u_turn: bool) -> Iterator[Path]:
    """The sequences from, via, to. There are none where the map has lost a member."""
    via, to = topology.edges(restriction["via"]), topology.edges(restriction["to"])
    via_nodes = {topology.node_of_osm_id.get(node) for node in restriction["via_node"]}
    same_way = not via and restriction["from"] == restriction["to"]
    pending: list[Path] = [(edge,) for edge in topology.edges(restriction["from"])]
    if not via:
        pending = [path for path in pending if topology.head(path[0]) in via_nodes]
    while pending:
        path = pending.pop()
        for edge in topology.leaving[topology.head(path[-1])]:
            turns_back = edge == path[-1] ^ 1
            if edge in via and not turns_back and edge not in path:
                pending.append((*path, edge))
            elif edge in to and (len(path) > 1 or not via) and turns_back == (same_way and u_turn):
                yield (*path, edge)


def _deviations(path: Path, topology: Topology) -> list[Path]:
    return [(*path[:-1], edge) for edge in topology.leaving[topology.head(path[-2])] if edge != path[-1]]
