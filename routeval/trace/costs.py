"""Every cost of the search. `benchmarks/fit_costs.py` tests each against labelled answers."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Costs:
    # What a reader does unprompted.
    door_per_100m: float = 0.6  # from the start to the first road
    jog_per_100m: float = 2.5  # of street between a step's road and the next
    corner: float = 1.5  # a road turns off at a junction, and the reader with it
    renamed: float = 0.7  # a road runs on under another name
    renamed_per_km: float = 0.35
    minor_way: float = 2.0  # a lane, path or private road that the words do not ask for
    remark: float = 1.0  # a name that may be a road is not taken
    vague: float = 2.0  # the words leave the way to the reader

    # Evidence.
    odd_turn: float = 2.5  # the side is not contradicted, but it is hardly the turn that was told
    passed_turning: float = 1.0  # an earlier turning fitted too
    distance: float = 2.0  # for a length out by a factor of e
    miscount: float = 1.8  # for each block, light or turning too many or too few
    unseen_end: float = 1.6  # the place or street at which a step ends is not there
    unseen_town: float = 3.0  # nor is a town or a bridge that it goes through
    unseen: float = 0.8  # nor is one that it passes, or goes toward
    per_km: float = 2.0  # on foot, of two places that fit alike, the nearer is meant
    most_evidence: float = 4.0  # against the length of a step, when its next road is named

    # Repairs.
    breach: float = 4.0  # a one-way, a closed street or a banned turn
    breach_per_km: float = 1.5
    wrong_side: float = 6.0
    wrong_exit: float = 4.5
    misnamed: float = 7.5  # another road is taken in place of the one named
    skip: float = 8.5
    skip_real: float = 2.5  # more, where its road is on the map
    disobey: float = 5.0  # more, for either of those two, where the step can be followed as told
    jump: float = 7.0
    jump_doubling: float = 1.5  # each time that the gap doubles


COSTS = Costs()
