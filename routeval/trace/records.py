"""The flat records that the compiled search reads and writes."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Records = NDArray[Any]

NEVER = 1e9  # the cost of what cannot be done

# A label's phase within its step.
JOINING, ON_ROAD, RENAMED, DETOUR = range(4)
PHASES = 4

# Repairs, as bits. STRAYED marks a fork off the named road, which is a fault only if it goes far.
WRONG_SIDE, WRONG_HEADING, WRONG_WAY, NO_ACCESS, BANNED_TURN = 1, 2, 4, 8, 16
WRONG_EXIT, WRONG_COUNT, U_TURN, JUMP, STRAYED = 32, 64, 128, 256, 512

# What there is to see at a node, as bits.
JUNCTION, LIGHT, STOP_SIGN, ROUNDABOUT, ROAD_END, BRIDGE, LEFT_TURNING, RIGHT_TURNING = (1 << n for n in range(8))

NO_TURN, LEFT, RIGHT, STRAIGHT, AROUND, EITHER = range(6)
PASS, END, TOWARD = range(3)
ROAD, SIGN, POINT, FEATURE, LEADS_TO = range(5)

MAX_CLUES = 29  # a move's clues are the low bits of one integer
EXIT_BIT = 1 << MAX_CLUES
NEXT_ROAD_BIT = EXIT_BIT << 1


class MoveRow(NamedTuple):
    turn: int
    slight: bool
    sharp: bool
    ramp: bool
    roundabout: bool
    roundabout_exit: int
    has_exit: bool
    ferry: bool
    back: bool
    continues: bool
    heading: float  # negative if none is given, like distance
    distance: float
    distance_slack: float
    at_least: bool
    count_to: int
    count_unit: int  # the features that a node must have to be counted
    count_weight: float
    any_road: float  # the cost of a road that matches no name
    per_metre: float
    per_unvouched_metre: float  # more, on a road that the words do not vouch for
    enter: float
    enter_by_link: float
    jump: float  # the base cost of jumping to this move
    jump_if_skipped: float  # and to the next, in its place
    skip: float
    skip_slips: bool  # skipping it is a fault
    skip_rest: float  # of skipping every later move
    rest_slips: bool
    wants_features: bool
    sided_clues: int
    first_match: int
    end_match: int
    first_clue: int
    end_clue: int
    first_target: int  # roads and signs, then from `first_sight` points and features
    first_sight: int
    end_target: int


class Target(NamedTuple):
    """One thing on the map that would satisfy the clue with this bit."""

    kind: int
    bit: int
    item: int = 0  # a road, a sign or a feature
    side: int = 0
    x: float = 0.0
    y: float = 0.0
    radius: float = 0.0


class Trip(NamedTuple):
    start_x: float
    start_y: float
    start_radius: float
    end_x: float
    end_y: float
    end_radius: float
    end_slack: float
    barred: int
    against: int
    drives: bool
    walks: bool


def _record(fields: dict[str, type]) -> np.dtype[Any]:
    codes: dict[type, str] = {int: "i4", float: "f4", bool: "?"}
    return np.dtype([(name, codes[kind]) for name, kind in fields.items()], align=True)


MOVE, TARGET, TRIP = (_record(row.__annotations__) for row in (MoveRow, Target, Trip))
MATCH = _record({"road": int, "cost": float})
CLUE = _record({"role": int, "weight": float})
OFFER = _record({"before": int, "edge": int, "phase": int, "cost": float, "repairs": int, "astray": float})
SOURCE = _record({"label": int, "cost": float, "jump": float, "x": float, "y": float})  # where a step may end
LABEL = _record(  # one way of reaching the head of an edge during a step
    {
        "edge": int,
        "parent": int,
        "entry": int,  # the label that entered the step's road
        "move": int,
        "phase": int,
        "cost": float,
        "repairs": int,
        "end_repairs": int,  # those that ending the step here would take
        "faulty": bool,  # some repair has been made on the way here
        "cut": float,  # metres of the first edge that lie before the start
        "along": float,  # metres since the step's road was entered
        "astray": float,  # the cost spent since the last named road
        "met": int,  # clues, as bits: met on this step,
        "here": int,  # at this edge,
        "sided": int,  # and on their stated side
        "met_next_at": float,  # how far along it first met the road of the next turn
        "count": int,
        "counted_at": float,
    }
)
STATE = _record(
    dict.fromkeys(("labels", "heap", "offers", "sources", "next_sources", "stamp", "last_slip"), int)
    | {"limit": float, "finish": int, "finish_repairs": int, "total": float, "faultless": float, "exhausted": bool}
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
    offers: Records
    heap_cost: NDArray[np.float32]
    heap_label: NDArray[np.int32]
    slot_label: NDArray[np.int32]  # by edge and phase
    slot_stamp: NDArray[np.int32]
    near_stamp: NDArray[np.int32]  # by cell of a grid that wraps round
    sources: Records
    next_sources: Records
    takeoffs: Records
    road_cost: NDArray[np.float32]
    road_bits: NDArray[np.int32]
    sign_bits: NDArray[np.int32]
    path: Records


MAX_LABELS = 2_000_000
MAX_OFFERS = 40_000
MAX_SOURCES = 20_000
MAX_PATH = 200_000


def new_scratch(edges: int, roads: int, signs: int) -> Scratch:
    # Zeroed pages are not resident until they are written.
    return Scratch(
        state=np.zeros(1, STATE),
        labels=np.zeros(MAX_LABELS, LABEL),
        offers=np.zeros(MAX_OFFERS, OFFER),
        heap_cost=np.zeros(MAX_LABELS, np.float32),
        heap_label=np.zeros(MAX_LABELS, np.int32),
        slot_label=np.zeros(edges * PHASES, np.int32),
        slot_stamp=np.zeros(edges * PHASES, np.int32),
        near_stamp=np.zeros(128 * 128, np.int32),
        sources=np.zeros(MAX_SOURCES, SOURCE),
        next_sources=np.zeros(MAX_SOURCES, SOURCE),
        takeoffs=np.zeros(MAX_SOURCES, SOURCE),
        road_cost=np.full(roads, NEVER, np.float32),
        road_bits=np.zeros(roads, np.int32),
        sign_bits=np.zeros(signs, np.int32),
        path=np.zeros(MAX_PATH, LABEL),
    )
