import json
import subprocess
import sys
from dataclasses import replace

import pytest

from routeval.app.grader import Grader
from routeval.core.errors import InputError, RouterError
from routeval.core.result import Finding, Result
from routeval.core.scenario import Closure
from routeval.routing.choice import RouterChoice
from routeval.routing.protocol import NoRouteError
from routeval.routing.reference import Reference
from routeval.scenarios.files import dump_scenario
from routeval.transcripts.store import answer_transcript
from tests.drawn import draw, street
from tests.routing.towns import grid_town


def reference_for(tmp_path, *places, **more):
    town = grid_town()
    return Reference(town.scenario(*places, **more), town.network, tmp_path)


def traced(*pieces, mode="drive", findings=()):
    lines = [[list(grid_town().lonlats[letter]) for letter in piece] for piece in pieces]
    geometry = {"type": "MultiLineString", "coordinates": lines}
    return Result("a", "drawn", "m", "graded", "", mode=mode, geometry=geometry, findings=list(findings))


def test_the_reference_route_itself_follows_the_whole_corridor(tmp_path):
    comparison = reference_for(tmp_path, "a", "b").compare(traced("aFGb"))
    assert (comparison.engine, comparison.detour_ratio, comparison.corridor_share) == (
        "builtin",
        pytest.approx(1, abs=0.01),
        1,
    )


def test_a_detour_is_longer_and_leaves_the_corridor(tmp_path):
    comparison = reference_for(tmp_path, "a", "b").compare(traced("aFBCGb"))
    assert comparison.detour_ratio == pytest.approx(1450 / 850, abs=0.01)
    assert comparison.corridor_share == pytest.approx((450 + 2 * 75) / 850, abs=0.03)


def test_a_broken_route_has_a_corridor_share_and_no_ratio(tmp_path):
    fault = Finding("no_connection", "break", "", 0, (0, 1), 0, 0)
    comparison = reference_for(tmp_path, "a", "b").compare(traced("aF", findings=[fault]))
    assert comparison.detour_ratio is None
    assert 0.2 < comparison.corridor_share < 0.4


def test_where_any_mode_will_do_a_walk_is_set_beside_a_walk(tmp_path):
    reference = reference_for(tmp_path, "b", "a", mode="any")
    assert reference.compare(traced("bGFa", mode="walk")).detour_ratio == pytest.approx(1, abs=0.01)
    assert reference.compare(traced("bGFa", mode="drive")).detour_ratio < 0.5


def test_a_trip_that_the_map_cannot_route_is_still_graded(tmp_path):
    town = grid_town()
    scenario = town.scenario("a", "Z")
    with pytest.raises(NoRouteError):
        _ = Reference(scenario, town.network, tmp_path).route
    answer = answer_transcript("Drive east on Middle Street, then turn left onto Fourth Avenue.", scenario.id, "")
    result = Grader(cache=tmp_path).grade(answer, scenario)
    assert (result.status, result.reference) == ("graded", None)


def test_a_closure_changes_the_saved_route(tmp_path):
    usual = reference_for(tmp_path, "p", "q").route
    closed = reference_for(
        tmp_path, "p", "q", closures=(Closure("North Street", *grid_town().lonlats["C"][::-1], 50),)
    ).route
    assert closed.distance_m > usual.distance_m + 100


def test_orders_are_ranked_and_priced(tmp_path):
    reference = reference_for(tmp_path, "a", stops="srb")
    best, worst = reference.orders[0], reference.orders[-1]
    assert (best.order, best.excess, len(reference.orders)) == ([2, 0, 1], 0, 6)
    assert reference.route.distance_m == pytest.approx(best.distance_m, abs=1)
    assert reference.price(best.order).rank == 1
    price = reference.price(worst.order)
    assert (price.distance_m, price.excess) == (worst.distance_m, worst.excess)
    assert price.excess > 0.3
    assert reference.price([2, 0]).rank is None


def test_a_long_loop_is_priced_against_its_best_order_without_a_rank(tmp_path):
    reference = reference_for(tmp_path, "a", stops="pqrsbACIK")
    [best] = reference.orders
    assert reference.price(best.order).excess == 0
    assert reference.price(range(9)).excess > 0
    assert reference.price(range(9)).rank is None
    assert reference_for(tmp_path, "a", stops="pqrsbACIK").orders == [best]


def test_no_leg_is_ever_0_m(tmp_path):
    town = draw("    x\nA---B---C\n    y", {"ABC": street("Main")})
    assert Reference(town.scenario("A", stops="xy"), town.network, tmp_path).matrix.distance_m[1, 2] == pytest.approx(
        100, abs=1
    )
    with pytest.raises(NoRouteError, match="same point"):
        _ = Reference(town.scenario("A", stops="xx"), town.network, tmp_path).matrix


def test_saved_answers_name_their_engine_and_map_and_are_used_again(tmp_path):
    reference_for(tmp_path, "a", stops="sr").price([0, 1])
    [path] = (tmp_path / "routes").iterdir()
    record = json.loads(path.read_text())
    assert (record["engine"], record["map_hash"]) == ("builtin", grid_town().network.hash)
    assert record["engine_version"]
    record["answer"]["distance_m"][0][1] = 12345.0
    path.write_text(json.dumps(record))
    assert reference_for(tmp_path, "a", stops="sr").matrix.distance_m[0, 1] == 12345

    path.write_text(json.dumps(record | {"answer": {"distance_m": [[0]], "duration_s": [[0]]}}))
    assert reference_for(tmp_path, "a", stops="sr").matrix.distance_m[0, 1] < 2000
    path.write_text(json.dumps(record | {"format_version": 99}))
    with pytest.raises(RouterError, match="newer routeval"):
        _ = reference_for(tmp_path, "a", stops="sr").matrix


def test_a_moved_place_is_routed_again(tmp_path):
    first = reference_for(tmp_path, "a", "b")
    moved = replace(first.scenario, destination=grid_town().place("G", "Point b"))
    assert first.route.distance_m > Reference(moved, first.network, tmp_path).route.distance_m + 200


def test_a_warm_reference_loads_no_router(tmp_path):
    reference = reference_for(tmp_path, "a", stops="sr")
    assert reference.route.line
    (tmp_path / "s.toml").write_text(dump_scenario(reference.scenario, tmp_path))
    script = """
import sys, pathlib
from routeval.routing.reference import Reference
from routeval.scenarios.files import load_scenario
from routeval.scenarios.approximate import locate_approximate
from routeval.network.sources.locate import network_for
scenario, cache = load_scenario("s.toml"), pathlib.Path()
network = network_for(scenario, cache)
assert Reference(locate_approximate(scenario, network), network, cache).route.line
print(*sorted({"scipy", "requests", "pyvrp", "networkx", "osmium"} & set(sys.modules)))
"""
    runs = [
        subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True, check=True)
        for _ in "12"
    ]
    assert "osmium" in runs[0].stdout  # the first run indexes the map
    assert runs[1].stdout.strip() == ""


@pytest.mark.parametrize(
    "text", ["osrm=http://localhost:5000/", "OSRM:http://localhost:5000", " osrm+http://localhost:5000"]
)
def test_a_router_is_named_with_its_url(text):
    assert RouterChoice.parse(text) == RouterChoice("osrm", "http://localhost:5000")


@pytest.mark.parametrize(
    "text",
    ["", "google", "http://localhost:5000", "osrm=localhost", "osrm=http://", "osrm=http://a:b", "builtin=http://a"],
)
def test_any_other_router_is_refused_with_the_choices(text):
    with pytest.raises(InputError, match="osrm=URL"):
        RouterChoice.parse(text)
