"""Real OSRM and Valhalla, embedded and as servers on loopback."""

import json
import socket
import subprocess
import time
from contextlib import contextmanager
from dataclasses import replace
from importlib.util import find_spec
from itertools import permutations

import pytest

from routeval.app.cli import main
from routeval.core.scenario import Closure
from routeval.network.formats import read_graph
from routeval.network.sources.locate import network_for
from routeval.routing import engine_data, valhalla
from routeval.routing.protocol import NoRouteError, WrongProfileError
from routeval.routing.reference import Reference
from routeval.scenarios.catalog import Catalog
from routeval.scenarios.files import dump_scenario
from tests.loopback import free_port
from tests.routing.towns import grid_town

pytestmark = [
    pytest.mark.engines,
    pytest.mark.skipif(
        not (find_spec("osrm") and find_spec("valhalla")),
        reason="needs the osrm and valhalla extras, whose wheels need Python 3.12",
    ),
]


@contextmanager
def running(engine, program, arguments, port, folder):
    command = [engine_data.package_folder(engine) / "bin" / program, *arguments]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            for _ in range(600):
                assert process.poll() is None, f"{program} stopped"
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.05)
            yield f"{engine}=http://127.0.0.1:{port}"
        finally:
            process.kill()


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture(scope="module")
def osrm_server(cache):
    """Its limits are low, so that tables and long routes must be split."""
    town, port = grid_town(), free_port()
    data = engine_data.osrm_data(town.path, town.network.hash, "drive", [], cache)
    arguments = [
        "-i",
        "127.0.0.1",
        "-p",
        str(port),
        "-t",
        "1",
        "--max-table-size",
        "3",
        "--max-viaroute-size",
        "3",
        data,
    ]
    with running("osrm", "osrm-routed", arguments, port, cache) as router:
        yield router


@pytest.fixture(scope="module")
def valhalla_server(cache):
    town, port = grid_town(), free_port()
    config = valhalla.configuration(engine_data.valhalla_tiles(town.path, town.network.hash, [], cache))
    config["httpd"]["service"] |= {
        "listen": f"tcp://127.0.0.1:{port}",
        "loopback": "ipc://loopback",
        "interrupt": "ipc://interrupt",
    }
    for worker in ("loki", "thor", "odin"):
        config[worker]["service"]["proxy"] = f"ipc://{worker}"
    config["service_limits"]["auto"] |= {"max_locations": 3, "max_matrix_location_pairs": 9}
    del config["statsd"]
    (cache / "valhalla.json").write_text(json.dumps(config))
    with running("valhalla", "valhalla_service", ["valhalla.json", "1"], port, cache) as router:
        yield router


@pytest.fixture(params=["osrm", "valhalla", "osrm_server", "valhalla_server"])
def router(request):
    return request.getfixturevalue(request.param) if request.param.endswith("server") else request.param


def reference(router, cache, *places, **more):
    town = grid_town()
    return Reference(town.scenario(*places, **more), town.network, cache, router)


def test_routes_keep_to_the_one_way(router, cache):
    along, against = reference(router, cache, "a", "b"), reference(router, cache, "b", "a")
    assert along.route.distance_m == pytest.approx(850, rel=0.01)
    assert along.route.line[0] == pytest.approx(grid_town().lonlats["a"], abs=2e-5)
    assert against.route.distance_m == pytest.approx(2150, rel=0.01)
    assert along.engine_version


def test_a_loop_matches_the_built_in_router(router, cache):
    ours, theirs = (reference(each, cache, "a", stops="sprqb") for each in ("builtin", router))
    assert theirs.matrix.distance_m == pytest.approx(ours.matrix.distance_m, rel=0.01)
    assert theirs.route.distance_m == pytest.approx(ours.route.distance_m, rel=0.01)


def test_a_stop_on_an_island_is_named(router, cache):
    with pytest.raises(NoRouteError, match="Point Z"):
        _ = reference(router, cache, "a", stops="rZ").matrix


def test_swapped_coordinates_are_not_snapped_to_the_map(router, cache):
    stop = grid_town().place("b")
    swapped = replace(stop, lat=stop.lon, lon=stop.lat)
    with pytest.raises(NoRouteError, match=r"Point b .*swapped"):
        _ = reference(router, cache, "a", stops=["r", swapped]).matrix
    with pytest.raises(NoRouteError, match=r"Point b .*swapped"):
        _ = reference(router, cache, "a", swapped).route


@pytest.mark.parametrize("router", ["osrm", "valhalla", "valhalla_server"], indirect=True)
def test_a_closure_is_driven_round(router, cache):
    lon, lat = grid_town().lonlats["r"]
    closed = reference(router, cache, "a", "J", closures=(Closure("Second Avenue", lat, lon, 30),))
    assert reference(router, cache, "a", "J").route.distance_m == pytest.approx(500, rel=0.01)
    assert closed.route.distance_m == pytest.approx(1300, rel=0.01)


@pytest.mark.parametrize("router", ["osrm", "valhalla", "valhalla_server"], indirect=True)
def test_walkers_go_against_the_one_way(router, cache):
    assert reference(router, cache, "b", "a", mode="walk").route.distance_m == pytest.approx(850, rel=0.01)


def test_a_car_server_is_not_taken_for_a_walking_one(osrm_server, cache):
    with pytest.raises(WrongProfileError):
        _ = reference(osrm_server, cache, "b", stops="ar", mode="walk").matrix


def test_two_servers_are_compared_without_a_map(osrm_server, valhalla_server, tmp_path, capsys):
    path = tmp_path / "errands.toml"
    path.write_text(dump_scenario(replace(grid_town().scenario("a", stops="srb"), map=None), tmp_path))
    arguments = [
        "--router",
        osrm_server,
        "--compare",
        valhalla_server,
        "--cache",
        str(tmp_path),
        "--out",
        str(tmp_path),
    ]
    assert main(["loop", str(path), *arguments]) == 0
    assert "osrm and valhalla agree" in capsys.readouterr().out
    assert (tmp_path / "errands.best.gpx").is_file()


def test_the_routers_agree_on_a_real_clipped_map(cache):
    scenario = Catalog().get("demo-loop")
    network = network_for(scenario, cache)
    references = [Reference(scenario, network, cache, engine) for engine in ("builtin", "osrm", "valhalla")]
    assert all(b.price(a.orders[0].order).excess <= 0.1 for a, b in permutations(references, 2))


@pytest.mark.parametrize("engine", ["osrm", "valhalla"])
def test_an_engine_is_built_from_graphml(engine, cache, tmp_path):
    import osmnx

    osmnx.save_graphml(read_graph(grid_town().path), tmp_path / "town.graphml")
    scenario = replace(grid_town().scenario("b", "a"), map=tmp_path / "town.graphml")
    assert Reference(scenario, network_for(scenario, cache), cache, engine).route.distance_m == pytest.approx(
        2150, rel=0.01
    )
