"""A scenario as people type it, fitted to its dataclasses, with each mistake told in plain words."""

import re
from collections.abc import Mapping
from dataclasses import fields
from functools import cache
from pathlib import Path
from typing import Any

import msgspec
from msgspec import inspect as types

from routeval.core.errors import ScenarioError
from routeval.core.files import plain_key, suggestion
from routeval.core.scenario import Scenario

Where = tuple[str | int, ...]  # a key's place in the file, such as ("stops", 1, "lat")

_SPELT_OUT = {"latitude": "lat", "longitude": "lon", "lng": "lon", "long": "lon"}


class BadKey(ScenarioError):
    """Carries the key's place, so that its line can be found."""

    def __init__(self, where: Where, problem: str) -> None:
        name = "".join(f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in where).lstrip(".")
        super().__init__(f"{name}: {problem}" if name else problem)
        self.where = where


@cache
def _scenario_type() -> types.Type:
    return types.type_info(Scenario)


def tidied(data: object) -> dict[str, Any]:
    """With keys in their one spelling, no nulls, and a list wherever one belongs. Raises BadKey."""
    tidy: dict[str, Any] = _tidied(data, _scenario_type(), ())
    return tidy


def _bare(kind: types.Type) -> types.Type:
    """Without its description, and without "or None"."""
    if isinstance(kind, types.UnionType):
        kinds = [each for each in kind.types if not isinstance(each, types.NoneType)]
        return _bare(kinds[0]) if len(kinds) == 1 else kind
    return _bare(kind.type) if isinstance(kind, types.Metadata) else kind


def _tidied(value: Any, kind: types.Type, where: Where) -> Any:
    kind = _bare(kind)
    if isinstance(kind, types.VarTupleType):
        items = value if isinstance(value, list | tuple) else [value]
        return [_tidied(item, kind.item_type, (*where, index)) for index, item in enumerate(items)]
    if isinstance(value, str) and isinstance(kind, types.LiteralType | types.FloatType):
        return value.strip().lower().removeprefix("+")
    if not isinstance(kind, types.DataclassType):
        return value
    known = {field.name: field.type for field in kind.fields}
    if not isinstance(value, Mapping):
        raise BadKey(where, f"must be a table with the keys {', '.join(known)}")
    table = {}
    for written, item in value.items():
        key = plain_key(str(written))
        key = _SPELT_OUT.get(key, key)
        if key not in known:
            misplaced = where and key in ("format_version", *(field.name for field in fields(Scenario)))
            hint = "; it belongs above the first [table]" if misplaced else suggestion(key, known)
            raise BadKey((*where, str(written)), "unknown key" + (hint or f"; the keys here are {', '.join(known)}"))
        if key in table:
            raise BadKey((*where, key), "is given twice")
        if item is not None:
            table[key] = _tidied(item, known[key], (*where, key))
    return table


def converted(data: dict[str, Any]) -> Scenario:
    """`data` has been tidied. Raises BadKey."""
    try:
        return msgspec.convert(data, Scenario, strict=False, dec_hook=lambda kind, text: Path(text))
    except msgspec.ValidationError as error:
        problem, _, path = str(error).partition(" - at ")
        where = tuple(key or int(index) for key, index in re.findall(r"\.(\w+)|\[(\d+)\]", path))
        if missing := re.search(r"missing required field `(\w+)`", problem):
            raise BadKey((*where, missing[1]), "is missing") from None
        raise _explained(data, where, problem) from None
    except UnicodeError as error:
        raise BadKey((), f"holds a character that is not valid Unicode: {error}") from None


def _explained(data: Any, where: Where, problem: str) -> BadKey:
    kind: Any = _scenario_type()
    table, value = data, data
    for depth, part in enumerate(where, 1):
        table, value = value, value[part]
        kind = _bare(kind.item_type if isinstance(part, int) else next(f.type for f in kind.fields if f.name == part))
        if isinstance(kind, types.VarTupleType) and not isinstance(_bare(kind.item_type), types.DataclassType):
            items = "[lon, lat] pairs" if part == "outline" else "names in quotes"
            return BadKey(where[:depth], f"must be a list of {items}")
    shown = str(value)[:40]
    if isinstance(kind, types.LiteralType):
        choices = list(map(str, kind.values))
        problem = f'"{shown}" is not one of {", ".join(choices)}{suggestion(shown, choices)}'
    elif isinstance(kind, types.StrType | types.CustomType):
        problem = "is empty" if isinstance(value, str) else "must be text in quotes"
    elif isinstance(kind, types.FloatType) and not re.fullmatch(r"-?\d+(\.\d+)?", shown):
        problem = f"must be a number such as 30.26, not {shown!r}"
    elif isinstance(kind, types.FloatType) and kind.gt is not None and kind.le is not None:
        problem = f"must be more than {kind.gt:g} and at most {kind.le:g}"
    elif isinstance(kind, types.FloatType) and kind.ge is not None and kind.le is not None:
        lon = table.get("lon")
        swapped = where[-1] == "lat" and isinstance(lon, int | float) and abs(lon) <= 90 and abs(float(shown)) <= 180
        problem = f"{shown} is not between {kind.ge:g} and {kind.le:g}" + "; are lat and lon swapped?" * swapped
    return BadKey(where, problem)
