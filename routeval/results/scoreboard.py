"""Totals, means and ranks. Every scenario weighs the same, however many samples it has; errors weigh nothing."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from typing import Literal

from routeval.core.result import Result
from routeval.core.transcript import BASELINE_MODELS
from routeval.results.bootstrap import Interval, bootstrap
from routeval.transcripts.store import UNKNOWN_MODEL

RankBy = Literal["net", "lower-bound"]

MANY_SCENARIOS = 6
STEADY_SCENARIOS = 10


@dataclass(slots=True)
class Cell:
    """Counts and sums over some answers. `scored` leaves out the errors."""

    scored: int = 0
    errors: int = 0
    no_route: int = 0
    needs_review: int = 0
    overridden: int = 0
    route_sum: int = 0
    penalty_sum: int = 0

    def add(self, result: Result) -> None:
        if result.status == "error":
            self.errors += 1
            return
        self.scored += 1
        self.no_route += result.status == "no_route"
        self.needs_review += result.needs_review
        self.overridden += result.override is not None
        self.route_sum += result.route_score or 0
        self.penalty_sum += result.penalty

    @property
    def route(self) -> float:
        return self.route_sum / self.scored

    @property
    def penalty(self) -> float:
        return self.penalty_sum / self.scored

    @property
    def net(self) -> float:
        return (self.route_sum - self.penalty_sum) / self.scored


@dataclass
class Standing:
    """One model's row. Totals cover the scenarios that it answered; ranks cover the board's `compared` ones."""

    model: str
    counts: Cell = field(default_factory=Cell)
    cells: dict[str, Cell] = field(default_factory=lambda: defaultdict(Cell))  # by scenario
    modes: dict[str, Cell] = field(default_factory=lambda: defaultdict(Cell))
    faults: Counter[str] = field(default_factory=Counter)  # answers that have a fault of each kind
    interval: Interval | None = None
    compared_net: float | None = None
    compared_bound: float | None = None
    rank: int | None = None
    bound_rank: int | None = None

    @property
    def is_baseline(self) -> bool:
        return self.model in BASELINE_MODELS

    @property
    def answered(self) -> dict[str, Cell]:
        return {scenario: cell for scenario, cell in self.cells.items() if cell.scored}

    @property
    def repeats(self) -> int:
        """The most answers that it gave to one scenario. They are pooled, whichever runs they came from."""
        return max((cell.scored for cell in self.cells.values()), default=0)

    @property
    def route(self) -> float | None:
        return self._total("route")

    @property
    def penalty(self) -> float | None:
        return self._total("penalty")

    @property
    def net(self) -> float | None:
        return self._total("net")

    @property
    def mean_net(self) -> float | None:
        return self.mean_over(self.cells)

    def mean_over(self, scenarios: Iterable[str]) -> float | None:
        nets = [cell.net for scenario in scenarios if (cell := self.cells.get(scenario)) and cell.scored]
        return round(sum(nets) / len(nets), 9) if nets else None

    def rank_under(self, rank_by: RankBy) -> int | None:
        return self.rank if rank_by == "net" else self.bound_rank

    def _total(self, column: str) -> float | None:
        # Rounded so that thirds summed in another order still tie.
        values: list[float] = [getattr(cell, column) for cell in self.answered.values()]
        return round(sum(values), 9) if values else None


@dataclass(frozen=True)
class Scoreboard:
    """`standings` are best first. `counts` includes errors that name no model."""

    standings: list[Standing]
    scenarios: list[str]  # those with an answer that could be scored
    compared: list[str]  # those that every ranked model answered
    counts: Cell
    rank_by: RankBy

    @property
    def uneven(self) -> bool:
        """Whether the models' totals cover different scenarios."""
        return any(0 < len(row.answered) < len(self.scenarios) for row in self.standings)

    @property
    def shows_means(self) -> bool:
        sampled = any(cell.scored > 1 for row in self.standings for cell in row.cells.values())
        return sampled or self.uneven or len(self.scenarios) >= MANY_SCENARIOS or self.rank_by == "lower-bound"

    @property
    def shows_intervals(self) -> bool:
        return self.shows_means and any(row.interval for row in self.standings)

    def ordered(self, rank_by: RankBy) -> list[Standing]:
        """Best first; baselines stand where they would rank, and models that cannot be compared come last."""

        def place(row: Standing) -> tuple[bool, float, float, str]:
            merit = row.compared_net if rank_by == "net" else row.compared_bound
            return merit is None, -(merit or 0), -(row.compared_net or 0), row.model

        return sorted(self.standings, key=place)

    def cautions(self) -> list[str]:
        """What a reader must know before comparing the rows."""
        notes = []
        if self.uneven and self.compared:
            notes.append(
                f"The models were not scored on the same scenarios, so their totals are not comparable. Ranks use "
                f"only the {len(self.compared)} of {len(self.scenarios)} that all ranked models share."
            )
            if thin := sum(row.compared_net is None and not row.is_baseline for row in self.standings):
                notes.append(f"{plural(thin, 'model')} answered too few scenarios to be ranked.")
        elif self.uneven:
            notes.append("The models share no scenario, so they are not ranked and their totals are not comparable.")
        if any(row.repeats > 1 for row in self.standings):
            notes.append(
                "Answers to one scenario under one model's name are pooled as repeats, and their mean counts. To keep "
                "two runs apart, give them different names."
            )
        if self.counts.errors:
            notes.append(
                f"{plural(self.counts.errors, 'answer')} could not be graded. Errors are left out of every total "
                "and mean."
            )
        if self.shows_intervals and len(self.compared) < STEADY_SCENARIOS:
            notes.append(f"With fewer than {STEADY_SCENARIOS} scenarios, bootstrap intervals come out too narrow.")
        return notes


def baselines_last(standings: list[Standing]) -> list[Standing]:
    return sorted(standings, key=lambda row: row.is_baseline)


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def figure(value: float | None, places: int = 1) -> str:
    """A total as it is printed: whole where it is whole, with a true minus sign."""
    if value is None:
        return "–"
    return (f"{value:.0f}" if value == round(value) else f"{value:.{places}f}").replace("-", "−")


def mean_figure(value: float | None) -> str:
    return "–" if value is None else f"{value:z.2f}".replace("-", "−")


def tally(results: Iterable[Result], rank_by: RankBy = "net") -> Scoreboard:
    """One pass; memory follows models times scenarios, not the number of answers."""
    rows: dict[str, Standing] = {}
    counts = Cell()
    for result in results:
        counts.add(result)
        row = rows.get(result.model) or rows.setdefault(result.model, Standing(result.model))
        row.counts.add(result)
        row.cells[result.scenario].add(result)
        if result.status == "graded":
            row.modes[result.mode].add(result)
        row.faults.update({finding.kind for finding in result.findings if finding.severity != "note"})

    # A line that could not be read names no model, and must not make a row for one.
    standings = [row for row in rows.values() if row.counts.scored or row.model not in ("", UNKNOWN_MODEL)]
    compared = _shared_scenarios(standings)
    for row in standings:
        _measure(row, compared)
    _rank([row for row in standings if not row.is_baseline])
    scenarios = sorted({scenario for row in standings for scenario in row.answered})
    board = Scoreboard(standings, scenarios, sorted(compared), counts, rank_by if len(compared) > 1 else "net")
    standings[:] = board.ordered(board.rank_by)
    return board


def _shared_scenarios(standings: list[Standing]) -> set[str]:
    """A model with under half the scenarios of the fullest one goes unranked, rather than shrink everyone's basis."""
    models = [row for row in standings if not row.is_baseline] or standings
    answered = [set(row.answered) for row in models]
    most = max(map(len, answered), default=0)
    return set.intersection(*(each for each in answered if 2 * len(each) >= most)) if most else set()


def _measure(row: Standing, compared: Collection[str]) -> None:
    answered = row.answered
    row.interval = bootstrap([cell.net for cell in answered.values()])
    if compared and all(scenario in answered for scenario in compared):
        nets = [answered[scenario].net for scenario in compared]
        interval = row.interval if len(nets) == len(answered) else bootstrap(nets)
        row.compared_net = round(sum(nets), 9)
        row.compared_bound = interval.lower_bound if interval else None


def _rank(rows: list[Standing]) -> None:
    by_net = _shared_ranks(row.compared_net for row in rows)
    by_bound = _shared_ranks(row.compared_bound for row in rows)
    for row in rows:
        row.rank, row.bound_rank = by_net.get(row.compared_net), by_bound.get(row.compared_bound)


def _shared_ranks(merits: Iterable[float | None]) -> dict[float | None, int]:
    """Equal values share a rank, and the next rank is skipped: 1, 2, 2, 4."""
    ranks: dict[float | None, int] = {}
    for rank, merit in enumerate(sorted((merit for merit in merits if merit is not None), reverse=True), 1):
        ranks.setdefault(merit, rank)
    return ranks
