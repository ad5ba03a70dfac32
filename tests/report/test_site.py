import csv
import json
import shutil

import geopandas
import pytest
from markdown_it import MarkdownIt
from markupsafe import Markup

from routeval.app.cli import main
from routeval.core.errors import RouterError
from routeval.report.bundle import load_scenery, save_scenery
from routeval.report.site import write_report
from tests.report.saved_run import EAST, HOSTILE, failed, hostile_run, line, save_run, scored, town, traced, trip


def contents(out):
    """A GeoPackage records when it was written."""
    files = (path for path in out.rglob("*") if path.is_file() and path.suffix != ".gpkg")
    return {path.relative_to(out): path.read_bytes() for path in files}


def cells(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture
def copy(varied, tmp_path):
    return shutil.copytree(varied, tmp_path / "copy")


def test_the_saved_files_alone_draw_the_same_report(varied, tmp_path):
    for name in ("results.jsonl", "transcripts.jsonl"):
        shutil.copy(varied / name, tmp_path)
    shutil.copytree(varied / "scenery", tmp_path / "scenery")

    assert main(["report", str(tmp_path)]) == 0

    (tmp_path / ".routeval.lock").unlink(missing_ok=True)
    assert contents(tmp_path) == contents(varied)
    assert not any(str(town().path.parent).encode() in text for text in contents(varied).values())


def test_results_with_nothing_else_still_make_a_report(varied, tmp_path):
    shutil.copy(varied / "results.jsonl", tmp_path)

    write_report(tmp_path)

    assert "Fault at BE." in (tmp_path / "trip.html").read_text()


@pytest.mark.parametrize("results", [[], [failed("m")]])
def test_a_run_with_no_score_has_a_front_page(tmp_path, results):
    write_report(save_run(tmp_path, results))

    assert ("The provider timed out." in (tmp_path / "index.html").read_text()) == bool(results)


def test_streets_follow_the_routes_and_not_the_map(varied, tmp_path):
    near = save_run(tmp_path, [traced("m", [EAST])], [trip()])

    def names(out):
        return {street["name"] for street in load_scenery(out, "trip").streets}

    assert {"Mill Street", "Harbour Road"} <= names(near)
    assert names(varied) - names(near) == {"Far Lane"}
    assert "Remote Road" not in names(varied)


def test_a_dead_router_costs_only_the_reference_route(tmp_path):
    class Dead:
        @property
        def route(self):
            raise RouterError("no answer")

    save_scenery(tmp_path, trip(), town().network, Dead(), [])

    scenery = load_scenery(tmp_path, "trip")
    assert scenery.reference is None
    assert scenery.streets


def test_routes_and_findings_export_with_their_places(varied):
    exports = varied / "exports"
    for routes, findings in [
        [geopandas.read_file(exports / f"{layer}.geojson") for layer in ("routes", "findings")],
        [geopandas.read_file(exports / "routeval.gpkg", layer=layer) for layer in ("routes", "findings")],
    ]:
        broken = routes.set_index("answer").loc["broken/trip"]
        assert [[list(point) for point in piece.coords] for piece in broken.geometry.geoms] == [line("AD"), line("CF")]
        assert (broken.route_score, bool(broken.overridden), routes.crs.to_epsg()) == (1, True, 4326)
        assert findings.set_index("kind").geometry["wrong_way"].coords[0] == tuple(line("B")[0])


def test_hostile_text_stays_text_in_exports_and_inside_the_folder(tmp_path):
    out = hostile_run(tmp_path / "deep" / "out")

    write_report(out)

    assert all(out in path.parents for path in tmp_path.rglob("*") if path.is_file())
    assert cells(out / "scoreboard.csv")[0]["model"] == f"'{HOSTILE}"
    [row] = cells(out / "exports" / "results.csv")
    assert {row[key] for key in ("id", "model", "reason", "override_note")} == {f"'{HOSTILE}"}
    shown = MarkdownIt().enable("table").render((out / "exports" / "scoreboard.md").read_text())
    assert HOSTILE in Markup(shown).striptags()
    assert not any(tag in shown for tag in ("<a", "<img", "<script", "<code"))


def test_half_a_surrogate_pair_does_not_stop_the_report(tmp_path):
    write_report(save_run(tmp_path, [traced("m\ud83d", [("Go \ud83d\0 east.", "AB")], reason="\ud83d")], [trip()]))

    assert "Go \ufffd\ufffd east." in (tmp_path / "trip.html").read_text()


def test_a_scenario_named_index_does_not_replace_the_front_page(tmp_path):
    write_report(save_run(tmp_path, [scored("m", "index"), scored("m", "A"), scored("m", "a")]))

    assert len({path.name.lower() for path in tmp_path.glob("*.html")}) == 5


def test_pages_of_an_earlier_run_go_and_other_files_stay(copy):
    outside, own = copy.parent / "outside.html", copy / "notes.html"
    for path in (outside, own):
        path.write_text("mine")
    settings = json.loads((copy / "report.json").read_text())
    settings["drawn"] += ["../outside.html", str(outside), "results.jsonl"]
    (copy / "report.json").write_text(json.dumps(settings))

    write_report(save_run(copy, [scored("m", "trip")]))

    assert {path.name for path in copy.glob("*.html")} == {
        "index.html",
        "trip.html",
        "notes.html",
        "review~queue.html",
        "city~of-drawn.html",
    }
    assert outside.exists()
    assert (copy / "results.jsonl").exists()


def test_without_maps_only_the_scoreboard_is_written(tmp_path):
    write_report(save_run(tmp_path, [scored("m")]), maps=False)

    assert {path.name for path in tmp_path.iterdir()} == {"results.jsonl", "transcripts.jsonl", "scoreboard.csv"}


def test_the_folder_remembers_its_options(copy, tmp_path, capsys):
    (tmp_path / "models.csv").write_text("model,released\nsound,2025-03-01\nbroken,2024-01\n")
    main(["report", str(copy), "--title", "Ours", "--style", "bright", "--models", str(tmp_path / "models.csv")])
    first = contents(copy)
    assert "no release date for pushed" in capsys.readouterr().err

    main(["report", str(copy)])

    assert contents(copy) == first
    assert "sound: 3.00, released 2025-03-01" in (copy / "index.html").read_text()
    assert "styles/bright" in (copy / "trip.html").read_text()


def test_an_override_changes_the_score_and_says_so(copy, tmp_path):
    (tmp_path / "rulings.csv").write_text("id,score,note\nsound/trip,1,The bridge was shut.\n")

    assert main(["report", str(copy), "--overrides", str(tmp_path / "rulings.csv")]) == 0

    [sound] = [row for row in cells(copy / "scoreboard.csv") if row["model"] == "sound"]
    assert (sound["net:trip"], sound["overridden"]) == ("1", "1")
    assert "The bridge was shut." in (copy / "trip.html").read_text()


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("scenery/trip.json", '{"format_version": 2}', "upgrade"),
        ("scenery/trip.json", '{"format_version": 1}', "damaged"),
        ("report.json", '{"format_version": 2}', "upgrade"),
        ("report.json", '{"format_version": 1, "style": "javascript:x"}', "style"),
        ("transcripts.jsonl", '{"format_version": 2}', "upgrade"),
        ("transcripts.jsonl", "{", "transcripts.jsonl:1"),
        ("results.jsonl", "{", "results.jsonl:1"),
    ],
)
def test_a_damaged_or_newer_file_is_named(copy, capsys, name, text, message):
    (copy / name).write_text(text)

    assert main(["report", str(copy)]) == 2

    complaint = capsys.readouterr().err
    assert name in complaint
    assert message in complaint


def test_a_wrong_folder_or_style_is_explained(copy, tmp_path, capsys):
    assert main(["report", str(tmp_path)]) == main(["report", str(copy), "--style", "positon"]) == 2

    complaint = capsys.readouterr().err
    assert "no results.jsonl here" in complaint
    assert 'did you mean "positron"' in complaint


def test_a_city_with_no_route_at_all_has_its_page(tmp_path):
    write_report(save_run(tmp_path, [scored("m", score=None), failed("n")], [trip(city="Quiet")]))

    assert "Scoreboard in <bdi>Quiet" in (tmp_path / "city~of-quiet.html").read_text()
