"""The steps of docs/languages.md, followed on a copy of the package."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

CHECKOUT = Path(__file__).parents[2]


def test_a_language_is_added_as_the_manual_says_with_no_change_to_the_code(tmp_path):
    for folder in ("routeval", "tests/parse/steps"):
        shutil.copytree(CHECKOUT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("data", "static"))
    manual = (CHECKOUT / "docs" / "languages.md").read_text(encoding="utf-8")
    for name, content in re.findall(r"`(eo/\w+\.toml)`.*?```toml\n(.*?)```", manual, re.DOTALL):
        path = tmp_path / "routeval" / "languages" / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(content, encoding="utf-8")

    command = [sys.executable, "-m", "pytest", "-q", "tests/parse/steps/test_corpus.py", "-k", "[eo"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)

    assert "4 passed" in run.stdout, run.stdout
