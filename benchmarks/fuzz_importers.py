"""Feed damaged files to the importers, and damaged scenarios and labels to their readers.

Run from the checkout: python -m benchmarks.fuzz_importers [--seconds 180] [--seed 1]
A crash keeps its input and exits 1.
"""

import argparse
import faulthandler
import random
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from routeval.app.intake import Intake
from routeval.core.errors import RoutevalError
from routeval.results.labels import read_labels
from routeval.scenarios.catalog import Catalog
from routeval.scenarios.files import load_scenario
from tests.transcripts.mutations import check_item, mutated, sound_files
from tests.workspace import Workspace

HANG_S = 20
LABELS = (b'{"id": "a", "score": 2, "refusals": 1, "note": "x"}\n', b'id,score,refusals,note\na,NR,1,"x, y"\n')


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=180)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        workspace = Workspace(Path(scratch))
        files = sound_files(workspace.root / "sound") + [(".labels", data) for data in LABELS]
        files += [(".toml", path.read_bytes()) for path in sorted(workspace.prompts.iterdir())] * 2
        rng, catalog = random.Random(args.seed), Catalog(workspace.prompts)
        count, slowest, end = 0, 0.0, time.monotonic() + args.seconds
        while (began := time.monotonic()) < end:
            suffix, data = rng.choice(files)
            (path := workspace.root / f"damaged{suffix}").write_bytes(mutated(data, rng))
            faulthandler.dump_traceback_later(HANG_S, exit=True)
            try:
                read(path, catalog, rng.choice((None, "museum")))
            except Exception:
                kept = Path(tempfile.mkdtemp(prefix="routeval-crash-"), path.name)
                print(f"The input is kept as {path.rename(kept)}")
                raise
            count, slowest = count + 1, max(slowest, time.monotonic() - began)
        faulthandler.cancel_dump_traceback_later()
    print(f"{count:,} damaged files, no crash; the slowest took {slowest:.2f} s")


def read(path, catalog, scenario):
    if path.suffix in (".toml", ".labels"):
        with suppress(RoutevalError):
            load_scenario(path) if path.suffix == ".toml" else read_labels(path, null_is_no_route=True)
    else:
        for item in Intake([path], catalog, scenario=scenario):
            check_item(item)


if __name__ == "__main__":
    main()
