"""The manifest of a generated set. Publishing its SHA-256 commits to the set without showing it."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from routeval.core.errors import InputError, ScenarioError
from routeval.core.files import read_text
from routeval.core.records import digest
from routeval.scenarios.files import load_scenario, scenario_digest

if TYPE_CHECKING:
    from routeval.scenarios.generate import Generated

FORMAT_VERSION = 1


def manifest_of(generated: Sequence["Generated"], settings: dict[str, Any]) -> dict[str, Any]:
    entries = [
        {
            "id": each.scenario.id,
            "sha256": scenario_digest(each.scenario),
            "distance_m": each.distance_m,
            "traits": each.traits,
        }
        for each in generated
    ]
    return {"format_version": FORMAT_VERSION, **settings, "scenarios": entries}


def verify(path: Path) -> tuple[str, int, list[str]]:
    """The manifest's hash, its count of scenarios, and how the files beside it differ from it. Raises InputError."""
    try:
        manifest = json.loads(read_text(path))
        if manifest["format_version"] > FORMAT_VERSION:
            raise InputError(f"{path} was written by a newer routeval: upgrade it")
        expected = {Path(entry["id"]).name: entry["sha256"] for entry in manifest["scenarios"]}
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        raise InputError(f"{path}: not a manifest from `routeval scenario generate` ({error!r})") from error
    differences = []
    for id, sha256 in expected.items():
        try:
            if scenario_digest(load_scenario(path.parent / f"{id}.toml")) != sha256:
                differences.append(f"{id} is not the scenario that the manifest lists")
        except ScenarioError as error:
            differences.append(str(error))
    return digest(manifest), len(expected), differences
