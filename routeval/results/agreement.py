"""How well computed scores agree with someone else's. Both coefficients use quadratic weights on the scores 0 to 3."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from routeval.core.result import Result
from routeval.results.labels import Label

CLASSES = ("0", "1", "2", "3", "NR")
RESAMPLES = 2000

Counts = NDArray[np.float64]  # [..., label's score, result's score]

_WEIGHTS = 1 - np.subtract.outer(np.arange(4), np.arange(4)) ** 2 / 9


@dataclass(frozen=True)
class Estimate:
    """With its 95% bootstrap interval."""

    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Disagreement:
    id: str
    label: str
    result: str
    label_refusals: int | None
    result_refusals: int
    needs_review: bool
    note: str
    reason: str


@dataclass
class Agreement:
    """A figure is None where it is undefined, as kappa is when both sides give one score to everything."""

    pairs: int = 0
    kappa: Estimate | None = None
    ac2: Estimate | None = None
    exact: float | None = None
    within_one: float | None = None
    bias: float | None = None  # the mean of the result's score less the label's
    refusals: float | None = None
    confusion: list[list[int]] = field(default_factory=lambda: [[0] * len(CLASSES) for _ in CLASSES])
    errors: int = 0
    unlabelled: int = 0
    missing: list[str] = field(default_factory=list)
    repeated: list[str] = field(default_factory=list)  # labels that were compared with several results
    disagreements: list[Disagreement] = field(default_factory=list)


def weighted_kappa(counts: Counts) -> Counts:
    shares = counts / counts.sum(axis=(-2, -1), keepdims=True)
    by_chance = np.einsum("...i,ij,...j->...", shares.sum(axis=-1), _WEIGHTS, shares.sum(axis=-2))
    return _beyond_chance(shares, by_chance)


def gwet_ac2(counts: Counts) -> Counts:
    """Unlike kappa, it does not collapse when nearly all answers have one score."""
    shares = counts / counts.sum(axis=(-2, -1), keepdims=True)
    prevalence = (shares.sum(axis=-1) + shares.sum(axis=-2)) / 2
    return _beyond_chance(shares, _WEIGHTS.sum() / (4 * 3) * (prevalence * (1 - prevalence)).sum(axis=-1))


def _beyond_chance(shares: Counts, by_chance: Counts) -> Counts:
    room = np.where(by_chance < 1 - 1e-12, 1 - by_chance, np.nan)
    return np.asarray(((shares * _WEIGHTS).sum(axis=(-2, -1)) - by_chance) / room)


def _estimate(value: Counts, resampled: Counts) -> Estimate | None:
    if np.isnan(value):
        return None
    low, high = np.nanquantile(resampled, (0.025, 0.975))
    return Estimate(*(round(float(figure), 4) for figure in (value, low, high)))


def compare(results: Iterable[Result], labels: Mapping[str, Label]) -> Agreement:
    """An error is left out. So is an answer labelled NR, except from the table; a result of NR counts as 0."""
    found, unseen, refusals = Agreement(), dict(labels), []
    repeated: dict[str, None] = {}
    for result in results:
        label = labels.get(result.id)
        if label and not unseen.pop(result.id, None):
            repeated[result.id] = None
        if result.status == "error":
            found.errors += label is not None
            continue
        scored = label is not None and (label.no_route or label.score is not None)
        found.unlabelled += not scored
        if label is None:
            continue
        row, column = (4 if score is None else score for score in (label.score, result.route_score))
        found.confusion[row][column] += scored
        if label.refusals is not None and (label.refusals or result.refusals):
            refusals.append(label.refusals == result.refusals)
        if (scored and row != column) or label.refusals not in (None, result.refusals):
            scores = CLASSES[row] if scored else "", CLASSES[column]
            counts = label.refusals, result.refusals
            found.disagreements.append(
                Disagreement(result.id, *scores, *counts, result.needs_review, label.note, result.reason)
            )
    found.disagreements.sort(key=lambda miss: -abs(_points(miss.label or miss.result) - _points(miss.result)))
    found.missing, found.repeated = list(unseen), list(repeated)
    found.refusals = round(sum(refusals) / len(refusals), 4) if refusals else None
    _add_figures(found)
    return found


def _points(score: str) -> int:
    return int(score) if score.isdigit() else 0


def _add_figures(found: Agreement) -> None:
    table = np.array(found.confusion, dtype=np.float64)
    counts = table[:4, :4].copy()
    counts[:, 0] += table[:4, 4]
    found.pairs = int(counts.sum())
    if not found.pairs:
        return
    shares, above = counts / found.pairs, -np.subtract.outer(np.arange(4), np.arange(4))
    drawn = np.random.default_rng(0).multinomial(found.pairs, shares.ravel(), RESAMPLES)
    resampled = drawn.reshape(-1, 4, 4).astype(np.float64)
    found.kappa = _estimate(weighted_kappa(counts), weighted_kappa(resampled))
    found.ac2 = _estimate(gwet_ac2(counts), gwet_ac2(resampled))
    found.exact, found.within_one = (round(float(shares[abs(above) <= gap].sum()), 4) for gap in (0, 1))
    found.bias = round(float((shares * above).sum()), 4)
