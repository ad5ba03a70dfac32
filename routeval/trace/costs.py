"""Every cost of the search, in one table.

The unit is surprise: under 1 a reader does not notice, about 3 is a description that fits badly, and from about 4
the answer is being repaired. A `_m` entry is the metres that cost 1.
"""

from typing import NamedTuple


class Costs(NamedTuple):
    # What a reader does unprompted.
    travel_m: float = 30_000.0
    ramp_m: float = 2_000.0
    unnamed: float = 0.3
    unnamed_m: float = 90.0
    short_cut_m: float = 25.0  # a driveway or car park, away from both ends of the trip
    path_m: float = 70.0
    other_street: float = 1.3
    other_street_m: float = 35.0
    join_limit: float = 6.5  # the most that one join may spend on roads that were not named
    rename: float = 0.8
    rename_past_turn: float = 2.5  # the named road turned off, and the reader went straight on
    forced_turn: float = 2.0  # the road ends, and only one other leads on
    rename_m: float = 1_500.0
    rename_limit: float = 7.5
    bend: float = 0.3
    private: float = 0.4
    minor_road: float = 0.8  # an unnamed turn into a driveway or a footpath
    minor_road_m: float = 150.0
    unnamed_road_m: float = 2_500.0
    renamed_road_m: float = 5_000.0
    measured_road_m: float = 6_000.0  # under another name, where the step's length is told
    invented_m: float = 300.0
    enter_by_link: float = 3.5
    start_offset: float = 4.0  # for one radius farther from the start than need be
    end_offset: float = 1.5  # for ending at the rim of the destination
    last_metres: float = 2.5  # for ending as far beyond that as is forgiven
    optional_road: float = 0.8
    optional_road_m: float = 8_000.0
    other_than_hinted: float = 3.0

    # Evidence.
    gentle_turn: float = 0.7
    no_turn: float = 3.8
    already_on_road: float = 1.5  # "turn left onto Oak", said to someone on Oak
    missed_turn: float = 2.5  # a reader turns where they first meet the road
    unannounced_turn: float = 1.5
    loose_heading: float = 0.7
    cross_heading: float = 2.8
    distance: float = 3.0
    far_off: float = 1.5  # more, for each doubling, when a stretch is over twice as long as stated
    miscount: float = 0.9
    count_limit: float = 3.0
    no_roundabout: float = 1.0
    no_ramp: float = 1.0
    passed_road: float = 0.8
    passed_landmark: float = 0.7
    landmark_side: float = 0.7
    end_road: float = 3.0
    end_landmark: float = 1.5
    town: float = 2.0
    end_feature: float = 0.8
    toward: float = 1.5
    sign: float = 1.0
    exit_road: float = 4.0
    needless_step: float = 3.5

    # Repairs.
    wrong_side: float = 6.0
    wrong_heading: float = 6.5
    wrong_way: float = 4.5
    wrong_way_m: float = 700.0
    no_access: float = 4.5
    no_access_m: float = 500.0
    banned_turn: float = 4.0
    wrong_exit: float = 4.0
    u_turn: float = 8.0
    jump: float = 8.0
    jump_after_slip: float = 2.0  # one slip is one fault: the jump that it forces costs little more
    vague_jump: float = 2.0  # "make your way to"
    aimless_jump: float = 5.0  # "drop down to the harbour", which may or may not leave the road
    wrong_destination: float = 1.5
    skip: float = 13.0
    skipped_clues: float = 6.0  # the most that a skipped step's landmarks add
    skip_unknown: float = 2.0  # a road that is nowhere is a fault on every reading

    narrow_beam: float = 5.0
    beam: float = 17.0


COSTS = Costs()
