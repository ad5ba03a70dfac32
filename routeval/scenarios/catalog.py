"""The scenarios that a command knows: the user's folder first, then the bundled ones."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path

from routeval.core.errors import ScenarioError
from routeval.core.files import suggestion
from routeval.core.scenario import Scenario
from routeval.scenarios.files import load_scenario

_DATA = Path(__file__).resolve().parents[1] / "data"
BUNDLED_FOLDERS = (_DATA / "scenarios", _DATA / "demo")


class Catalog:
    """Files are read on first use, so one broken scenario does not stop the others."""

    def __init__(self, prompts_dir: Path | str | None = None, scenarios: Iterable[Scenario] = ()) -> None:
        self.prompts_dir = None if prompts_dir is None else Path(prompts_dir)
        self._loaded = {scenario.id: scenario for scenario in scenarios}

    @cached_property
    def paths(self) -> dict[str, Path]:
        """The file of each id."""
        paths: dict[str, Path] = {}
        for folder in (self.prompts_dir, *BUNDLED_FOLDERS):
            for path in sorted(folder.iterdir()) if folder and folder.is_dir() else ():
                if path.suffix.lower() == ".toml" and not path.name.startswith("."):
                    paths.setdefault(path.stem, path)
        return paths

    @property
    def ids(self) -> list[str]:
        return list({**self.paths, **self._loaded})

    @property
    def own_ids(self) -> list[str]:
        """Those in the user's folder."""
        return [id for id, path in self.paths.items() if path.parent == self.prompts_dir]

    def __contains__(self, id: str) -> bool:
        return id in self._loaded or id in self.paths

    def by_id(self, id: str) -> Scenario:
        """For ids that come from transcripts and requests: it never opens a path. Raises ScenarioError."""
        if id not in self._loaded:
            if id not in self.paths:
                hint = suggestion(id, self.ids) or "; `routeval scenario list` shows the known ones"
                raise ScenarioError(f'unknown scenario "{id[:200]}"{hint}')
            self._loaded[id] = load_scenario(self.paths[id])
        return self._loaded[id]

    def get(self, id_or_path: str | Path) -> Scenario:
        """For what the user typed. A file that is opened here is known by its id from then on."""
        if isinstance(id_or_path, Path) or (id_or_path.lower().endswith(".toml") and id_or_path not in self):
            return self.add(load_scenario(id_or_path))
        return self.by_id(id_or_path)

    def chosen(self, names: Iterable[str]) -> list[Scenario]:
        """By id, path or pattern. With none: all in the user's folder, else the study's. Raises ScenarioError."""
        ids = []
        for name in names:
            matched = [id for id in self.ids if fnmatchcase(id, name)] if "*" in name else [self.get(name).id]
            if not matched:
                raise ScenarioError(f'no scenario matches "{name}"')
            ids += matched
        ids = ids or self.own_ids or [id for id, path in self.paths.items() if path.parent == BUNDLED_FOLDERS[0]]
        return [self.by_id(id) for id in dict.fromkeys(ids)]

    def add(self, scenario: Scenario) -> Scenario:
        self._loaded[scenario.id] = scenario
        return scenario

    def __iter__(self) -> Iterator[Scenario]:
        """Every scenario that can be read; `problems` tells of the rest."""
        for id in self.ids:
            with suppress(ScenarioError):
                yield self.by_id(id)

    def problems(self) -> list[ScenarioError]:
        errors = []
        for id in self.ids:
            try:
                self.by_id(id)
            except ScenarioError as error:
                errors.append(error)
        return errors
