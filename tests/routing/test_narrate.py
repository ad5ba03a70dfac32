from routeval.routing.narrate import directions
from tests.drawn import draw, street
from tests.routing.towns import grid_town


def steps(town, *places, **more):
    return [
        line.partition(". ")[2] for line in directions(town.scenario(*places, **more), town.network).splitlines()[2:]
    ]


def test_turns_have_their_side_road_and_length():
    assert steps(grid_town(), "a", "r") == [
        "From Point a, head east on Middle Street for 200 m.",
        "Turn right onto Second Avenue and continue for 200 m.",
        "Arrive at Point r.",
    ]


def test_a_new_name_straight_ahead_is_no_turn_and_a_corner_in_one_road_is():
    town = draw(
        "s-------A-------B-------x\n                |\n                t",
        {"sA": street("Old"), "ABt": street("New"), "Bx": street("Other")},
    )
    assert steps(town, "s", "t")[1:3] == [
        "Continue east onto New for 200 m.",
        "Turn right to stay on New and continue for 100 m.",
    ]


def test_doubling_back_where_two_carriageways_join_is_a_u_turn():
    ways = {"sA": street("Dual", oneway="yes"), "At": street("Dual", oneway="yes")}
    town = draw("            s-----------A\nt", ways, cell_m=100)
    assert steps(town, town.place("s", radius_m=10), "t")[1].startswith("Make a U-turn on Dual")


def test_a_roundabout_counts_only_the_exits_that_can_be_taken():
    picture = """
                t
                |
                N
        w------W E------e
                S
                |
                s
    """
    ways = {"SENWS": street(junction="roundabout"), "sS": street("South"), "Nt": street("North"), "Ww": street("West")}
    for east, ordinal in ((street("East"), "second"), (street("East", oneway="-1"), "first")):
        assert f"take the {ordinal} exit onto North" in steps(draw(picture, ways | {"Ee": east}), "s", "t")[1]


def test_a_freeway_exit_has_its_number_and_sign():
    ways = {
        "sA": street("Start Road"),
        "AB": street(highway="motorway_link", oneway="yes"),
        "uBCv": street("Big Freeway", "motorway", ref="I 9"),
        "CD": street(highway="motorway_link", oneway="yes", destination="Townsville"),
        "Dt": street("End Road"),
    }
    picture = (
        "u-----------B-----------C-----------v\n    A                           D\n\n    s                           t"
    )
    town = draw(picture, ways, nodes={"C": {"highway": "motorway_junction", "ref": "12B"}}, cell_m=50)
    assert steps(town, "s", "t")[1:3] == [
        "Take the ramp, then merge onto I 9 heading east and continue for 600 m.",
        "Take exit 12B toward Townsville, then turn right onto End Road and continue for 200 m.",
    ]


def test_a_loop_is_told_leg_by_leg_in_its_best_order():
    town = grid_town()
    headings = [line for line in directions(town.scenario("a", stops="sb"), town.network).splitlines() if "Leg" in line]
    assert headings == ["Leg 1: Point a to Point b", "Leg 2: Point b to Point s", "Leg 3: Point s to Point a"]
