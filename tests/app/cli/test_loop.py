import json
from dataclasses import replace
from xml.etree import ElementTree

import pytest

from routeval.app.cli import main
from routeval.scenarios.files import dump_scenario
from tests.routing.towns import grid_town

ODD_NAME = "<b>Café</b> & [red]Bar\x1b"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ROUTEVAL_CACHE", str(tmp_path / "cache"))
    (tmp_path / "m.csv").write_text(",Home,Shop,Zoo\nHome,0,1609.344,9000\nShop,5000,0,1609.344\nZoo,1609.344,2000,0\n")
    scenario = grid_town().scenario("a", stops=["s", grid_town().place("r", ODD_NAME), "b"])
    (tmp_path / "errands.toml").write_text(dump_scenario(scenario, tmp_path), "utf-8")
    (tmp_path / "trip.toml").write_text(
        dump_scenario(replace(scenario, stops=(), destination=scenario.stops[0]), tmp_path)
    )


def printed(capsys, *arguments):
    assert main(["loop", *arguments]) == 0
    out = capsys.readouterr().out
    return json.loads(out) if "--json" in arguments else out


def test_a_matrix_gives_every_order_shortest_first(capsys):
    assert printed(capsys, "--matrix", "m.csv", "--json")["orders"] == [
        {"order": [0, 1], "distance_m": 4828.032, "excess": 0.0},
        {"order": [1, 0], "distance_m": 16000.0, "excess": pytest.approx(2.313980)},
    ]
    assert "3.0 mi" in printed(capsys, "--matrix", "m.csv", "--units", "mi")


def test_a_fixed_end_comes_last_and_there_is_no_return(capsys):
    [order] = printed(capsys, "--matrix", "m.csv", "--end", "shop", "--json")["orders"]
    assert (order["order"], order["distance_m"]) == ([1, 0], 11000)


def test_json_names_the_engine_and_map_and_writes_no_files(capsys, tmp_path):
    data = printed(capsys, "errands.toml", "--json", "--by", "fastest", "--compare", "builtin")
    assert (data["engine"], data["map_hash"], data["proven"]) == ("builtin", grid_town().network.hash, True)
    times = [order["duration_s"] for order in data["orders"]]
    assert times == sorted(times)
    assert data["compare"]["agrees"]
    assert not (tmp_path / "maps").exists()


def test_the_best_loop_is_drawn_and_exported_with_its_stops_numbered(capsys, tmp_path):
    table = printed(capsys, "errands.toml")
    assert "[red]Bar" in table
    assert "\x1b" not in table
    line, *stops = json.loads((tmp_path / "maps" / "errands.best.geojson").read_text())["features"]
    assert [stop["properties"]["name"] for stop in stops] == ["Point a", "Point b", "Point s", ODD_NAME]
    assert line["geometry"]["coordinates"][0] == line["geometry"]["coordinates"][-1]
    gpx = ElementTree.parse(tmp_path / "maps" / "errands.best.gpx")
    assert gpx.findall("{*}wpt/{*}name")[3].text.startswith("3. <b>Café</b> &")
    assert len(gpx.findall(".//{*}trkpt")) == len(line["geometry"]["coordinates"])
    page = (tmp_path / "maps" / "errands.best.html").read_text("utf-8")
    assert '>3</text><text class="name" y="-18">&lt;b&gt;Café' in page
    assert "<b>Café" not in page
    assert "numbered in the order of visiting" in page


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["m.csv"], "use --matrix m.csv"),
        (["trip.toml"], "single trip"),
        (["--matrix", "m.csv", "--end", "Shopp"], 'did you mean "Shop"'),
        (["--matrix", "m.csv", "--by", "fastest"], "no travel times"),
        (["--matrix", "m.csv", "--compare", "osrm"], "need a scenario"),
        (["--matrix", "none.csv"], "none.csv"),
        (["errands.toml", "--router", "gogle"], "unknown router"),
    ],
)
def test_wrong_usage_is_explained(arguments, words, capsys):
    assert main(["loop", *arguments]) == 2
    assert words in capsys.readouterr().err


def test_a_missing_second_router_is_not_blamed_on_another_option(capsys, monkeypatch):
    monkeypatch.setattr("routeval.routing.engine_data.find_spec", lambda name: None)

    assert main(["loop", "errands.toml", "--compare", "osrm"]) == 2

    told = capsys.readouterr().err
    assert "routeval[osrm]" in told
    assert "--router" not in told
