"""Two agents, such as one model under two context policies, paired by the task that each was set."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from routeval.core.errors import InputError
from routeval.core.files import some_of
from routeval.results.comparison import RISK, Estimate, MismatchError, estimate
from routeval.results.scoreboard import plural
from routeval.results.walk_board import Row, board_of, score_of
from routeval.walk.episode import Episode

FORMAT_VERSION = 1
SCALE = 1 / 3  # of an episode's score, beside a route's


@dataclass(frozen=True)
class WalkComparison:
    old: Row
    new: Row
    estimate: Estimate
    differences: dict[str, float]  # new less old by scenario, the largest drop first
    cautions: list[str]
    format_version: int = FORMAT_VERSION


def compare_walks(
    old: Sequence[Episode], new: Sequence[Episode], allow_mismatch: bool = False, risk: float = RISK
) -> WalkComparison:
    """Each side is one entrant's. Raises InputError if no task is shared, and MismatchError."""
    before, after = (
        {(each.scenario, each.seed, each.directions): each for each in side if each.status != "error"}
        for side in (old, new)
    )
    pairs = [(before[key], after[key]) for key in sorted(before.keys() & after.keys())]
    if not pairs:
        raise InputError("the two have no task that both finished; give both the same scenarios and --seed")
    changed = sorted({a.scenario for a, b in pairs if a.task_hash != b.task_hash})
    cautions = [f"the map or the task differs for {some_of(changed)}"] * bool(changed)
    if changed and not allow_mismatch:
        raise MismatchError(f"{cautions[0]}; walk both again, or add --allow-mismatch")
    if unpaired := len(old) + len(new) - 2 * len(pairs):
        cautions.append(f"left out {plural(unpaired, 'episode')} not finished on both sides")
    trips = defaultdict(list)
    for a, b in pairs:
        trips[a.scenario].append(score_of(b) - score_of(a))
    differences = dict(sorted(((id, round(fmean(each), 9)) for id, each in trips.items()), key=lambda pair: pair[1]))
    rows = [row for side in zip(*pairs, strict=True) for (row,) in board_of(side).values()]
    return WalkComparison(rows[0], rows[1], estimate(list(differences.values()), risk, SCALE), differences, cautions)
