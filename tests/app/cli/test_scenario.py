import json

import pytest

from routeval.app.cli import main
from routeval.core.geo import great_circle_m
from routeval.scenarios.files import load_scenario
from tests.drawn import draw, street
from tests.scenarios.test_places import town
from tests.shared import SHARED, needs_shared


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ROUTEVAL_CACHE", str(tmp_path / "cache"))


def add(*arguments):
    return main(["scenario", "add", "--map", str(town().path), "--id", "new", *arguments])


def is_at(place, letter):
    return great_circle_m(place.lonlat, town().lonlats[letter]) < 5


def test_add_says_what_it_chose_and_writes_a_scenario_and_a_preview(tmp_path, capsys):
    assert add("--from", "<b>Home</b> = 40 Elm St", "--to", "Wonder Hall", "--city", "Gridton") == 0
    said = capsys.readouterr().out
    assert 'Destination: Wonder Hall (museum, mapped as "Acme World of Wonders"' in said
    assert "not Wonder Hall station (station" in said
    scenario = load_scenario("prompts/new.toml")
    assert all(words in scenario.prompt for words in ("Home", "Gridton", "Wonder Hall"))
    preview = (tmp_path / "maps" / "new.preview.html").read_text("utf-8")
    assert "Oak Street" in preview
    assert "<b>Home" not in preview
    assert main(["scenario", "check"]) == main(["scenario", "list"]) == 0
    assert "new: ok" in capsys.readouterr().out


def test_add_replaces_a_file_only_when_forced():
    assert add("--from", "40 Elm St", "--to", "Wonder Hall") == 0
    assert add("--from", "40 Elm St", "--to", "Green Park") == 2
    assert load_scenario("prompts/new.toml").destination.name == "Wonder Hall"
    assert add("--from", "40 Elm St", "--to", "Wonder Hall", "--force", "--pick", "wonder hall=2") == 0
    assert is_at(load_scenario("prompts/new.toml").destination, "t")


def test_another_trip_to_the_same_place_gets_an_id_of_its_own(tmp_path):
    def add_from(*start):
        return main(
            ["scenario", "add", "--map", str(town().path), "--city", "X", "--to", "Wonder Hall", "--from", *start]
        )

    trips = [
        ["40 Elm St"],
        ["Harbour Point"],
        ["Harbour Point", "--close", "Oak Street from Congress to Harbour Point"],
    ]
    assert [add_from(*trip) for trip in trips * 2] == [0, 0, 0, 2, 2, 2]
    assert add_from("Harbour Point", "--force") == 0

    ids = ["x-wonder-hall", "x-wonder-hall-from-harbour-point", "x-wonder-hall-from-harbour-point-2"]
    assert sorted(path.stem for path in (tmp_path / "prompts").iterdir()) == ids
    assert load_scenario("prompts/x-wonder-hall.toml").start.name == "40 Elm Street"


def test_a_partial_name_is_pointed_out_and_kept_as_an_alias(capsys):
    assert add("--from", "Harbour Point", "--stop", "World of Wonders", "--stop", "40 Elm St") == 0

    [warning] = [line for line in capsys.readouterr().err.splitlines() if "exactly" in line]
    assert warning.startswith('routeval: warning: no place on this map is called exactly "World of Wonders"')
    assert [place.aliases[-1:] for place in load_scenario("prompts/new.toml").places] == [(), ("World of Wonders",), ()]
    assert main(["loop", "new", "--end", "World of Wonders", "--json"]) == 0


def test_words_that_stand_apart_in_a_name_are_asked_about(capsys):
    nodes = {
        "a": {"aeroway": "aerodrome", "name": "Gridton Harbour Water Airport"},
        "b": {"tourism": "hotel", "name": "Gridton Airport Hotel"},
    }
    drawn = draw("A----a--------b--------B", {"AabB": street("Long Road")}, nodes=nodes, cell_m=100)

    assert add("--map", str(drawn.path), "--from", "Airport Hotel", "--to", "Gridton Airport") == 2
    assert '"Gridton Airport" may be any of these' in capsys.readouterr().err


@pytest.mark.parametrize(("mode", "is_told"), [([], True), (["--mode", "drive"], False)])
def test_add_says_when_one_ways_may_not_bind(capsys, mode, is_told):
    assert add("--from", "40 Elm St", "--to", "Wonder Hall", *mode) == 0
    assert ("With --mode drive they always bind" in capsys.readouterr().out) == is_told


def test_an_ambiguous_place_is_listed_then_picked_or_asked_about(tmp_path, capsys, monkeypatch):
    trip = "--from", "Green Park", "--to", "Town Library", "--force"
    assert add(*trip) == 2
    assert "2. Town Library (library, near East 6th Street" in capsys.readouterr().err
    assert add(*trip, "--pick", "3") == 2
    assert not (tmp_path / "prompts").exists()
    assert add(*trip, "--pick", "2") == 0
    assert is_at(load_scenario("prompts/new.toml").destination, "l")

    answers = iter(["nine", "1"])
    monkeypatch.setattr("sys.stdin.isatty", lambda: True)
    monkeypatch.setattr("builtins.input", lambda: next(answers))
    assert add(*trip) == 0
    assert is_at(load_scenario("prompts/new.toml").destination, "k")


def test_a_loop_with_a_closure_and_the_nearest_shop_says_both_in_its_prompt():
    assert (
        add("--from", "Wonder Hall", "--stop", "nearest Foodway", "--stop", "40 Elm St", "--close", "Third Avenue") == 0
    )
    scenario = load_scenario("prompts/new.toml")
    assert (scenario.mode, len(scenario.stops), len(scenario.stops[0].branches)) == ("drive", 2, 1)
    assert "the nearest Foodway and 40 Elm Street" in scenario.prompt
    assert "Third Avenue is closed" in scenario.prompt


def test_a_closure_that_cuts_the_trip_off_writes_nothing(tmp_path, capsys):
    assert add("--from", "Wonder Hall", "--to", "40 Elm St", "--close", "Mill Bridge") == 2
    assert "no way to" in capsys.readouterr().err
    assert not (tmp_path / "prompts").exists()


def test_an_imported_map_is_found_by_its_city(capsys):
    assert main(["map", "import", str(town().path), "--name", "gridton"]) == 0
    assert "against what it lacks: one-ways, turn bans" in capsys.readouterr().out
    assert main(["scenario", "add", "--city", "Gridton, Ohio", "--from", "40 Elm St", "--to", "Wonder Hall"]) == 0
    assert load_scenario("prompts/gridton-wonder-hall.toml").map is None


def test_check_goes_on_past_a_broken_file(tmp_path, capsys):
    assert add("--from", "40 Elm St", "--to", "Wonder Hall") == 0
    (tmp_path / "prompts" / "broken.toml").write_text("title = ")
    assert main(["scenario", "check"]) == 2
    said = capsys.readouterr().out
    assert "broken: error" in said
    assert "new: ok" in said


@needs_shared
def test_two_names_and_an_extract_are_enough_to_grade_an_answer(tmp_path, capsys):
    extract = str(SHARED / "maps" / "vancouver.osm.pbf")
    assert main(["scenario", "add", "--map", extract, "--from", "Canada Place", "--to", "Science World"]) == 0
    assert "Science World (museum" in capsys.readouterr().out
    (tmp_path / "answer.txt").write_text(
        "Leave Canada Place on Howe Street, turn left onto Hastings Street, and right onto Main Street.\n"
        "Turn right onto Terminal Avenue. Science World is straight ahead, across Quebec Street."
    )
    assert main(["check", "vancouver-science-world", "answer.txt", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["route_score"] == 3


@pytest.mark.parametrize("name", ["Oak Parade", "Wonder Mall"])
def test_a_near_match_with_another_name_is_a_question(tmp_path, capsys, name):
    assert add("--from", "40 Elm St", "--to", name) == 2
    assert "--pick" in capsys.readouterr().err
    assert not (tmp_path / "prompts").exists()

    assert add("--from", "40 Elm St", "--to", name, "--pick", "1") == 0
