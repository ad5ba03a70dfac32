"""Each kind of fault in the rubric, with its innocent twin."""

import pytest

from routeval.core.geo import great_circle_m
from tests.drawn import street
from tests.trace.answers import assert_fault, assert_sound, grade, listed
from tests.trace.towns import COUNTY_STEPS, county, county_with, grid, grid_with, motorway

NORTH = "Head north on Plover Avenue."
BY_DAMSON = listed(NORTH, "Turn right onto Damson Street.")
AGAINST_MEDLAR = listed(NORTH, "Turn right onto Medlar Street.")


def county_answer(**changes):
    """The sound steps, with `step2="..."` in place of the second; None leaves a step out."""
    steps = (changes.get(f"step{number}", step) for number, step in enumerate(COUNTY_STEPS, 1))
    return listed(*filter(None, steps))


def test_a_sound_route_is_traced_along_the_roads_that_it_names():
    graded = grade(county(), "s", "d", county_answer())

    assert_sound(graded)
    assert graded.roads == ["Tanner Road", "Weaver Road", "Cooper Road", "Glazier Road"]
    assert [step.length_m for step in graded.result.steps] == pytest.approx([2000, 3000, 2000, 2000], abs=80)
    [line] = graded.result.geometry["coordinates"]
    assert great_circle_m(line[0], county().lonlats["s"]) < 70
    assert great_circle_m(line[-1], county().lonlats["d"]) < 70


def test_a_sound_route_need_not_be_the_shortest():
    round_about = listed(
        NORTH, "Turn right onto Quince Street.", "Turn right onto Egret Avenue.", "Turn right onto Damson Street."
    )
    graded = grade(grid(), "s", "z", round_about)

    assert_sound(graded)
    assert graded.roads == ["Plover Avenue", "Quince Street", "Egret Avenue", "Damson Street"]


def test_wrong_way_for_a_block_is_local():
    graded = grade(grid(), "s", "x", AGAINST_MEDLAR)

    assert_fault(graded, "wrong_way", at="right onto Medlar Street", severity="local", score=2, saying="westbound")
    assert "Medlar Street" in graded.result.reason
    assert great_circle_m((graded.faults[0].lon, graded.faults[0].lat), grid().lonlats["G"]) < 300


def test_a_one_way_may_be_driven_with_the_traffic_or_walked_against_it():
    assert_sound(grade(grid(), "s", "w", listed(NORTH, "Turn left onto Medlar Street.")))
    assert_sound(grade(grid(), "s", "x", AGAINST_MEDLAR, mode="walk"))


def test_wrong_way_for_kilometres_is_a_break():
    against = county_with({"GBCH": street("Weaver Road", "secondary", oneway="-1")})
    along = county_with({"GBCH": street("Weaver Road", "secondary", oneway="yes")})

    assert_fault(grade(against, "s", "d", county_answer()), "wrong_way", at="Weaver Road", severity="break", score=1)
    assert_sound(grade(along, "s", "d", county_answer()))


def test_no_access_by_car_to_a_pedestrian_street():
    town = grid_with({"KvLMzNO": street("Damson Street", "pedestrian")})

    assert_fault(grade(town, "s", "O", BY_DAMSON), "no_access", at="Damson Street", saying="Damson Street")
    assert_sound(grade(town, "s", "O", BY_DAMSON, mode="walk"))


def test_no_access_on_foot_to_a_motorway():
    town = county_with({"GBCH": street("Weaver Road", "motorway", oneway="yes")})

    assert_fault(grade(town, "s", "d", county_answer(), mode="walk"), "no_access", at="Weaver Road")
    assert_sound(grade(town, "s", "d", county_answer()))


def test_banned_turn():
    town = grid_with(
        {"UsQLGB": {}, "KvLMzNO": {}}
        | {way: street("Plover Avenue") for way in ("UsQL", "LGB")}
        | {way: street("Damson Street") for way in ("KvL", "LMzNO")},
        restrictions=[("UsQL", "L", "LMzNO", {"restriction": "no_right_turn"})],
    )

    assert_fault(grade(town, "s", "z", BY_DAMSON), "banned_turn", at="right onto Damson", severity="local", score=2)
    assert_sound(grade(town, "s", "z", BY_DAMSON, mode="walk"))
    assert_sound(grade(town, "s", "v", listed(NORTH, "Turn left onto Damson Street.")))


def test_wrong_side_of_a_turn():
    def answer(side):
        return listed(NORTH, f"Turn {side} onto Damson Street.", "Turn left onto Dunlin Avenue.")

    graded = grade(grid(), "s", "I", answer("left"))

    assert_fault(graded, "wrong_side", at="left onto Damson Street", severity="local", score=2, saying="right")
    assert_sound(grade(grid(), "s", "I", answer("right")))


def test_wrong_side_of_a_heading():
    def answer(heading):
        return listed(NORTH, f"Go {heading} on Damson Street.", "Turn left onto Dunlin Avenue.")

    assert_fault(grade(grid(), "s", "I", answer("west")), "wrong_side", at="west on Damson Street", score=2)
    assert_sound(grade(grid(), "s", "I", answer("east")))


def test_no_connection_between_roads_that_never_meet():
    graded = grade(county(), "s", "d", county_answer(step2=None))

    assert_fault(graded, "no_connection", at="Cooper Road", severity="break", saying="Tanner Road")
    assert len(graded.result.geometry["coordinates"]) == 2, "the gap is not filled with a router's route"


def test_no_connection_where_a_road_is_said_to_become_one_that_it_never_meets():
    answer = county_answer(step2=None, step3="Tanner Road becomes Cooper Road.")

    assert_fault(grade(county(), "s", "d", answer), "no_connection", at="Cooper Road", severity="break", score=1)


def test_unknown_road():
    answer = listed(NORTH, "Turn right onto Zeppelin Boulevard.", "Turn left onto Dunlin Avenue.")

    assert_fault(grade(grid(), "s", "I", answer), "unknown_road", at="Zeppelin Boulevard", saying="Zeppelin")


@pytest.mark.parametrize("name", ["Damson St", "Damson", "damson street", "Damson Road", "Damsen Street"])
def test_a_loosely_written_name_is_no_unknown_road(name):
    assert_sound(grade(grid(), "s", "I", listed(NORTH, f"Turn right onto {name}.", "Turn left onto Dunlin Avenue.")))


def test_wrong_exit():
    def answer(number):
        return listed(
            "Head north on Amber Road.",
            "Merge onto I-47 East.",
            f"Take exit {number} for Cobalt Road.",
            "Turn right onto Cobalt Road.",
        )

    assert_fault(grade(motorway(), "s", "d", answer(41)), "wrong_exit", at="exit 41", score=2, saying="14")
    assert_sound(grade(motorway(), "s", "d", answer(14)))


def test_wrong_distance_to_the_destination():
    def answer(distance):
        return county_answer(step4=f"Turn right onto Glazier Road and go {distance} to the destination.")

    assert_fault(grade(county(), "s", "d", answer("5 km")), "wrong_destination", at="5 km", score=2)
    assert_sound(grade(county(), "s", "d", answer("2 km")))


def test_a_loose_distance_beside_a_named_turn_is_no_fault():
    assert_sound(grade(county(), "s", "d", county_answer(step2="Turn right onto Weaver Road and go 2 km.")))


def test_missing_steps():
    answer = county_answer(step2="Make your way to Cooper Road.", step3="Go north on Cooper Road.")

    assert_fault(grade(county(), "s", "d", answer), "missing_steps", at="your way to Cooper Road", score=2)


def test_following_the_signs_is_fine_for_the_last_few_hundred_metres_only():
    signs = "Follow the signs to the destination."

    assert_sound(grade(grid(), "s", "H", listed(NORTH, "Turn right onto Damson Street.", signs)))
    assert_fault(grade(county(), "s", "d", county_answer(step3=signs, step4=None)), "missing_steps", at="the signs")


def test_wrong_start():
    answer = listed(
        "Start on Potter Lane, heading south.",
        "Turn right onto Glazier Road.",
        "Turn left onto Cooper Road.",
        "Turn right onto Weaver Road.",
    )

    assert_fault(grade(county(), "s", "G", answer), "wrong_start", at="Potter Lane", severity="break", score=0)
    assert_sound(grade(county(), "J", "G", answer))


def test_on_a_short_trip_a_few_blocks_away_is_a_wrong_start():
    answer = listed("Head north on Egret Avenue.", "Turn left onto Quince Street.")

    assert grade(grid(), "s", "L", answer).kinds[0] == "wrong_start"
    assert_sound(grade(grid(), "T", "y", answer))


def test_the_few_metres_to_the_first_named_street_are_forgiven():
    assert_sound(grade(grid(), "s", "O", listed("Head east on Sorrel Street.", "Turn left onto Egret Avenue.")))


def test_wrong_destination():
    answer = county_answer(step3="Turn right onto Cooper Road and follow it to its end, where you arrive.", step4=None)
    graded = grade(county(), "s", "d", answer)

    assert graded.score == 1 and graded.kinds and set(graded.kinds) <= {"wrong_destination", "reversed"}, graded
    assert_sound(grade(county(), "s", "L", answer))


def test_a_real_route_to_another_place_in_town():
    answer = listed(NORTH, "Turn left onto Damson Street.", "Turn right onto Heron Avenue and arrive at its end.")

    assert_fault(grade(grid(), "s", "O", answer), "wrong_destination", at="Heron Avenue", score=1)
    assert_sound(grade(grid(), "s", "A", answer))


def test_reversed():
    answer = "Head south on Tanner Road for 3 km, and you are there."
    graded = grade(county(), "s", "d", answer)

    assert (graded.score, graded.faults[0].kind, graded.faults[0].severity) == (0, "reversed", "break"), graded
    assert "south on Tanner Road" in graded.words(graded.faults[0])
    assert_sound(grade(county(), "s", "A", answer))


@pytest.mark.parametrize("step", [2, 3])
def test_one_slip_is_one_fault_and_the_steps_after_it_are_still_followed(step):
    flipped = {2: "Turn left onto Weaver Road.", 3: "Turn right onto Cooper Road."}[step]
    graded = grade(county(), "s", "d", county_answer(**{f"step{step}": flipped}))

    assert_fault(graded, ("wrong_side", "reversed"), at=flipped[5:-1])
    assert graded.result.steps[-1].road == "Glazier Road"
    assert graded.result.steps[-1].verdict == "ok"


def test_a_last_turn_that_leads_away_is_local():
    graded = grade(grid(), "s", "z", listed(NORTH, "Turn left onto Damson Street."))

    assert_fault(graded, ("wrong_side", "wrong_destination"), at="left onto Damson", severity="local", score=2)
    assert_sound(grade(grid(), "s", "z", BY_DAMSON))


@pytest.mark.parametrize("side", ["left", "right"])
def test_the_side_of_the_street_is_no_fault_with_the_destination_in_view(side):
    assert_sound(grade(grid(), "s", "z", f"{BY_DAMSON} The destination is on your {side}."))


def test_a_span_counts_code_points_of_the_original_message():
    reply = f"<think>Left onto Heron Avenue? 🤔</think>🚗 **Directions** — café first\n\n{AGAINST_MEDLAR}"
    graded = grade(grid(), "s", "x", "Which entrance do you mean?", reply)

    assert_fault(graded, "wrong_way", at="right onto Medlar Street")
    assert graded.faults[0].message_index == 3
    assert "Plover" not in graded.words(graded.faults[0])


def test_one_short_connecting_road_skipped_is_local():
    steps = [NORTH, "Turn right onto Damson Street.", "Turn left onto Curlew Avenue.", "Turn right onto Quince Street."]
    skipping = grade(grid(), "s", "y", listed(steps[0], *steps[2:]))

    assert_fault(skipping, ("no_connection", "missing_steps"), at="Curlew Avenue", severity="local", score=2)
    assert_sound(grade(grid(), "s", "y", listed(*steps)))


def test_the_route_does_not_go_on_round_an_untold_corner_to_the_destination():
    answer = listed(NORTH, "Turn left onto Damson Street.", "Turn right onto Heron Avenue and arrive at its end.")
    assert_fault(grade(grid(), "s", "E", answer), "wrong_destination", at="Heron Avenue", score=1)


def test_setting_out_the_wrong_way_is_one_fault():
    graded = grade(county(), "s", "d", "Head south on Tanner Road for 3 km, and you are there.")
    assert_fault(graded, "reversed", at="south on Tanner Road", severity="break", score=0)


def test_without_delay_is_no_negation():
    assert_sound(grade(county(), "s", "d", county_answer(step2="Without delay turn right onto Weaver Road.")))


def test_a_step_that_the_search_cuts_short_still_leads_away_as_told():
    def answer(first):
        return grade(county(), "s", "d", listed(first, "Turn left onto Fuller Road.", COUNTY_STEPS[3]))

    assert "reversed" in answer("Head south on Tanner Road for 9 km.").kinds
    assert "reversed" not in answer("Head north on Tanner Road for 1 km.").kinds


def test_a_title_that_names_the_main_road_is_no_step():
    assert_sound(grade(county(), "s", "d", "**Quickest: Cooper Road north (about 7 km)**\n\n" + county_answer()))


def test_a_table_with_a_column_for_the_road():
    def table(side):
        rows = [
            "Tanner Road | Head north",
            "Weaver Road | Turn right",
            f"Cooper Road | Turn {side}",
            "Glazier Road | Turn right",
        ]
        return grade(county(), "s", "d", "\n".join(f"| {row} |" for row in ["Road | Action", "--- | ---", *rows]))

    assert_sound(table("left"))
    assert_fault(table("right"), "wrong_side", at="Turn right")


def test_a_bare_cross_street_beyond_the_destination():
    def to(cross):
        return grade(grid(), "U", "L", f"Walk north on Plover Avenue to {cross}.", mode="walk")

    assert_sound(to("Damson"))
    assert_fault(to("Quince"), "wrong_destination", at="Quince")


def test_an_invented_name_is_local_only_for_a_few_blocks():
    far = grade(county(), "s", "d", county_answer(step2="Turn right onto Moonbeam Road."))
    steps = NORTH, "Turn right onto Moonbeam Road.", "Turn left onto Curlew Avenue.", "Turn right onto Quince Street."

    assert_fault(grade(grid(), "s", "D", listed(*steps)), "unknown_road", at="Moonbeam Road", severity="local", score=2)
    assert_fault(far, "unknown_road", at="Moonbeam Road", severity="break")


def test_of_two_choices_within_a_step_the_first_counts():
    def choose(first, second):
        choices = f"Choose:\n   - **Option A:** {first}\n   - **Option B:** {second}"
        return grade(county(), "s", "d", county_answer(step2=choices))

    assert_sound(choose(COUNTY_STEPS[1], "Turn left onto Fuller Road."))
    assert choose("Turn left onto Fuller Road.", COUNTY_STEPS[1]).score < 3
