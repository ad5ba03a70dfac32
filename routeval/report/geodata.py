"""Routes and findings for GIS tools."""

import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import geopandas
import shapely

from routeval.core.errors import InputError
from routeval.core.result import Result
from routeval.report.bundle import pieces_of
from routeval.report.folder import GEO_FILES

_KEY = {"answer": "string", "scenario": "string", "model": "string"}
_ROUTE_FIELDS = _KEY | {"mode": "string", "route_score": "Int64", "penalty": "Int64", "net": "Int64"}
_ROUTE_FIELDS |= {"reason": "string", "pushed": "bool", "needs_review": "bool", "overridden": "bool"}
_FINDING_FIELDS = _KEY | {"kind": "string", "severity": "string", "message": "string"}
_FINDING_FIELDS |= {"message_index": "Int64", "span_start": "Int64", "span_end": "Int64"}


def write_geodata(folder: Path, results: Iterable[Result]) -> None:
    routes: list[tuple[Any, ...]] = []
    findings: list[tuple[Any, ...]] = []
    for result in results:
        key = result.id, result.scenario, result.model
        if pieces := pieces_of(result):
            score = result.mode, result.route_score, result.penalty, result.net, result.reason
            flags = result.pushed, result.needs_review, result.override is not None
            routes.append((*key, *score, *flags, shapely.MultiLineString(pieces)))
        for each in result.findings:
            fault = each.kind, each.severity, each.message, each.message_index, *each.span
            findings.append((*key, *fault, shapely.Point(each.lon, each.lat)))

    layers = [("routes", "MultiLineString", routes, _ROUTE_FIELDS), ("findings", "Point", findings, _FINDING_FIELDS)]
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder, prefix=".draft-") as scratch:
        for layer, shape, rows, fields in layers:
            frame = _frame(rows, fields)
            try:
                frame.to_file(Path(scratch, "routeval.gpkg"), layer=layer, driver="GPKG", geometry_type=shape)
            except RuntimeError as error:  # how GDAL tells of a full disk
                raise InputError(f"{folder / 'routeval.gpkg'}: cannot write it: {error}") from error
            with Path(scratch, f"{layer}.geojson").open("w", encoding="utf-8") as file:
                file.write(frame.to_json(drop_id=True, separators=(",", ":")))
        for name in GEO_FILES:
            Path(scratch, name).replace(folder / name)


def _frame(rows: list[Any], fields: dict[str, str]) -> Any:
    # A model can emit half of a surrogate pair, which UTF-8 cannot hold.
    cells = [[c.encode(errors="replace").decode() if isinstance(c, str) else c for c in row[:-1]] for row in rows]
    geometry = geopandas.GeoSeries([row[-1] for row in rows], crs="EPSG:4326")
    return geopandas.GeoDataFrame(cells, columns=list(fields), geometry=geometry).astype(fields)
