"""The closed-class words of directions, by what they do. Their corpus is tests/steps/corpus.py."""

from collections import defaultdict
from enum import Enum, auto
from itertools import product
from typing import Any, NamedTuple

from routeval.core.geo import COMPASS
from routeval.languages.words import word_set


class Tag(Enum):
    GO = auto()  # head, drive, walk
    FOLLOW = auto()  # continue, stay, follow
    TAKE = auto()  # take, join, merge
    VEER = auto()  # a turning verb without its side; the value is its degree
    SIDE = auto()  # "left" or "right" alone
    STRAIGHT = auto()
    AROUND = auto()
    LEAVE = auto()
    START = auto()
    FACE = auto()
    VAGUE = auto()
    BACK = auto()
    BECOMES = auto()
    ONTO = auto()
    ON = auto()
    TO = auto()
    TOWARD = auto()
    SIGNS = auto()
    FOR = auto()
    AT = auto()
    IN = auto()
    AFTER = auto()
    BEFORE = auto()
    PAST = auto()
    SEE = auto()
    FROM = auto()
    WITH = auto()
    BESIDE = auto()  # "on your left"
    HEADING = auto()
    FEATURE = auto()
    RAMP = auto()
    EXIT = auto()  # with its number
    NTH_EXIT = auto()
    DISTANCE = auto()
    COUNT = auto()
    NAME = auto()
    AS = auto()
    TOTAL = auto()
    IT = auto()
    REMARK = auto()  # what follows describes, and does not direct
    ASIDE = auto()  # what follows is not to be done
    IF = auto()
    CORRECTION = auto()
    ALIAS = auto()
    AND = auto()
    OR = auto()
    THEN = auto()
    COMMA = auto()
    PAUSE = auto()  # a colon, a dash or a table's rule
    ARROW = auto()
    OPEN = auto()
    CLOSE = auto()
    STOP = auto()
    NOISE = auto()  # a phrase that would mislead if its words were read one by one


class Cue(NamedTuple):
    tag: Tag
    value: Any
    start: int
    end: int


# Phrases are separated by commas; "a|b" is either word, and "?" makes a word optional. Those three marks are
# themselves written "‚", "¦" and "¿".
_RULES: list[tuple[Tag, Any, str]] = [
    (Tag.GO, None, """head|heading|headed|go|going|drive|driving|walk|walking|proceed|proceeding|travel|traveling,
        travelling|ride|cycle|bike|pedal|stroll|cruise|roll|run|move|climb|descend|wander|nip|slide|amble|shoot|cut|drop|zip|scoot,
        duck|pop, loop|circle around|round, set off|out, pull|push away|on|ahead, come|dip down|up"""),
    (Tag.GO, "soon", "prepare|preparing|ready to, ready for, as you'll be"),
    (Tag.FOLLOW, None, """continue|cont|continuing|stay|staying|remain|follow|following|keep|trace|hug|carry,
        carry|press on, stay with, stick with|to|on, sit on,
        keep|continue going|walking|driving|heading|following|moving|rolling,
        keep to|with, uptown|crosstown on|along, you'll be on, you will|should now? be on, you'll now be on"""),
    (Tag.TAKE, None, """take|taking|join|joining|joined|rejoin|merge|merging|use|using|catch|grab|board, pick up,
        get|hop|jump back? on|onto, switch|transfer|change|connect|transition to|onto, merge|connect with|into,
        get back onto, come|coming out on|onto, emerge on|onto, you|you'll want, find|locate|choose, seek out,
        another on|onto"""),
    (Tag.TAKE, "enter", "enter|entering"),
    (Tag.VEER, "plain", "turn|turning|hang|hook|swing|make|bang"),
    (Tag.VEER, "slight", "bear|bearing|veer|veering|fork|branch|slight|slightly|curve|angle|filter|jog|gentle|dogleg"),
    (Tag.VEER, "sharp", "sharp|sharply|hard"),
    (Tag.SIDE, "left", "left, left turn, left-hand turn, left hand turn, ⬅|←|↰|↖"),
    (Tag.SIDE, "left", "a left turn?, a left turn? there|here|will|should, turn is a? left, next|last is a left"),
    (Tag.SIDE, "right", "right, right turn, right-hand turn, right hand turn, ↱|↗"),
    (Tag.SIDE, "right", "a right turn?, a right turn? there|here|will|should, turn is a? right, next|last is a right"),
    (Tag.SIDE, "left", "proceed|head to the left, grab|get a left"),
    (Tag.SIDE, "right", "proceed|head to the right, grab|get a right"),
    (Tag.STRAIGHT, None, "straight|forward|⬆|↑, straight ahead|on"),
    (Tag.AROUND, None, "u-turn|uturn, a? left|right u-turn, u-ey|↩, u turn, turn around|round|back, double back"),
    (Tag.LEAVE, None, """leave|leaving|exiting|depart|departing, come|get|pull|go|walk|head|drive|step out of|from,
        out of, go|step outside"""),
    (Tag.START, None, "start|starting|begin|beginning|stand|standing, start|starting out|off"),
    (Tag.FACE, None, "face|facing"),
    (Tag.VAGUE, None, """make|find|work|wind|weave|thread|pick your way, navigate, head|aim|make for,
        get yourself|yourselves, get to|through, get over|across|down|up to, ask for|around|someone"""),
    (Tag.BACK, None, "back|return|retrace|backtrack|recross|reverse"),
    (Tag.BECOMES, None, """becomes|become|becoming,
        turns|changes|merges|feeds|flows|runs|transitions straight|directly|right? into,
        continues|continuing|carries|runs on? as|onto, changes its? name|names to, is renamed, changes|transitions to,
        curves|bends|leads|swings|curving|bending left|right|directly|straight? into|onto, joins, merges with|onto,
        empties|spills out? into|onto, gives way to,
        puts|drops|brings|takes|dumps|lands|spits|put|drop|bring you out|straight|right? on|onto, you're now on,
        you are now on, you'll|will|you end up on, find yourself on,
        you'll|will|you land on, come in on, joins|links up? with,
        should|will run|feed|turn into"""),
    (Tag.ONTO, None, "onto|unto, on to, in to"),
    (Tag.ON, None, "on"),
    (Tag.ON, "along", "along|down|up"),
    (Tag.ON, "via", "via, by way of"),
    (Tag.ON, "into", "into"),
    (Tag.TO, None, """to|until|till|til|untill|reach|reaching|hit|approach|approaching|arrive|arriving, as far as,
        until|till|til|untill you? get|come to, until|till|til|untill you? reach|hit|see|meet|arrive|approach,
        until you are|get at, until it meets|hits|reaches|ends, arrive|stop at, ends at, should|will|you'll come to,
        intersect|intersects with, tees|t's|dead-ends into"""),
    (Tag.TO, "leads", "brings|takes|leads you? to, will bring|take|lead you to"),
    (Tag.GO, "leads", "takes|carries|leads|carry you, will take|lead|carry you"),
    (Tag.TOWARD, None, "toward|towards, in the direction of"),
    (Tag.SIGNS, None, """sign|signs|signage|signposts|signposted|signed|marked,
        signs|sign|signposted|signed for|to|toward|towards"""),
    (Tag.FOR, None, "for"),
    (Tag.AT, None, """at|@, when|once|as you reach|hit|see|approach|reached|meet, when|once|as you get|come to,
        upon|on reaching, when|once you arrive|are at, once at, when|where it meets|hits|reaches,
        when|where it tees|t's|dead-ends into|at"""),
    (Tag.IN, None, "near|within"),
    (Tag.IN, "by", "by"),
    (Tag.IN, "in", "in"),
    (Tag.AFTER, None, """after, right|just|immediately|shortly|soon after|past|beyond,
        once|after you|you've pass|cross|passed|crossed, once past|over|across"""),
    (Tag.BEFORE, None, "before, ahead|short of, right|just|immediately|shortly before"),
    (Tag.PAST, None, "pass|passing|passed|passes|under|beneath|alongside|around|round|skirt, pass|passing by"),
    (Tag.PAST, "beyond", "past|beyond"),
    (Tag.PAST, "through", "through|thru"),
    (Tag.PAST, "cross", "cross|crossing|across|over|crosses"),
    (Tag.SEE, None, "see|notice|spot, you'll|will|should|can find"),
    (Tag.SEE, "seek", "look|watch out? for, keep an eye out for"),
    (Tag.FROM, None, "from, away from"),
    (Tag.WITH, None, "with|keeping"),
    (Tag.BESIDE, "left", "on|to|at your|the immediate|far? left|left-hand hand? side?, on|to your|the? l, on left"),
    (Tag.BESIDE, "right", "on|to|at your|the immediate|far? right|right-hand hand? side?, on|to your|the? r, on right"),
    (Tag.FEATURE, "light", """light|lights|stoplight|stoplights|signal|signals,
        traffic|stop light|lights|signal|signals"""),
    (Tag.FEATURE, "stop_sign", "stop sign"),
    (Tag.FEATURE, "roundabout", """roundabout|roundabouts|rotary|mini-roundabout|gyratory|rbt, traffic circle,
        the circle"""),
    (Tag.FEATURE, "road_end", """t-junction|t-intersection|dead-ends|end, t junction|intersection,
        its|the very|far? end, the top|bottom|foot, the end|bottom|top of the road|street|hill, road|street|it ends"""),
    (Tag.FEATURE, "junction", "intersection|junction|corner|crossroads|interchange, cross street, the fork|split"),
    (Tag.RAMP, "ramp", "ramp|on-ramp|onramp|sliproad|flyover|connector, slip road, on|entrance ramp"),
    (Tag.RAMP, "exit", "exit|off-ramp|offramp, off|exit ramp"),
    (Tag.RAMP, "off", "get|come|turn|peel off"),
    (Tag.RAMP, "at", "off at, get|getting|come|coming|turn|hop|jump|pull|peel|drop off at, leave|bail at"),
    (Tag.AS, None, "as, where it is called, then it's, it's then"),
    (Tag.TOTAL, None, "total|altogether|overall, in all|total, all told"),
    (Tag.IT, None, "it|that, this|that|the|same road|street"),
    (Tag.REMARK, None, """is|are|was|it's|that's|there's|here's|which|has|have|sits|lies|stands|opens|runs|goes|leads,
        heads|looks|appears|curves|bends|turns|veers|swings|climbs|drops|dips|winds|forks|splits|narrows|widens|bears,
        comes up, branches|forks|splits|peels off, angles|leaves, should be, will be, you'll be,
        opposite|behind|between, next to, across from, lane|lanes peel|peels|split|splits off, in front of, close to,
        adjacent to"""),
    (Tag.REMARK, None, "north|south|east|west of"),
    (Tag.REMARK, "meets", "meets|hits|intersects"),
    (Tag.REMARK, "because", "because|since"),
    (Tag.ASIDE, None, """forget|don't|dont|not|never|avoid|avoiding|ignore|ignoring|skip|resist|can't|cannot,
        won't|without|no|shouldn't|mustn't|tempting|tempted|otherwise|unless|beware|mind|parking|note|expect|allow,
        rather than,
        instead of, you could|might, you can also, or you can, stay|staying|keep|keeping out|off|clear|away,
        park in|at|on|near|by|there|here|and|wherever|anywhere, be careful|aware, used to, grab|buy|order a|an|some,
        check in, treat yourself, formerly, lane|lanes must, tell|tells you to, most traffic|people|folks|drivers,
        cars|traffic|vehicles|cyclists|buses turning, turning left|right would,
        going|continuing straight would, avoids,
        use a|an|your navigation|maps|map|mapping|gps|phone,
        take|catch|board|ride|hop on? the|a? bus|train|tram|subway|metro|streetcar|shuttle|taxi|cab|tube"""),
    (Tag.IF, "hedge", "if i|i'm|i've|memory|my"),
    (Tag.IF, None, "if|alternatively, in case, in that case"),
    (Tag.IF, "should", "should you"),
    (Tag.CORRECTION, None, """sorry|correction|oops, make that, i mean|meant, no wait, wait no, scratch that, or rather,
        wait ‚? actually, actually ‚? no"""),
    (Tag.ALIAS, None, """/|=|aka, also|locally? known|signed|signposted as, called|named, also called|signed|named,
        which is also? called|signed"""),
    (Tag.AND, None, "and|&|+"),
    (Tag.OR, None, "or"),
    (Tag.THEN, None, "then|but|so|finally|afterwards|;|instead, after that|which, from there|here, followed by"),
    (Tag.THEN, "where", "where"),
    (Tag.COMMA, None, "‚|·|•"),
    (Tag.PAUSE, None, ":|-|--|—|¦"),
    (Tag.ARROW, None, "->|-->|=>|→|➜|➔|➝|⟶|⇨|➞|➤|⇒|›|»|>"),
    (Tag.ARROW, "emoji", "➡"),
    (Tag.OPEN, None, "("),
    (Tag.CLOSE, None, ")"),
    (Tag.STOP, None, ".|!"),
    (Tag.STOP, "question", "¿"),
    (Tag.NOISE, None, """don't|not miss|forget, do not miss|forget, make sure|certain, be sure to,
        want|need|have|going to, right there|here|away|now|where|next|beside|behind|outside|by|under|through|out,
        right in|about|around|across, right along|down|up|past|over|into the, back of,
        right up to, right ‚ so,
        sharp|gentle|slight|tight left|right bend|curve, all|that's|you're right, you are right, turn-by-turn,
        turn by turn, one way, one-way, two-way, left-hand|right-hand, take care|note, on foot, by car|bike,
        drive safely, if needed|necessary|possible, the right way, north|south|east|west side of,
        right on through|past|over, you might|may need|have|want to, not far|long, no more than, keep an eye,
        keep in mind, a|the short|quick|long walk|drive, all the way, on the|your way, of course, no turn|turns,
        parking lot|garage|area|structure, car park, next stop, without delay|stopping|turning, up ahead,
        down the road|street|block|hill, up the road|street|block|hill, move|get|shift|work over? left|right,
        in order to, at least|about|roughly|all, as well, what should|must|may|might be, what i think|believe is,
        can|may|might|often back up, something like, you're|are|be back, you|you'll want to,
        this|that left|right turn, turn|turning? left or|and right"""),
]  # fmt: skip

_LANES = """in|into|to|use|from|stay|keep|take|using the? far?
    left|right|left-hand|right-hand|leftmost|rightmost|middle|center 2|3|two|three|turn? lane|lanes|pavement|sidewalk"""

# Words that carry nothing and can be no part of a lower-case name.
FILLERS = word_set(
    """a an the you you'll youll you're you've your yours i i'm i'd i'll we we'll my our its this these those there
    here will would can may must should do does did be been being of about approximately approx roughly almost nearly
    just only also still again now soon shortly immediately very well little bit few some another more further farther
    quick quickly short long while when once upon get got come off out ahead way side hand next first last final other
    same both either each all any than too much please simply directly carefully briefly eventually probably maybe
    perhaps likely believe think okay ok yes sure step steps destination arrived one ones what how why who them they
    he she his her us me minutes minute min mins hour hours seconds block blocks mile miles lane lanes uphill downhill
    uptown crosstown slowly generally basically actually couple several ways distance total stop wait mostly want
    somewhere halfway pull done enjoy x inland seaward gently let gonna wanna later
    afterward meanwhile initially lastly luckily honestly immediate"""
)
# Capitalised inside a sentence, these belong to a name: High Cross, Park Avenue, Memorial Drive.
NAME_WORDS = word_set(
    """approach end cross crossing park drive walk head bear run fork branch light lights corner junction interchange
    pass round mile lane way hook spot signal split bike cycle back sharp hard cut beyond long little short first last
    ramp note well one may roundabout via side lanes"""
)


def _expand(phrases: str) -> list[tuple[str, ...]]:
    unescape = {"‚": ",", "¦": "|", "¿": "?"}
    found = []
    for phrase in phrases.split(","):
        slots = [[*slot.rstrip("?").split("|"), *[""] * slot.endswith("?")] for slot in phrase.split()]
        found += [tuple(unescape.get(word, word) for word in words if word) for words in product(*slots)]
    return found


def _headings() -> list[tuple[Tag, Any, str]]:
    rules: list[tuple[Tag, Any, str]] = []
    for index, word in enumerate(COMPASS):
        forms = [word, f"{word}bound", f"{word}ward", f"{word}wards", f"{word}erly"]
        if index % 2:
            first, second = word[:5], word[5:]
            forms += [
                f"{first}-{second}",
                f"{first} {second}",
                f"{first}-{word}",
                f"{second}-{word}",
                first[0] + second[0],
            ]
        else:
            forms += [word[0], f"{word[0]}b"]
        rules.append((Tag.HEADING, 45.0 * index, ",".join(forms)))
    return rules


def _tables() -> tuple[dict[str, tuple[Tag, Any]], dict[tuple[str, str], list[tuple[list[str], Tag, Any]]]]:
    words: dict[str, tuple[Tag, Any]] = {}
    phrases = defaultdict(list)
    for tag, value, rule in (*_RULES, *_headings(), (Tag.NOISE, None, _LANES)):
        for phrase in _expand(rule):
            if len(phrase) == 1:
                words.setdefault(phrase[0], (tag, value))
            else:
                phrases[phrase[0], phrase[1]].append((list(phrase), tag, value))
    return words, {key: sorted(found, key=lambda entry: -len(entry[0])) for key, found in phrases.items()}


WORDS, PHRASES = _tables()  # phrases are by their first two words, longest first
