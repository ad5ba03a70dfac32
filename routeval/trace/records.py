"""The flat records that the compiled search reads and writes."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Records = NDArray[Any]

NEVER = 1e9  # the cost of what cannot be done

# A label's phase within its step.
JOINING, ON_ROAD, RENAMED, DETOUR = range(4)
PHASES = 4

# Repairs, as bits.
WRONG_SIDE, WRONG_HEADING, WRONG_WAY, NO_ACCESS, BANNED_TURN, WRONG_EXIT, WRONG_COUNT, U_TURN, JUMP, STRAYED = (
    1 << n for n in range(10)
)

NO_TURN, LEFT, RIGHT, STRAIGHT, AROUND, EITHER = range(6)
BLOCKS, LIGHTS, STOP_SIGNS, LEFTS, RIGHTS = range(1, 6)
PASS, END, TOWARD = range(3)
ROAD, SIGN, POINT, LIGHT, STOP_SIGN, ROUNDABOUT, ROAD_END, BRIDGE, JUNCTION, LEADS_TO = range(10)

MAX_CLUES = 29
EXIT_BIT = 1 << MAX_CLUES
NEXT_ROAD_BIT = EXIT_BIT << 1


def _record(**fields: str) -> np.dtype[Any]:
    return np.dtype(list(fields.items()), align=True)


MOVE = _record(
    turn="i4", slight="?", sharp="?", ramp="?", roundabout="?", has_exit="?", roundabout_exit="i4",
    heading="f4",  # negative if none is given, like distance
    distance="f4", distance_slack="f4", at_least="?", count="i4", count_unit="i4", count_weight="f4",
    any_road="f4",  # the cost of a road that matches no name
    per_metre="f4",  # of a road that the words do not vouch for
    enter="f4", enter_by_link="f4", skip="f4", skip_slips="?",
    jump="f4", jump_if_skipped="f4",  # the base cost of jumping to this move, and to the next in its place
    back="?", continues="?",
    first_match="i4", end_match="i4", first_clue="i4", end_clue="i4", first_target="i4", end_target="i4",
)  # fmt: skip
MATCH = _record(road="i4", cost="f4")
CLUE = _record(role="i4", weight="f4")
TARGET = _record(kind="i4", bit="i4", item="i4", side="i4", x="f4", y="f4", radius="f4")
TRIP = _record(
    start_x="f4", start_y="f4", start_radius="f4", end_x="f4", end_y="f4", end_radius="f4", end_slack="f4",
    barred="i4", against="i4", drives="?", walks="?",
)  # fmt: skip

# One way of reaching the head of an edge during a step.
LABEL = _record(
    edge="i4", parent="i4", entry="i4", move="i4", phase="i4", repairs="i4", cost="f4",
    along="f4",  # metres since the step's road was entered
    astray="f4",  # the cost spent since the last named road
    met="i4", here="i4", sided="i4",  # clues as bits: met on this step, at this edge, and on their stated side
    met_next_at="f4",  # how far along it first met the road of the next turn
    count="i4", counted_at="f4", cut="f4", faulty="?",
)  # fmt: skip
# A place where the step before may end.
SOURCE = _record(label="i4", cost="f4", jump="f4", x="f4", y="f4", faulty="?")
# The search's counters, and its answer.
STATE = _record(
    labels="i4", heap="i4", stamp="i4", work="i8", limit="f4", finish="i4", total="f4", faultless="f4", exhausted="?"
)


class Plan(NamedTuple):
    """An answer's steps, bound to one map."""

    trip: Records
    moves: Records
    matches: Records
    clues: Records
    targets: Records
    start_segments: NDArray[np.int32]
    closed: NDArray[np.int32]  # sorted segments
    families: NDArray[np.int32]
    numbered_signs: NDArray[np.uint8]


class Scratch(NamedTuple):
    """Memory that searches on one map reuse, so that a search costs nothing for the parts that it never visits."""

    state: Records
    labels: Records
    heap_cost: NDArray[np.float32]
    heap_label: NDArray[np.int32]
    slot_label: NDArray[np.int32]  # by edge and phase
    slot_stamp: NDArray[np.int32]
    sources: Records
    next_sources: Records
    road_cost: NDArray[np.float32]
    road_bits: NDArray[np.int32]
    sign_bits: NDArray[np.int32]
    path: Records


MAX_LABELS = 2_000_000
MAX_SOURCES = 20_000
MAX_PATH = 200_000


def new_scratch(edges: int, roads: int, signs: int) -> Scratch:
    # Zeroed pages are not resident until they are written.
    return Scratch(
        state=np.zeros(1, STATE),
        labels=np.zeros(MAX_LABELS, LABEL),
        heap_cost=np.zeros(MAX_LABELS, np.float32),
        heap_label=np.zeros(MAX_LABELS, np.int32),
        slot_label=np.zeros(edges * PHASES, np.int32),
        slot_stamp=np.zeros(edges * PHASES, np.int32),
        sources=np.zeros(MAX_SOURCES, SOURCE),
        next_sources=np.zeros(MAX_SOURCES, SOURCE),
        road_cost=np.full(roads, NEVER, np.float32),
        road_bits=np.zeros(roads, np.int32),
        sign_bits=np.zeros(signs, np.int32),
        path=np.zeros(MAX_PATH, LABEL),
    )
