"""Steps in the compact notation of the corpus, which tests/steps/corpus.py explains."""

_ROLES = {"pass": "past", "end": "to", "toward": "toward"}
_COMPASS = ("N", "NE", "E", "SE", "S", "SW", "W", "NW")


def notation(steps):
    return " | ".join(map(_step, steps))


def _step(step):
    words = []
    if step.turn:
        words.append(step.turn.upper() + ("" if step.degree == "plain" else f"~{step.degree}"))
    words += [flag for flag in ("becomes", "ramp", "roundabout", "vague") if getattr(step, flag)]
    if step.exit or step.roundabout_exit:
        words.append(f"exit:{step.exit or step.roundabout_exit}")
    if step.roads:
        words.append(f"[{'/'.join(name.text for name in step.roads)}]")
    if step.heading_deg is not None:
        words.append(f"^{_COMPASS[round(step.heading_deg / 45) % 8]}")
    if step.distance_m:
        words.append(f"{step.distance_m:.0f}m")
    if step.count:
        words.append(f"{step.count.number}*{step.count.unit}")
    words += [f"sign:{name.text}" for name in step.signs]
    for clue in step.clues:
        what = clue.name.text if clue.name else f"#{clue.feature}"
        words.append(f"{_ROLES[clue.role]}:{what}{f'({clue.side})' if clue.side else ''}")
    return " ".join(words)
