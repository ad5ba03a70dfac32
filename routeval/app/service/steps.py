"""Steps given as data, in place of text."""

from collections.abc import Sequence
from typing import Annotated, Literal, get_args

from msgspec import Meta, Struct

from routeval.core.scenario import Place
from routeval.core.step import Clue, Degree, Directions, Name, Span, Step, Turn

Words = Annotated[str, Meta(pattern=r"\S", max_length=300)]
Heading = Literal["north", "northeast", "east", "southeast", "south", "southwest", "west", "northwest"]
GivenTurn = Literal["left", "right", "slight left", "slight right", "sharp left", "sharp right", "straight", "u-turn"]

_TURNS: dict[GivenTurn | None, tuple[Turn | None, Degree]] = {
    None: (None, "plain"),
    "left": ("left", "plain"),
    "right": ("right", "plain"),
    "slight left": ("left", "slight"),
    "slight right": ("right", "slight"),
    "sharp left": ("left", "sharp"),
    "sharp right": ("right", "sharp"),
    "straight": ("straight", "plain"),
    "u-turn": ("around", "plain"),
}


class GivenStep(Struct, frozen=True, forbid_unknown_fields=True):
    """One manoeuvre, and the travel that follows it."""

    road: Words | None = None
    turn: GivenTurn | None = None
    heading: Heading | Annotated[float, Meta(ge=0, le=360)] | None = None
    distance_m: Annotated[float, Meta(gt=0, le=5_000_000)] | None = None
    roundabout_exit: Annotated[int, Meta(ge=1, le=12)] | None = None
    exit: Words | None = None
    toward: Words | None = None


def directions_of(given: Sequence[GivenStep], destination: Place) -> Directions:
    """With no text to point into, spans count steps. The arrival is implied, and belongs to the last."""
    steps = [_step(each, index) for index, each in enumerate(given)]
    there = Name(destination.name, steps[-1].span, proper=True)
    arrival = Step(there.span, len(steps), clues=[Clue("end", there)], aim=there, arrives=True, opens="paragraph")
    return Directions([*steps, arrival], (0, len(steps)))


def _step(given: GivenStep, index: int) -> Step:
    span: Span = index, index + 1
    turn, degree = _TURNS[given.turn]
    heading = given.heading
    return Step(
        span,
        index,
        roads=[Name(given.road, span, proper=True, road_like=True)] if given.road else [],
        turn=turn,
        degree=degree,
        heading_deg=45.0 * get_args(Heading).index(heading) if isinstance(heading, str) else heading,
        distance_m=given.distance_m,
        roundabout=given.roundabout_exit is not None,
        roundabout_exit=given.roundabout_exit,
        ramp=given.exit is not None,
        exit=given.exit,
        clues=[Clue("toward", Name(given.toward, span, proper=True))] if given.toward else [],
        opens="paragraph",
    )
