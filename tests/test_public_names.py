import re
import tomllib
from pathlib import Path

import sandbox


def test_the_manual_lists_exactly_the_public_names_and_each_can_be_imported():
    page = (Path(__file__).parents[1] / "docs" / "python.md").read_text(encoding="utf-8")
    listed = re.findall(r"`(\w+)`", "".join(re.findall(r"^\| \[.*", page, re.MULTILINE)))
    assert sorted(listed) == sandbox.__all__
    assert [getattr(sandbox, name).__name__ for name in listed] == listed


def test_type_checkers_are_shown_the_same_names_and_the_version_is_the_packages():
    shown = re.findall(r"from sandbox\.([\w.]+) import (\w+) as \2", Path(sandbox.__file__).read_text(encoding="utf-8"))
    assert {name: module for module, name in shown} == sandbox._PUBLIC
    project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    assert sandbox.__version__ == project["version"]
