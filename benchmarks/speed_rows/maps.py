"""Opening a map, and how the time to grade grows with the map and with the answer."""

from dataclasses import replace
from itertools import groupby
from statistics import median

import numpy as np

from routeval.core.geo import Projection
from routeval.core.scenario import Place, Scenario
from routeval.network.cache import open_network
from routeval.network.formats import read_graph
from routeval.network.sources.area import Area
from routeval.network.sources.regional import crop
from routeval.transcripts.store import answer_transcript
from speed_rows.bench import Figure, cpu_ms, graded_ms, warm

REPEATS = 5
BLOCK_M = 150
GRID_SIDE = 60
FEW_STEPS = 10
PLANE = Projection(10.0, 45.0)


def open_cached(bench):
    """On the smallest and the largest map file, on the one with the most places, and on a middling one."""
    import osmnx

    paths = sorted(bench.maps.glob("*.osm.pbf"), key=lambda path: path.stat().st_size)
    networks = {path: open_network(path, bench.cache) for path in paths}
    fullest = max(paths, key=lambda path: len(networks[path].landmarks))
    for path in dict.fromkeys([paths[0], paths[len(paths) // 2], fullest, paths[-1]]):
        graphml = bench.kept(f"{networks[path].hash[:24]}.graphml")
        if not graphml.exists():
            graph = read_graph(path)
            del graph.graph["places"], graph.graph["restrictions"]  # OSMnx's own graphs have neither
            osmnx.save_graphml(graph, graphml.with_suffix(".draft"))
            graphml.with_suffix(".draft").replace(graphml)
        ours = median(cpu_ms(open_network, path, bench.cache)[0] for _ in range(REPEATS))
        theirs = cpu_ms(osmnx.load_graphml, graphml)[0]
        size = f"{path.name.partition('.')[0]}, {len(networks[path].streets.segment_length):,} segments"
        what = f"opening a cached map over `osmnx.load_graphml`: {size}"
        yield Figure(what, ours / theirs, 0.05, f"{ours:.1f} ms, {theirs:,.0f} ms")


def more_steps(bench):
    """A staircase through a grid of streets, followed without a fault, and with every fifth turn the wrong way."""
    path, grader = _grid(bench.scratch / "grid.osm"), bench.grader()
    for word, flip_every in (("sound", None), ("faulty", 5)):
        times = []
        for steps in (FEW_STEPS, 10 * FEW_STEPS):
            start, end = (Place(name, *PLANE.lonlat(at * BLOCK_M, at * BLOCK_M)[::-1], 60) for name, at in _ends(steps))
            scenario = Scenario(f"grid-{steps}", "A grid", "Grid", "How?", start, end, (), "drive", path)
            warm(grader, scenario)
            transcript = answer_transcript(_staircase(steps, flip_every), scenario.id, scenario.prompt)
            runs = [graded_ms(grader, transcript, scenario) for _ in range(2 * REPEATS)]
            result = runs[0][1]
            assert len(result.steps) >= steps and (result.route_score == 3) == (word == "sound"), result.reason
            times.append(min(spent for spent, _ in runs))
        what = f"{10 * FEW_STEPS} steps over {FEW_STEPS}, {word}"
        yield Figure(what, times[1] / times[0], 12, f"{times[1]:.1f} ms, {times[0]:.1f} ms")


def _ends(steps):
    return ("Home", 2), ("Work", 2 + steps // 2)


def _name(index, kind):
    syllables = "Bar", "Cold", "Fen", "Gran", "Hol", "Mar", "Pen", "Wil"
    endings = "wick", "stead", "bury", "thorpe", "field", "combe", "worth", "minster"
    first, last = syllables[index % 8], endings[index // 8]
    return f"{first}{last} Street" if kind == "row" else f"{last.title()}{first.lower()} Avenue"


def _staircase(steps, flip_every):
    lines = [f"1. Head east on {_name(2, 'row')} for {BLOCK_M} m."]
    for number in range(2, steps + 1):
        north = number % 2 == 0
        side = "left" if north != bool(flip_every and number % flip_every == 0) else "right"
        street = _name(2 + number // 2, "column" if north else "row")
        lines.append(f"{number}. Turn {side} onto {street} and continue for {BLOCK_M} m.")
    return "\n".join([*lines, f"{steps + 1}. Arrive at Work."])


def _grid(path):
    side, lines = range(GRID_SIDE), ['<osm version="0.6">']
    ids = 1 + np.arange(GRID_SIDE**2).reshape(GRID_SIDE, GRID_SIDE)
    for row in side:
        for column in side:
            lon, lat = PLANE.lonlat(column * BLOCK_M, row * BLOCK_M)
            lines.append(f'<node id="{ids[row, column]}" lon="{lon:.7f}" lat="{lat:.7f}"/>')
    ways = [(_name(i, "row"), ids[i]) for i in side] + [(_name(i, "column"), ids[:, i]) for i in side]
    for number, (name, nodes) in enumerate(ways, 1):
        tags = f'<tag k="highway" v="residential"/><tag k="name" v="{name}"/>'
        lines += [f'<way id="{number}">', *(f'<nd ref="{node}"/>' for node in nodes), tags, "</way>"]
    path.write_text("\n".join([*lines, "</osm>"]), encoding="utf-8")
    return path


def larger_map(bench):
    """Every planted trip that fits into a tenth of its map, on the whole map and on that tenth."""
    grader, rows, sizes = bench.grader(), [], []
    for scenario, group in groupby(bench.sets["planted"], key=lambda pair: pair[0]):
        if not (tenth := _tenth(grader.setting(scenario), bench)):
            continue
        both = scenario, replace(scenario, id=f"{scenario.id}-tenth", map=tenth)
        for each in both:
            warm(grader, each)
        whole, part = (len(grader.setting(each).mapped.network.streets.edge_tail) for each in both)
        sizes.append(whole / part)
        for _, transcript in group:
            times = np.min([[graded_ms(grader, transcript, each)[0] for each in both] for _ in range(2)], axis=0)
            bench.note(f"{transcript.id}: {times[0]:.2f} ms over {times[1]:.2f} ms, map {sizes[-1]:.1f} times the size")
            rows.append(times)
    for word, middle in (("median", np.median), ("mean", np.mean)):
        whole, part = middle(rows, axis=0)
        what = f"the same {len(rows)} answers on maps {median(sizes):.1f} times the size, {word} time"
        yield Figure(what, whole / part, 1.5, f"{whole:.2f} ms, {part:.2f} ms")


def _tenth(setting, bench, margin_m=300):
    """A crop round the trip with a tenth of the map's segments, or None if the trip needs more."""
    network = setting.mapped.network
    route = network.projection.points(np.array(setting.reference.route.line))
    low, high = route.min(axis=0), route.max(axis=0)
    tails = network.streets.node_xy[network.streets.edge_tail]
    margin = np.quantile(
        np.maximum(low - tails, tails - high).max(axis=1), 0.09
    )  # whole ways are kept, which adds some
    if margin < margin_m:
        return None
    path = bench.kept(f"{network.hash[:24]}-{low[0]:.0f}-{low[1]:.0f}-{margin:.0f}.osm.pbf")
    if not path.exists():
        area = Area(*network.projection.lonlat(*(low - margin)), *network.projection.lonlat(*(high + margin)))
        crop(setting.map_path, area, bench.scratch / path.name)
        path.write_bytes((bench.scratch / path.name).read_bytes())
    return path
