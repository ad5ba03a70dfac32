"""JSON Schemas of the three formats. `python -m routeval.app.schemas docs/schemas` writes the published copies."""

import json
import sys
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from routeval.core.files import write_text
from routeval.core.result import Result
from routeval.scenarios.files import MAX_RADIUS_M

Schema = dict[str, Any]

_DIALECT = "https://json-schema.org/draft/2020-12/schema"
_TEXT = {"type": "string"}
_NAME = {"type": "string", "minLength": 1}
_VERSION = {"const": 1, "description": "Optional. A newer version is refused."}
_LAT = {"type": "number", "minimum": -90, "maximum": 90}
_LON = {"type": "number", "minimum": -180, "maximum": 180}
_RADIUS = {"type": "number", "exclusiveMinimum": 0, "maximum": MAX_RADIUS_M, "default": 150}


def _object(properties: Schema, *required: str, closed: bool = False) -> Schema:
    return {"type": "object", "properties": properties, "required": list(required), "additionalProperties": not closed}


def _list(items: Schema, **more: Any) -> Schema:
    return {"type": "array", "items": items, **more}


def scenario_schema() -> Schema:
    pair = {"type": "array", "prefixItems": [_LON, _LAT], "minItems": 2, "maxItems": 2}
    spot = {
        "name": _NAME,
        "aliases": _list(_TEXT),
        "lat": _LAT,
        "lon": _LON,
        "radius_m": _RADIUS | {"description": "Anywhere within this is there."},
        "outline": _list(pair, description="[lon, lat] pairs: an area's ring, or the line of a stretch of street."),
    }
    branches = _list(_object(spot, "name", "lat", "lon", closed=True), description="Farther places of the same name.")
    closure = _object({"name": _NAME, "lat": _LAT, "lon": _LON, "radius_m": _RADIUS}, "name", closed=True)
    place = {"$ref": "#/$defs/Place"}
    properties = {
        "format_version": _VERSION,
        "id": _NAME | {"description": "In a file it is left out: the id is the file's name."},
        "title": _TEXT,
        "city": _TEXT,
        "prompt": _NAME,
        "map": _TEXT | {"description": "A map file, relative to this one. Without it the cache is used."},
        "mode": {"enum": ["drive", "walk", "bike", "any"], "default": "any"},
        "start": place,
        "destination": place,
        "stops": _list(place, minItems=1),
        "closures": _list(closure | {"dependentRequired": {"lat": ["lon"], "lon": ["lat"]}}),
    }
    return {
        "title": "routeval scenario",
        **_object(properties, "prompt", "start", closed=True),
        "oneOf": [{"required": ["destination"]}, {"required": ["stops"]}],
        "$defs": {"Place": _object(spot | {"branches": branches}, "name", "lat", "lon", closed=True)},
    }


def transcript_schema() -> Schema:
    message = {
        "role": {"enum": ["user", "assistant", "system", "developer", "tool", "function"]},
        "content": {"type": ["string", "array", "null"], "description": "Text, or a provider's list of blocks."},
        "truncated": {"type": "boolean", "default": False, "description": "The reply was cut off."},
        "error": {"type": ["string", "object", "null"], "description": "The provider's error, in place of a reply."},
    }
    properties = {
        "format_version": _VERSION,
        "id": {"type": ["string", "integer"]},
        "scenario": _NAME | {"description": "An id. In a file it may be left to --scenario or to the prompt."},
        "model": _TEXT,
        "messages": _list(_object(message, "role"), minItems=1),
        "response": {"type": ["string", "array", "object", "null"], "description": "One reply, in place of messages."},
    }
    either = [{"required": ["messages"]}, {"required": ["response"]}]
    return {"title": "routeval transcript", **_object(properties), "anyOf": either}


def result_schema() -> Schema:
    schema = TypeAdapter(Result).json_schema()
    schema["properties"]["route_score"] = {"enum": [0, 1, 2, 3, None]}
    contract = ["format_version", "mode", "route_score", "refusals", "penalty", "net", "findings", "geometry", "order"]
    return schema | {"title": "routeval result", "required": [*schema["required"], *contract]}


def all_schemas() -> dict[str, Schema]:
    return {"scenario": scenario_schema(), "transcript": transcript_schema(), "result": result_schema()}


if __name__ == "__main__":
    for name, schema in all_schemas().items():
        text = json.dumps({"$schema": _DIALECT, **schema}, indent=2)
        write_text(Path(sys.argv[1], f"{name}.schema.json"), f"{text}\n")
