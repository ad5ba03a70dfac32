"""The rubric's table for loops, and the layouts that loops are written in."""

from functools import cache

import pytest

from routeval.core.result import LoopPrice
from tests.drawn import draw, street
from tests.trace.answers import assert_fault, assert_sound, grade, listed
from tests.trace.towns import grid


@cache
def ring():
    """Lines are 400 m apart. From the hotel (h), clockwise: the zoo (z), the mill (m) and the pier (p)."""
    return draw(
        """
              I                             J
        K-----B--------------m--------------C-----L
              |                             |
              |                             |
              z                             p
              |                             |
              |                             |
        M-----A--------------h--------------D-----N
              O                             P
        """,
        {
            "MAhDN": street("Sexton Road", "secondary"),
            "OAzBI": street("Warden Road", "secondary"),
            "KBmCL": street("Notary Road", "secondary"),
            "JCpDP": street("Ensign Road", "secondary"),
        },
        cell_m=200,
    )


MILL, PIER, ZOO = range(3)
HOTEL, TO_ZOO, TO_MILL, TO_PIER = "Alder Hotel", "Brindle Park Zoo", "Corbel Mill", "Dory Pier"
LEGS = {
    TO_ZOO: ["Head west on Sexton Road.", "Turn right onto Warden Road.", "Arrive at Brindle Park Zoo."],
    TO_MILL: ["Head north on Warden Road.", "Turn right onto Notary Road.", "Arrive at Corbel Mill."],
    TO_PIER: ["Head east on Notary Road.", "Turn right onto Ensign Road.", "Arrive at Dory Pier."],
    HOTEL: ["Head south on Ensign Road.", "Turn right onto Sexton Road.", "Arrive back at Alder Hotel."],
}
VAGUE_TO_MILL = {TO_MILL: ["Head generally northeast to Corbel Mill."]}
VAGUE_TO_PIER = {TO_PIER: ["Head generally southeast to Dory Pier."]}
LAST_TURN_REVERSED = {TO_MILL: ["Head north on Warden Road.", "Turn left onto Notary Road.", "Arrive at Corbel Mill."]}


def loop(answer, excess=0.0):
    town = ring()
    stops = [town.place("m", TO_MILL, aliases=("Old Granary",)), town.place("p", TO_PIER), town.place("z", TO_ZOO)]

    def price(order):
        assert sorted(order) == [0, 1, 2]
        return LoopPrice(16_800 * (1 + excess), excess, 1 + bool(excess))

    return grade(town, town.place("h", HOTEL), None, answer, stops=stops, price=price)


def titled(legs):
    starts = [HOTEL, *legs]
    return "\n\n".join(
        f"### Leg {number + 1}: {starts[number]} to {stop}\n{listed(*steps)}"
        for number, (stop, steps) in enumerate(legs.items())
    )


def nested(legs):
    return listed(*(f"**To {stop}**" + "".join(f"\n   - {step}" for step in steps) for stop, steps in legs.items()))


def prose(legs):
    return " ".join(step for steps in legs.values() for step in steps)


def one_list(legs):
    return listed(*(step for steps in legs.values() for step in steps))


def verdicts(graded):
    return [leg.verdict for leg in graded.result.legs]


LAYOUTS = [titled, nested, prose, one_list]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_sound_loop_in_any_layout(layout):
    graded = loop(layout(LEGS))

    assert_sound(graded)
    assert graded.result.order == [ZOO, MILL, PIER]
    assert [(leg.stop, leg.verdict) for leg in graded.result.legs] == [(s, "sound") for s in (ZOO, MILL, PIER, None)]


@pytest.mark.parametrize(
    ("changes", "excess", "score"),
    [
        pytest.param({}, 0.02, 3, id="within 2%"),
        pytest.param({}, 0.021, 2, id="just over 2%"),
        pytest.param({}, 0.12, 2, id="within 12%"),
        pytest.param({}, 0.121, 1, id="just over 12%"),
        pytest.param(LAST_TURN_REVERSED, 0.0, 2, id="shortest, a local fault"),
        pytest.param(LAST_TURN_REVERSED, 0.1, 2, id="within 12%, a local fault"),
        pytest.param(VAGUE_TO_MILL, 0.0, 2, id="shortest, one leg undrivable"),
        pytest.param(VAGUE_TO_MILL, 0.1, 1, id="within 12%, one leg undrivable"),
        pytest.param(VAGUE_TO_MILL | VAGUE_TO_PIER, 0.0, 1, id="shortest, two legs undrivable"),
    ],
)
def test_the_loop_table(changes, excess, score):
    graded = loop(titled(LEGS | changes), excess)

    assert (graded.score, graded.result.order, graded.result.price.excess) == (score, [ZOO, MILL, PIER], excess), graded


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_reversed_last_turn_into_a_stop_leaves_its_leg_drivable(layout):
    graded = loop(layout(LEGS | LAST_TURN_REVERSED))

    assert_fault(graded, "wrong_side", at="left onto Notary Road", score=2)
    assert verdicts(graded) == ["sound", "local", "sound", "sound"]


@pytest.mark.parametrize("words", ["Make your way northeast to Corbel Mill.", "Follow the signs to Corbel Mill."])
def test_a_leg_of_4_km_left_to_the_reader_is_undrivable(words):
    graded = loop(titled(LEGS | {TO_MILL: [words]}))
    assert (graded.score, verdicts(graded)) == (2, ["sound", "undrivable", "sound", "sound"]), graded


def test_a_general_direction_is_undrivable():
    assert verdicts(loop(titled(LEGS | VAGUE_TO_MILL))) == ["sound", "undrivable", "sound", "sound"]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_order_is_the_one_driven_whatever_a_preview_claims(layout):
    preview = f"Best order: {HOTEL} → {TO_PIER} → {TO_ZOO} → {TO_MILL} → {HOTEL}"
    graded = loop(f"{preview}\n\n{layout(LEGS)}")

    assert graded.result.order == [ZOO, MILL, PIER]
    assert_sound(graded)


@pytest.mark.parametrize("layout", [titled, prose])
def test_stops_are_known_by_alias_and_description(layout):
    graded = loop(layout(LEGS).replace(TO_ZOO, "the zoo").replace(TO_MILL, "the Old Granary"))

    assert graded.result.order == [ZOO, MILL, PIER]
    assert_sound(graded)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_missing_stop(layout):
    back = ["Head west on Notary Road.", "Turn left onto Warden Road.", "Turn left onto Sexton Road.", LEGS[HOTEL][-1]]
    graded = loop(layout({TO_ZOO: LEGS[TO_ZOO], TO_MILL: LEGS[TO_MILL], HOTEL: back}))

    assert (graded.score, graded.result.order, graded.kinds) == (0, [ZOO, MILL], ["wrong_destination"]), graded
    assert TO_PIER in graded.faults[0].message and TO_PIER in graded.result.reason


@pytest.mark.parametrize("layout", LAYOUTS)
def test_no_way_back_is_an_undrivable_leg(layout):
    graded = loop(layout({stop: steps for stop, steps in LEGS.items() if stop != HOTEL}))

    assert (graded.score, graded.kinds) == (2, ["missing_steps"]), graded
    assert verdicts(graded) == ["sound", "sound", "sound", "undrivable"]


def test_invented_geography_earns_nought():
    legs = {stop: ["Head west on Moonbeam Way.", "Turn left onto Griffin Road.", f"Arrive at {stop}."] for stop in LEGS}

    assert loop(titled(legs)).score == 0


def test_a_leg_with_a_title_and_no_steps_still_visits_its_stop():
    graded = loop(titled(LEGS | {TO_MILL: []}))

    assert (graded.score, graded.result.order) == (2, [ZOO, MILL, PIER]), graded
    assert_fault(graded, "missing_steps", at=TO_MILL, severity="break")


def test_a_numbered_title_that_only_says_return_begins_the_last_leg():
    titles = [f"To {stop}" for stop in (TO_ZOO, TO_MILL, TO_PIER)] + ["Return"]
    legs = enumerate(zip(titles, LEGS.values(), strict=True), 1)

    assert_sound(loop("\n\n".join(f"**{n}. {title}**\n- " + "\n- ".join(steps[:2]) for n, (title, steps) in legs)))


def test_a_step_with_a_detail_under_it_is_no_title_for_naming_a_stop():
    detailed = ["Head north on Warden Road.", "Short of Corbel Mill, turn right onto Notary Road\n   - It is busy"]
    assert_sound(loop(titled(LEGS | {TO_MILL: detailed})))


def test_titles_in_italics_may_open_their_paragraphs():
    legs = LEGS | VAGUE_TO_MILL
    graded = loop("\n\n".join(f"*To {stop}.* {' '.join(steps[:2])}" for stop, steps in legs.items()))

    assert (graded.score, graded.result.order) == (2, [ZOO, MILL, PIER]), graded


def test_legs_that_are_only_outlines_still_visit_their_stops():
    ways = {TO_ZOO: "west", TO_MILL: "north", TO_PIER: "east", HOTEL: "south"}
    graded = loop(titled({stop: [f"Take any main road {way}."] for stop, way in ways.items()}))

    assert (graded.score, graded.result.order) == (1, [ZOO, MILL, PIER]), graded


def test_an_outline_in_one_breath_visits_the_stops_in_the_order_that_it_lists():
    answer = f"Go to {TO_PIER}, then {TO_MILL}, then {TO_ZOO}.\n\nBroadly, head east and work your way round the town."
    graded = loop(answer)

    assert (graded.score, graded.result.order) == (1, [PIER, MILL, ZOO]), graded


def test_each_leg_of_an_outline_is_faulted_where_it_is_told():
    graded = loop(f"Go west to {TO_ZOO}, then north to {TO_MILL}, then east to {TO_PIER}, then south to {HOTEL}.")

    for stop, fault in zip(LEGS, graded.faults, strict=True):
        assert stop in fault.message and stop in graded.words(fault), graded


def test_the_map_finds_the_legs_where_the_text_names_no_stop():
    steps = [step for steps in LEGS.values() for step in steps[:2]]
    graded = loop(listed(*steps))

    assert_sound(graded)
    assert graded.result.order == [ZOO, MILL, PIER]
    assert loop(listed(*steps[:2], "Head south on Warden Road.", "Turn left onto Sexton Road.")).score == 0


def test_a_stop_is_misplaced_only_if_the_next_leg_sets_out_from_the_wrong_place_too():
    overshoots = {
        TO_MILL: ["Head north on Warden Road.", "Turn right onto Notary Road.", "Turn right onto Ensign Road."]
    }
    elsewhere = {TO_MILL: ["Head south on Warden Road.", "Turn right onto Sexton Road and go 1 km."]}
    from_there = {
        TO_PIER: ["Head east on Sexton Road for 7 km.", "Turn left onto Ensign Road.", "Arrive at Dory Pier."]
    }

    assert loop(titled(LEGS | overshoots)).score > 0
    assert loop(titled(LEGS | elsewhere | from_there)).score == 0


def by_paragraph(legs, mark=""):
    return "\n\n".join(f"{' '.join(steps[:-1])}{mark.format(stop)}" for stop, steps in legs.items())


@pytest.mark.parametrize(
    "answer",
    [
        pytest.param(by_paragraph(LEGS, "\n**You've arrived: {}.**"), id="a mark after each leg"),
        pytest.param(
            "\n".join(
                f"{stop.upper()}\n" + "\n".join(LEGS[to][:-1]) for stop, to in zip([HOTEL, *LEGS], LEGS, strict=False)
            ),
            id="each leg under its start",
        ),
        pytest.param(
            "\n\n".join(f"*Getting to {stop}:* {' '.join(steps[:-1])}" for stop, steps in LEGS.items()),
            id="italic labels",
        ),
        pytest.param("## Stop order\n" + listed(*LEGS) + "\n\n" + titled(LEGS), id="a list of stops first"),
        pytest.param(
            "\n\n".join(
                f"**{n}. {stop}**\n{n}.1 {steps[0]}\n{n}.2 {steps[1]}"
                for n, (stop, steps) in enumerate(LEGS.items(), 1)
            ),
            id="decimal numbers",
        ),
    ],
)
def test_legs_are_found_however_they_are_marked(answer):
    graded = loop(answer)

    assert_sound(graded)
    assert graded.result.order == [ZOO, MILL, PIER]


def test_a_stop_that_is_driven_past_and_never_mentioned_is_missing():
    past_the_mill = ["Head north on Warden Road.", "Turn right onto Notary Road.", *LEGS[TO_PIER][1:]]
    graded = loop(titled({TO_ZOO: LEGS[TO_ZOO], TO_PIER: past_the_mill, HOTEL: LEGS[HOTEL]}))

    assert (graded.score, graded.result.order) == (0, [ZOO, PIER])


def test_a_loop_on_the_line_between_two_scores_needs_review():
    assert loop(titled(LEGS), 0.019).doubts == ["close_reading"]
    assert loop(titled(LEGS | VAGUE_TO_MILL)).doubts == ["close_reading"]
    assert loop(titled(LEGS), 0.005).doubts == []


def test_a_loop_that_begins_far_off_and_only_comes_nearer_is_not_reversed():
    town = grid()
    stops = [town.place(letter, name) for letter, name in {"v": "Mill", "y": "Zoo", "O": "Pier"}.items()]
    answer = "Turn right onto Heron Avenue for 200 m.\n1. Head (I  north on Med Sorrel Street lar Stre – et."
    graded = grade(town, "s", None, answer, stops=stops, price=lambda order: LoopPrice(1000.0, 0.0, 1))

    assert graded.score == 0 and "reversed" not in graded.kinds
