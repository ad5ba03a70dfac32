"""Roads that end, fork, share a number or are cut in two: a sound answer, and its faulty twin."""

import pytest

from tests.drawn import draw, street
from tests.trace.answers import assert_fault, assert_sound, grade, listed
from tests.trace.towns import COUNTY_STEPS, county, motorway


def freeways(*, goes_on):
    """I-47 runs east into I-9, and either ends there or forks off to the south."""
    ways = {
        "sB": street("Amber Road", "secondary"),
        "ABC" + "F" * goes_on: street(None, "motorway", ref="I 47", oneway="yes"),
        "GCDE": street(None, "motorway", ref="I 9", oneway="yes"),
        "Dd": street("Cobalt Road", "secondary"),
    }
    picture = """
                    G
        A-B-----------------C-------------------D---E
          s                                     d
                                F
        """
    return draw(picture, ways, cell_m=200)


def test_a_freeway_may_flow_into_another_only_where_it_ends():
    answer = listed("Head north on Amber Road.", "Merge onto I-47 East.", "Turn right onto Cobalt Road.")

    assert_sound(grade(freeways(goes_on=False), "s", "d", answer))
    assert_fault(grade(freeways(goes_on=True), "s", "d", answer), "no_connection", at="Cobalt", severity="break")


def numbered_streets():
    """Route 9 turns each corner."""
    names = {"AsB": "Lantern Street", "BC": "Candle Street", "CdD": "Taper Road"}
    ways = {letters: street(name, ref="9") for letters, name in names.items()}
    picture = """
              C---d---D
              |
        A-s---B---F
              G
        """
    return draw(picture, ways | {"BF": street("Wick Lane"), "BG": street("Tallow Lane")}, cell_m=100)


def test_a_number_goes_round_corners_and_a_name_does_not():
    assert_sound(grade(numbered_streets(), "s", "d", "Head east on Route 9. Turn right onto Taper Road."))

    graded = grade(numbered_streets(), "s", "d", "Head east on Lantern Street. Turn right onto Taper Road.")
    assert_fault(graded, "no_connection", at="Taper Road", saying="Lantern Street (9) does not lead to")


def cut_street(*, cut):
    ways = {"sA": street("Heron Avenue"), "Dd": street("Egret Avenue"), "XY": street("Rail Road")}
    halves = ("AB", "CD") if cut else ("ABCD",)
    picture = """
                  X             d
        A-------B   C-----------D
        s         Y
        """
    return draw(picture, ways | dict.fromkeys(halves, street("Damson Street")), cell_m=50)


def test_a_street_that_is_cut_in_two_is_said_to_be():
    answer = listed("Head north on Heron Avenue.", "Turn right onto Damson Street.", "Turn left onto Egret Avenue.")

    assert_sound(grade(cut_street(cut=False), "s", "d", answer))
    assert_fault(
        grade(cut_street(cut=True), "s", "d", answer), "no_connection", at="Egret", saying="gap of 200 m", score=2
    )


def test_one_run_against_a_one_way_is_one_fault_however_many_names_it_has():
    ways = {"BsA": street("Lantern Street", oneway="yes"), "CdB": street("Candle Street", oneway="yes")}
    town = draw("As------B------dC", ways, cell_m=100)
    graded = grade(town, "s", "d", listed("Head east on Lantern Street.", "Continue onto Candle Street."))

    assert (graded.kinds, graded.score) == (["wrong_way"], 1), graded
    assert_sound(grade(town, "d", "s", listed("Head west on Candle Street.", "Continue onto Lantern Street.")))


@pytest.mark.parametrize("side", ["right", "left"])
def test_a_ramp_named_after_a_road_does_not_hide_the_turn_onto_it(side):
    steps = "Head north on Amber Road.", "Merge onto I-47 East.", "Take the Cobalt Road ramp."
    graded = grade(motorway(), "s", "d", listed(*steps, f"Turn {side} onto Cobalt Road."))

    assert graded.kinds == ([] if side == "right" else ["wrong_side"]), graded


def test_a_last_road_that_is_only_said_to_be_on_one_side_is_taken():
    first = listed(*COUNTY_STEPS[:3])

    assert_sound(grade(county(), "s", "d", f"{first} Glazier Road is on your right."))
    assert grade(county(), "s", "d", first).score < 3


def test_ending_elsewhere_is_blamed_on_the_words_that_arrive():
    town = county()
    answer = listed(*COUNTY_STEPS)
    goal = town.place("X", "Corbel Mill")
    graded = grade(town, "s", goal, f"{answer} Corbel Mill is on your left. Have a good trip.")

    assert graded.words(graded.faults[-1]).endswith("Corbel Mill is on your left"), graded


def test_a_heading_with_the_destination_behind_it_and_no_way_back_is_reversed():
    town = county()
    answer = listed("Head west on Weaver Road for 1 km.", "Turn right onto Moonbeam Road.")

    assert "reversed" in grade(town, "B", "C", answer).kinds
    assert "reversed" not in grade(town, "B", "C", answer.replace("west", "east")).kinds


def river_town():
    ways = {
        "sA": street("Amber Road"),
        "AB": street("Toll Bridge", bridge="yes"),
        "Bd": street("Cobalt Road"),
        "XY": street("Iron Bridge", bridge="yes"),
    }
    picture = """
        X-Y

        m

        s-A-B---n---d
        """
    places = {"n": {"name": "Netherby", "place": "suburb"}, "m": {"name": "Overby", "place": "suburb"}}
    return draw(picture, ways, nodes=places, cell_m=250)


def test_a_bridge_that_the_route_never_comes_near():
    def answer(words):
        return f"Head east on Amber Road. {words} Continue onto Cobalt Road."

    assert_sound(grade(river_town(), "s", "d", answer("Cross Toll Bridge.")))
    assert_sound(grade(river_town(), "s", "d", answer("You will see Iron Bridge.")))
    assert_fault(grade(river_town(), "s", "d", answer("Cross Iron Bridge.")), "unknown_road", at="Iron Bridge")


@pytest.mark.parametrize(("place", "score"), [("Netherby", 1), ("Overby", 0)])
def test_an_outline_of_places_is_useful_if_they_lie_on_the_way(place, score):
    assert grade(river_town(), "s", "d", f"Work your way over the river and through {place}.").score == score


def test_advice_under_any_heading_after_the_route_is_no_step():
    advice = "## About the mill\n- Come back along the stream.\n- Head for the tearoom."
    graded = grade(county(), "s", "d", f"{listed(*COUNTY_STEPS)}\n\n{advice}")

    assert_sound(graded)
    assert len(graded.result.steps) == len(COUNTY_STEPS) and "tearoom" not in str(graded.result.findings)


def test_an_exit_that_only_another_freeway_has():
    ways = {
        "sB": street("Amber Road", "secondary"),
        "ABCF": street(None, "motorway", ref="I 47", oneway="yes"),
        "CDE": street(None, "motorway", ref="I 9", oneway="yes"),
        "DG": street(None, "motorway_link", oneway="yes"),
        "Gd": street("Cobalt Road", "secondary"),
    }
    picture = """
        A-B---------C-------------D---E
          s                           G
                          F           d
        """
    town, leave = draw(picture, ways, cell_m=200), "Take the Cobalt Road exit."
    steps = "Head north on Amber Road.", "Merge onto I-47 East."

    assert_sound(grade(town, "s", "d", listed(*steps, "Keep left onto I-9.", leave)))
    assert_fault(grade(town, "s", "d", listed(*steps, leave)), "wrong_destination", at="Cobalt", severity="break")


def test_a_traffic_circle_does_not_hide_the_corner_into_another_street():
    ways = {
        "sA": street("Lantern Street"),
        "ABCA": street(None, junction="roundabout"),
        "BD": street("Candle Street"),
        "Dd": street("Taper Road"),
    }
    picture = [f"{' ' * 41}d", *[""] * 20, "C", f" B{' ' * 39}D", "A", *[""] * 20, "s"]
    town = draw("\n".join(picture), ways, cell_m=8)

    assert_sound(grade(town, "s", "d", "Go north on Lantern Street, right on Candle Street, then left on Taper Road."))
    assert grade(town, "s", "d", "Go north on Lantern Street, then left on Taper Road.").kinds == ["no_connection"]


def test_a_road_named_again_in_short_is_no_chance_to_turn_round():
    ways = {"sB": street("Heron Avenue"), "ABCd": street("Damson Street"), "CE": street("Damson Place")}
    town = draw("A-------B---C-------d\n        |   E\n        s", ways, cell_m=50)

    def answer(side):
        return f"Head north on Heron Avenue. Turn {side} onto Damson Street. Stay on Damson for 600 m."

    assert_sound(grade(town, "s", "d", answer("right")))
    assert_fault(grade(town, "s", "d", answer("left")), "wrong_side", at="left")


def test_a_last_road_that_leads_away_is_not_excused_by_signs():
    def answer(*steps):
        return listed(*steps, "Follow the signs to the mill.")

    town = county()
    goal = town.place("E", "the mill")
    astray = grade(town, "s", goal, answer(*COUNTY_STEPS, "Turn left onto Potter Lane."))

    assert_sound(grade(town, "s", goal, answer(*COUNTY_STEPS[:3])))
    assert astray.kinds == ["wrong_destination"], astray
