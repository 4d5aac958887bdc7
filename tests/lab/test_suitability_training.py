import json
from dataclasses import replace

import numpy as np
import pytest

import sandbox
from sandbox.advisers.suitability.nets import load_net, own_net_path
from sandbox.content import load_roster, open_scenario
from sandbox.content.scenario import Scenario
from sandbox.content.terrain import Terrain
from sandbox.lab.experiments import p2
from sandbox.lab.suitability.fitting import fit, split_by_game, validate
from sandbox.lab.suitability.games import Samples, Tally, defend, gather, kills_per_death
from sandbox.tactics.errors import SandboxError


def test_kills_and_deaths_are_pooled_before_dividing():
    assert kills_per_death([Tally(10, 0, 0), Tally(2, 4, 1)]) == 3


def test_each_kill_and_death_of_a_defender_gives_one_sample():
    scenario = replace(open_scenario("flag_gate"), seconds=29)
    kills, deaths, _ = defend(scenario, 1, "random")
    samples = gather(scenario, 1, "paper")
    assert kills > 0 < deaths and np.bincount(samples.labels).tolist() == [deaths, kills]
    assert samples.inputs[:, 18] == pytest.approx(np.hypot(*(samples.marks[:, :2] - (76.5, 25.5)).T), abs=3.5)


def test_a_net_finds_a_rule_in_games_that_it_has_not_seen_and_a_constant_guess_does_not():
    inputs = np.random.default_rng(0).normal(size=(20, 50, 7))
    games = [Samples(rows, (rows[:, 0] * rows[:, 1] > 0).astype(int), rows[:, :3]) for rows in inputs]
    training, validation = split_by_game(games)
    assert (len(training), len(validation)) == (14, 6) and not set(map(id, training)) & set(map(id, validation))
    net, constant = validate(fit("sight", training, 0), training, validation)
    assert net.accuracy > 0.9 and constant.auc == 0.5 and constant.log_loss == pytest.approx(np.log(2), abs=0.02)


def test_the_command_trains_on_an_ordinary_map_and_saves_where_the_window_looks(cli):
    small = ("--set", "samples=100", "--set", "nets=2", "--set", "trials=1", "--jobs", 1)
    found = json.loads(cli("train", "suitability", "forest", *small, "--json").out)
    assert found["file"] == str(own_net_path(open_scenario("forest"), "battle"))
    assert found["training_samples"] > found["validation_samples"] > 0 and found["constant_guess"]["auc"] == 0.5
    assert load_net(found["file"], "battle").recipe["validation"] == found["validation"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("forest", "--set", "inputs=paper"), "use battle"),
        (("forest", "flag_gate"), "line_of_sight"),
        (("forest", "--set", "sample=9"), "did you mean 'samples'"),
        (("forest", "-o", "net.txt"), ".npz"),
    ],
)
def test_a_training_that_cannot_work_is_refused_at_once(cli, arguments, words):
    result = cli("train", "suitability", *arguments)
    assert result.code == 2 and words in result.err


def test_a_map_with_nothing_to_learn_from_says_so():
    with pytest.raises(SandboxError, match="too small"):
        sandbox.train_suitability(Scenario(Terrain(np.zeros((12, 12), np.uint8)), load_roster("glest")), jobs=1)
    with pytest.raises(SandboxError, match="too few kills or deaths"):
        sandbox.train_suitability(replace(open_scenario("flag_gate"), seconds=1), jobs=1)


def test_posts_by_the_map_beat_random_ones_in_battles_on_a_map_left_out_of_training():
    canyon = open_scenario("canyon")
    best, random = (kills_per_death([defend(canyon, seed, how) for seed in range(20)]) for how in ("best", "random"))
    assert best > 1.3 * random


def test_reproduce_measures_both_claims_and_prints_the_other_commanders(cli, monkeypatch):
    monkeypatch.setattr(p2, "OTHERS", ())
    found = json.loads(cli("reproduce", "p2", "--games", 2, "--jobs", 1, "--json").out)
    random, learned = found["claims"]
    assert (random["id"], learned["id"]) == ("p2.random", "p2.learned")
    assert learned["measured"] > 3 * random["measured"] > 0
    ((_, games, at_random, *others),) = found["tables"][0]["rows"]
    assert games == 2 and at_random.startswith(f"{random['measured']:.2f} (") and len(others) == 5
