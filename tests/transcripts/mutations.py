"""Sound files with something changed, for the fuzz test and for `benchmarks/fuzz_importers.py`."""

import json

from tests.transcripts.writers import WRITERS

ODD_VALUES = (None, True, 0, -1, 1e400, "", "x", "\ud800", "assistant", [], [None], [[]], ["x"], {}, {"type": "text"})
ODD_BYTES = (b"", b"\0", b"\n", b'"', b",", b"{", b"[", b"]", b"}", b"\\", b"\xff", b"\xef\xbb\xbf", b"User:", b"\r")


def sound_files(folder):
    """The suffix and content of every file that the writers make."""
    for name, (write, chats) in WRITERS.items():
        (folder / name).mkdir(parents=True)
        write(folder / name, chats)
    return [(path.suffix, path.read_bytes()) for path in sorted(folder.rglob("*")) if path.is_file()]


def mutated(data, rng):
    if rng.random() < 0.6 and data[:1] in (b"{", b"["):
        lines = data.splitlines() if b"\n " not in data else [data]
        return "\n".join(json.dumps(_reshaped(json.loads(line), rng)) for line in lines).encode()
    for _ in range(rng.randint(1, 4)):
        at = rng.randrange(len(data) + 1)
        data = data[:at] + rng.choice((*ODD_BYTES, rng.randbytes(1))) + data[at + rng.choice((0, 1, 1, 20, 10_000)) :]
    return data


def _reshaped(value, rng):
    if rng.random() < 0.04:
        return rng.choice(ODD_VALUES)
    if isinstance(value, dict):
        return {key: _reshaped(item, rng) for key, item in value.items() if rng.random() > 0.03}
    return [_reshaped(item, rng) for item in value] if isinstance(value, list) else value


def check_item(item):
    """What every reader promises, whatever it was given."""
    assert all(isinstance(text, str) for text in (item.id, item.scenario, item.model))
    assert all(isinstance(message.content, str) for message in getattr(item, "messages", ()))
