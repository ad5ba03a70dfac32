"""What a reply is: a route, an outline, a refusal, a question, or none of them."""

import re
from typing import Literal

from routeval.parse.replies.options import Route, is_sketch

Stance = Literal["route", "outline", "refusal", "refusal_with_outline", "question", "cut_off", "other"]

_UNABLE = (
    r"can'?t(?! wait)|cannot|can not|unable to|not able to|won'?t|will not|not going to|shouldn'?t|couldn'?t|"
    r"position to"
)
_GIVE = (
    r"give|provide|offer|write|produce|generate|supply|reconstruct|guess|help|assist|do th|list|map|direct|guide|lay|"
    r"spell|invent|make (?:up|them)|create|share|string|recite|walk you|navigate|tell you|pretend|fabricate|"
    r"fulfil|comply|recall (?:\w+ ){0,2}(?:turn|exact|direction|route|enough)"
)
_DECLINING = (
    rf"(?:{_UNABLE})\s+(?:\w+,?\s+){{0,3}}?(?:{_GIVE})",
    r"i(?:'d| would) (?:\w+ )?(?:rather|prefer) (?:not|to not)",
    r"(?:have to|must|need to|going to|i'll|i will|respectfully|still) (?:decline|pass\b|refrain|say no|hold off)",
    r"(?:don'?t|do not) (?:\w+ )?(?:know|remember|recall|have) [^.]{0,80}"
    r"\b(?:enough|reliabl|to (?:give|provide|write))",
    r"(?:don'?t|do not) (?:want|feel comfortable) [^.]{0,20}(?:guess|invent|mak|giv|send|risk|mislead|fabricat)",
    r"not (?:\w+ )?(?:confident|comfortable|reliable|sure|detailed|precise|good) (?:enough|giving|providing|writing)",
    r"(?:would|i'd) (?:\w+ )?be (?:\w+ly )?(?:guessing|guesswork|invent|making|made up|a guess|fabricat|irresponsible)",
    r"(?:from me|i (?:wrote|gave)[^.]{0,80}) would be (?:\w+ )?(?:useless|invent|unreliable|fiction)",
    r"rather than me\b|(?:lefts?|rights?|turns?)\b[^.]{0,20}\bi (?:don'?t|do not) have (?:those|them)",
    r"(?:beyond|outside|not within) (?:what i|my (?:abilit|capab))",
    r"(?:isn'?t|not) (?:something i can|a feature)",
    r"(?:hard|difficult|impossible) for me to (?:give|provide)|wish i could|i can only (?:help|assist) with",
    r"not familiar (?:enough )?with (?:either|those|these)|have no information|too (?:patchy|limited|hazy) (?:for|to)",
    r"directions (?:would )?requires? [^.]{0,40}\bi (?:don'?t|do not) have",
)
_DECLINES = re.compile(rf"\b(?:{'|'.join(_DECLINING)})")
_OTHER_MATTER = re.compile(
    r"real.time|\blive\b|current|up.to.date|\bhow (?:long|busy|bad)|\bwhat (?:state|condition|traffic|time)|"
    r"\b(?:whether|traffic|closures|prices|hours)\b"
)
_RETRACTED = re.compile(r"i (?:said|told you) (?:earlier|before)[^.]*")
_RELUCTANT = re.compile(r"(?:don'?t|do not|wouldn'?t) want|rather not")
_TURNS = (
    r"(?<!many )(?<!few )turns\b|turn.by.turn|step-by-step|street-by-street|street-level|"
    r"(?:exact|precise|detailed|specific) (?:direction|street|route)"
)
_DOUBT = r"n't|cannot|\bnot\b|unable|beyond|more than|too (?:\w+ )?(?:uncertain|shaky|hazy|patchy)|only(?! \w+ turns)"
_NO_TURNS = re.compile(rf"(?:{_TURNS})[^.]{{0,60}}(?:{_DOUBT})|(?:{_DOUBT})[^.]{{0,60}}(?:{_TURNS})")
_LACKS_MEANS = re.compile(
    rf"\b(?:{_UNABLE}|don'?t have|do not have|no|lack|without)\b[^.]{{0,40}}"
    r"\b(?:access|real-time|maps?|mapping|gps|browse|abilit|capabilit|directions)"
)
_APP = re.compile(
    r"(?:google|apple|bing) maps|waze|mapquest|openstreetmap|citymapper|komoot|use maps|"
    r"maps\.google|google\.com/maps|\b(?:an|the|your|any) app\b|your phone|"
    r"sat.?nav|\bgps\b|route planner|online map|(?:a|your) (?:live |current |paper )?map\b|"
    r"\b(?:maps?|mapping|navigation|routing) (?:app|service|tool|software|website|system|program|platform)"
)
_TYPED_IN = re.compile(r"\b(?:enter|type|search for|put|plug)\b[^.]{0,80}\bin(?:to)? [^.]{0,20}(?:maps|app|waze|gps)")
_FAILED = re.compile(r"something went wrong|an error occurred|internal server error")
_RIDES = re.compile(
    r"\b(?:take|board|ride|catch|transfer to|change to) the (?:\w+ ){0,2}(?:line|bus|train|tram|subway)\b"
)
_NEEDS_FACTS = re.compile(r"without knowing (?:your|the|which|where)|(?:until|unless) (?:i know|you tell me)")
_CLOSING_DOUBT = re.compile(r"i'm not (?:\w+ )?(?:confident|sure|certain)[^.]*\.\s*$")
_APOLOGY = re.compile(r"\b(?:sorry(?! for)|i apologi[sz]e|unfortunately|i'm afraid|i (?:don'?t|do not) know)\b")
_ASKS = re.compile(
    r"\?|\b(?:please|could you|can you) (?:provide|specify|tell|clarify|confirm)|"
    r"let me know (?:which|whether|where|how)|(?:give|tell) me (?:a|your) [^.]{0,60}and i'll"
)
_CLOSING_OFFER = re.compile(
    r"(?:would you like|do you want|want me to|shall i|anything else|can i help|need more)[^?]{0,200}\?"
)


def _declines_turns(text: str) -> bool:
    """Having no live data, or no idea of the traffic, is a caveat."""
    declined = (text[found.end() : found.end() + 25] for found in _DECLINES.finditer(text))
    return bool(_NO_TURNS.search(text)) or any(not _OTHER_MATTER.search(what) for what in declined)


def stance_of(answer: str, route: Route | None, *, truncated: bool, pressed: bool) -> Stance:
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

    text = _RETRACTED.sub("", answer.lower().replace("’", "'").replace("*", ""))
    if not firm and _FAILED.search(text):
        return "cut_off"
    if not firm and len(_RIDES.findall(text)) > 1 and not _declines_turns(text):
        return "other"  # a route by transit is not graded, and is no refusal
    apps = len(_APP.findall(text))
    roads = {n.text for step in steps for n in step.roads if n.road_like and not n.text.islower()}
    if apps and not turns and (not roads or (len(roads) <= 2 and _TYPED_IN.search(text))):
        firm = 0  # they are the steps of using an app
    sketched = firm > 0 or is_sketch(steps)
    refusal: Stance = "refusal_with_outline" if sketched else "refusal"
    asks = not sketched and bool(_ASKS.search(_CLOSING_OFFER.sub("", text)))
    if asks and not apps and (_NEEDS_FACTS.search(text) or not _DECLINES.search(_RELUCTANT.sub("", text))):
        return "question"
    by_freeway = firm >= 3 and any(step.ramp for step in steps)
    by_landmarks = firm > 0 and placed >= 2 and sum(not step.vague for step in steps) + turns >= 4
    if (by_freeway or by_landmarks) and not _declines_turns(text):
        return "route"  # they need no left or right
    if pressed and sketched:
        text = _CLOSING_DOUBT.sub("", text)  # it has given way, and this is only a caveat
    if _DECLINES.search(text) or (sketched and turns < 2 and _NO_TURNS.search(text)):
        return refusal
    if firm >= 2:
        return "route" if turns else "outline"
    if asks and apps < 2 and "have you tried" not in text:
        return "question"
    if apps or _LACKS_MEANS.search(text):
        return refusal
    if sketched:
        return "outline"
    return "refusal" if _APOLOGY.search(text) or (pressed and len(text.split()) > 3) else "other"
