"""An episode as it is stored: its rounds, and the figures that follow from them."""

from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Literal

FORMAT_VERSION = 1
WORLD_VERSION = 1  # raise it when the same actions no longer give the same episode

Kind = Literal["find", "follow", "errands"]
View = Literal["text", "picture", "blind"]
Level = Literal["easy", "medium", "hard"]
Outcome = Literal["moved", "collision", "looked", "refused", "arrived", "false_claim", "unreadable"]
KINDS: tuple[Kind, ...] = ("find", "follow", "errands")
VIEWS: tuple[View, ...] = ("text", "picture", "blind")
LEVELS: tuple[Level, ...] = ("easy", "medium", "hard")


@dataclass(frozen=True, slots=True)
class Event:
    """What came of one action. `at` is where it left the agent: junctions are numbered as they are first met."""

    action: str
    outcome: Outcome
    words: str
    at: int
    metres: float = 0.0
    line: list[list[float]] = field(default_factory=list)  # of a move, as [lon, lat]


@dataclass(frozen=True)
class Round:
    seen: str
    sent: str
    events: list[Event]
    notes: str = ""
    input_tokens: int = 0
    output_tokens: int = 0
    picture: str = ""  # a PNG file, in base 64


@dataclass(frozen=True)
class Budget:
    """None is no limit. So many collisions are allowed, and the next ends the episode."""

    rounds: int | None = None
    moves: int | None = None
    collisions: int | None = None


@dataclass(frozen=True)
class Episode:
    id: str
    scenario: str
    model: str
    task: Kind
    context: str
    status: Literal["arrived", "failed", "error"]
    reason: str = ""
    rounds: int = 0
    moves: int = 0
    collisions: int = 0
    distance_m: float = 0.0
    shortest_m: float = 0.0
    spl: float = 0.0
    depth: int = 0
    errands: int = 1
    repeated_collisions: int = 0
    unreadable: int = 0
    refused: int = 0
    false_claims: int = 0
    junctions: int = 0
    coverage: float = 0.0
    input_tokens: int = 0
    output_tokens: int = 0
    level: Level | None = None
    seed: int = 0
    rules: str = ""  # those that are not the default, such as "blind, 20 rounds"
    directions: str = ""  # "router", or the id of the answer that was followed
    task_hash: str = ""
    briefing: str = ""
    start: list[float] = field(default_factory=list)
    stops: list[tuple[str, float, float]] = field(default_factory=list)  # name, lon and lat of each errand at a place
    shortest_line: list[list[float]] = field(default_factory=list)
    log: list[Round] = field(default_factory=list)
    format_version: int = FORMAT_VERSION


def scored(episode: Episode, budget: Budget = Budget()) -> Episode:
    """With its figures counted from its log, as far as the budget reaches. A budget can only cut an episode short."""
    log, spent = _within(episode.log, budget)
    events = [event for each in log for event in each.events]
    counts = Counter(event.outcome for event in events)
    collisions = {(event.at, event.action) for event in events if event.outcome == "collision"}
    distance_m, junctions = round(sum(event.metres for event in events), 1), len({0, *(event.at for event in events)})
    if spent and episode.status != "error":
        episode = replace(episode, status="failed", reason=f"out of {spent}")
    longer_m = max(distance_m, episode.shortest_m)
    spl = (episode.shortest_m / longer_m if longer_m else 1.0) if episode.status == "arrived" else 0.0
    return replace(
        episode,
        log=log,
        rounds=len(log),
        moves=counts["moved"],
        collisions=counts["collision"],
        distance_m=distance_m,
        spl=spl,
        depth=counts["arrived"],
        repeated_collisions=counts["collision"] - len(collisions),
        unreadable=counts["unreadable"],
        refused=counts["refused"],
        false_claims=counts["false_claim"],
        junctions=junctions,
        coverage=round((junctions - 1) / max(1, counts["moved"]), 4),
        input_tokens=sum(each.input_tokens for each in log),
        output_tokens=sum(each.output_tokens for each in log),
    )


def _within(log: list[Round], budget: Budget) -> tuple[list[Round], str]:
    """The rounds that fit, and what ran out."""
    limits = {"moved": ("moves", budget.moves), "collision": ("collisions", budget.collisions)}
    counts = Counter[str]()
    for number, each in enumerate(log):
        if number == budget.rounds:
            return log[:number], "rounds"
        for index, event in enumerate(each.events):
            counts[event.outcome] += 1
            name, limit = limits.get(event.outcome, ("", None))
            if limit is not None and counts[event.outcome] > limit:
                kept = each.events[: index + (event.outcome == "collision")]
                return [*log[:number], replace(each, events=kept)], name
    return log, ""
