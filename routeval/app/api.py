"""The functions of the public API."""

import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from routeval.app.grader import Grader
from routeval.core.errors import InputError
from routeval.core.result import Result
from routeval.core.scenario import Scenario
from routeval.core.transcript import Message, Transcript
from routeval.network.cache import default_cache
from routeval.network.sources.area import WORLD, Area
from routeval.network.sources.locate import area_for, map_path_for
from routeval.results.store import read_results
from routeval.scenarios.catalog import Catalog
from routeval.transcripts.formats.plain import read_message
from routeval.transcripts.store import UNKNOWN_MODEL, answer_transcript, transcript_from_dict

if TYPE_CHECKING:
    import geopandas as gpd
    import networkx as nx

Answer = str | Sequence[Mapping[str, Any] | Message] | Mapping[str, Any] | Transcript

_COLUMNS = (
    *("id", "scenario", "model", "status", "mode", "route_score", "refusals", "penalty", "net"),
    *("progress", "needs_review", "reason"),
)


def load_scenario(scenario: str | Path, prompts: str | Path = "prompts") -> Scenario:
    """By the path of its TOML file, or by id: from `prompts`, else a bundled one. Raises ScenarioError."""
    return Catalog(prompts).get(scenario)


def grade(
    scenario: Scenario | str | Path,
    answer: Answer,
    *,
    prompts: str | Path = "prompts",
    cache: str | Path | None = None,
    router: str = "builtin",
) -> Result:
    """Grade a reply's text, a list of chat messages, or a transcript. The map stays warm for the next call.

    An unknown scenario or a malformed answer raises RoutevalError. Any other failure has status "error".
    """
    grader = shared_grader(prompts, cache, router)
    chosen = scenario if isinstance(scenario, Scenario) else _catalog(grader, scenario).get(scenario)
    return grader.grade(as_transcript(answer, chosen), chosen)


def _catalog(grader: Grader, scenario: str | Path) -> Catalog:
    """A file that is new, or named by its path, is read now and leaves the shared catalog as it was."""
    known = isinstance(scenario, str) and scenario in grader.catalog
    return grader.catalog if known else Catalog(grader.catalog.prompts_dir)


def shared_grader(prompts: str | Path, cache: str | Path | None, router: str) -> Grader:
    return _grader(Path(prompts).absolute(), Path(cache or default_cache()).absolute(), router)


@lru_cache(maxsize=4)
def _grader(prompts: Path, cache: Path, router: str) -> Grader:
    return Grader(prompts, cache, router)


def as_transcript(answer: Answer, scenario: Scenario) -> Transcript:
    if isinstance(answer, Transcript):
        return replace(answer, scenario=scenario.id)
    if isinstance(answer, str):
        return answer_transcript(answer, scenario.id, scenario.prompt)
    if isinstance(answer, Mapping):
        return transcript_from_dict({**answer, "scenario": scenario.id}, lambda id: scenario.prompt)
    if not isinstance(answer, Sequence):
        raise InputError(f"an answer is text, a list of messages or a transcript, not {type(answer).__name__}")
    messages = tuple(message if isinstance(message, Message) else read_message(message) for message in answer)
    return Transcript("answer", scenario.id, UNKNOWN_MODEL, messages)


def read_transcripts(
    *paths: str | Path, prompts: str | Path = "prompts", model: str | None = None, scenario: str | None = None
) -> Iterator[Transcript]:
    """Stream whatever `routeval grade` reads. A record that cannot be read gives a warning and is left out."""
    from routeval.app.intake import Intake

    for item in Intake([Path(path) for path in paths], Catalog(prompts), model, scenario):
        if isinstance(item, Transcript):
            yield item
        else:
            warnings.warn(str(item.error), stacklevel=2)


def load_graph(
    scenario: Scenario | str | Path,
    *,
    prompts: str | Path = "prompts",
    cache: str | Path | None = None,
    bbox: tuple[float, float, float, float] | None = None,
) -> "nx.MultiDiGraph":
    """The scenario's street network as an OSMnx graph. Raises MapError.

    `bbox` is west, south, east and north. Without it, a town's map comes whole, and of a larger one the trip's area.
    """
    from routeval.network.formats import WHOLE_GRAPH_BYTES, read_graph

    chosen = scenario if isinstance(scenario, Scenario) else load_scenario(scenario, prompts)
    path = map_path_for(chosen, Path(cache or default_cache()))
    is_large = path.is_file() and path.suffix == ".pbf" and path.stat().st_size > WHOLE_GRAPH_BYTES
    return read_graph(path, Area(*bbox) if bbox else area_for(chosen) if is_large else WORLD)


def to_geodataframe(results: Iterable[Result] | str | Path) -> "gpd.GeoDataFrame":
    """A row for each result, in EPSG:4326, with what the words describe as its geometry.

    `results` may also be a results file, or the folder that holds one.
    """
    import geopandas as gpd
    import shapely

    rows, shapes = [], []
    for result in read_results(results) if isinstance(results, str | Path) else results:
        faults = [finding.kind for finding in result.findings if finding.severity != "note"]
        rows.append([*(getattr(result, column) for column in _COLUMNS), ", ".join(faults), bool(result.override)])
        lines = [line for line in (result.geometry or {}).get("coordinates", ()) if len(line) > 1]
        shapes.append(shapely.MultiLineString(lines) if lines else None)
    frame = gpd.GeoDataFrame(rows, columns=[*_COLUMNS, "faults", "overridden"], geometry=shapes, crs="EPSG:4326")
    return frame.astype({"route_score": "Int64", "net": "Int64"})
