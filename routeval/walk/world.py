"""One episode: the rules, and what comes of each plan. Nothing here is random."""

import base64
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import shapely

from routeval.core.errors import InputError
from routeval.core.geo import length_words
from routeval.network.lookout import Position
from routeval.network.view import Arm
from routeval.walk.actions import MAX_ACTIONS, MAX_REPLY_CHARACTERS, Action, read_plan, way_meant
from routeval.walk.course import Errand, Move, News, exits_at, move_by
from routeval.walk.episode import VIEWS, Episode, Event, Outcome, Round, View, scored
from routeval.walk.picture import picture_of
from routeval.walk.scene import Junction, Scene, Way
from routeval.walk.sight import junction_at, street_words
from routeval.walk.tasks import Task

LIVES = 3
_TRAVELLING = {"drive": "driving", "walk": "walking", "bike": "cycling"}
_BRIEFING = """\
{setting} You move from junction to junction. {sight}
End each reply with a line of up to {most} actions, such as:
ACTIONS: left; straight x2; take 1

- take N: the way with that number. take NAME: the street with that name.
- left, right, straight, back, slight left, sharp right and so on, also as in "left onto NAME".
- exit N: that exit of a roundabout.
- arrive: say that you are where you were asked to go. If you are not, you lose one of your {lives} lives.
{gate}
A move into no road, or an unlawful one, is a collision: you stay where you are, and the rest of the plan is dropped.
You have {rounds} rounds. A shorter journey scores more."""
_SEEING = 'At each you see the ways out and the places in view; a place that you have reached is shown as "here".'
_DRAWN = "A drawing shows the same with your heading up; barred ways are red."
_BLIND = "You see nothing, and learn only whether each move worked."
_GATE = (
    '- look: see this junction, which ends the plan. A move is refused until you have looked, so send "left; look".\n'
)


@dataclass(frozen=True)
class Rules:
    view: View = "text"
    look_gate: bool = False
    rounds: int | None = None  # None leaves it to the task

    def __post_init__(self) -> None:
        if self.view not in VIEWS:
            raise InputError(f"the view must be one of {', '.join(VIEWS)}, not {self.view!r}")
        if self.look_gate and self.view == "blind":
            raise InputError("a blind agent cannot look, so the look gate would refuse its every move")
        if self.rounds is not None and self.rounds < 1:
            raise InputError("an episode needs at least one round")

    def __str__(self) -> str:
        """Those that are not the default."""
        words = [self.view] * (self.view != "text") + ["look gate"] * self.look_gate
        words += [f"{self.rounds} rounds"] * bool(self.rounds)
        return ", ".join(words)


class World:
    def __init__(self, task: Task, rules: Rules = Rules()) -> None:
        self.task, self.rules, self.town = task, rules, task.town
        self.position, self.depth, self.lives, self.notes = task.start, 0, LIVES, ""
        self.rounds = rules.rounds or task.rounds
        self._log: list[Round] = []
        self._travelled = deque[tuple[Arm, ...]]()  # moves whose lines are yet to be drawn
        self._drawn: list[Round] = []
        self._lines: dict[tuple[Arm, ...], list[list[float]]] = {}
        self._visited = {self.here.head: 0}
        self._has_looked = not rules.look_gate
        self._news: list[News] = []
        self.scene, self.picture = self._scene([]), self._picture()

    @property
    def setting_words(self) -> str:
        scenario = self.task.scenario
        return f"You are {_TRAVELLING[self.town.view.mode]} in {scenario.city or 'a town'}, from {scenario.start.name}."

    @property
    def briefing(self) -> str:
        return _BRIEFING.format(
            setting=self.setting_words,
            sight={"text": _SEEING, "picture": f"{_SEEING} {_DRAWN}", "blind": _BLIND}[self.rules.view],
            most=MAX_ACTIONS,
            lives=LIVES,
            gate=_GATE * self.rules.look_gate,
            rounds=self.rounds,
        )

    @property
    def here(self) -> Arm:
        return self.town.view.arm(self.position[0])

    @property
    def errand(self) -> Errand:
        return self.task.errands[min(self.depth, len(self.task.errands) - 1)]

    @property
    def has_arrived(self) -> bool:
        return self.depth == len(self.task.errands)

    @property
    def is_over(self) -> bool:
        return self.has_arrived or not self.lives or len(self._log) >= self.rounds

    def step(self, reply: str, input_tokens: int = 0, output_tokens: int = 0) -> Round:
        """Play one round. Raises InputError if the episode is over."""
        if self.is_over:
            raise InputError("the episode is over")
        plan, self._news = read_plan(reply), []
        self.notes = self.notes if plan.notes is None else plan.notes
        events = [self._event("your reply", "unreadable", f"not read: {plan.problem}.")] if plan.problem else []
        for action in plan.actions:
            events.append(event := self._act(action))
            if event.outcome != "moved" and (event.outcome != "looked" or self.rules.look_gate):
                break
        sent, picture = reply[:MAX_REPLY_CHARACTERS], base64.b64encode(self.picture).decode()
        played = Round(str(self.scene), sent, events, self.notes, input_tokens, output_tokens, picture)
        self._log.append(played)
        self.scene, self.picture = self._scene(events), self._picture()
        return played

    def _act(self, action: Action) -> Event:
        words, is_blind = str(action), self.rules.view == "blind"
        if action.kind == "look":
            self._has_looked = True
            return self._event(words, "looked", "you see nothing." if is_blind else "you look around.")
        if action.kind == "arrive":
            return self._claim()
        if not self._has_looked:
            return self._event(words, "refused", "refused: look first.")
        way = way_meant(action, self._junction().ways)
        if way is None or way.barred:
            why = "" if is_blind else f": {way.barred}" if way else ": there is no such way"
            return self._event(words, "collision", f"collision{why}.")
        move = self._move(self.position, way)
        self.position, self._has_looked = move.end, not self.rules.look_gate
        self._travelled.append(move.arms)
        self._visited.setdefault(self.here.head, len(self._visited))
        first, last = street_words(way.street, way.kind), self._junction().street
        along = f"{length_words(move.length_m)} along {first}" + f", then {last}" * (first != last)
        return self._event(words, "moved", "moved." if is_blind else f"{along}.", move.length_m)

    def peek(self, position: Position, way: Way) -> tuple[Position, float, Junction]:
        """Where an open way from there would lead, with the length and the junction that a traveller would be told."""
        move = self._move(position, way)
        return move.end, _as_told(move.length_m), junction_at(self.town, move.end, self.errand)

    def _move(self, position: Position, way: Way) -> Move:
        return move_by(self.town, position, exits_at(self.town, position, self.errand)[way.number - 1], self.errand)

    def _claim(self) -> Event:
        spot = self.errand.spot
        if self.here.head not in spot.nodes:
            self.lives -= 1
            return self._event("arrive", "false_claim", "you are not there, and lose a life.")
        self.depth += 1
        if not self.has_arrived:
            self._news = [News("done", self.depth, spot.name, spot.street), *self.errand.news]
        return self._event("arrive", "arrived", "you are there.")

    def _event(self, action: str, outcome: Outcome, words: str, metres: float = 0.0) -> Event:
        return Event(action, outcome, words, self._visited[self.here.head], metres)

    def _junction(self) -> Junction:
        return junction_at(self.town, self.position, self.errand)

    def _scene(self, events: list[Event]) -> Scene:
        is_blind, told = self.rules.view == "blind", self.task.told
        return Scene(
            min(len(self._log) + 1, self.rounds),
            self.rounds,
            self.lives,
            min(self.depth + 1, len(self.task.errands)) * (len(self.task.errands) > 1),
            self.errand.request,
            told.text if told and not self._log else "",
            tuple(Event(e.action, e.outcome, e.words, 0, 0 if is_blind else _as_told(e.metres)) for e in events),
            tuple(self._news),
            self._junction() if self._has_looked and not is_blind else None,
            self.rules.view == "picture",
        )

    def _picture(self) -> bytes:
        if self.rules.view != "picture":
            return b""
        exits = exits_at(self.town, self.position, self.errand)
        return picture_of(self.town, self.here, exits, self._junction() if self._has_looked else None)

    def id(self, model: str, context: str) -> str:
        task = self.task
        source = task.told.source if task.told else ""
        return "/".join(
            filter(None, (model, context, task.kind, task.scenario.id, source, str(self.rules), str(task.seed)))
        )

    def episode(self, model: str, context: str, error: str = "interrupted") -> Episode:
        """As it stands. One that is not over is an error, for this reason."""
        task, lonlat = self.task, self.town.network.projection.lonlat
        for played in self._log[len(self._drawn) :]:
            self._drawn.append(replace(played, events=[self._with_line(event) for event in played.events]))
        spent = "arrived" if self.has_arrived else "out of rounds" if self.lives else "out of lives"
        places = (errand.spot.place for errand in task.errands)
        episode = Episode(
            self.id(model, context),
            task.scenario.id,
            model,
            task.kind,
            context,
            "arrived" if self.has_arrived else "failed" if self.is_over else "error",
            spent if self.is_over else error,
            shortest_m=round(task.shortest.length_m, 1),
            errands=len(task.errands),
            level=task.level,
            seed=task.seed,
            rules=str(self.rules),
            directions=task.told.source if task.told else "",
            task_hash=task.hash,
            briefing=self.briefing,
            start=list(lonlat(*self.town.view.arm(task.start[0]).end)),
            stops=[(place.name, *place.place.lonlat) for place in places if place],
            shortest_line=self._line(task.shortest.arms),
            log=list(self._drawn),
        )
        return scored(episode)

    def _with_line(self, event: Event) -> Event:
        if event.outcome != "moved":
            return event
        if (arms := self._travelled.popleft()) not in self._lines:
            self._lines[arms] = self._line(arms)
        return replace(event, line=self._lines[arms])

    def _line(self, arms: Sequence[Arm]) -> list[list[float]]:
        if not arms:
            return []
        points = np.concatenate([self.town.network.shape(arm.edge) for arm in arms])
        thinned = shapely.get_coordinates(shapely.simplify(shapely.LineString(points), 1.0))
        line: list[list[float]] = self.town.network.projection.lonlats(thinned).tolist()
        return line


def _as_told(metres: float) -> float:
    return round(metres, -1 if metres < 1000 else -2)
