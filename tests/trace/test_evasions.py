"""A forgiving search can find a way round a fault: by a car park, a twin street or a roundabout's own name."""

import pytest

from tests.drawn import draw, street
from tests.trace.answers import assert_fault, assert_sound, grade, listed
from tests.trace.towns import county, grid


def test_a_turn_is_not_made_good_by_going_round_through_a_car_park():
    town = draw(
        """
        C----d-----------E
                |        |
                |        |
                B--------F
                |
                s
                A
        """,
        {"AsB": street("Tanner Road"), "BFE": street(None, "service"), "EdC": street("Weaver Road")},
        cell_m=14,
    )

    def by(*turns):
        return grade(town, town.place("s", radius_m=30), "d", listed("Head north on Tanner Road.", *turns))

    assert_sound(by("Turn right at the end.", "Turn left.", "Turn left onto Weaver Road."))
    assert_fault(by("Turn left onto Weaver Road."), ("wrong_side", "no_connection"), at="Weaver")


def one_way_pair():
    """Route 9 runs north on Gannet Avenue and south on Petrel Avenue."""
    return draw(
        """
        A---B--d
        |   |
        |   |
        |   |
        |   |
        |   |
        |   |
        |   |
        C---D--s
        """,
        {
            "sDC": street("Tern Street"),
            "ABd": street("Skua Street"),
            "AC": street("Petrel Avenue", "primary", oneway="yes", ref="SR 9"),
            "DB": street("Gannet Avenue", "primary", oneway="yes", ref="SR 9"),
        },
    )


def test_a_route_number_does_not_excuse_the_wrong_street_of_a_one_way_pair():
    def by(avenue):
        steps = listed("Head west on Tern Street.", f"Turn right onto {avenue} (SR 9).", "Turn right onto Skua Street.")
        return grade(one_way_pair(), "s", "d", steps)

    assert_sound(by("Gannet Avenue"))
    assert_fault(by("Petrel Avenue"), "wrong_way", at="Petrel", saying="southbound")


def named_roundabout():
    """The ring bears the name of the road that leaves it to the east."""
    return draw(
        """
                          N
                          |
                         1B2
        W---------------A   C-------------e-E
                         4D3
                          |
                          |
                          |
                          s
                          S
        """,
        {
            "D3C2B1A4D": street("Easel Road", "secondary", junction="roundabout"),
            "SsD": street("Saddler Road", "secondary"),
            "CeE": street("Easel Road", "secondary"),
            "BN": street("Nutmeg Road", "secondary"),
            "AW": street("Wicker Road", "secondary"),
        },
        cell_m=20,
    )


@pytest.mark.parametrize(
    ("sound", "faulty", "kind"),
    [("Take the first exit", "Take the third exit", "wrong_exit"), ("Turn right", "Turn left", "wrong_side")],
)
def test_a_roundabout_that_is_named_after_the_next_road(sound, faulty, kind):
    def by(words):
        return grade(named_roundabout(), "s", "e", listed("Head north on Saddler Road.", f"{words} onto Easel Road."))

    assert_sound(by(sound))
    assert_fault(by(faulty), kind, at=faulty)


def test_a_corner_that_is_far_from_the_turn_is_no_fault_beside_the_right_road_and_side():
    town = draw(
        """
          C--d
          |
          |
          |
          |
        X-B-Y
          |
          s
        """,
        {"sBC": street("Tanner Road"), "XBY": street("Fuller Road"), "Cd": street("Weaver Road")},
        cell_m=250,
    )

    def by(words):
        return grade(town, "s", "d", listed("Head north on Tanner Road.", f"{words}, turn right onto Weaver Road."))

    assert_sound(by("Well after Fuller Road"))
    assert_sound(by("At Fuller Road"))


def test_cross_streets_that_lie_beyond_the_destination():
    def by(passing):
        return grade(grid(), "P", "v", f"Head north on Heron Avenue. Turn right onto Damson Street{passing}.")

    assert_sound(by(""))
    assert_fault(by(" and go past Plover Avenue, Curlew Avenue and Dunlin Avenue"), "wrong_destination", at="Dunlin")


def test_a_glued_heading_is_a_heading():
    highway = draw("A-----------s-----------------d---B", {"AsdB": street(None, "primary", ref="US 6")}, cell_m=250)

    assert_sound(grade(highway, "s", "d", "Take US-6E for 3 miles."))
    assert grade(highway, "s", "d", "Take US-6W for 3 miles.").kinds == ["reversed"]


def test_north_on_a_highway_that_runs_mostly_south():
    highway = draw(
        """
        s
            ...
                ...
                    ...
                        ...
                            ...
                                  d
        """,
        {"sd": street(None, "primary", ref="US 6")},
        cell_m=150,
    )

    assert_sound(grade(highway, "s", "d", "Take US-6 South for 2.5 miles."))
    assert grade(highway, "s", "d", "Take US-6 North for 2.5 miles.").kinds == ["reversed"]


def test_bare_turns_that_lead_nowhere_are_no_useful_fragment():
    assert grade(county(), "s", "d", "Head south to the station.").score == 0
    assert grade(county(), "s", "d", "Head northeast to the station.").score == 1


def test_a_gap_is_measured_where_the_roads_come_closest():
    graded = grade(county(), "s", "Y", listed("Head north on Tanner Road.", "Turn right onto Fuller Road."))

    assert_fault(graded, "no_connection", at="Fuller", saying="does not lead to Fuller Road, which is 5.0 km away")
