import json

import pytest


def answer(cli, line):
    result = cli("counter", *line.split(), "--json")
    assert result.code == 0, result.err
    return json.loads(result.out)


@pytest.mark.parametrize(
    ("line", "group"),
    [
        ("horseman=7 swordman=3 --roster balanced", {"swordman": 10}),
        ("Archer=7 horseman=3 --roster balanced", {"horseman": 10}),
        ("swordman=4 --roster balanced --size 9", {"archer": 9}),
        ("swordman=4 --roster balanced --budget 1000", {"archer": 6}),
        (
            "swordman=4 --roster balanced --have archer=1 --have horseman=5 --have swordman=3",
            {"archer": 1, "swordman": 3},
        ),
        ("airship=2 --tech-level 1", {"archer": 2}),
        ("archer=3 --have daemon=9 --have defense_tower=2", {"daemon": 3}),
    ],
)
def test_the_group_follows_the_enemy_and_the_limits(cli, line, group):
    assert answer(cli, line)["group"] == group


def test_it_says_when_nothing_can_hit_the_enemy(cli):
    result = answer(cli, "airship=3 --have swordman=20")
    assert (result["group"], result["reason"]) == ({}, "Nothing available can hit this enemy.")
    assert "buys nothing" in cli("counter", "archer=1", "--budget", "5").out


def test_an_answer_in_the_air_comes_with_one_on_the_ground(cli):
    lines = cli("counter", "swordman=10").out.splitlines()
    assert lines[0] == "10 × ornithopter (cost 2500)"
    assert "none of them can hit it" in lines[1]
    assert lines[3].startswith("On the ground: 10 ")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("archr=3", "did you mean 'archer'"),
        ("archer=0", "enemy's size"),
        ("archer=3 --size 0", "size must be"),
        ("archer=3 --budget nan", "budget must be"),
        ("archer=3 --tech-level 4", "which has 1, 2, 3"),
        ("archer=3 --model papr", "did you mean 'paper'"),
    ],
)
def test_bad_input_is_named(cli, line, message):
    result = cli("counter", *line.split())
    assert (result.code, result.out) == (2, "")
    assert message in result.err


def test_a_plug_in_gives_an_objective_its_name(cli, tmp_path, monkeypatch):
    from sandbox.advisers.counters.models import OBJECTIVES

    monkeypatch.setitem(OBJECTIVES, "slowest", None)
    plugin = tmp_path / "mine.py"
    plugin.write_text(
        "import sandbox\n"
        "sandbox.register_objective('slowest', lambda r: lambda ours, _: ours @ [u.speed for u in r.units])\n"
    )
    line = "archer=2 --roster balanced --have horseman=5 --have swordman=5 --model slowest --json"
    assert json.loads(cli("counter", *line.split(), "--plugin", plugin).out)["group"] == {"swordman": 2}


def test_a_trained_som_is_used_in_place_of_the_shipped_one(cli):
    from sandbox import Counters

    assert cli("train", "som", "--roster", "balanced", "--set", "side=3", "--set", "iterations=20").code == 0
    assert Counters("balanced").lattices[1].shape == (3, 3, 4)
