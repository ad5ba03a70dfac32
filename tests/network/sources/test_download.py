import json
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from urllib.parse import parse_qs

import pytest

from routeval.app.cli import main
from routeval.app.grader import Grader
from routeval.core.errors import MapError
from routeval.core.scenario import Place, Scenario
from routeval.network.sources import nominatim
from routeval.network.sources.area import Area
from routeval.network.sources.download import fetch_area
from routeval.network.sources.library import list_maps
from routeval.network.sources.locate import map_path_for, network_for, resolve_map
from routeval.network.sources.settings import Servers
from routeval.transcripts.store import answer_transcript
from tests.loopback import Reply, serving
from tests.network.sources.replies import overpass_reply
from tests.routing.towns import grid_town
from tests.shared import SHARED, needs_shared

pytestmark = pytest.mark.usefixtures("online")

HELSINKI = Area(24.94, 60.166, 24.95, 60.172)


def trip():
    return replace(grid_town().scenario("a", "b"), map=None)


@pytest.fixture(
    params=["drawn", pytest.param("columbus*", marks=needs_shared), pytest.param("mount*", marks=needs_shared)]
)
def recorded(request):
    """A reply, and a trip within it."""
    if request.param == "drawn":
        return overpass_reply(grid_town().path), trip()
    reply = json.loads(next(SHARED.glob(f"maps/overpass/{request.param}")).read_bytes())
    start, end = (Place("A node", node["lat"], node["lon"]) for node in reply["elements"][:2])
    return reply, Scenario("replayed", "Replayed", "Ohio", "How?", start, end)


def first_use(scenario, cache, monkeypatch, server):
    monkeypatch.setenv("ROUTEVAL_OVERPASS_URL", server.url)
    return network_for(scenario, cache)


def test_first_use_downloads_the_trip_with_a_margin_once(recorded, tmp_path, monkeypatch):
    reply, scenario = recorded
    with serving(Reply(reply)) as server:
        network = first_use(scenario, tmp_path, monkeypatch, server)
        assert network_for(scenario, tmp_path).hash == network.hash
    [request] = server.requests
    assert request.method == "POST"
    assert request.headers["User-Agent"].startswith("routeval/")
    box = parse_qs(request.body.decode())["data"][0].partition("way[highway](")[2].partition(")")[0]
    south, west, north, east = map(float, box.split(","))
    assert Area(west, south, east, north).covers(Area.around(place.lonlat for place in scenario.places).grown(2000))
    assert network.date == reply["osm3s"]["timestamp_osm_base"][:10]
    assert network.snap(scenario.start.lonlat, 5)


def failures(reply):
    half = reply["elements"][: -len(reply["elements"]) // 20]
    return {
        "bad query": (Reply(b"<p><strong>Error</strong>: line 2: parse error</p>", 400), "HTTP 400.*parse error", 1),
        "user agent": (Reply(b"<h1>Not Acceptable</h1>", 406), "HTTP 406", 1),
        "no slot": (Reply(b"<p>rate_limited</p>", 429), "limiting requests.*3 attempts", 3),
        "busy": (Reply(b"<p>too busy</p>", 504), "HTTP 504.*3 attempts", 3),
        "busy page": (Reply(b"<html><p>Error: The server is probably too busy</p>"), "busy.*3 attempts", 3),
        "timeout": (Reply(reply | {"elements": half, "remark": "runtime error: Query timed out"}), "timed out", 1),
        "memory": (Reply(reply | {"elements": [], "remark": "runtime error: Query run out of memory"}), "memory", 1),
        "hang-up": (Reply(reply, cut_at=900), "broke off", 3),
        "cut off": (Reply(json.dumps(reply).encode()[:900]), "cut off", 1),
        "empty": (Reply(reply | {"elements": []}), "no roads.*swapped", 1),
        "portal": (Reply(b"<!DOCTYPE html><html>Log in</html>"), "web page", 1),
        "huge": (Reply(reply, headers={"Content-Length": 2**40}), "limit of 1024 MB", 1),
    }


@pytest.mark.parametrize("failure", failures({"elements": []}))
def test_a_failed_download_is_named_bounded_and_never_cached(recorded, failure, tmp_path, monkeypatch):
    reply, scenario = recorded
    bad, words, attempts = failures(reply)[failure]
    with serving(bad) as server:
        for _ in range(2):  # the second use does not ask again so soon
            with pytest.raises(MapError, match=f"{words}.*routeval map fetch {scenario.id}.*routeval map import"):
                first_use(scenario, tmp_path, monkeypatch, server)
    assert len(server.requests) == attempts
    assert {path.name for path in tmp_path.rglob("*") if path.is_file()} <= {
        "download.lock",
        "small.lock",
        "last-failure.txt",
    }


def test_passing_trouble_is_waited_out_politely(recorded, tmp_path, monkeypatch, waits):
    reply, scenario = recorded
    with serving(Reply(b"", 429), Reply(reply, cut_at=900), Reply(reply)) as server:
        assert first_use(scenario, tmp_path, monkeypatch, server).roads
    assert waits == [30, 20]


def test_workers_share_one_download(tmp_path, monkeypatch):
    with serving(Reply(overpass_reply(grid_town().path), stall_s=0.2)) as server, ThreadPoolExecutor(3) as pool:
        monkeypatch.setenv("ROUTEVAL_OVERPASS_URL", server.url)
        assert len(set(pool.map(lambda _: map_path_for(trip(), tmp_path), range(3)))) == 1
    assert len(server.requests) == 1


def test_a_result_records_the_hash_and_date_of_its_download(tmp_path, monkeypatch):
    with serving(Reply(overpass_reply(grid_town().path))) as server:
        monkeypatch.setenv("ROUTEVAL_OVERPASS_URL", server.url)
        result = Grader(cache=tmp_path).grade(answer_transcript("Drive east on Middle Street.", "drawn", ""), trip())
    assert (result.map_hash, result.map_date) == (list_maps(tmp_path)[0].hash, "2026-03-04")


def test_with_no_network_the_error_says_what_to_run(tmp_path, monkeypatch):
    with pytest.raises(MapError, match=r"cannot be reached.*routeval map fetch drawn"):
        network_for(trip(), tmp_path)
    monkeypatch.setenv("ROUTEVAL_OFFLINE", "1")
    with pytest.raises(MapError, match=r"ROUTEVAL_OFFLINE.*routeval map import"):
        network_for(trip(), tmp_path)


def test_an_area_beyond_the_limit_is_refused_at_once(tmp_path):
    with pytest.raises(MapError, match="limit of 500 km"):
        fetch_area(Area(0, 40, 20, 50), "half a continent", tmp_path, Servers())


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    """Fetches from a stand-in for Geofabrik. pyrosm keeps its records of downloads in the temporary folder."""
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    return lambda server, area, via=None: fetch_area(area, "trip", tmp_path / "cache", Servers(mirror=server.url), via)


def sample():
    return resolve_map(Path("pyrosm:helsinki")).read_bytes()


def test_a_long_trip_takes_a_regional_extract_which_is_kept_for_the_next(mirror, tmp_path):
    with serving(Reply(sample())) as server:
        whole = mirror(server, HELSINKI.grown(16_000))
        part = mirror(server, HELSINKI, "extract")
    [download] = [request for request in server.requests if request.method == "GET"]
    assert download.path.endswith(".osm.pbf")
    assert (whole.source, part.source) == ("regional extract",) * 2
    assert 0 < part.road_km < 0.7 * whole.road_km
    assert "turn bans" not in part.lacks


@pytest.mark.parametrize("how", ["missing", "hang-up", "corrupt", "huge"])
def test_a_failed_regional_download_leaves_nothing(mirror, how, tmp_path, monkeypatch):
    monkeypatch.setattr("pyrosm.utils.download._BACKOFF", 0)
    reply = {
        "missing": Reply(b"", 404),
        "hang-up": Reply(sample(), cut_at=5000),
        "corrupt": Reply(sample()[:200_000]),
        "huge": Reply(sample(), headers={"Content-Length": 2**40}),
    }[how]
    with (
        serving(reply) as server,
        pytest.raises(MapError, match="limit of 4096 MB" if how == "huge" else "extract|crop"),
    ):
        mirror(server, HELSINKI, "extract")
    assert not list_maps(tmp_path / "cache")
    assert not list(tmp_path.rglob("*.pbf"))


def hit(lon, lat, name):
    return {
        "lon": str(lon),
        "lat": str(lat),
        "display_name": name,
        "boundingbox": [lat - 0.01, lat + 0.01, lon - 0.01, lon + 0.01],
    }


def test_nominatim_is_asked_once_a_second_and_never_the_same_thing_twice(tmp_path, waits):
    with serving(Reply([hit(10, 45, "Gridton")])) as server:
        answers = [nominatim.search(query, tmp_path, Servers(nominatim=server.url)) for query in ("a&b", "c", "a&b")]
    assert [request.query["q"] for request in server.requests] == [["a&b"], ["c"]]
    assert answers[0] == answers[2] == [("Gridton", (10, 45), Area(9.99, 44.99, 10.01, 45.01))]
    assert len(waits) == 1
    assert 0 < waits[0] <= nominatim.INTERVAL_S


def test_a_city_and_an_unmapped_place_come_from_nominatim_only_on_request(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    command = [
        "scenario",
        "add",
        "--city",
        "Gridton",
        "--from",
        "North Street & First Avenue",
        "--to",
        "Old Mill",
        "--cache",
        "c",
    ]
    places = Reply([hit(10, 45, "Gridton")]), Reply([hit(*grid_town().lonlats["s"], "Old Mill, Gridton")])
    with serving(*places) as geocoder, serving(Reply(overpass_reply(grid_town().path))) as overpass:
        monkeypatch.setenv("ROUTEVAL_NOMINATIM_URL", geocoder.url)
        assert main([*command, "--overpass", overpass.url]) == 2
        assert "--nominatim" in capsys.readouterr().err
        assert not geocoder.requests
        assert main([*command, "--overpass", overpass.url, "--nominatim"]) == 0
    assert "from Nominatim: Old Mill, Gridton" in capsys.readouterr().out
    assert main(["scenario", "check", "gridton-old-mill", "--cache", "c"]) == 0
    assert capsys.readouterr().out == "gridton-old-mill: ok\n"


def test_fetch_takes_a_box_west_of_greenwich_and_skips_a_covered_scenario(tmp_path, capsys):
    cache = ["--cache", str(tmp_path)]
    with serving(Reply(overpass_reply(grid_town().path))) as server:
        assert main(["map", "fetch", "--bbox", "-97.85,30.2,-97.65,30.35", "--overpass", server.url, *cache]) == 0
        assert main(["map", "fetch", "austin-dirty-sixth", "--overpass", server.url, *cache]) == 0
    assert len(server.requests) == 1
    assert "austin-dirty-sixth is covered" in capsys.readouterr().out
