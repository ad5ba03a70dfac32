"""TOML laid out for people: one [[table]] for each stop, and several coordinate pairs to a line."""

import textwrap
from typing import Any

import tomli_w


def to_toml(data: dict[str, Any], prefix: str = "") -> str:
    keys, tables = [], []
    for key, value in data.items():
        if isinstance(value, dict):
            tables.append(f"\n[{prefix}{key}]\n{to_toml(value, f'{prefix}{key}.')}")
        elif isinstance(value, list) and isinstance(value[0], dict):
            tables += [f"\n[[{prefix}{key}]]\n{to_toml(item, f'{prefix}{key}.')}" for item in value]
        else:
            keys.append(f"{key} = {_value(value)}\n")
    return "".join(keys + tables)


def _value(value: Any) -> str:
    if isinstance(value, list) and isinstance(value[0], list):
        pairs = textwrap.fill(" ".join(f"[{lon},{lat}]," for lon, lat in value), 100, break_on_hyphens=False)
        return f"[\n{textwrap.indent(pairs.replace(',', ', ').replace('  ', ' '), '    ')}\n]".replace(" \n", "\n")
    if isinstance(value, list):
        return f"[{', '.join(map(_value, value))}]"
    if isinstance(value, float):
        value = int(value) if value.is_integer() else float(value)
    return tomli_w.dumps({"v": value}).removeprefix("v = ").removesuffix("\n")
