"""Tasks on drawn maps."""

from functools import cache

from routeval.walk.tasks import task_of
from routeval.walk.world import Rules, World
from tests.drawn import draw, street

ROWS, COLUMNS = ("Ash", "Birch", "Cedar", "Dogwood", "Elm"), ("Finch", "Gull", "Heron", "Ibis", "Jay")


def world_of(town, start, end, mode="drive", kind="find", told=None, **rules):
    ends = town.place(start, "Old Mill", 20), town.place(end, "City Museum", 20)
    return World(task_of(town.scenario(*ends, mode=mode), town.network, kind, told=told), Rules(**rules))


def outcomes(world, reply):
    return [event.outcome for event in world.step(reply).events]


def ways(world):
    return [(way.street, way.angle_deg, way.barred) for way in world.scene.junction.ways]


@cache
def grid():
    """Five streets each way, 300 m apart. Birch Avenue is one-way eastbound."""
    lines = ["ABCDE", "FGHIJ", "KLMNO", "PQRST", "UVWXY"]
    avenues = {line: street(f"{name} Avenue") for line, name in zip(lines, ROWS, strict=True)}
    avenues["FGHIJ"]["oneway"] = "yes"
    streets = {"".join(line): street(f"{name} Street") for *line, name in zip(*lines, COLUMNS, strict=True)}
    return draw("\n".join("-".join(line) for line in lines), avenues | streets, cell_m=150)
