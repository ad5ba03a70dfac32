"""The layout of the chart of score against release date."""

import math
from dataclasses import dataclass
from datetime import date
from itertools import product

from routeval.results.scoreboard import Scoreboard

WIDE, NARROW, HEIGHT = 760, 360, 380
LEFT, TOP, BOTTOM = 32, 16, 346
TICK_SPACING = 90
LETTER_WIDTH, LINE_HEIGHT = 7.0, 15.0
MONTH_STEPS = (1, 2, 3, 6, 12, 24, 60, 120, 1200, 48000)

Box = tuple[float, float, float, float]  # left, top, right, bottom


@dataclass
class Dot:
    model: str
    released: date
    mean: float
    x: float
    y: float
    label: tuple[float, float, str] | None = None  # x, y and anchor; None where there is no room


@dataclass(frozen=True)
class Chart:
    dots: list[Dot]
    x_ticks: list[tuple[float, str]]
    y_ticks: list[tuple[float, int]]
    width: int
    height: int = HEIGHT
    left: int = LEFT
    bottom: int = BOTTOM


def release_chart(board: Scoreboard, released: dict[str, str], width: int = WIDE) -> Chart | None:
    """Mean net over the shared scenarios, for the models that have both it and a date."""
    points = [
        (row.model, date.fromisoformat(released[row.model]), row.compared_net / len(board.compared))
        for row in board.standings
        if row.model in released and row.compared_net is not None
    ]
    if not points:
        return None
    months = [day.year * 12 + day.month - 1 + (day.day - 1) / 31 for _, day, _ in points]
    margin = max(1.0, (max(months) - min(months)) / 12)
    first, last = min(months) - margin, max(months) + margin
    lowest = min(0, math.floor(min(mean for _, _, mean in points)))

    def x_of(month: float) -> float:
        return round(LEFT + (month - first) / (last - first) * (width - 2 * LEFT), 1)

    def y_of(score: float) -> float:
        return round(TOP + (3 - score) / (3 - lowest) * (BOTTOM - TOP), 1)

    step = next(step for step in MONTH_STEPS if (last - first) / step <= width / TICK_SPACING)
    ticks = range(math.ceil(max(first, 12) / step) * step, min(int(last), 9999 * 12) + 1, step)
    x_ticks = [(x_of(m), date(m // 12, m % 12 + 1, 1).strftime("%b %Y" if step < 12 else "%Y")) for m in ticks]
    dots = [Dot(*point, x_of(month), y_of(point[2])) for point, month in zip(points, months, strict=True)]
    _place_labels(dots, width)
    return Chart(dots, x_ticks, [(y_of(score), score) for score in range(lowest, 4)], width)


def _place_labels(dots: list[Dot], chart_width: int) -> None:
    taken: list[Box] = [(dot.x - 5, dot.y - 5, dot.x + 5, dot.y + 5) for dot in dots]
    # On a narrow chart, a label above or below its dot could be taken for a neighbour's.
    lifts = (0, -LINE_HEIGHT, LINE_HEIGHT) if chart_width > NARROW else (0,)
    for dot in dots[:100]:
        width = LETTER_WIDTH * len(dot.model)
        for lift, side in product(lifts, (1, -1)):
            x, y = dot.x + side * (4 if lift else 10), dot.y + lift
            box = min(x, x + side * width), y - LINE_HEIGHT / 2, max(x, x + side * width), y + LINE_HEIGHT / 2
            inside = box[0] >= LEFT and box[1] >= 0 and box[2] <= chart_width and box[3] <= BOTTOM + LINE_HEIGHT / 2
            if inside and not any(_overlap(box, other) for other in taken):
                dot.label = x, y, "start" if side > 0 else "end"
                taken.append(box)
                break


def _overlap(a: Box, b: Box) -> bool:
    return a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]
