"""A junction as a small heading-up drawing. Its numbers and letters are those of the text."""

import io
import math
from string import ascii_uppercase

import numpy as np
import shapely
from PIL import Image, ImageDraw, ImageFont

from routeval.core.geo import Points
from routeval.network.junctions import VIEW_M
from routeval.network.lookout import Exit
from routeval.network.view import Arm
from routeval.walk.scene import Junction
from routeval.walk.town import Town

SIZE = 320
SHOWN_M = 45.0  # of each way, past the junction
_MARGIN, _LABEL = 24, 11
_PAPER, _INK, _ROAD, _BARRED, _PLACE = "#ffffff", "#1f2429", "#b9bec4", "#c0392b", "#0072b2"


def picture_of(town: Town, here: Arm, exits: list[Exit], junction: Junction | None) -> bytes:
    """A PNG file. It is blank where no junction is shown."""
    image = Image.new("RGB", (SIZE, SIZE), _PAPER)
    if junction:
        _draw(ImageDraw.Draw(image), [_line(town, here, exit) for exit in exits], junction)
    file = io.BytesIO()
    image.save(file, "PNG")
    return file.getvalue()


def _line(town: Town, here: Arm, exit: Exit) -> Points:
    """In metres right of the traveller and behind, which is how a picture counts."""
    points = np.concatenate([town.network.shape(arm.edge) for arm in exit.arms]).astype(np.float64) - here.end
    heading = math.radians(exit.heading_deg)
    if exit.bar:  # only its mouth is known
        points = np.vstack([points, points[-1] + SHOWN_M * np.array([math.sin(heading), math.cos(heading)])])
    inner_m = sum(arm.length_m for arm in exit.arms[: exit.arms.index(exit.way)])
    stations = np.linspace(0, inner_m + SHOWN_M, 24)
    seen = shapely.get_coordinates(shapely.line_interpolate_point(shapely.LineString(points), stations))
    sin, cos = math.sin(math.radians(here.arriving_deg)), math.cos(math.radians(here.arriving_deg))
    turned: Points = seen @ np.array([[cos, -sin], [-sin, -cos]])
    return turned


def _draw(pen: ImageDraw.ImageDraw, lines: list[Points], junction: Junction) -> None:
    middle, font = SIZE / 2, ImageFont.load_default(15)
    scale = (middle - _MARGIN) / max(SHOWN_M, *(float(np.abs(line).max()) for line in lines))
    taken = [(middle, middle)]

    def label(spots: list[tuple[float, float]], text: str, colour: str, is_round: bool) -> None:
        x, y = next((at for at in spots if all(math.dist(at, other) > 2 * _LABEL for other in taken)), spots[0])
        taken.append((x, y))
        (pen.ellipse if is_round else pen.rectangle)((x - _LABEL, y - _LABEL, x + _LABEL, y + _LABEL), colour)
        pen.text((x, y), text, _PAPER, font, "mm")

    drawn = [[(x, y) for x, y in (middle + scale * line).tolist()] for line in lines]
    for way, line in zip(junction.ways, drawn, strict=True):
        pen.line(line, _BARRED if way.barred else _ROAD, 3 if way.barred else 10, "curve")
    for way, line in zip(junction.ways, drawn, strict=True):
        label(line[::-1], str(way.number), _BARRED if way.barred else _INK, True)
    for letter, place in zip(ascii_uppercase, junction.places, strict=False):
        radius = 2 * _MARGIN + (middle - 3 * _MARGIN) * min(1.0, place.distance_m / VIEW_M)
        angles = (math.radians(place.angle_deg + aside) for aside in (0, 22, -22))
        spots = [
            (middle + r * math.sin(a), middle - r * math.cos(a)) for a in angles for r in (radius, radius + _MARGIN)
        ]
        label(spots, letter, _PLACE, False)
    pen.polygon([(middle, middle - 13), (middle + 9, middle + 9), (middle, middle + 4), (middle - 9, middle + 9)], _INK)
