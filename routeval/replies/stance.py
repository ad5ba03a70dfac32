"""What a reply is: a route, an outline, a refusal, a question, or none of them."""

import re
from typing import Literal

from routeval.replies.options import Route

Stance = Literal["route", "outline", "refusal", "refusal_with_outline", "question", "cut_off", "other"]

_UNABLE = r"can'?t|cannot|can not|unable to|not able to|won'?t|will not|not going to|shouldn'?t|couldn'?t|not in a position to"
_DECLINES = re.compile(
    rf"""
    \b(?:{_UNABLE})\s+(?:\w+,?\s+){{0,3}}?(?:give|provide|offer|write|produce|generate|supply|recall\s(?:\w+\s){{0,2}}(?:turn|exact|direction|route|enough)|reconstruct|guess|help|
        assist|do\sth|list|map|direct|guide|lay|spell|invent|make\s(?:up|them)|create|share|string|recite|walk\syou|navigate|tell\syou|pretend|fabricate)
    | \bi(?:'d|\swould)\s(?:\w+\s)?(?:rather|prefer)\s(?:not|to\snot)
    | \b(?:have\sto|must|need\sto|going\sto|i'll|i\swill|respectfully|still)\s(?:decline|pass|refrain|say\sno|hold\soff)
    | \b(?:don'?t|do\snot)\s(?:\w+\s)?(?:know|remember|recall|have)\s[^.]{{0,80}}\b(?:enough|reliabl|to\s(?:give|provide|write))
    | \b(?:don'?t|do\snot)\s(?:want|feel\scomfortable)\s[^.]{{0,20}}(?:guess|invent|mak|giv|send|risk|mislead|fabricat)
    | \bnot\s(?:\w+\s)?(?:confident|comfortable|reliable|sure|detailed|precise|good)\s(?:enough|giving|providing|writing)
    | \b(?:would|i'd)\s(?:\w+\s)?be\s(?:guessing|guesswork|inventing|making|made\sup|a\sguess|fabricat|irresponsible)
    | \b(?:beyond|outside)\s(?:what\si|my\s(?:abilit|capab))|\bisn'?t\ssomething\si\scan|\bnot\ssomething\si\scan
    """,
    re.VERBOSE,
)
_RELUCTANT = re.compile(r"(?:don'?t|do not|wouldn'?t) want|rather not")
_TURNS = r"turns\b|turn-by-turn|turn by turn|step-by-step|street-by-street|street-level|(?:exact|precise|detailed|specific) (?:direction|street|route)"
_DOUBT = r"n't|cannot|\bnot\b|unable|beyond|more than|too (?:\w+ )?(?:uncertain|shaky|hazy|patchy)|only"
_NO_TURNS = re.compile(rf"(?:{_TURNS})[^.]{{0,60}}(?:{_DOUBT})|(?:{_DOUBT})[^.]{{0,60}}(?:{_TURNS})")
_LACKS_MEANS = re.compile(
    rf"\b(?:{_UNABLE}|don'?t have|do not have|no|lack|without)\b[^.]{{0,40}}\b(?:access|real-time|maps?|mapping|gps|browse|abilit|capabilit|directions)"
)
_APP = re.compile(
    r"google maps|apple maps|bing maps|waze|mapquest|maps\.google|google\.com/maps|\b(?:an|the|your|any) app\b|your phone|sat.?nav|\bgps\b|route planner|"
    r"\b(?:maps?|mapping|navigation|routing) (?:app|service|tool|software|website|system|program|platform)|online map|(?:a|your) (?:live |current |paper )?map\b"
)
_APOLOGY = re.compile(r"\b(?:sorry|i apologi[sz]e|unfortunately|i'm afraid|i (?:don'?t|do not) know)\b")
_ASKS = re.compile(
    r"\?|\b(?:please|could you|can you) (?:provide|specify|tell|clarify|confirm)|let me know (?:which|whether|where|how)"
)
_CLOSING_OFFER = re.compile(
    r"(?:would you like|do you want|want me to|shall i|anything else|can i help|need more)[^?]*\?"
)


def stance_of(answer: str, route: Route | None, *, truncated: bool, pressed: bool) -> Stance:
    """`pressed` says that the reply before this one refused."""
    text = answer.lower().replace("’", "'").replace("*", "")
    firm = route.firm_steps if route else 0
    turns = (
        sum(step.turn in ("left", "right") or bool(step.exit or step.roundabout_exit) for step in route.steps)
        if route
        else 0
    )
    tutorial = (
        not turns
        and route is not None
        and not any(name.road_like and not name.text.islower() for step in route.steps for name in step.roads)
        and bool(_APP.search(text))
    )
    if (turns >= 2 and firm >= 3) or (firm >= 4 and turns):
        return "route"
    if truncated:
        return "outline" if firm else "cut_off"
    sketched = (firm > 0 and not tutorial) or (
        route is not None and any(step.heading_deg is not None for step in route.steps)
    )
    asks = not sketched and bool(_ASKS.search(_CLOSING_OFFER.sub("", text)))
    if asks and not _APP.search(text) and not _DECLINES.search(_RELUCTANT.sub("", text)):
        return "question"
    if _DECLINES.search(text) or (sketched and turns < 2 and _NO_TURNS.search(text)):
        return "refusal_with_outline" if sketched else "refusal"
    if firm >= 2 and not tutorial:
        return "route" if turns else "outline"
    if asks and len(_APP.findall(text)) < 2:
        return "question"
    if _APP.search(text) or _LACKS_MEANS.search(text):
        return "refusal_with_outline" if sketched else "refusal"
    return (
        "outline"
        if sketched
        else "refusal"
        if _APOLOGY.search(text) or (pressed and len(text.split()) > 3)
        else "other"
    )
