"""Many routes as one network, so that a stretch of street is sent and drawn once however many answers take it."""

from collections import defaultdict
from itertools import count, pairwise

import shapely

from routeval.core.result import Line
from routeval.report.streets import pack_line

THINNING_DEG = 4e-5  # about 4 m

_Points = tuple[tuple[float, ...], ...]


class Traffic:
    def __init__(self) -> None:
        self._lines: dict[_Points, int] = defaultdict(count().__next__)

    def number(self, line: Line) -> int:
        """Equal lines get one number."""
        return self._lines[tuple(map(tuple, line))]

    def cut(self) -> tuple[list[list[int]], list[list[int]]]:
        """The packed stretches between the points where lines meet, part or end; and each line's stretches."""
        neighbours = defaultdict(set)
        for one, other in (pair for line in self._lines for pair in pairwise(line)):
            neighbours[one].add(other)
            neighbours[other].add(one)
        ends = {line[end] for line in self._lines for end in (0, -1)}
        ends |= {point for point, around in neighbours.items() if len(around) != 2}
        stretches: dict[_Points, int] = defaultdict(count().__next__)
        lines = []
        for line in self._lines:
            cuts = pairwise(index for index, point in enumerate(line) if point in ends)
            pieces = (line[first : last + 1] for first, last in cuts)
            lines.append([stretches[min(piece, piece[::-1])] for piece in pieces])
        thinned = shapely.simplify(list(map(shapely.LineString, stretches)), THINNING_DEG, preserve_topology=False)
        return [pack_line(shapely.get_coordinates(stretch)) for stretch in thinned], lines
