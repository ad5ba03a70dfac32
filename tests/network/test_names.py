from functools import cache
from string import ascii_letters

import pytest

from routeval.network.index import Road
from routeval.network.names import RoadNames, road_names
from tests.drawn import draw, street

ROADS = [
    street("Juniper Street"),
    street("Juniper Avenue"),
    street("East 7th Street"),
    street("17th Street"),
    street("Saint Brides Place"),
    street("Doctor Moss Drive"),
    street("Ada Byron King Boulevard"),
    street("Lindenstraße"),
    street("Rue de l'Étang"),
    street("Pääskykuja", name__sv="Svalgränden"),
    street("Quay Road", alt_name="The Strand;Harbour Front", old_name="Herring Road", official_name="Regent Quay"),
    street("Granite Freeway", "motorway", ref="I 47;US 6"),
    street("Moor Road", "primary", ref="A99"),
    street("Larch Highway", "primary", ref="OR 88E"),
    street("Rowan Highway", "primary", ref="OR 88W"),
    street("Avenue E"),
    street("Avenue F"),
    street("East Parade Road"),
]


@cache
def network():
    ways = {ascii_letters[2 * row : 2 * row + 2]: tags for row, tags in enumerate(ROADS)}
    return draw("\n".join("---".join(letters) for letters in ways), ways).network


def best(text):
    costs = road_names(network()).match(text)
    return [network().roads[road].names[0] for road, cost in costs.items() if cost == min(costs.values())]


@pytest.mark.parametrize(
    ("name", "spellings"),
    [
        ("Juniper Street", ["Juniper St", "juniper st.", "JUNIPER STREET", "Junipre Street"]),
        ("Juniper Avenue", ["Juniper Ave", "Juniper Av"]),
        ("East 7th Street", ["E 7th St", "Seventh", "7th", "East Seventh Street", "7 th Street"]),
        ("17th Street", ["Seventeenth Street", "17th"]),
        ("Saint Brides Place", ["St Brides Pl", "St. Bride's Place"]),
        ("Doctor Moss Drive", ["Dr Moss Dr"]),
        ("Ada Byron King Boulevard", ["ABK", "ABK Blvd", "Ada Byron King", "A. B. King Boulevard", "Ada Byron K"]),
        ("Lindenstraße", ["Lindenstrasse", "Lindenstr."]),
        ("Rue de l'Étang", ["rue de l'Etang", "Rue de l’Étang"]),
        ("Pääskykuja", ["Paaskykuja", "Svalgränden", "Pa\u0308a\u0308skykuja"]),
        ("Quay Road", ["The Strand", "Harbour Front", "Herring Road", "Regent Quay", "Quay Street"]),
        (
            "Granite Freeway",
            ["I-47", "Interstate 47", "the 47", "the 47 freeway", "US-6", "U.S. 6", "Highway 6", "Granite Fwy"],
        ),
        ("Moor Road", ["A99", "A 99", "the A99"]),
        ("Avenue E", ["Ave E"]),
        ("East Parade Road", ["East Parade"]),
    ],
)
def test_a_road_is_found_by_any_of_its_names_however_written(name, spellings):
    assert {spelling: best(spelling) for spelling in spellings} == {spelling: [name] for spelling in spellings}


@pytest.mark.parametrize("text", ["27th Street", "1st Street", "I-74", "I-470", "A9", "Avenue G", "Moonbeam Way", ""])
def test_another_number_or_name_is_no_near_miss(text):
    assert best(text) == []


def test_a_compound_name_written_apart():
    assert best("Linden Strasse") == ["Lindenstraße"]


def test_a_letter_on_a_route_number_is_its_branch_or_else_a_heading():
    assert best("Highway 88E") == ["Larch Highway"]
    assert best("88W") == ["Rowan Highway"]
    assert best("Route 88") == ["Larch Highway", "Rowan Highway"]
    assert best("I-47N") == ["Granite Freeway"]
    assert best("North Dakota State Route 88E") == ["Larch Highway"]


def costs(text, *names):
    roads = dict(enumerate(Road([], [name]) if name.startswith("US") else Road([name], []) for name in names))
    return {names[road]: cost for road, cost in RoadNames(roads).match(text).items()}


@pytest.mark.parametrize(
    ("name", "spellings"),
    [
        ("黃楊東路四段", ["黄杨东路4段", "黃楊東路", "Huangyang East Road Section 4", "Huangyang Dong Lu"]),
        ("Carrera 7", ["Cra. 7", "Kr 7", "Carrera Séptima", "carrera 7ª"]),
        ("Avenida Calle 26", ["Calle 26"]),
        ("Calle del Abeto", ["C/ Abeto", "Abeto Street"]),
        ("Avenida Pío XII", ["Avda. Pío Doce"]),
        ("Boulevard François 1er", ["bd François-Ier", "boulevard François Premier"]),
        ("Alte Eibenstraße", ["Alten Eibenstr.", "Alte Eiben Street"]),
        ("South Juniper Avenue", ["Juniper Ave"]),
    ],
)
def test_a_name_as_its_language_has_it(name, spellings):
    assert {text: costs(text, name, "Other Road") for text in spellings} == {text: {name: 0.0} for text in spellings}


@pytest.mark.parametrize(
    ("asked", "near"),
    [
        ("60th Avenue", "60th Drive"),
        ("US 70 Business", "US 70"),
        ("Lindenstraße", "Lindenweg"),
        ("North 5th Street", "West 5th Street"),
    ],
)
def test_a_near_name_is_forgiven_only_where_the_very_name_is_no_other_road(asked, near):
    assert costs(asked, asked, near) == {asked: 0.0}
    assert costs(asked, near)[near] > 0


@pytest.mark.parametrize(
    ("asked", "other"), [("900 East", "900 South"), ("900 East", "900 West"), ("Calle 13", "Calle 13A")]
)
def test_streets_of_a_grid_are_never_one_another(asked, other):
    assert costs(asked, asked, other) == {asked: 0.0}


def test_a_street_may_run_on_under_the_opposite_direction():
    assert costs("West 5th Street", "West 5th Street", "East 5th Street").keys() == {
        "West 5th Street",
        "East 5th Street",
    }


def test_a_possessive_is_no_part_of_a_name_unless_the_map_has_it():
    assert costs("Marlow's Main Street", "Main Street") == {"Main Street": 0.0}
    assert costs("King's Cross Road", "King's Cross Road", "Cross Road") == {"King's Cross Road": 0.0}


def test_a_path_is_no_near_name_for_a_street():
    assert costs("Bay Street", "Bay Trail") == {}


def test_a_slip_in_the_map_is_forgiven_in_a_long_name_and_not_in_a_short_one():
    assert len(costs("Professor Ada Byron Street", "Professor Ada Byron Street", "Profesor Ada Byron Street")) == 2
    assert costs("Marlow Street", "Marlow Street", "Marlowe Street") == {"Marlow Street": 0.0}


def test_a_name_is_found_without_what_the_map_adds_in_brackets():
    assert costs("Triq il-Ballut", "Triq il-Ballut (Triq Qadima)") == {"Triq il-Ballut (Triq Qadima)": 0.0}
