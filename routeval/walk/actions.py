"""A reply's plan and notes."""

import re
from collections.abc import Sequence
from itertools import takewhile
from typing import Literal, NamedTuple

from routeval.network.spelling import plain_words
from routeval.parse.replies.reasoning import answer_only
from routeval.walk.scene import Way

MAX_ACTIONS = 50
MAX_PLAN_CHARACTERS = 4_000
MAX_REPLY_CHARACTERS = 200_000
MAX_NOTES_CHARACTERS = 4_000

# The angle that each word aims at, and the least and the most that it will take. Right is positive.
TURNS = {
    "straight": (0, -45, 45),
    "slight right": (35, 5, 80),
    "right": (90, 20, 160),
    "sharp right": (135, 100, 175),
    "slight left": (-35, -80, -5),
    "left": (-90, -160, -20),
    "sharp left": (-135, -175, -100),
    "back": (180, 150, 210),
}
_SAME = {
    **dict.fromkeys(("forward", "ahead", "continue", "straight on", "straight ahead"), "straight"),
    **dict.fromkeys(("around", "round", "u-turn", "u turn"), "back"),
    **{f"{verb} {side}": f"slight {side}" for verb in ("bear", "keep") for side in ("left", "right")},
}
_TURN = "|".join(sorted([*TURNS, *_SAME], key=len, reverse=True))
_LABEL = re.compile(
    r"(?:^[ \t>#*_`-]{0,8}(actions?|notes?)|\b((?-i:ACTIONS?|NOTES?)))[*_`]{0,3}[ \t]?:[*_`]{0,3}", re.I | re.M
)
_LISTED = re.compile(r"\s{0,8}(?:[-*]|\d{1,3}[.)]) ")
_COMMA = rf"(?i:,(?= ?(?:{_TURN}|look|arrive|take|exit|turn|go|\d+)\b))"
_ACTION = re.compile(
    rf"(?:(?P<look>look(?: around)?)|(?P<arrive>arrived?)|(?:take )?(?:the )?exit (?P<exit>\d{{1,3}})"
    rf"|(?:(?:take|go) )?(?:way )?(?P<number>\d{{1,3}})"
    rf"|(?:(?:turn|go|continue) )?(?P<turn>{_TURN})(?: (?:onto|on|into) (?P<onto>.+?))?|take (?P<name>.+?))"
    r"(?: ?[x×] ?(?P<times>\d{1,9}))?",
    re.I,
)


class Action(NamedTuple):
    kind: Literal["move", "look", "arrive"]
    number: int | None = None
    exit: int | None = None
    turn: str = ""
    name: str = ""

    def __str__(self) -> str:
        if self.kind != "move":
            return self.kind
        if self.turn:
            return f"{self.turn} onto {self.name}" if self.name else self.turn
        return f"take {self.name or self.number}" if self.exit is None else f"exit {self.exit}"


class Plan(NamedTuple):
    actions: list[Action]
    notes: str | None = None
    problem: str = ""  # why it cannot be read; then it has no actions


def read_plan(reply: str) -> Plan:
    """The last ACTIONS of a reply, or all of a reply that has no such label, and its last NOTES."""
    if len(reply) > MAX_REPLY_CHARACTERS:
        return Plan([], None, f"the reply is longer than the limit of {MAX_REPLY_CHARACTERS:,} characters")
    before, *rest = _LABEL.split(answer_only(reply))
    parts = {(a or b)[0].lower(): text.strip() for a, b, text in zip(rest[::3], rest[1::3], rest[2::3], strict=True)}
    notes = parts["n"][:MAX_NOTES_CHARACTERS] if "n" in parts else None
    text, too_many = parts.get("a", before).strip(), f"a plan may have at most {MAX_ACTIONS} actions"
    if "a" in parts:  # what follows a plan on one line, or a list of actions, is comment
        first, *more = text.split("\n", MAX_ACTIONS + 1)
        listed = takewhile(
            lambda line: _LISTED.match(line) or _ACTION.fullmatch(line[:MAX_PLAN_CHARACTERS].strip()), more
        )
        text = "\n".join([first, *listed])
    if len(text) > MAX_PLAN_CHARACTERS:
        return Plan([], notes, too_many if "a" in parts else f'it has no line that begins "ACTIONS:", or {too_many}')
    actions: list[Action] = []
    # A comma may also stand in a street's name, whose first part is enough to know it by.
    for piece in re.split(r"[;\n]|\bthen\b|" + _COMMA, text):
        words = re.sub(r"^\d+[.)] ", "", " ".join(piece.split())).strip(" .!*`\"'-[]")
        if not (words := words.partition(",")[0] if re.search("(?i)take |onto ", words) else words.strip(", ")):
            continue
        if not (match := _ACTION.fullmatch(words)):
            return Plan(
                [], notes, f'"{words[:60]}" is no action' if "a" in parts else 'it has no line that begins "ACTIONS:"'
            )
        if len(actions) + (times := int(match["times"] or 1)) > MAX_ACTIONS:
            return Plan([], notes, too_many)
        actions += [_action(match)] * times
    return Plan(actions, notes, "" if actions else "it has no action")


def _action(match: re.Match[str]) -> Action:
    if match["look"] or match["arrive"]:
        return Action("look" if match["look"] else "arrive")
    number, exit = (None if match[key] is None else int(match[key]) for key in ("number", "exit"))
    turn = (match["turn"] or "").casefold()
    return Action("move", number, exit, _SAME.get(turn, turn), match["onto"] or match["name"] or "")


def way_meant(action: Action, ways: Sequence[Way]) -> Way | None:
    """Of several that fit, an open one, and then the nearest to the turn or to straight on."""
    if action.number is not None:
        return ways[action.number - 1] if 0 < action.number <= len(ways) else None
    if action.exit is not None:
        return next((way for way in ways if action.exit and way.exit_count == action.exit), None)
    aim, least, most = TURNS.get(action.turn, (0, -180, 180))
    words, fitting = set(plain_words(action.name)), []
    for way in ways:
        angle = way.angle_deg % 360 if action.turn == "back" else way.angle_deg
        names = (
            [set(plain_words(name)) for name in (way.street or way.kind, *way.leads_to, *way.signs)] if words else []
        )
        if least <= angle <= most and (not action.name or any(words <= name for name in names)):
            fitting.append((bool(way.barred), bool(names) and not words <= names[0], abs(angle - aim), way.number))
    return ways[min(fitting)[-1] - 1] if fitting else None
