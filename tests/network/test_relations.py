"""What lies in relations and areas: routes, squares, ferries, bridges and junctions."""

import pytest

from routeval.network.index import Flag, NodeFlag, Road, RoadClass, Signed
from routeval.routing.builtin import BuiltinRouter
from routeval.routing.protocol import NoRouteError
from tests.drawn import draw, street

ROUTE = {"type": "route", "route": "road"}


def on_a_route(route, tags=None, role=""):
    ways = {"AB": tags or street("Fir Street"), "CB": street("Fir Street")}
    return draw("A---B---C", ways, relations=[(ROUTE | route, {"AB": role, "CB": ""})])


def walk_m(town, start, end, mode="walk"):
    return BuiltinRouter(town.network, mode).route([town.place(at, radius_m=5) for at in (start, end)]).distance_m


@pytest.mark.parametrize(
    ("route", "names", "refs"),
    [
        ({"network": "US:KY", "ref": "9", "name": "KY 9 (north)"}, [], ["KY 9"]),
        ({"network": "US:I", "ref": "9", "name": "Ridge Parkway (KY)"}, ["Ridge Parkway"], ["I 9"]),
        ({"network": "US:US:Business", "ref": "9"}, [], ["US 9 Business"]),
        ({"network": "US:TX:FM", "ref": "9"}, [], ["FM 9"]),
        ({"network": "US:NJ:Bergen", "ref": "9"}, [], ["CR 9"]),
        ({"network": "e-road", "ref": "E 9"}, [], ["E 9"]),
        ({"network": "US:US:Historic", "ref": "9"}, [], []),
        ({"route": "bus", "ref": "9", "name": "Airport Flyer"}, [], []),
        ({"route": "hiking", "name": "Ridge Trail"}, [], []),
    ],
)
def test_a_route_gives_its_number_and_name_to_a_street(route, names, refs):
    town = on_a_route(route)
    assert town.network.road_of(town.edge("A", "B")) == Road(["Fir Street", *names], refs)


def test_a_trail_gives_its_name_to_a_path():
    town = on_a_route({"route": "hiking", "name": "Ridge Trail"}, street(highway="path"))
    assert town.network.road_of(town.edge("A", "B")).names == ["Ridge Trail"]


@pytest.mark.parametrize(
    ("route", "tags", "role", "eastward", "westward"),
    [
        ({}, {}, "", 0, 0),
        ({}, {"oneway": "yes"}, "north", Signed.NORTH, 0),
        ({}, {}, "north", Signed.NORTH, Signed.SOUTH),
        ({"direction": "south"}, {}, "backward", 0, Signed.SOUTH),
        ({"direction": "west"}, {}, "", 0, Signed.WEST),
        ({"name": "US 9 (East)"}, {}, "", Signed.EAST, 0),
    ],
)
def test_the_direction_that_a_route_is_signed_as(route, tags, role, eastward, westward):
    town = on_a_route({"ref": "9"} | route, street() | tags, role)
    edge = town.edge("A", "B")
    assert town.network.streets.edge_signed[[edge, edge ^ 1]].tolist() == [eastward, westward]


@pytest.mark.parametrize(("other", "names"), [("US 8", ["Old US 9", "US 9"]), ("US 9", ["Old US 9"])])
def test_a_former_number_is_a_name_unless_another_road_has_it_now(other, names):
    town = draw("A---B---C", {"AB": street(old_ref="US 9"), "BC": street(ref=other)})
    assert town.network.road_of(town.edge("A", "B")).names == names


def test_every_language_is_a_name_but_no_note_on_a_name():
    tags = {
        "name:zh-Hant": "冷杉街",
        "name:sr-Latn": "Jelova",
        "name:etymology": "a tree",
        "name:en:pronunciation": "fur",
    }
    assert draw("A---B", {"AB": street("Fir, 20 = 100%") | tags}).network.roads[1].names == [
        "Fir, 20 = 100%",
        "Jelova",
        "冷杉街",
    ]


SQUARE = """
        A-----------B
        |           |
        |   a---b   |
    w---W   |   |   E---e
        |   d---c   |
        |           |
        D-----------C
    """
APPROACHES = {"wW": street("Fir Walk", "footway"), "Ee": street("Yew Walk", "footway")}
PLAZA = street("Corn Square", "pedestrian")


@pytest.mark.parametrize(
    ("tags", "metres"),
    [(PLAZA | {"area": "yes"}, 500), ({"place": "square", "name": "Corn Square"}, 500), (PLAZA, 800)],
)
def test_a_square_is_crossed_but_a_ring_of_street_is_not(tags, metres):
    town = draw(SQUARE, APPROACHES | {"ABECDWA": tags})

    assert walk_m(town, "w", "e") == pytest.approx(metres, abs=3)
    assert town.network.road_of(town.edge("W", "E")).names == ["Corn Square"]


def test_a_square_in_a_relation_is_crossed_round_its_fountain():
    members = {"ABEC": "outer", "CDWA": "outer", "abcda": "inner"}
    town = draw(
        SQUARE, APPROACHES | {way: {} for way in members}, relations=[(PLAZA | {"type": "multipolygon"}, members)]
    )

    assert walk_m(town, "w", "e") == pytest.approx(524, abs=3)
    assert town.network.streets.segment_flags[town.edge("W", "E") >> 1] & Flag.AREA
    assert [place.names for place in town.network.landmarks] == [["Corn Square"]]


@pytest.mark.parametrize(
    "link",
    [{"highway": "elevator"}, {"railway": "platform"}, {"public_transport": "platform"}, {"man_made": "pier"}],
    ids=str,
)
def test_lifts_platforms_and_piers_carry_walkers_and_no_cars(link):
    town = draw("A" + "-" * 30 + "B---C" + "-" * 30 + "D", {"AB": street(), "BC": link, "CD": street()})

    assert walk_m(town, "A", "D") == pytest.approx(1650, abs=3)
    with pytest.raises(NoRouteError):
        walk_m(town, "A", "D", "drive")


def test_a_platform_that_nothing_leads_to_is_only_a_place():
    network = draw("A---B\nc---d", {"AB": street(), "cd": {"railway": "platform", "name": "Fir Street"}}).network
    assert (len(network.streets.segment_length), len(network.roads), len(network.landmarks)) == (1, 1, 1)


def test_a_ferry_that_is_tagged_only_on_its_relation():
    ferry = ({"type": "route", "route": "ferry", "name": "Sound Ferry"}, {"BC": ""})
    town = draw("A---B---C---D", {"AB": street(), "BC": {}, "CD": street()}, relations=[ferry])

    assert town.network.streets.segment_class[town.edge("B", "C") >> 1] == RoadClass.FERRY
    assert town.network.road_of(town.edge("B", "C")).names == ["Sound Ferry"]


def test_a_bridge_gives_its_name_to_the_road_on_it_and_not_to_the_one_below():
    town = draw(
        "a-n-b\nW-+-E\nd-s-c",
        {
            "WE": street("Fir Street", bridge="yes"),
            "ns": street("Yew Road"),
            "abcda": {"man_made": "bridge", "name": "Iron Bridge"},
        },
    )
    assert [town.network.road_of(town.edge(*way)).names for way in ("WE", "ns")] == [
        ["Fir Street", "Iron Bridge"],
        ["Yew Road"],
    ]


def test_a_junction_gives_its_name_to_its_roundabout():
    town = draw(
        "A---B\n| j |\nD---C---E",
        {"ADCBA": street(junction="roundabout"), "CE": street()},
        nodes={"j": {"junction": "yes", "name": "Five Ways"}},
        cell_m=10,
    )
    assert [town.network.road_of(town.edge(*way)).names for way in ("CB", "CE")] == [["Five Ways"], []]


def test_a_light_on_a_crossing_is_told_from_one_at_a_junction():
    nodes = {"B": {"highway": "traffic_signals"}, "C": {"highway": "crossing", "crossing": "traffic_signals"}}
    town = draw("A---B---C---D", {"ABCD": street()}, nodes=nodes)
    flags = town.network.streets.node_flags[[town.node("B"), town.node("C")]]
    assert flags.tolist() == [NodeFlag.SIGNAL, NodeFlag.CROSSING_SIGNAL]


@pytest.mark.parametrize(
    ("ring", "tags", "clockwise"),
    [("ABCDA", {}, True), ("ADCBA", {}, False), ("ADCBA", {"direction": "clockwise"}, True)],
)
def test_a_mini_roundabout_turns_as_it_is_tagged_or_as_the_other_roundabouts_do(ring, tags, clockwise):
    ways = {ring: street(junction="roundabout"), "Cme": street()}
    town = draw("A---B\n|   |\nD---C---m---e", ways, nodes={"m": {"highway": "mini_roundabout"} | tags})
    assert bool(town.network.streets.node_flags[town.node("m")] & NodeFlag.CLOCKWISE) == clockwise


def test_an_only_restriction_through_a_way_bans_leaving_at_either_end_of_it():
    ways = {way: street() for way in ("wX", "XY", "Ye", "Xn", "Ym")}
    town = draw(
        "    n   m\nw---X---Y---e", ways, restrictions=[("wX", ["XY"], "Ye", {"restriction": "only_straight_on"})]
    )
    bans = town.network.streets.ban_start
    assert [bans[edge + 1] - bans[edge] for edge in (town.edge(*way) for way in ("Xn", "Ym", "XY", "Ye"))] == [
        1,
        1,
        0,
        0,
    ]
