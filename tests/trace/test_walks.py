"""Pavements, squares, counts, landmarks, languages, ferries and bicycles: a sound answer, and its faulty twin."""

from functools import cache

import pytest

from tests.drawn import draw, street
from tests.trace.answers import assert_fault, assert_sound, grade, listed
from tests.trace.towns import grid, grid_with

NORTH = "Head north on Plover Avenue."


def assert_caught(graded):
    """For slips that the rubric could put under more than one kind."""
    assert graded.score < 3 and graded.faults, graded


@cache
def pavements():
    """Nobody may walk in the roadway; the unnamed pavements lie 10 m or 20 m from it."""
    gap = "\n" * 10
    picture = [f"C{'':19}B{'':29}D", f"c{'':20}b{'':23}d{'':4}e{gap}", f"{'':21}s", f"{'':20}Aa"]
    pavement = street(None, "footway", footway="sidewalk")
    ways = {
        "AB": street("Bobbin Street", "secondary", foot="no"),
        "CBD": street("Spindle Street", "primary", foot="no"),
    }
    return draw("\n".join(picture), ways | {"asb": pavement, "cbde": pavement}, cell_m=10)


def test_a_pavement_mapped_apart_counts_as_its_street():
    def walk(side):
        answer = f"Walk north on Bobbin Street, then turn {side} onto Spindle Street."
        return grade(pavements(), "s", "d", answer, mode="walk")

    assert_sound(walk("right"))
    assert_fault(walk("left"), "wrong_side", at="left onto Spindle Street", score=2)


@cache
def square():
    return draw(
        """
                    G
                    |
        H-----------F---------d---I
                    |
                    |
                  B-E-C
                  |   |
                  A-J-D
                    |
                    |
                    s
                    K
        """,
        {
            "ABECDJA": street("Chandlers Square", "pedestrian", area="yes"),
            "KsJ": street("Mercer Street"),
            "EFG": street("Draper Street"),
            "HFdI": street("Hosier Street"),
        },
        cell_m=20,
    )


@pytest.mark.parametrize("across", ["Cross Chandlers Square.", "Walk straight across the square."])
def test_a_square_is_crossed(across):
    def walk(side):
        steps = "Walk north on Mercer Street.", across, "Continue on Draper Street.", f"Turn {side} onto Hosier Street."
        return grade(square(), "s", "d", listed(*steps), mode="walk")

    assert_sound(walk("right"))
    assert_caught(walk("left"))


@pytest.mark.parametrize("name", ["Pääskykuja", "Paaskykuja", "Svalgränden", "Pääskykuja (Svalgränden)"])
def test_a_street_is_known_in_either_language(name):
    town = grid_with({"KvLMzNO": street("Pääskykuja", name__sv="Svalgränden")})

    def walk(side):
        return grade(town, "s", "I", listed(NORTH, f"Turn {side} onto {name}.", "Turn left onto Dunlin Avenue."))

    assert_sound(walk("right"))
    assert_fault(walk("left"), "wrong_side", at=name.split()[0])


def test_a_name_in_neither_language_is_unknown():
    town = grid_with({"KvLMzNO": street("Pääskykuja", name__sv="Svalgränden")})
    answer = listed(NORTH, "Turn right onto Hirvenkatu.", "Turn left onto Dunlin Avenue.")

    assert_fault(grade(town, "s", "I", answer), "unknown_road", at="Hirvenkatu")


def sound_with(**ferry):
    return draw(
        """
                                              F
                                              |
        A-s-----B~~~~~~~~~~~~~~~~~~~~~~C------D
                                              |
                                              d
                                              E
        """,
        {"AsB": street("Slipway Road"), "CD": street("Jetty Road"), "FDdE": street("Kelp Road")}
        | {"BC": {"route": "ferry", "name": "Ronsay Ferry", **ferry}},
        cell_m=100,
    )


def over_the_water(crossing):
    return listed("Head east on Slipway Road.", crossing, "Continue on Jetty Road.", "Turn right onto Kelp Road.")


@pytest.mark.parametrize("crossing", ["Take the ferry.", "Take the Ronsay Ferry across.", "Board the ferry to Ronsay."])
def test_a_ferry_joins_its_shores(crossing):
    assert_sound(grade(sound_with(motor_vehicle="yes"), "s", "d", over_the_water(crossing)))


def test_a_foot_ferry_takes_no_cars():
    town, answer = sound_with(motor_vehicle="no", foot="yes"), over_the_water("Take the Ronsay Ferry.")

    assert_fault(grade(town, "s", "d", answer), "no_access", at="Ronsay Ferry")
    assert_sound(grade(town, "s", "d", answer, mode="walk"))


def test_a_count_of_blocks_places_an_unnamed_turn():
    def walk(side):
        answer = f"Walk east on Damson Street for three blocks. Turn {side} and walk two blocks."
        return grade(grid(), "K", "D", answer, mode="walk")

    assert_sound(walk("left"))
    assert walk("left").roads[-1] == "Dunlin Avenue"
    assert_caught(walk("right"))


def test_a_count_of_blocks_that_runs_far_past_the_destination():
    def drive(count):
        return grade(grid(), "s", "N", f"{NORTH} Turn right onto Damson Street and go {count} blocks.")

    assert_sound(drive("two"))
    assert_fault(drive("twelve"), "wrong_destination", at="twelve blocks", score=2)


def test_a_count_of_turnings_on_one_side():
    def drive(side):
        return grade(grid(), "s", "O", f"{NORTH} Take the second {side} and go 600 m.")

    assert_sound(drive("right"))
    assert drive("right").roads[-1] == "Damson Street"
    assert_caught(drive("left"))


def test_a_count_of_lights_skips_junctions_without_one():
    town = grid_with(nodes={letter: {"highway": "traffic_signals"} for letter in "QS"})

    def drive(side):
        return grade(town, "P", "D", f"Head east on Sorrel Street. Turn {side} at the second light and go 600 m.")

    assert_sound(drive("left"))
    assert drive("left").roads[-1] == "Dunlin Avenue"
    assert_caught(drive("right"))


@cache
def high_street():
    """The pharmacy (p) is at the second corner; the library (l) is on the north side."""
    return draw(
        """
                                      F           G           H
                                      |           d           |
                                      |           |           |
                                      |           |           |
                                      |           |           |
                                      |           |           |
                                      |           |           |
                                l     |            p          |
        A-----------------s-----------B-----------C-----------D-----E
        """,
        {
            "AsBCDE": street("Market Street"),
            "BF": street("Quill Lane"),
            "CdG": street("Vellum Lane"),
            "DH": street("Folio Lane"),
        },
        nodes={
            "p": {"amenity": "pharmacy", "name": "Foxglove Pharmacy"},
            "l": {"amenity": "library", "name": "Orrin Library"},
        },
        cell_m=15,
    )


@pytest.mark.parametrize("landmark", ["Foxglove Pharmacy", "the pharmacy"])
def test_a_landmark_places_an_unnamed_turn(landmark):
    answer = f"Walk east on Market Street. Turn left at {landmark} and walk 180 m."
    graded = grade(high_street(), "s", "d", answer, mode="walk")

    assert_sound(graded)
    assert graded.roads[-1] == "Vellum Lane"
    assert_caught(grade(high_street(), "s", "d", answer.replace("left", "right"), mode="walk"))


@pytest.mark.parametrize(
    "opening",
    [
        "Walk east on Market Street, passing Orrin Library on your left.",
        "With the library on your left, take Market St.",
    ],
)
def test_the_side_of_a_landmark_is_no_turn(opening):
    answer = f"{opening} Turn left onto Vellum Lane."

    assert_sound(grade(high_street(), "s", "d", answer, mode="walk"))


@pytest.mark.parametrize("contraflow", [{"oneway:bicycle": "no"}, {"cycleway": "opposite_lane"}])
def test_a_bicycle_may_go_against_a_one_way_only_where_it_has_a_contraflow(contraflow):
    town = grid_with({"JIxHGwF": street("Medlar Street", oneway="yes") | contraflow})
    answer = listed(NORTH, "Turn right onto Medlar Street.")

    assert_sound(grade(town, "s", "x", answer, mode="bike"))
    assert_fault(grade(town, "s", "x", answer, mode="drive"), "wrong_way", at="Medlar Street")
    assert_fault(grade(grid(), "s", "x", answer, mode="bike"), "wrong_way", at="Medlar Street")


def test_a_bridge_where_there_is_only_a_ferry():
    graded = grade(sound_with(motor_vehicle="yes"), "s", "d", over_the_water("Cross the Halyard Bridge."))

    assert_caught(graded)


def test_the_destination_does_not_pull_a_turn_away_from_its_landmark():
    answer = "Walk east on Market Street. Turn left at Foxglove Pharmacy and walk 200 m."

    assert_caught(grade(high_street(), "s", "H", answer, mode="walk"))


def test_a_flipped_turn_onto_a_lower_case_name():
    town = grid_with({"KvLMzNO": street("Pääskykuja", name__sv="Svalgränden")})
    graded = grade(town, "s", "I", listed(NORTH, "Turn left onto svalgranden.", "Turn left onto Dunlin Avenue."))
    assert_fault(graded, "wrong_side", at="svalgranden")


def test_a_wrong_count_of_blocks_before_an_unnamed_turn():
    answer = "Walk east on Sorrel Street for one block. Turn left and walk three blocks."
    assert_caught(grade(grid(), "P", "D", answer, mode="walk"))


def test_a_wrong_count_of_turnings():
    assert_caught(grade(grid(), "s", "O", f"{NORTH} Take the fourth right and go 600 m."))


def test_a_wrong_count_of_lights():
    town = grid_with(nodes={letter: {"highway": "traffic_signals"} for letter in "QS"})
    assert_caught(grade(town, "P", "D", "Head east on Sorrel Street. Turn left at the first light and go 600 m."))


def test_a_walker_takes_the_ferry():
    assert_sound(grade(sound_with(foot="yes"), "s", "d", over_the_water("Take the ferry."), mode="walk"))


def test_a_car_on_an_unnamed_foot_ferry_is_no_access():
    assert_fault(
        grade(sound_with(motor_vehicle="no"), "s", "d", over_the_water("Take the ferry.")), "no_access", at="ferry"
    )
