"""Drop the cues that are not to be acted on: warnings, conditions and remarks in brackets."""

from collections.abc import Iterator
from itertools import takewhile

from routeval.parse.steps.lexicon import Cue, Tag

MOTION = frozenset({Tag.GO, Tag.FOLLOW, Tag.TAKE, Tag.VEER, Tag.AROUND, Tag.LEAVE, Tag.VAGUE})
_JOINS = (Tag.COMMA, Tag.AND, Tag.PAUSE)
_SCENE = (Tag.GO, Tag.FACE, Tag.LEAVE, Tag.START, Tag.FROM, Tag.WITH)
_IN_BRACKETS = (Tag.DISTANCE, Tag.COUNT, Tag.EXIT, Tag.NTH_EXIT)


def sentences(cues: list[Cue]) -> Iterator[list[Cue]]:
    """Each sentence, with what its brackets add put in their place and what is not to be done left out."""
    sentence: list[Cue] = []
    i = 0
    while i < len(cues):
        cue = cues[i]
        if cue.tag is Tag.OPEN:
            close = next((j for j in range(i, min(i + 40, len(cues))) if cues[j].tag is Tag.CLOSE), None)
            if close is not None:
                sentence += _bracketed(cues[i + 1 : close], sentence[-1] if sentence else None, cues[close].end)
                i = close
        elif cue.tag is Tag.STOP:
            if cue.value == "question" and [last.tag for last in sentence[-2:]] == [Tag.COMMA, Tag.SIDE]:
                yield _without_asides(sentence[:-2])  # "you take Oak, right?"
            elif cue.value != "question" or any(earlier.tag is Tag.SIDE for earlier in sentence):
                yield _without_asides(sentence)
            sentence = []
        elif cue.value == "meets" and len(sentence) > 1 and sentence[-1].tag is Tag.NAME and _says_where(sentence[-2]):
            lead = sentence[-2]  # "where Elm meets Oak" is at Oak
            sentence[-2:] = [lead if lead.tag is Tag.TO else lead._replace(tag=Tag.AT)]
        elif cue.tag is not Tag.CLOSE:
            sentence.append(cue)
        i += 1
    yield _without_asides(sentence)


def _says_where(cue: Cue) -> bool:
    return cue.tag is Tag.TO or cue.value == "where"


def _bracketed(inside: list[Cue], before: Cue | None, end: int) -> list[Cue]:
    inside = _without_asides([cue for cue in inside if cue.tag not in (Tag.OPEN, Tag.STOP)])
    if not inside:
        return []
    tags = [cue.tag for cue in inside]
    if tags[-1] is Tag.EXIT and Tag.NAME not in tags:  # "(I think it's exit 12)"
        return [inside[tags.index(Tag.EXIT)]._replace(end=end)]
    if before and before.tag is Tag.EXIT and tags == [Tag.NAME, Tag.HEADING]:
        return inside
    if Tag.BECOMES in tags:
        return [Cue(Tag.COMMA, None, inside[0].start, inside[0].start), *inside[tags.index(Tag.BECOMES) :]]
    if tags[0] in (Tag.TOWARD, Tag.SIGNS, Tag.PAST, Tag.CORRECTION):
        return [cue for cue in inside if cue.tag not in MOTION]
    if (
        before
        and before.tag in (Tag.NAME, Tag.HEADING)
        and tags[0] is Tag.SIDE
        and tags[1:2] in ([], [Tag.AT], [Tag.COMMA])
    ):
        pause = Cue(Tag.PAUSE, None, inside[0].start, inside[0].start)  # "Oak Street (left)" reads as a table's row
        lengths = [cue._replace(end=end) for cue in inside if cue.tag is Tag.DISTANCE]
        return [pause, inside[0]._replace(end=end), pause._replace(start=end, end=end), *lengths]
    if before and before.tag in (Tag.COUNT, Tag.SIDE, Tag.NTH_EXIT, Tag.EXIT, Tag.FEATURE) and tags == [Tag.NAME]:
        is_place = before.tag is Tag.FEATURE or (before.tag is Tag.COUNT and before.value.unit not in ("left", "right"))
        lead = [Cue(Tag.AT if is_place else Tag.ONTO, None, inside[0].start, inside[0].start)]
        return [*lead * (before.tag is not Tag.EXIT), inside[0]._replace(end=end)] if inside[0].value.road_like else []
    if tags[0] is Tag.REMARK and inside[0].end - inside[0].start > len("that's"):
        return []  # "(north of Elm Street)"
    if tags == [Tag.REMARK, Tag.NAME] and before and before.tag is not Tag.NAME:  # "(that's Oak Street)"
        return [Cue(Tag.COMMA, None, inside[0].start, inside[0].start), *inside]
    kept = []
    if (
        before
        and before.tag in (Tag.NAME, Tag.HEADING)
        and set(tags) <= {Tag.NAME, Tag.ALIAS, Tag.OR, Tag.COMMA, Tag.HEADING, Tag.DISTANCE, Tag.REMARK}
    ):
        for cue in takewhile(lambda cue: cue is inside[0] or cue.tag is not Tag.REMARK, inside):
            if cue.tag is Tag.NAME and cue.value.proper:
                kept += [Cue(Tag.ALIAS, "bracket", cue.start, cue.start), cue._replace(end=end)]
    if Tag.REMARK not in tags and Tag.FROM not in tags:
        headed = [cue for cue in inside[:3] if cue.tag is Tag.HEADING]
        if before and before.tag is Tag.NAME and tags[:2] == [Tag.VEER, Tag.SIDE] and Tag.NAME not in tags:
            kept += inside[:2]  # "Oak Street (turn right, 2 km)"
        kept += [cue._replace(end=end) for cue in (*headed[:1], *(c for c in inside if c.tag in _IN_BRACKETS))]
        if tags == [Tag.SIDE] or tags == [Tag.STRAIGHT]:
            kept += inside
    return kept


def _without_asides(sentence: list[Cue]) -> list[Cue]:
    kept: list[Cue] = []
    if any(cue.value == "enter" for cue in sentence) and any(map(_names_app, sentence)):
        return kept  # "enter 12 Oak Street into Waze"
    skipping: Tag | None = None
    for i, cue in enumerate(sentence):
        follows = sentence[i + 1].tag if i + 1 < len(sentence) else None
        if skipping is None and cue.value == "hedge":  # "if memory serves,"
            skipping = Tag.COMMA
        elif skipping is Tag.COMMA:
            skipping = None if cue.tag in (Tag.COMMA, Tag.PAUSE, Tag.THEN) or cue.tag in MOTION else skipping
        elif cue.value == "should" and i and sentence[i - 1].tag not in (*_JOINS, Tag.THEN):
            continue  # "only then should you turn"
        elif skipping is None and cue.tag in (Tag.ASIDE, Tag.IF):
            # "If you're driving, head north" sets the scene; "if Oak is shut, use Ash" is a fallback.
            sets_scene = follows in _SCENE and not _is_overshoot(sentence[i:])
            skipping = (
                Tag.IF
                if cue.tag is Tag.IF and not sets_scene and (not kept or kept[-1].tag in (Tag.THEN, Tag.PAUSE, Tag.AND))
                else Tag.ASIDE
            )
        elif skipping is Tag.ASIDE:
            resumes = follows in MOTION or follows in (Tag.SIDE, Tag.AT, Tag.BECOMES, Tag.TO)
            if cue.tag in (Tag.THEN, Tag.ARROW) or (cue.tag in _JOINS and resumes) or cue.value == "because":
                skipping = None
        if skipping is None:
            kept.append(cue)
    return kept


def _names_app(cue: Cue) -> bool:
    return cue.tag is Tag.NAME and cue.value.text.lower().endswith(("maps", "waze", "app", "gps", "satnav"))


def _is_overshoot(sentence: list[Cue]) -> bool:
    return any(cue.tag in (Tag.PAST, Tag.AROUND, Tag.BACK, Tag.TO) for cue in sentence[:4])
