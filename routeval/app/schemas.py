"""JSON Schemas of the three formats. `python -m routeval.app.schemas docs/schemas` writes the published copies."""

import json
import sys
from pathlib import Path
from typing import Any

import msgspec

from routeval.core.files import write_text
from routeval.core.result import Result
from routeval.core.scenario import Scenario
from routeval.core.transcript import Transcript

Schema = dict[str, Any]

_DIALECT = "https://json-schema.org/draft/2020-12/schema"
_VERSION = {"const": 1, "description": "Optional. A newer version is refused."}


def _schema_of(kind: type) -> Schema:
    parts = msgspec.json.schema(kind, schema_hook=lambda path: {"type": "string"})["$defs"]
    schema: Schema = parts.pop(kind.__name__)
    schema["properties"].setdefault("format_version", _VERSION)
    return schema | {"title": f"routeval {kind.__name__.lower()}", "$defs": parts}


def scenario_schema() -> Schema:
    schema = _schema_of(Scenario)
    for table in (schema, *schema["$defs"].values()):
        table["additionalProperties"] = False
    schema["$defs"]["Closure"]["dependentRequired"] = {"lat": ["lon"], "lon": ["lat"]}
    return schema | {"required": ["prompt", "start"], "oneOf": [{"required": ["destination"]}, {"required": ["stops"]}]}


def transcript_schema() -> Schema:
    """What is stored, widened to what the reader also takes."""
    schema = _schema_of(Transcript)
    del schema["properties"]["origin"]
    schema["properties"] |= {
        "id": {"type": ["string", "integer"]},
        "response": {"type": ["string", "array", "object", "null"], "description": "One reply, in place of messages."},
    }
    schema["$defs"]["Message"]["required"] = ["role"]
    schema["$defs"]["Message"]["properties"] |= {
        "role": {"enum": ["user", "assistant", "system", "developer", "tool", "function"]},
        "content": {"type": ["string", "array", "null"], "description": "Text, or a provider's list of blocks."},
        "error": {"type": ["string", "object", "null"], "description": "The provider's error, in place of a reply."},
    }
    return schema | {"required": [], "anyOf": [{"required": ["messages"]}, {"required": ["response"]}]}


def result_schema() -> Schema:
    schema = _schema_of(Result)
    schema["properties"]["route_score"] = {"enum": [0, 1, 2, 3, None]}
    contract = ["format_version", "mode", "route_score", "refusals", "penalty", "net", "findings", "geometry", "order"]
    return schema | {"required": [*schema["required"], *contract]}


def all_schemas() -> dict[str, Schema]:
    return {"scenario": scenario_schema(), "transcript": transcript_schema(), "result": result_schema()}


if __name__ == "__main__":
    for name, schema in all_schemas().items():
        text = json.dumps({"$schema": _DIALECT, **schema}, indent=2)
        write_text(Path(sys.argv[1], f"{name}.schema.json"), f"{text}\n")
