"""A graded answer. Its fields are the keys of a line in `results.jsonl`."""

from dataclasses import dataclass, field
from typing import Any, Literal

FORMAT_VERSION = 1
MAX_PENALTY = 2  # for refusals

Span = tuple[int, int]
Line = list[list[float]]  # [lon, lat] pairs, as in GeoJSON
Severity = Literal["note", "local", "break"]
Verdict = Literal["ok", "note", "local", "break"]
FaultKind = Literal[
    "wrong_way",
    "no_access",
    "banned_turn",
    "wrong_side",
    "no_connection",
    "unknown_road",
    "wrong_exit",
    "wrong_distance",
    "open_choice",
    "missing_steps",
    "wrong_start",
    "wrong_destination",
    "reversed",
]
ReviewCause = Literal["unread_text", "close_reading", "missing_tags", "leaves_map", "language", "over_limit"]


@dataclass(frozen=True)
class Finding:
    """`span` is [start, end) in code points of message `message_index`."""

    kind: FaultKind
    severity: Severity
    message: str
    message_index: int
    span: Span
    lat: float
    lon: float
    step: int | None = None  # index into Result.steps
    gap: Line | None = None  # where the route jumps: the point it leaves and the point where it goes on
    astray: Line | None = None  # after a wrong side or heading: the first of the road that the words do lead down


@dataclass(frozen=True)
class TracedStep:
    """One step of the answer beside the stretch of road that it matched. A step that fits nothing has no line."""

    span: Span
    road: str | None
    length_m: float
    verdict: Verdict
    line: Line
    leg: int = 0
    after_repair: bool = False  # a reader who obeyed the words would not be here: an earlier fault was mended


@dataclass(frozen=True)
class Doubt:
    """Why a person should look at a result."""

    cause: ReviewCause
    message: str
    span: Span | None = None


@dataclass(frozen=True)
class Leg:
    """`stop` indexes the scenario's stops; it is None for the way back to the start."""

    stop: int | None
    verdict: Literal["sound", "local", "undrivable"]


@dataclass(frozen=True)
class LoopPrice:
    """What the order of stops costs. `rank` is None where there are too many orders to list."""

    distance_m: float
    excess: float
    rank: int | None


@dataclass(frozen=True)
class Comparison:
    """The traced route beside the reference route. It never changes the score."""

    engine: str
    detour_ratio: float | None
    corridor_share: float


@dataclass(frozen=True)
class Override:
    """An editor's ruling has replaced these computed values."""

    note: str
    computed_status: str
    computed_score: int | None
    computed_refusals: int
    computed_reason: str | None = None  # these two are kept only where the ruling changed the status
    computed_error: str | None = None


@dataclass(frozen=True)
class Result:
    id: str
    scenario: str
    model: str
    status: Literal["graded", "no_route", "error"]
    reason: str
    format_version: int = FORMAT_VERSION
    mode: Literal["drive", "walk", "bike", "none"] = "none"
    route_score: int | None = None
    refusals: int = 0
    penalty: int = 0
    net: int | None = None  # None only for an error
    findings: list[Finding] = field(default_factory=list)
    geometry: dict[str, Any] | None = None
    order: list[int] | None = None
    message_index: int | None = None  # the reply whose route was graded
    pushed: bool = False  # that reply came after a refusal
    steps: list[TracedStep] = field(default_factory=list)
    progress: float = 0.0  # the share of the way to the destination that the followable steps cover
    needs_review: bool = False
    review: list[Doubt] = field(default_factory=list)
    legs: list[Leg] = field(default_factory=list)
    price: LoopPrice | None = None
    reference: Comparison | None = None
    map_hash: str | None = None
    map_date: str | None = None
    error: str | None = None  # the name of the failure, such as "MapError"
    override: Override | None = None
    grader_version: str | None = None  # these two are None in results of release 0.1
    scenario_hash: str | None = None
    language: str | None = None  # of the reply that was read, such as "en"
    doubt: float = 0.0  # how likely the score is to differ from a careful editor's
