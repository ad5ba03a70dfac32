"""Each agent's figures over its episodes, and its rank among those that had the same task under the same rules."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from operator import attrgetter
from statistics import fmean
from typing import NamedTuple

from routeval.results.bootstrap import bootstrap
from routeval.walk.episode import Episode

_COUNTED = (
    "spl depth rounds moves collisions repeated_collisions unreadable refused false_claims coverage input_tokens"
    " output_tokens"
)


def score_of(episode: Episode) -> float:
    """What is ranked: SPL or, for errands, the share of them that was done."""
    return episode.depth / max(1, episode.errands) if episode.task == "errands" else episode.spl


FIGURES: dict[str, Callable[[Episode], float]] = {
    "score": score_of,
    "success": lambda episode: episode.status == "arrived",
    **{name: attrgetter(name) for name in _COUNTED.split()},
}


class Entrant(NamedTuple):
    contest: str  # the task and its rules
    model: str
    context: str

    @classmethod
    def of(cls, episode: Episode) -> "Entrant":
        told = "from answers" if episode.directions not in ("", "router") else ""
        return cls(", ".join(filter(None, (episode.task, told, episode.rules))), episode.model, episode.context)

    @property
    def name(self) -> str:
        return self.model if self.context == "none" else f"{self.model} ({self.context})"


@dataclass(frozen=True)
class Row:
    contest: str
    model: str
    context: str
    episodes: int
    errors: int
    scenarios: list[str]
    lower_bound: float | None  # of the score; one scenario gives none
    means: dict[str, float]  # empty if no episode ended
    rank: int | None = None

    @property
    def entrant(self) -> Entrant:
        return Entrant(self.contest, self.model, self.context)


def by_entrant(episodes: Iterable[Episode]) -> dict[Entrant, list[Episode]]:
    groups = defaultdict(list)
    for episode in episodes:
        groups[Entrant.of(episode)].append(episode)
    return groups


def board_of(episodes: Iterable[Episode]) -> dict[str, list[Row]]:
    """The rows of each contest, best first. Each scenario weighs the same, and an error is in no mean."""
    board = defaultdict(list)
    for entrant, own in sorted(by_entrant(episodes).items()):
        board[entrant.contest].append(_row(entrant, own))
    return {contest: _ranked(rows) for contest, rows in board.items()}


def is_uneven(rows: Sequence[Row]) -> bool:
    return len({tuple(row.scenarios) for row in rows if row.scenarios}) > 1


def _row(entrant: Entrant, episodes: list[Episode]) -> Row:
    trips = defaultdict(list)
    for episode in episodes:
        if episode.status != "error":
            trips[episode.scenario].append(episode)
    values = {name: [fmean(map(figure, trip)) for trip in trips.values()] for name, figure in FIGURES.items()}
    interval, ended = bootstrap(values["score"]), sum(map(len, trips.values()))
    means = {name: round(fmean(each), 6) for name, each in values.items() if each}
    return Row(*entrant, ended, len(episodes) - ended, sorted(trips), interval.lower_bound if interval else None, means)


def _ranked(rows: list[Row]) -> list[Row]:
    """By the lower bound, or by the mean where no row has one."""
    has_bounds = any(row.lower_bound is not None for row in rows)
    merits = [row.lower_bound if has_bounds else row.means.get("score") for row in rows]
    ranked = (
        row if merit is None else replace(row, rank=1 + sum(other is not None and other > merit for other in merits))
        for row, merit in zip(rows, merits, strict=True)
    )
    return sorted(ranked, key=lambda row: (row.rank or len(rows) + 1, -row.means.get("score", 0.0)))
