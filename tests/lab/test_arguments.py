"""The laboratory's public calls, and plug-ins, given what they do not expect."""

import numpy as np
import pytest

import sandbox

WRONG = {
    "scenario": [None, 3, b"e2", ["e2"]],
    "seed": [-1, 1.5, "3", None, True, 2**70],
    "games": [0, 2.5, "2", None, float("nan"), 10**9],
    "jobs": [0, -1, "2", 1.5],
    "watch": [None, "loud"],
}
ONLY = {
    "run": {"settings": [3, "sew=4", [("sew", 4)], {1: 2}]},
    "sweep": {"vary": [3, "sew", ["sew"], {1: [2]}, {"sew": {"a": 1}}], "output": [3, b"a.csv"], "scheduler": [3]},
}


@pytest.mark.parametrize("call", ONLY)
def test_a_wrong_argument_is_named(duel, call):
    good = {"scenario": duel, "games": 1} | ({"vary": {}} if call == "sweep" else {})
    for name, values in (WRONG | ONLY[call]).items():
        for value in values:
            with pytest.raises(sandbox.SandboxError, match=name):
                getattr(sandbox, call)(**good | {name: value})


@pytest.mark.parametrize("value", [None, [4], {"a": 1}, object(), float("nan"), 10**400, b"4", np.zeros(2)])
def test_a_wrong_value_of_any_key_is_refused(duel, value):
    for key in ("sew", "seconds", "rules.income", "group.red.sew", "group.red.units.archer", "commander.1.kind"):
        if (key, value is None) != ("commander.1.kind", True):  # None is no commander.
            with pytest.raises(sandbox.SandboxError):
                sandbox.run(duel, settings={key: value})


@pytest.mark.parametrize(
    ("given", "swept"),
    [
        ("48", [48]),
        (48, [48]),
        (np.array([4, 8]), [4, 8]),
        (iter([4.5]), [4.5]),
        (range(4, 6), [4, 5]),
        ({8, 4}, [4, 8]),
    ],
)
def test_a_sweep_takes_one_value_or_several(duel, given, swept):
    rows = sandbox.sweep(duel, {"sew": given, "seconds": 1}, games=np.int64(1), seed=3.0, jobs=1)
    assert [(row["sew"], row["seed"]) for row in rows] == [(sew, 3) for sew in swept]


@pytest.mark.parametrize(
    ("old", "new", "change", "words"),
    [
        ("world.tick % 100", "world.tock", "commander.1.kind=wanderer", "mine.py: line 12: AttributeError"),
        ("spec.team,", "spec.side,", "commander.1.kind=wanderer", "mine.py: line 9: AttributeError"),
        ("def decide", "def think", "commander.1.kind=wanderer", "`decide(world)`"),
        ("/ sight", "/ sihgt", "falloff=bell", "sihgt"),
        ("class Wanderer:", "class Wanderer", "sew=1", "line 7"),
    ],
)
def test_a_plug_in_that_fails_gets_a_message_and_no_traceback(cli, duel, plugin, old, new, change, words):
    plugin.write_text(plugin.read_text().replace(old, new))
    result = cli("run", duel, "--plugin", plugin, "--set", change)
    assert (result.code, result.out) == (2, "")
    assert words in result.err


def test_a_sweep_says_so_when_its_games_are_alike(cli, duel, tmp_path, caplog):
    vary = "--vary", "seconds=0.5,90", "--jobs", 1
    result = cli("sweep", duel, *vary, "--games", 4, "-o", tmp_path / "rows.csv")
    assert "With time_limit=0.5, all 4 games ended alike" in caplog.text
    assert result.out.count("4, all alike") == 1
    caplog.clear()
    sandbox.sweep(duel, {}, games=4, jobs=1)
    assert not caplog.text
