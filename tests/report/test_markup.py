import re
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from routeval.core.result import Doubt, Finding, TracedStep
from routeval.core.transcript import Message
from routeval.report.markdown import Tag, Text, formatted
from routeval.report.markup import MAX_SHOWN, Quoter, Run, shown_messages
from routeval.report.saved import Answer
from tests.report.saved_run import scored


def answer(text, *spans, **more):
    steps = [TracedStep(span, None, 0, "ok", []) for span in spans]
    return Answer(scored("m", steps=steps, message_index=0, **more), [Message("assistant", text)])


def runs(answer):
    return [part for part in shown_messages(answer)[0].parts if isinstance(part, Run)]


def test_overlapping_spans_cut_the_text_without_losing_any():
    findings, review = [Finding("reversed", "break", "", 0, (2, 99), 0, 0)], [Doubt("unread_text", "", (6, 9))]
    cut = answer("0123456789", (0, 6), (4, 9), findings=findings, review=review)

    assert [(run.text, run.steps, run.severity, run.opens_step, run.doubted) for run in runs(cut)] == [
        ("01", [0], None, True, False),
        ("23", [0], "break", False, False),
        ("45", [0, 1], "break", True, False),
        ("678", [1], "break", False, True),
        ("9", [], "break", False, False),
    ]
    endless = Answer(replace(cut.result, findings=[]), [Message("assistant", "x" * (MAX_SHOWN + 109))])
    assert shown_messages(endless)[0].left_out == 100


@pytest.mark.parametrize(
    ("text", "tags", "words"),
    [
        ("🚗 Go.\r\n\r\n1. «**1** mile on *Oak*»\r\n1. 1 more", "p ol li strong em li", "1 mile on Oak"),
        ("## Oak\n> - Oak\n>   - «Oak \\* `Elm`» Oak", "p blockquote ul li ul li code", "Oak * Elm"),
        ("| a | a |\n|---|---|\n| «Left | Oak» |", "table thead tr th th tbody tr td td", "Left Oak"),
        ("```text\ntext\n  «Left\nright»\n```", "pre br br br", "Left right"),
        ("«[Oak](http://x) ![i](y) <b>&amp;</b> <http://z>»", "p", "[Oak](http://x) ![i](y) <b>&amp;</b> <http://z>"),
        ("| a |\n|---|\n| b | «surplus cell» |", "p", "surplus cell"),
    ],
)
def test_markdown_is_rendered_and_a_span_keeps_its_words(text, tags, words):
    span = text.index("«"), text.index("»") - 1
    marked = answer(re.sub("[«»]", "", text), span)

    html = "".join(part for part in shown_messages(marked)[0].parts if isinstance(part, str))
    assert re.findall(r"<(\w+)", html) == tags.split()
    assert Quoter(marked)(0, span) == words
    assert "".join(run.text for run in runs(marked) if run.steps).replace(" ", "") == words.replace(" ", "")


BITS = [*"*_`~|>#-\\ \t\n\r\0a1é<&[", "**", "\n\n", "1. ", "- ", "```", "|---|", "Oak", "    "]


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(BITS), max_size=40).map("".join))
def test_every_piece_is_a_quotation_in_order_and_every_tag_is_ours(text):
    end = 0
    for piece in formatted(text):
        if isinstance(piece, Tag):
            assert re.fullmatch(r'(</?[a-z]+( class="[a-z]+"| value="\d+")?>)?', piece.html)
        else:
            assert piece.start >= end
            end = piece.start + len(piece.text)
            assert text[piece.start : end].replace("\0", "\ufffd") == piece.text.replace("\0", "\ufffd")
    assert (
        "".join(piece.text for piece in formatted(text) if isinstance(piece, Text)).count("é") == text.count("é")
        or "```" in text
        or "~~~" in text
    )
