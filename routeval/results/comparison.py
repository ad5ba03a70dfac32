"""Two runs or two models, paired by scenario: is the new one worse, where, and is the evidence enough?"""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import NormalDist, fmean
from typing import Literal

from routeval.core.errors import InputError
from routeval.core.files import some_of
from routeval.core.result import Result
from routeval.results.scoreboard import plural

FORMAT_VERSION = 1
RISK = 0.05  # that the interval misses the true difference, half of it on each side
POWER = 0.8
DROP_THAT_MATTERS = 0.3
UNSEEN_SPREAD = 1.0  # added to the sum of squares: a few trips that agree do not show that all would

Verdict = Literal["worse", "better", "same", "unclear"]
VERDICT_WORDS = {
    "worse": "Worse: the drop is more than chance would give.",
    "better": "Better: the gain is more than chance would give.",
    "same": "The same: a change of {drop} either way is ruled out.",
    "unclear": "Not enough evidence to tell.",
}
_BASES = {"map_hash": "map", "scenario_hash": "scenario", "grader_version": "grader version"}


class MismatchError(InputError):
    """The two sides were not measured alike."""


@dataclass(frozen=True)
class Answer:
    """What a comparison needs of a result. `net` is None for an error."""

    id: str
    net: int | None
    reason: str
    faults: frozenset[str]
    basis: tuple[str | None, ...]

    @classmethod
    def of(cls, result: Result) -> "Answer":
        faults: set[str] = {finding.kind for finding in result.findings if finding.severity != "note"}
        faults |= {"refusal"} if result.refusals else set()
        faults |= {"no_route"} if result.status == "no_route" else set()
        reason = f"{plural(result.refusals, 'refusal')}. {result.reason}" if result.refusals else result.reason
        return cls(result.id, result.net, reason, frozenset(faults), tuple(getattr(result, key) for key in _BASES))


Answers = Mapping[str, Sequence[Answer]]  # one model's, by scenario


@dataclass(frozen=True)
class TripSide:
    """One side's mean on a trip. `id` and `reason` are of the repeat that best shows the change."""

    net: float
    answers: int
    id: str
    reason: str


@dataclass(frozen=True)
class TripChange:
    scenario: str
    difference: float
    old: TripSide
    new: TripSide


@dataclass(frozen=True)
class FaultChange:
    """The share of answers that have this kind of fault. Each trip weighs the same."""

    kind: str
    old: float
    new: float


@dataclass(frozen=True)
class Estimate:
    """New less old, in net points a trip. "same" rules out a change of `DROP_THAT_MATTERS` either way."""

    difference: float
    low: float | None  # one trip gives no interval
    high: float | None
    verdict: Verdict
    trips_needed: int | None  # to see a drop that matters, at the spread seen here


@dataclass(frozen=True)
class Side:
    model: str
    mean_net: float
    answers: int
    errors: int


@dataclass(frozen=True)
class RunComparison:
    old: Side
    new: Side
    estimate: Estimate
    trips: list[TripChange]  # the largest drop first
    faults: list[FaultChange]  # the largest rise first
    cautions: list[str]
    format_version: int = FORMAT_VERSION


def answers_by_model(results: Iterable[Result]) -> dict[str, Answers]:
    models: dict[str, dict[str, list[Answer]]] = defaultdict(lambda: defaultdict(list))
    for result in results:
        models[result.model][result.scenario].append(Answer.of(result))
    return {model: dict(answers) for model, answers in models.items()}


def compare(
    old: Answers, new: Answers, models: tuple[str, str], allow_mismatch: bool = False, risk: float = RISK
) -> RunComparison:
    """Raises InputError if no trip is shared, and MismatchError."""
    before, after = _scored(old), _scored(new)
    shared = sorted(before.keys() & after.keys())
    if not shared:
        raise InputError(f"{models[0]} and {models[1]} have no scenario that both were scored on")
    cautions = _mismatches({id: [*before[id], *after[id]] for id in shared})
    if cautions and not allow_mismatch:
        raise MismatchError("; ".join(cautions))
    if any(None in answer.basis for id in shared for answer in (*before[id], *after[id])):
        cautions.append("some results do not record their map, scenario or grader, so these could not be checked")
    if unpaired := sorted((old.keys() | new.keys()) - set(shared)):
        cautions.append(f"left out {plural(len(unpaired), 'scenario')} not scored on both sides: {some_of(unpaired)}")
    trips = sorted((_change(id, before[id], after[id]) for id in shared), key=lambda trip: trip.difference)
    sides = _side(models[0], old, [trip.old for trip in trips]), _side(models[1], new, [trip.new for trip in trips])
    if errors := sides[0].errors + sides[1].errors:
        cautions.append(f"left out {plural(errors, 'answer')} that could not be graded")
    faults = _fault_changes([before[id] for id in shared], [after[id] for id in shared])
    return RunComparison(*sides, estimate([trip.difference for trip in trips], risk), trips, faults, cautions)


def estimate(differences: Sequence[float], risk: float = RISK, scale: float = 1.0) -> Estimate:
    """A paired t interval over trips. Repeats steady a trip's mean, and never count as more trips.

    `scale` is the size of the score beside a route's.
    """
    from scipy.special import stdtrit

    count, mean = len(differences), round(fmean(differences), 9)
    if count < 2:
        return Estimate(mean, None, None, "unclear", None)
    variance = (sum((each - mean) ** 2 for each in differences) + UNSEEN_SPREAD * scale**2) / (count - 1)
    margin = float(stdtrit(count - 1, 1 - risk / 2)) * math.sqrt(variance / count)
    low, high = round(mean - margin, 9), round(mean + margin, 9)
    is_narrow = max(-low, high) < scale * DROP_THAT_MATTERS
    verdict: Verdict = "worse" if high < 0 else "better" if low > 0 else "same" if is_narrow else "unclear"
    spreads = NormalDist().inv_cdf(1 - risk / 2) + NormalDist().inv_cdf(POWER)
    return Estimate(mean, low, high, verdict, math.ceil(variance * (spreads / scale / DROP_THAT_MATTERS) ** 2) + 2)


def _scored(answers: Answers) -> dict[str, list[Answer]]:
    scored = {id: [answer for answer in each if answer.net is not None] for id, each in answers.items()}
    return {id: each for id, each in scored.items() if each}


def _mismatches(trips: Answers) -> list[str]:
    found = []
    for index, noun in enumerate(_BASES.values()):
        # Release 0.1 recorded no version, and is a version all the same.
        unknown = set() if noun == "grader version" else {None}
        if ids := [id for id, answers in trips.items() if len({each.basis[index] for each in answers} - unknown) > 1]:
            found.append(f"the {noun} differs for {some_of(ids)}")
    return found


def _change(scenario: str, old: Sequence[Answer], new: Sequence[Answer]) -> TripChange:
    means = [fmean(answer.net or 0 for answer in side) for side in (old, new)]

    def side(index: int, answers: Sequence[Answer]) -> TripSide:
        telling = (min if means[index] < means[1 - index] else max)(answers, key=lambda answer: answer.net or 0)
        return TripSide(round(means[index], 9), len(answers), telling.id, telling.reason)

    return TripChange(scenario, round(means[1] - means[0], 9), side(0, old), side(1, new))


def _side(model: str, answers: Answers, trips: Sequence[TripSide]) -> Side:
    errors = sum(answer.net is None for each in answers.values() for answer in each)
    return Side(model, round(fmean(trip.net for trip in trips), 9), sum(trip.answers for trip in trips), errors)


def _fault_changes(old: Sequence[Sequence[Answer]], new: Sequence[Sequence[Answer]]) -> list[FaultChange]:
    def share(kind: str, trips: Sequence[Sequence[Answer]]) -> float:
        return round(fmean(fmean(kind in answer.faults for answer in trip) for trip in trips), 9)

    kinds = sorted({kind for trip in (*old, *new) for answer in trip for kind in answer.faults})
    changes = [FaultChange(kind, share(kind, old), share(kind, new)) for kind in kinds]
    return sorted(changes, key=lambda change: change.old - change.new)
