"""Seeded text that is nearly directions, for the property tests and the fuzzer."""

from tests.parse.steps.notation import CORPUS

TEXTS = [text for _, _, text, _ in CORPUS]
WORDS = sorted({word for text in TEXTS for word in text.split()})
ODDITIES = [
    *"*_`#|()[]{}<>.,;:-–—/\\\"'’&→⬅\n\r\t\0\x1b\u00a0\u200b\u202e\ufeff\ud800İßﬁ½²٣北🚗\u0301",
    *("**", "\n\n", "\n1. ", "\n   - ", "\n## ", "```", "<think>", "</think>", "</s>", "1e999", "0 m", "1/0 mile"),
    *("0th", "9" * 30, "99999999999 blocks", "the 300th exit", "the 99999999999th left", "-5 km", "exit", "nan km"),
]


def noise(rng, words=WORDS):
    """A salad of words, a run of phrasings, or such a run with damage done to it."""
    kind = rng.random()
    if kind < 0.35:
        return " ".join(rng.choice(ODDITIES if rng.random() < 0.15 else words) for _ in range(rng.randint(1, 40)))
    text = rng.choice((" ", "\n", "\n\n", ", then ", "\n- ")).join(rng.choices(TEXTS, k=rng.randint(1, 6)))
    return text if kind < 0.5 else damaged(text, rng, words)


def damaged(text, rng, words=WORDS):
    for _ in range(rng.randint(1, 6)):
        at = rng.randint(0, len(text))
        put = rng.choice(("", rng.choice(ODDITIES), f" {rng.choice(ODDITIES)} ", f" {rng.choice(words)} "))
        text = text[:at] + put + text[at + rng.choice((0, 0, 1, 8)) :]
    return text
