"""Router servers that misbehave. tests/routers/test_engines.py has the real ones."""

import json
from importlib.util import find_spec

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from routeval.app.grader import Grader
from routeval.core.errors import RouterError
from routeval.core.scenario import Closure
from routeval.routing.protocol import NoRouteError, WrongProfileError
from routeval.routing.reference import Reference
from routeval.routing.valhalla import decode_polyline
from routeval.transcripts.store import answer_transcript
from tests.loopback import Reply, refusing, serving
from tests.routing.towns import grid_town

pytestmark = pytest.mark.usefixtures("waits")


def osrm(cell=1500.0, moved_deg=0.0, travel="driving"):
    def answer(request):
        points = [list(map(float, point.split(","))) for point in request.path.rpartition("/")[2].split(";")]
        waypoints = [{"location": [lon + moved_deg, lat]} for lon, lat in points]
        if "/route/" in request.path:
            route = {
                "distance": 1500,
                "duration": 99,
                "geometry": {"coordinates": points},
                "legs": [{"steps": [{"mode": travel}]}],
            }
            return Reply({"code": "Ok", "waypoints": waypoints, "routes": [route]})
        sources, targets = (request.query[key][0].split(";") for key in ("sources", "destinations"))
        table = [[1500.0 for _ in targets] for _ in sources]
        table[-1][0] = cell
        ends = {"sources": waypoints[: len(sources)], "destinations": waypoints[len(sources) :]}
        return Reply({"code": "Ok", "distances": table, "durations": table, **ends})

    return answer


def loop_on(router, cache, **more):
    town = grid_town()
    return Reference(town.scenario("A", stops="rL", **more), town.network, cache, router)


def test_a_saved_matrix_outlives_its_server(tmp_path):
    with serving(osrm()) as server:
        first = loop_on(f"osrm={server.url}", tmp_path).orders
    assert first[0].distance_m == 4500
    assert server.requests[0].headers["User-Agent"].startswith("routeval/")
    assert loop_on(f"osrm={server.url}", tmp_path).orders == first


@pytest.mark.parametrize(
    ("reply", "error", "words"),
    [
        (osrm(cell=None), NoRouteError, "no route from Point L to Point A"),
        (osrm(cell=0.0), RouterError, "0 m from Point L to Point A"),
        (osrm(moved_deg=1.0), NoRouteError, "no road within .* of Point A .* swapped"),
        (osrm(travel="walking"), WrongProfileError, "gives walking routes"),
        (Reply({"code": "Ok"}), RouterError, "cannot be read"),
        (Reply({"code": "InvalidOptions", "message": "no"}, 400), RouterError, "InvalidOptions"),
        (Reply({"code": "TooBig"}, 400), RouterError, "TooBig"),
        (Reply(b"<html>It works!</html>"), RouterError, "right address"),
        (Reply(b"", 503), RouterError, "HTTP 503.* 3 attempts"),
        (Reply(b"slow down", 429, {"Retry-After": 3600}), RouterError, "limiting requests.* 3600 s.* 1 attempt"),
        (Reply({"code": "Ok"}, cut_at=5), RouterError, "broke off"),
    ],
)
def test_a_bad_reply_is_a_named_error(tmp_path, reply, error, words):
    with serving(reply) as server, pytest.raises(error, match=words):
        _ = loop_on(f"osrm={server.url}", tmp_path).matrix
    assert len(server.requests) <= 3


def test_a_rate_limit_is_waited_out(tmp_path, waits):
    with serving(Reply({"message": "Too Many Requests"}, 429, {"Retry-After": 7}), osrm()) as server:
        assert loop_on(f"osrm={server.url}", tmp_path).orders
    assert waits == [7]


def test_a_slow_server_is_given_up_on(tmp_path, monkeypatch):
    monkeypatch.setattr("routeval.routing.external.REPLY_S", 0.05)
    with serving(Reply(stall_s=5)) as server, pytest.raises(RouterError, match="too slow"):
        _ = loop_on(f"valhalla={server.url}", tmp_path).matrix


def test_a_dead_server_is_an_error_for_each_answer_and_is_tried_once(tmp_path, waits):
    scenario = grid_town().scenario("a", "b")
    answer = answer_transcript("Drive east on Middle Street for 850 m.", scenario.id, "")
    with refusing() as url:
        grader = Grader(cache=tmp_path, router=f"osrm={url.replace('//', '//me:secret@')}")
        results = [grader.grade(answer, scenario) for _ in range(3)]
    assert {(result.status, result.error, result.route_score) for result in results} == {("error", "RouterError", None)}
    assert "cannot be reached" in results[0].reason
    assert "secret" not in results[0].reason
    assert len(waits) == 2
    assert not (tmp_path / "routes").exists()


def test_a_null_cell_from_valhalla_names_its_leg(tmp_path):
    cells = [[{"distance": 1.5, "time": 90} for _ in range(3)] for _ in range(3)]
    cells[1][2] = {"distance": None, "time": None}
    with (
        serving(Reply({"version": "3"}), Reply({"sources_to_targets": cells})) as server,
        pytest.raises(NoRouteError, match="Point r to Point L"),
    ):
        _ = loop_on(f"valhalla={server.url}", tmp_path).matrix


def test_an_osrm_server_is_not_trusted_with_a_closure(tmp_path):
    with serving(osrm()) as server:
        reference = loop_on(f"osrm={server.url}", tmp_path, closures=(Closure("Third Avenue"),))
        assert reference.orders
    assert (reference.engine, server.requests) == ("builtin", [])


@pytest.mark.parametrize("code", [154, 157])
def test_the_builtin_router_stands_in_for_a_trip_beyond_valhallas_limits(tmp_path, code):
    def answer(request):
        asked = json.loads(request.body)
        if len(asked.get("sources", ())) == 1 and code == 154:
            return Reply({"sources_to_targets": [[{"distance": 0, "time": 0}]]})
        return Reply({"error_code": code, "error": "Exceeded a limit"}, 400)

    with serving(Reply({"version": "3"}), answer) as server:
        fresh, saved = (loop_on(f"valhalla={server.url}", tmp_path) for _ in range(2))
        assert fresh.orders == saved.orders == loop_on("builtin", tmp_path).orders
    assert fresh.engine == saved.engine == "builtin"


@pytest.mark.skipif(find_spec("osrm") is not None, reason="the osrm extra is installed")
def test_a_missing_extra_says_what_to_install(tmp_path):
    with pytest.raises(RouterError, match=r"routeval\[osrm\]"):
        _ = loop_on("osrm", tmp_path).matrix


def encoded(number):
    value, text = ~(number << 1) if number < 0 else number << 1, ""
    while value >= 32:
        text, value = text + chr((value & 31 | 32) + 63), value >> 5
    return text + chr(value + 63)


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(st.tuples(st.integers(-180_000_000, 180_000_000), st.integers(-90_000_000, 90_000_000)), max_size=5))
def test_polylines_decode_to_longitude_then_latitude(points):
    steps = zip(points, [(0, 0), *points], strict=False)
    text = "".join(encoded(lat - before[1]) + encoded(lon - before[0]) for (lon, lat), before in steps)
    assert decode_polyline(text) == [[lon / 1e6, lat / 1e6] for lon, lat in points]
