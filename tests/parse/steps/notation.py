"""Steps in the compact notation of the languages' corpora, which docs/languages.md explains."""

from routeval.core.transcript import Message, Transcript
from routeval.languages.language import language
from routeval.languages.words import codes, data
from routeval.parse.replies.options import main_route
from routeval.parse.replies.reasoning import answer_only
from routeval.parse.steps.parser import Page

_ROLES = {"pass": "past", "end": "to", "toward": "toward"}
_COMPASS = ("N", "NE", "E", "SE", "S", "SW", "W", "NW")

CORPUS = [
    (code, topic, text, meaning)
    for code in codes()
    for topic, rows in data(code, "corpus").items()
    for text, meaning in rows.items()
]


def conversation(reply, prompt="Which way?", *, truncated=False):
    return Transcript("t", "drawn", "sample", (Message("user", prompt), Message("assistant", reply, truncated)))


def parse(text, code="en"):
    """Every step in a text, whether or not it belongs to the main route."""
    page = Page(text, language(code))
    return page.steps(page.blocks)


def meaning_of(text, code="en", *, loop=False):
    route = main_route(Page(answer_only(text), language(code)), None, loop=loop)
    return notation(route.steps if route else parse(text, code))


def notation(steps):
    return " | ".join(map(_step, steps))


def _step(step):
    words = [f"{step.mode}:"] if step.mode else []
    if step.turn:
        words.append(step.turn.upper() + ("" if step.degree == "plain" else f"~{step.degree}"))
    words += [flag for flag in ("becomes", "ramp", "roundabout", "vague") if getattr(step, flag)]
    if step.exit or step.roundabout_exit:
        words.append(f"exit:{step.exit or step.roundabout_exit}")
    if step.roads:
        words.append(f"[{'/'.join(f'({name.text})' if name.aside else name.text for name in step.roads)}]")
    words += [f"or:{name.text}" for name in step.alternatives]
    if step.heading_deg is not None:
        words.append(f"^{_COMPASS[round(step.heading_deg / 45) % 8]}")
    if step.distance_m:
        words.append(f"{step.distance_m:.0f}m")
    if count := step.count:
        words.append(
            f"{'past:' * count.passing}{count.number + count.fraction:g}{'.' if count.ordinal else '*'}{count.unit}"
        )
    words += [f"sign:{name.text}" for name in step.signs]
    for clue in step.clues:
        what = clue.name.text if clue.name else f"#{clue.feature}"
        words.append(f"{_ROLES[clue.role]}:{what}{f'({clue.side})' if clue.side else ''}")
    if step.arrives or step.side:
        words.append("END" * step.arrives + (f"({step.side})" if step.side else ""))
    return " ".join(words)
