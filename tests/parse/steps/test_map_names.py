"""What the map's own names settle, and shapes cannot."""

import pytest

from routeval.languages.language import language
from routeval.network.index import Road
from routeval.network.names import RoadNames
from routeval.parse.steps.parser import Page
from tests.parse.steps.notation import notation

NAMES = [
    "Pino y Roble",
    "Carretera Abeto - Tejo",
    "Unter den Eiben",
    "Rue Victor Sapin",
    "Fir Road",
    "下海棠路",
    "Kearny",
]
ROADS = RoadNames({at: Road([name], []) for at, name in enumerate(NAMES)})


@pytest.mark.parametrize(
    ("code", "text", "meaning"),
    [
        ("es", "Sigue por Pino y Roble.", "[Pino y Roble]"),
        ("en", "Turn left onto Carretera Abeto - Tejo/GC-47.", "LEFT [Carretera Abeto - Tejo/GC-47]"),
        ("de", "Links auf Unter den Eiben abbiegen.", "LEFT [Unter den Eiben]"),
        (
            "de",
            "Lauf Unter den Eiben nach Osten. Dort liegt links der Dom.",
            "[Unter den Eiben] ^E | past:Dom(left) END",
        ),
        ("fr", "prends à gauche rue victor sapin", "LEFT [rue victor sapin]"),
        ("en", "Take Fir Rd N.", "[Fir Rd] ^N"),
        ("zh", "左转进入下海棠路。", "LEFT [下海棠路]"),
    ],
)
def test_a_name_that_the_map_has_is_read_whole(code, text, meaning):
    page = Page(text, language(code), ROADS.knows)

    assert notation(page.steps(page.blocks)) == meaning


@pytest.mark.parametrize(("word", "is_name"), [("Kearny", True), ("Hofeinfahrt", False)])
def test_a_german_noun_is_a_name_only_where_the_map_has_it(word, is_name):
    page = Page(f"Bieg links in die {word} ab.", language("de"), ROADS.knows)

    assert page.steps(page.blocks)[0].roads[0].proper == is_name


def test_a_kind_of_place_is_not_part_of_its_owners_name():
    page = Page("Rechts auf den Parkplatz von Schloss Marlow.", language("de"), ROADS.knows)

    assert notation(page.steps(page.blocks)) == "RIGHT [Schloss Marlow]"
