"""Transcripts in, results out. Commands, the service, the reward and the Inspect scorer all go through here."""

import logging
import threading
import time
from collections import OrderedDict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from routeval.core.errors import RoutevalError
from routeval.core.result import Result
from routeval.core.scenario import Scenario
from routeval.core.transcript import Transcript
from routeval.core.version import code_version
from routeval.network.cache import default_cache, open_network
from routeval.network.index import Network
from routeval.network.sources.library import dated
from routeval.network.sources.locate import map_path_for
from routeval.results.store import error_result
from routeval.routing.choice import RouterChoice
from routeval.routing.reference import Reference
from routeval.scenarios.approximate import locate_approximate
from routeval.scenarios.catalog import Catalog
from routeval.scenarios.files import scenario_digest
from routeval.score.judge import judge
from routeval.trace.mapped import MappedScenario, lay_on_map
from routeval.transcripts.formats.plain import names, plain_keys
from routeval.transcripts.store import UNKNOWN_MODEL, transcript_from_dict

MAX_MAPS = 12
MAX_SCENARIOS = 256
RETRY_AFTER_S = 60.0

log = logging.getLogger("routeval")


@dataclass(frozen=True)
class Setting:
    """A scenario on its map, ready for any number of answers."""

    written: Scenario
    scenario: Scenario  # with any approximate places moved to where the map has them
    map_path: Path
    mapped: MappedScenario
    reference: Reference

    @cached_property
    def scenario_hash(self) -> str:
        return scenario_digest(self.written)


class Grader:
    """Keeps the maps and scenarios that it used last warm. Threads may share one; they take turns."""

    def __init__(
        self,
        catalog: Catalog | Path | str | None = None,
        cache: Path | str | None = None,
        router: str = "builtin",
        max_maps: int = MAX_MAPS,
    ) -> None:
        RouterChoice.parse(router)
        self.catalog = catalog if isinstance(catalog, Catalog) else Catalog(catalog or "prompts")
        self.cache = Path(cache) if cache else default_cache()
        self.router, self.max_maps = router, max(1, max_maps)
        self._lock = threading.RLock()
        self._networks: OrderedDict[Path, Network] = OrderedDict()
        self._settings: OrderedDict[str, Setting] = OrderedDict()
        self._failures: dict[object, tuple[float, RoutevalError]] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process gets the settings, and opens the maps for itself."""
        return Grader, (self.catalog, self.cache, self.router, self.max_maps)

    def grade(self, transcript: Transcript | Mapping[str, Any], scenario: Scenario | None = None) -> Result:
        """Any failure comes back as a result with status "error". `scenario` stands in for the catalog's."""
        if isinstance(transcript, Mapping):
            return self._grade_record(transcript, scenario)
        if not isinstance(transcript, Transcript):
            raise TypeError("Grader.grade takes a Transcript or its dict; for an answer's text, use routeval.grade")
        try:
            with self._lock:
                setting = self.setting(scenario or self.catalog.by_id(transcript.scenario))
                price = setting.reference.price if setting.scenario.is_loop else None
                result = judge(transcript, setting.mapped, price)
                result = replace(result, grader_version=code_version(), scenario_hash=setting.scenario_hash)
                return replace(result, reference=setting.reference.compare(result))
        except Exception as error:
            if not isinstance(error, RoutevalError):
                log.debug("grading %r failed", transcript.id, exc_info=True)
            return error_result(transcript.id, transcript.scenario, transcript.model, error)

    def _grade_record(self, record: Mapping[str, Any], scenario: Scenario | None) -> Result:
        record = {**record, "scenario": scenario.id} if scenario else dict(record)
        try:
            transcript = transcript_from_dict(record, lambda id: (scenario or self.catalog.by_id(id)).prompt)
        except RoutevalError as error:
            id, scenario_id, model = names(plain_keys(record))
            return error_result(id or "answer", scenario_id or "", model or UNKNOWN_MODEL, error)
        return self.grade(transcript, scenario)

    def setting(self, scenario: Scenario) -> Setting:
        """Raises MapError or ScenarioError."""
        with self._lock:
            setting = self._settings.get(scenario.id)
            if setting is None or (setting.written is not scenario and setting.written != scenario):
                path, network = self.open_map(scenario)
                settled = locate_approximate(scenario, network)
                reference = Reference(settled, network, self.cache, self.router)
                setting = Setting(scenario, settled, path, lay_on_map(settled, network, reference.distances), reference)
                self._settings[scenario.id] = setting
                if len(self._settings) > MAX_SCENARIOS:
                    self._settings.popitem(last=False)
            self._settings.move_to_end(scenario.id)
            self._networks.move_to_end(setting.map_path)
            return setting

    def open_map(self, scenario: Scenario) -> tuple[Path, Network]:
        """The scenario's map file and its index. Raises MapError."""
        with self._lock, self._remembering_failure(scenario.map or scenario):
            path = map_path_for(scenario, self.cache)
            if path not in self._networks:
                self._networks[path] = dated(open_network(path, self.cache), self.cache)
            self._networks.move_to_end(path)
            if len(self._networks) > self.max_maps:
                closed, _ = self._networks.popitem(last=False)
                self._settings = OrderedDict(item for item in self._settings.items() if item[1].map_path != closed)
            return path, self._networks[path]

    @contextmanager
    def _remembering_failure(self, key: object) -> Iterator[None]:
        """A corrupt map or a dead server is tried once a minute, not once for every answer."""
        until, failure = self._failures.get(key, (0.0, None))
        if failure and time.monotonic() < until:
            raise failure.with_traceback(None)
        try:
            yield
        except RoutevalError as error:
            self._failures[key] = time.monotonic() + RETRY_AFTER_S, error
            raise
