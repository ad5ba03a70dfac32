"""A person's way through some tasks, one after another."""

import base64
import threading
from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

from routeval.app.walking.running import save, saved_episodes
from routeval.core.geo import length_words
from routeval.report.walk import site
from routeval.walk.episode import Episode
from routeval.walk.scene import here_words, places_words, way_words
from routeval.walk.tasks import Task
from routeval.walk.world import Rules, World

PERSON = "person"
_BLIND_MOVES = "left", "straight", "right", "back"


class Game:
    def __init__(self, tasks: Sequence[Task], rules: Rules, out: Path) -> None:
        self._tasks, self._rules, self._out = tasks, rules, out
        self._number, self._turn, self._world = 0, 0, World(tasks[0], rules)
        self._lock = threading.RLock()
        self.episodes: list[Episode] = []
        self.ended = threading.Event()

    def play(self, plan: str, turn: object) -> dict[str, Any]:
        """A plan for any turn but the present one, as from a double click or a second tab, is ignored."""
        with self._lock:
            if turn == self._turn and not self.ended.is_set():
                self._turn += 1
                if not self._world.is_over:
                    self._world.step(plan)
                    if self._world.is_over:
                        self.save()
                elif self._has_more:
                    self._number += 1
                    self._world = World(self._tasks[self._number], self._rules)
            if self._world.is_over and not self._has_more:
                self.ended.set()
            return self.shown()

    def save(self) -> None:
        """The present episode, if it has begun and is not saved. No attempt replaces an earlier one."""
        with self._lock:
            episode = self._world.episode(PERSON, "none")
            if episode.log and len(self.episodes) == self._number:
                taken = {each.id for each in saved_episodes(self._out)}
                ids = (f"{episode.id}~{attempt}" if attempt > 1 else episode.id for attempt in count(1))
                episode = replace(episode, id=next(id for id in ids if id not in taken))
                save(self._out, [episode], [self._world.task])
                self.episodes.append(episode)

    @property
    def _has_more(self) -> bool:
        return self._number + 1 < len(self._tasks)

    def shown(self) -> dict[str, Any]:
        with self._lock:
            world, scene = self._world, self._world.scene
            junction, look = scene.junction, "; look" * self._rules.look_gate
            ways = [
                {"words": f"{way.number}. {way_words(way)}", "plan": f"take {way.number}{look}", "barred": way.barred}
                for way in (junction.ways if junction else ())
            ]
            ways += [{"words": move, "plan": move} for move in _BLIND_MOVES if self._rules.view == "blind"]
            return {
                "turn": self._turn,
                "status": f"Task {self._number + 1} of {len(self._tasks)} · {scene.round_words}",
                "title": world.setting_words,
                "task": self._ending() if world.is_over else scene.errand_words,
                "directions": scene.directions
                and f"Shown only this once, so make your own notes.\n\n{scene.directions}",
                "told": f"Saved. The replay is in {self._out / site.PAGE}" if world.is_over else "\n".join(scene.told),
                "here": here_words(junction) if junction else "",
                "places": places_words(junction, scene.is_drawn) if junction else "",
                "ways": ways,
                "picture": base64.b64encode(world.picture).decode() if junction else "",
                "briefing": world.briefing,
                "must_look": self._rules.look_gate and not junction,
                "over": world.is_over,
                "more": self._has_more,
            }

    def _ending(self) -> str:
        episode = self._world.episode(PERSON, "none")
        journey = (
            f"You went {length_words(episode.distance_m)}; the shortest way is {length_words(episode.shortest_m)}."
        )
        return f"You arrived. {journey}" if episode.status == "arrived" else f"You are {episode.reason}. {journey}"
