import re
from pathlib import Path

import sandbox


def test_the_manual_lists_exactly_the_public_names_and_each_can_be_imported():
    page = (Path(__file__).parents[1] / "docs" / "python.md").read_text(encoding="utf-8")
    listed = re.findall(r"`(\w+)`", "".join(re.findall(r"^\| \[.*", page, re.MULTILINE)))
    assert sorted(listed) == sandbox.__all__
    assert [getattr(sandbox, name).__name__ for name in listed] == listed
