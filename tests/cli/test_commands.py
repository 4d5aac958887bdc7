import json
import re
from pathlib import Path

import pytest
from typer.main import get_command

from sandbox.cli.entry import application

MANUAL = (Path(__file__).parents[2] / "docs" / "commands.md").read_text(encoding="utf-8")
FLAG = r"(?<![\w-])--?[a-z][\w-]*"


def names_in(group, prefix=""):
    for name, command in group.commands.items():
        yield from names_in(command, f"{name} ") if hasattr(command, "commands") else [prefix + name]


COMMANDS = list(names_in(get_command(application())))
BAD_INPUT = {
    "open": ["absent.toml", "e2 --row 1", "e2 --seed -1", "notes.csv"],
    "list": ["extra"],
    "run": [
        "",
        "e2 --trace talks.py",
        "e2 --games 0",
        "e2 --swap",
        "e2 --set unit.archer.ph=1",
        "e2 --set sow=1",
        "e2 --trace no/t.csv",
        "e2 --plugin fails.py",
        "e2 --plugin lame.py",
    ],
    "replay": ["absent", "notes.csv", ".", "absent* -o m.csv", "notes.csv -o notes.csv", "notes.csv --scenario absent"],
    "balance": [
        "--roster absent",
        "--vary unit.elf.hp=1,2",
        "--vary sew=1,2",
        "--set unit.archer.hp=-1",
        "-o notes.csv",
    ],
    "shot": ["e2 -o a.png --size 1x1", "e2 -o a.png --at nan", "absent -o a.png"],
    "map": ["absent", "canyon -o no/map.txt"],
    "counter": ["elf=1", "archer=0", "archer=1 --budget nan"],
    "train som": ["--set side=0", "--roster absent"],
    "train suitability": ["absent", "flag_gate --set samples=x"],
    "reproduce": ["e9", "e6 --games 0", "e6 -o notes.csv", "e6 --markdown notes.csv"],
    "sweep": [f"e2 --games 1 -o {rest}" for rest in ("notes.csv", "no/a.csv", "a.csv --vary sew=1,x", "a.txt")],
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = {"notes.csv": "a,b\n1,2\n", "fails.py": "1 / 0", "talks.py": "print('hello')"}
    files["lame.py"] = "import sandbox\nsandbox.register_falloff('lame', lambda distances: distances)"
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    yield
    from sandbox.tactics.influence import FALLOFFS

    FALLOFFS.pop("lame", None)


def test_the_manual_and_these_tests_have_every_command():
    assert set(re.findall(r"^## ([a-z].*)", MANUAL, re.MULTILINE)) == set(COMMANDS) == set(BAD_INPUT)


@pytest.mark.parametrize("command", COMMANDS)
def test_the_manual_has_exactly_the_flags_of_the_help(cli, command):
    usage = MANUAL.split(f"## {command}\n")[1].split("```")[1]
    shown = re.findall(rf"^  ({FLAG})", cli(*command.split(), "--help").out, re.MULTILINE)
    assert {*re.findall(FLAG, usage), "-h"} == set(shown)


@pytest.mark.parametrize("line", [f"{command} {each}" for command, lines in BAD_INPUT.items() for each in lines])
def test_bad_input_gets_a_message_and_changes_no_file(cli, line):
    before = {path: path.read_bytes() for path in Path().iterdir()}
    result = cli(*line.split())
    assert (result.code, result.out) == (2, "")
    assert re.search(r"^(sandbox|Error): \S", result.err, re.MULTILINE)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.mark.parametrize(
    ("line", "key"),
    [
        ("list", "scenarios"),
        ("map canyon", "blocked"),
        ("run e2 --set seconds=1 --plugin talks.py", "games"),
        ("counter archer=2 --plugin talks.py", "group"),
    ],
)
def test_json_is_one_object_and_nothing_else(cli, line, key):
    assert key in json.loads(cli(*line.split(), "--json").out)
