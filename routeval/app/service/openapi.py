"""The OpenAPI description. Bodies are read by routeval's own readers, so their schemas are added by hand."""

import json
from typing import Any

import msgspec

from routeval.app.schemas import Schema, all_schemas
from routeval.app.service.checking import CheckRequest

EXAMPLE = {
    "id": "a1",
    "scenario": "austin-dirty-sixth",
    "model": "my-model",
    "messages": [
        {"role": "user", "content": "How do I get from Barton Springs to Dirty Sixth?"},
        {"role": "assistant", "content": "Head east on Barton Springs Road, then turn left onto Congress Avenue."},
    ],
}
CHECK_EXAMPLE = {
    "map": "austin",
    "start": "30.2642,-97.7710",
    "destination": "Congress Avenue & 6th Street",
    "mode": "drive",
    "steps": [{"heading": "east", "road": "Barton Springs Road"}, {"turn": "left", "road": "Congress Avenue"}],
}


def named(name: str) -> Schema:
    return {"$ref": f"#/components/schemas/{name}"}


def list_of(key: str, name: str) -> Schema:
    return {"type": "object", "properties": {key: {"type": "array", "items": named(name)}}, "required": [key]}


def operation(gives: Schema, takes: Schema | None = None, example: object = None) -> dict[str, Any]:
    """Keyword arguments for a FastAPI route."""
    responses = {
        200: {"content": {"application/json": {"schema": gives}}},
        "default": {"description": "An error", "content": {"application/json": {"schema": named("Error")}}},
    }
    body = {"required": True, "content": {"application/json": {"schema": takes, "example": example}}}
    return {"responses": responses, "openapi_extra": {"requestBody": body} if takes else None, "response_model": None}


def components() -> dict[str, Schema]:
    error = {"status": {"const": "error"}, "error": {"type": "string"}, "reason": {"type": "string"}}
    found: dict[str, Schema] = {"Error": {"type": "object", "properties": error, "required": list(error)}}
    for name, schema in all_schemas().items():
        schema = json.loads(json.dumps(schema).replace("#/$defs/", "#/components/schemas/"))
        found |= schema.pop("$defs", {}) | {name.title(): schema}
    found |= msgspec.json.schema_components([CheckRequest], ref_template="#/components/schemas/{name}")[1]
    reply = {
        "passed": {"type": "boolean"},
        "result": named("Result"),
        "places": {"type": "array", "items": {"type": "object"}},
        "warnings": {"type": "array", "items": {"type": "string"}},
        "directions": {"type": ["string", "null"]},
    }
    return found | {"CheckReply": {"type": "object", "properties": reply, "required": list(reply)}}
