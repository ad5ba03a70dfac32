"""A repair lets the grading go on, and proves nothing that the words did not say."""

from routeval.core.geo import great_circle_m
from routeval.score.reward import reward_of
from tests.drawn import draw, street
from tests.trace.answers import assert_fault, assert_sound, grade, listed
from tests.trace.towns import COUNTY_STEPS, county, grid, grid_with, motorway

TANNER, WEAVER, COOPER, GLAZIER = COUNTY_STEPS


def test_road_beyond_a_mended_turn_is_kept_apart_and_the_wrong_way_is_drawn():
    graded = grade(county(), "s", "d", listed(TANNER, "Turn left onto Weaver Road.", COOPER, GLAZIER))

    assert_fault(graded, "wrong_side", at="left", saying="coming along Tanner Road, the turn onto Weaver Road is right")
    assert [step.after_repair for step in graded.result.steps] == [False, True, True, True]
    corner, west = county().lonlats["B"], county().lonlats["G"]
    assert great_circle_m(graded.faults[0].astray[-1], west) < great_circle_m(corner, west) - 200


def test_a_sound_route_has_no_road_after_a_repair():
    assert not any(step.after_repair for step in grade(county(), "s", "d", listed(*COUNTY_STEPS)).result.steps)


def test_every_side_wrong_earns_little():
    steps = "Head south on Tanner Road.", *(s.replace("right", "L").replace("left", "right") for s in COUNTY_STEPS[1:])
    graded = grade(county(), "s", "d", listed(*steps).replace(" L ", " left "))

    assert reward_of(graded.result) < 0.1, graded


def test_the_roads_of_the_question_show_no_knowledge():
    def progress(prompt):
        town = grid_with({"UsQLGB": street("7th Avenue")})
        answer = "Head north on 7th Avenue. Turn right onto Quince Street. Turn left onto Moonbeam Way."
        return grade(town, "s", "E", answer, prompt=prompt).result.progress

    assert progress("From 7th Avenue to Quince Street?") == 0
    assert progress("From the mill to the museum?") > 0.5


def test_a_list_of_alternatives_earns_no_more_than_a_wrong_name():
    def reward(*roads):
        answer = listed(TANNER, *(f"Turn onto {' or '.join(roads)}." for _ in range(3)))
        return reward_of(grade(county(), "s", "d", answer).result)

    assert reward("Weaver Road", "Cooper Road", "Glazier Road") < 0.1


def test_each_one_way_that_is_turned_into_is_a_fault():
    town = grid_with({"UsQL": street("Plover Avenue"), "BGL": street("Plover Avenue", oneway="yes")}, without="UsQLGB")
    graded = grade(town, "s", "x", "Head north on Plover Avenue. Turn right onto Medlar Street.")

    assert [(f.kind, "Medlar" in graded.words(f)) for f in graded.faults] == [("wrong_way", False), ("wrong_way", True)]


def test_a_walker_does_not_double_back_along_the_other_side_of_the_street():
    ways = {
        "sB": street("Tanner Road"),
        "ACBDd": street("Weaver Road"),
        "CEF": street("Weaver Road", "cycleway"),
        "FD": street("Weaver Road", "cycleway"),
    }
    picture = "\n".join(["   E---F", "A--C-B-D" + "-" * 40 + "d", *[""] * 12, "     s"])

    def turn(side):
        answer = f"Walk north on Tanner Road. Turn {side} onto Weaver Road."
        return grade(draw(picture, ways, cell_m=10), "s", "d", answer, mode="walk")

    assert_sound(turn("right"))
    assert_fault(turn("left"), "wrong_side", at="left")


def test_with_no_cue_a_long_trip_is_a_drive_and_a_short_one_a_walk():
    assert grade(county(), "s", "d", listed(*COUNTY_STEPS), mode="any").result.mode == "drive"
    assert grade(grid(), "s", "z", "North on Plover Avenue, right on Damson Street.", mode="any").result.mode == "walk"


def test_each_part_of_park_then_walk_is_held_to_its_own_rules():
    def trip(*steps):
        return grade(grid(), "U", "x", listed("Drive north on Plover Avenue.", *steps), mode="any")

    sound = trip(
        "Turn right onto Damson Street.", "Turn left onto Curlew Avenue.", "Park, then walk east on Medlar Street."
    )
    backwards = trip("Turn right onto Medlar Street.", "Park at Curlew Avenue, then walk east on Medlar Street.")

    assert_sound(sound)
    assert_fault(backwards, "wrong_way", at="right onto Medlar")
    assert "for 200 m" in backwards.faults[0].message
    assert sound.result.mode == "drive"


def test_the_destination_does_not_choose_the_exit_for_an_invented_sign():
    def leave(exit):
        steps = "Head north on Amber Road.", "Merge onto I-47 East.", f"Take the {exit} exit.", "Turn right."
        return grade(motorway(), "s", "d", listed(*steps))

    assert_sound(leave("Kestwick"))
    assert leave("Moonbeam Boulevard").score < 3


def test_a_length_that_sets_out_from_a_corner_is_not_that_of_the_whole_road():
    def told(words):
        return grade(grid(), "P", "T", f"Head east on Sorrel Street. {words} you are there.")

    assert_sound(told("Go straight across at Dunlin Avenue. After 200 m"))
    assert_fault(told("After 200 m"), "wrong_destination", at="200 m")


def test_one_short_connecting_road_left_out_is_a_2_and_a_long_one_is_not():
    def skipping(lines):
        picture = "\n".join([" " * 30 + "C-----d", *[""] * lines, "s" + "-" * 29 + "B-X"])
        ways = {"sBX": street("Tanner Road"), "BC": street("Weaver Road"), "Cd": street("Cooper Road")}
        return grade(draw(picture, ways, cell_m=100), "s", "d", "Head east on Tanner Road. Turn left onto Cooper Road.")

    assert_fault(skipping(2), "no_connection", at="Cooper", score=2)
    assert_fault(skipping(6), "no_connection", at="Cooper", score=1)


def test_a_tunnel_that_the_reader_is_told_to_head_along_is_not_passed_over():
    town = grid_with({"TOJE": street("Egret Tunnel")})
    steps = "Head north on Plover Avenue.", "Turn right onto Damson Street."

    assert_sound(grade(town, "s", "z", listed(*steps)))
    assert grade(town, "s", "z", listed("Head south on Egret Tunnel.", *steps)).score < 3


def test_a_turn_into_the_destination_does_not_widen_what_may_be_left_to_signs():
    ways = {"sBC": street("Tanner Road"), "BD": street(None, "service"), "nf": street("Fuller Road")}
    town = draw("C\nB-D   n----f\n\n\n\n\ns", ways, cell_m=50)

    def to(letter):
        answer = "Head north on Tanner Road. Turn right into Corbel Mill, and follow the signs."
        return grade(town, "s", town.place(letter, "Corbel Mill"), answer)

    assert_sound(to("n"))
    assert to("f").score < 3
