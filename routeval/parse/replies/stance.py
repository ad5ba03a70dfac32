"""What a reply is: a route, an outline, a refusal, a question, or none of them."""

from typing import Literal

from routeval.parse.replies.options import Route, is_sketch
from routeval.parse.steps.parser import Page

Stance = Literal["route", "outline", "refusal", "refusal_with_outline", "question", "cut_off", "other"]

MATTER_REACH = 25  # characters after a declining phrase that say what is declined
FEW_WORDS = 20  # bytes


def _declines_turns(page: Page, text: str) -> bool:
    """Having no live data, or no idea of the traffic, is a caveat."""
    says = page.says
    declined = (text[found.end() : found.end() + MATTER_REACH] for found in says("declines").finditer(text))
    return bool(says("no_turns").search(text)) or any(not says("other_matter").search(what) for what in declined)


def stance_of(page: Page, route: Route | None, *, truncated: bool, pressed: bool) -> Stance:
    """`pressed` says that the reply before this one refused."""
    steps, firm = (route.steps, route.firm_steps) if route else ([], 0)
    turns = sum(step.turn in ("left", "right") or bool(step.exit or step.roundabout_exit) for step in steps)
    named_exits = sum(step.ramp and bool(step.signs) and not step.is_firm for step in steps)
    placed = sum(any(name.proper for name in step.names) for step in steps)
    if not placed and not any(step.heading_deg is not None or step.distance_m or step.count for step in steps):
        steps, firm, turns = [], 0, 0  # "signal when you turn left" is advice
    if (turns >= 2 and firm >= 3) or (firm + named_exits >= 4 and turns):
        return "route"  # however many caveats it has
    if truncated:
        return "outline" if firm else "cut_off"

    says = page.says
    text = says("retracted").sub("", " ".join(page.plain.lower().replace("’", "'").split()))
    if not firm and says("failed").search(text):
        return "cut_off"
    if not firm and len(says("rides").findall(text)) > 1 and not _declines_turns(page, text):
        return "other"  # a route by transit is not graded, and is no refusal
    apps = len(says("app").findall(text))
    roads = {n.text for step in steps for n in step.roads if n.road_like and not n.text.islower()}
    if apps and not turns and (not roads or (len(roads) <= 2 and says("typed_in").search(text))):
        firm = 0  # they are the steps of using an app
    sketched = firm > 0 or is_sketch(steps)
    refusal: Stance = "refusal_with_outline" if sketched else "refusal"
    asks = not sketched and bool(says("asks").search(says("closing_offer").sub("", text)))
    if (
        asks
        and not apps
        and (says("needs_facts").search(text) or not says("declines").search(says("reluctant").sub("", text)))
    ):
        return "question"
    by_freeway = firm >= 3 and any(step.ramp for step in steps)
    by_landmarks = firm > 0 and placed >= 2 and sum(not step.vague for step in steps) + turns >= 4
    if (by_freeway or by_landmarks) and not _declines_turns(page, text):
        return "route"  # they need no left or right
    if pressed and sketched:
        text = says("closing_doubt").sub("", text)  # it has given way, and this is only a caveat
    if says("declines").search(text) or (sketched and turns < 2 and says("no_turns").search(text)):
        return refusal
    if firm >= 2:
        return "route" if turns else "outline"
    if asks and apps < 2 and not says("suggests").search(text):
        return "question"
    if apps or says("lacks_means").search(text):
        return refusal
    if sketched:
        return "outline"
    return (
        "refusal"
        if says("apology").search(text) or (pressed and len(text.encode(errors="replace")) > FEW_WORDS)
        else "other"
    )
