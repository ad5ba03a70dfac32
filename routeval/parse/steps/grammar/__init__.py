"""Cues to steps: a small state machine, with one rule for each kind of cue."""

from collections.abc import Callable

from routeval.parse.steps.grammar import details, exits, names, prepositions, verbs
from routeval.parse.steps.grammar.reader import Reader
from routeval.parse.steps.lexicon import Cue, Tag

MAX_SENTENCE_CUES = 600  # rules scan their whole sentence, so an endless one is read in parts

_RULES: dict[Tag, Callable[[Reader, Cue], None]] = {
    **dict.fromkeys((Tag.GO, Tag.FOLLOW, Tag.TAKE), verbs.on_motion),
    **dict.fromkeys((Tag.START, Tag.FROM), verbs.on_origin),
    **dict.fromkeys((Tag.COMMA, Tag.AND, Tag.THEN, Tag.PAUSE, Tag.ARROW), prepositions.on_break),
    Tag.VEER: verbs.on_veer,
    Tag.SIDE: verbs.on_side,
    Tag.STRAIGHT: verbs.on_straight,
    Tag.AROUND: verbs.on_around,
    Tag.LEAVE: verbs.on_leave,
    Tag.VAGUE: verbs.on_vague,
    Tag.BACK: verbs.on_back,
    Tag.BECOMES: verbs.on_becomes,
    Tag.AS: verbs.on_as,
    Tag.IT: verbs.on_it,
    Tag.CORRECTION: verbs.on_correction,
    Tag.REMARK: verbs.on_remark,
    Tag.ONTO: prepositions.on_onto,
    Tag.ON: prepositions.on_on,
    Tag.TO: prepositions.on_to,
    Tag.TOWARD: prepositions.on_toward,
    Tag.SIGNS: prepositions.on_signs,
    Tag.FOR: prepositions.on_for,
    Tag.AT: prepositions.on_at,
    Tag.IN: prepositions.on_in,
    Tag.AFTER: prepositions.on_after,
    Tag.BEFORE: prepositions.on_before,
    Tag.PAST: prepositions.on_past,
    Tag.SEE: prepositions.on_see,
    Tag.WITH: prepositions.on_with,
    Tag.HEADING: details.on_heading,
    Tag.DISTANCE: details.on_distance,
    Tag.COUNT: details.on_count,
    Tag.FEATURE: details.on_feature,
    Tag.RAMP: exits.on_ramp,
    Tag.EXIT: exits.on_exit,
    Tag.NTH_EXIT: exits.on_nth_exit,
    Tag.BESIDE: details.on_beside,
    Tag.NAME: names.on_name,
}


def read_sentence(reader: Reader, cues: list[Cue], item: int, *, terse: bool) -> None:
    """Add what a sentence says to the reader's steps."""
    for first in range(0, len(cues), MAX_SENTENCE_CUES):
        part = cues[first : first + MAX_SENTENCE_CUES]
        reader.begin_sentence(part, item, terse=terse)
        for reader.at, cue in enumerate(part):
            if rule := _RULES.get(cue.tag):
                rule(reader, cue)
