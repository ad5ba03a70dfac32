"""The access table: what each mode may do on a way, at a barrier and at a turn restriction."""

import random

import pytest

from routeval.network.access import barrier_rules, restriction_for, way_rules
from routeval.network.hours import clauses
from routeval.network.index import AGAINST, BARRED, PRIVATE
from tests.drawn import draw, street


def tags_of(text):
    return dict(pair.split("=", 1) for pair in text.split(" + ") if pair)


def told(rules):
    """A mark each for drive, bike and walk: x barred, < against a one-way, p private, . open."""
    marks = (("x", BARRED), ("<", AGAINST), ("p", PRIVATE))
    return "".join(
        next((mark for mark, bits in marks if rules & bits[mode]), ".") for mode in ("drive", "bike", "walk")
    )


@pytest.mark.parametrize(
    ("tags", "marks"),
    [
        ("", "..."),
        ("access=no", "xxx"),
        ("access=no + foot=yes", "xx."),
        ("access=no + motorcar=yes", ".xx"),
        ("access=private", "ppp"),
        ("access=private + bicycle=permissive", "p.p"),
        ("motor_vehicle=destination", "p.."),
        ("motor_vehicle=agricultural;destination", "p.."),
        ("vehicle=forestry", "xx."),
        ("access=unknown", "..."),
        ("hgv=no + maxheight=3.5", "..."),
        ("maxwidth=1.5", "x.."),
        ("foot=no", "..x"),
        ("foot=no + sidewalk:right=separate", "..."),
        ("foot=use_sidepath + bicycle=use_sidepath", "..."),
        ("smoothness=impassable", "xx."),
        ("impassable=yes", "xxx"),
        ("construction=minor", "..."),
        ("highway=construction + construction=primary + motor_vehicle=yes", "xxx"),
        ("highway=construction + foot=yes", "xx."),
        ("highway=busway", "x.."),
        ("highway=service + service=emergency_access", "x.."),
        ("highway=footway + access=permissive", "x.."),
        ("highway=footway + access=private", "xpp"),
        ("highway=pedestrian + motor_vehicle=destination", "p.."),
        ("highway=pedestrian + motor_vehicle:conditional=delivery @ (06:00-11:00)", "x.."),
        ("highway=motorway_link + access=yes", ".xx"),
        ("highway=motorway_link + bicycle=yes", "..x"),
        ("highway=trunk + motorroad=yes", ".xx"),
        ("motor_vehicle:conditional=no @ (Mo-Fr 07:00-09:00)", "..."),
        ("motor_vehicle:conditional=no @ (00:00-24:00)", "x.."),
        ("motor_vehicle=no + motor_vehicle:conditional=yes @ (19:00-07:00)", "..."),
        ("motor_vehicle=no + motor_vehicle:conditional=yes @ permit_holder", "x.."),
        ("motorcar=no + access:conditional=yes @ (19:00-07:00)", "x.."),
        ("access:conditional=no @ winter", "..."),
    ],
)
def test_a_way(tags, marks):
    assert [told(rules) for rules in way_rules({"highway": "residential"} | tags_of(tags))] == [marks] * 2


@pytest.mark.parametrize(
    ("tags", "forward", "backward"),
    [
        ("oneway=yes", "...", "<<."),
        ("oneway=-1", "<<.", "..."),
        ("junction=circular", "...", "<<."),
        ("oneway:motor_vehicle=yes", "...", "<.."),
        ("oneway:bicycle=-1", ".<.", "..."),
        ("oneway=yes + oneway:bicycle=no", "...", "<.."),
        ("oneway=yes + cycleway:left=opposite_lane", "...", "<.."),
        ("oneway=yes + cycleway:left=lane + cycleway:left:oneway=-1", "...", "<.."),
        ("oneway=yes + bicycle:backward=yes", "...", "<.."),
        ("oneway=yes + oneway:bus=no", "...", "<<."),
        ("oneway=yes + oneway:conditional=-1 @ (Mo-Fr 06:00-10:00)", "...", "..."),
        ("oneway:conditional=yes @ (Sa,Su)", "...", "..."),
        ("bicycle:backward=no", "...", ".<."),
        ("motor_vehicle:forward=no", "<..", "..."),
        ("vehicle:backward=destination", "...", "pp."),
        ("oneway=yes + motor_vehicle:forward=no", "x..", "<<."),
        ("highway=footway + oneway:foot=yes", "x..", "x.<"),
        ("access:backward=no", "...", "<<."),
    ],
)
def test_a_way_that_differs_by_direction(tags, forward, backward):
    assert [told(rules) for rules in way_rules({"highway": "residential"} | tags_of(tags))] == [forward, backward]


@pytest.mark.parametrize(
    ("tags", "marks"),
    [
        *((f"barrier={kind}", "...") for kind in ("gate", "lift_gate", "toll_booth", "cattle_grid", "kerb")),
        *((f"barrier={kind}", "x..") for kind in ("bollard", "chain", "block", "bus_trap")),
        ("barrier=stile", "xx."),
        ("barrier=fence", "xxx"),
        ("barrier=bollard + motor_vehicle=yes", "..."),
        ("barrier=bollard + bollard=rising", "p.."),
        ("barrier=gate + access=private + foot=yes", "pp."),
        ("barrier=gate + locked=yes", "xxx"),
        ("barrier=gate + locked=yes + access=private + foot=yes", "xx."),
        ("barrier=gate + locked=yes + locked:conditional=no @ (08:00-20:00)", "..."),
        ("barrier=gate + access:conditional=no @ (sunset-sunrise)", "..."),
        ("barrier=height_restrictor + maxheight=2.1", "..."),
        ("highway=crossing + bicycle=no", "..."),
    ],
)
def test_a_barrier(tags, marks):
    assert told(barrier_rules(tags_of(tags))) == marks


@pytest.mark.parametrize(
    ("tags", "bound"),
    [
        ("restriction=no_right_turn", "drive bike"),
        ("restriction=no_right_turn_on_red", ""),
        ("restriction=no_right_turn + except=bus; bicycle", "drive"),
        ("restriction=no_right_turn + restriction:bicycle=give_way", "drive"),
        ("restriction=no_right_turn + restriction:conditional=none @ (20:00-06:00)", ""),
        ("restriction=no_right_turn + hour_on=7 + hour_off=9", ""),
        ("restriction=no_right_turn + type=restriction:hgv", ""),
        ("restriction:conditional=no_right_turn @ 24/7", "drive bike"),
        ("restriction:conditional=no_right_turn @ (weight > 7.5)", ""),
        ("restriction:motor_vehicle=no_right_turn", "drive"),
        ("restriction:foot=no_right_turn", "walk"),
    ],
)
def test_a_turn_restriction(tags, bound):
    modes = [mode for mode in BARRED if restriction_for({"type": "restriction"} | tags_of(tags), mode)]
    assert " ".join(modes) == bound


@pytest.mark.parametrize(
    ("condition", "when"),
    [
        ("(Mo-Su 05:00-04:00)", "always"),
        ("(Mo-Fr 00:00-24:00; Sa,Su 01:00-24:00)", "always"),
        ("(Mo-Sa)", "sometimes"),
        ("(PH)", "sometimes"),
        ("(Jun-Aug 00:00-24:00)", "sometimes"),
        ("(Mo-Su 00:00-24:00; Su off)", "sometimes"),
        ("()", "sometimes"),
    ],
)
def test_when_a_condition_holds(condition, when):
    assert clauses(f"no @ {condition}") == [("no", when)]


def test_a_garbled_condition_on_cars_is_no_error_and_binds_nobody_else():
    pieces, chance = (
        ["no", "yes", "@", "(", ")", ";", ",", "Mo", "-", "Fr", "99:99", "7:00", " ", "é"],
        random.Random(1),
    )
    for _ in range(300):
        text = "".join(chance.choices(pieces, k=chance.randrange(12)))
        assert told(way_rules({"highway": "residential", "motorcar:conditional": text})[0]) in ("...", "x..")


@pytest.mark.parametrize(("footway", "marks"), [("ab", "..."), ("bn", "..x"), ("mn", "..x")])
def test_a_street_closed_to_walkers_is_open_where_a_footway_runs_beside_it(footway, marks):
    ways = {"AB": street("Fir Street", foot="no"), footway: street(highway="footway")}
    town = draw("A---------------B\na---------------b" + "\n" * 6 + "m---------------n", ways, cell_m=5)

    assert told(town.network.streets.edge_rules[town.edge("A", "B")]) == marks
