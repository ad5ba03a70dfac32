import random

from routeval.app.intake import Intake
from routeval.scenarios.catalog import Catalog
from tests.transcripts.mutations import check_item, mutated, sound_files


def test_damaged_files_give_transcripts_or_errors_and_never_a_crash(workspace):
    rng, catalog, kinds = random.Random(0), Catalog(workspace.prompts), set()
    for suffix, data in sound_files(workspace.root / "sound") * 10:
        (path := workspace.root / f"damaged{suffix}").write_bytes(mutated(data, rng))
        for item in Intake([path], catalog):
            check_item(item)
            kinds.add(type(item).__name__)

    assert kinds == {"Transcript", "Unreadable"}
