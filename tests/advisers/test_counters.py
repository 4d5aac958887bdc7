from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import kendalltau

from sandbox import Counters, load_roster, register_objective
from sandbox.advisers.counters import figures, models
from sandbox.advisers.counters.battles import fight
from sandbox.advisers.counters.training import random_mix
from sandbox.content import shipped
from sandbox.content.model_files import own_models
from sandbox.lab.experiments import e4
from sandbox.lab.experiments.factorial import Faction
from sandbox.tactics.errors import SandboxError
from sandbox.tactics.objectives import every_group, rate
from sandbox.tactics.progress import unwatched
from sandbox.tactics.som import apportion

NAMES = ["ant", "bee", "cat", "dog", "elk"]
PREY = dict(zip(NAMES, NAMES[1:] + NAMES[:1], strict=True))


def cycle_of_five():
    like = load_roster("balanced")["swordman"]
    units = [replace(like, name=n, armor_type=n, attacks=(replace(like.attacks[0], type=n),)) for n in NAMES]
    return replace(load_roster("balanced"), units=tuple(units), damage={name: {PREY[name]: 3.0} for name in NAMES})


def quickly_trained(roster, name, battles=100):
    recipe = models.Recipe(side=4, iterations=30, battles=battles)
    models.save(models.train(roster, name, recipe, unwatched), own_models(), roster, name, recipe)
    return Counters(roster, name)


@pytest.mark.parametrize("name", ["glest", "balanced", "paper", "skirmish", "priced"])
@pytest.mark.parametrize("model", models.MODELS)
def test_the_shipped_models_are_those_of_the_shipped_rosters(name, model):
    assert shipped.is_shipped(models.find(load_roster(name), model) or own_models()), "run rebuild_counters.sh"


def test_the_shipped_battle_model_still_foretells_this_engines_battles():
    counters, faction = Counters("glest", "battle"), Faction.of("glest", 3)
    pairs = [e4.pairing(faction, kind, seed) for kind in e4.KINDS for seed in range(36)]
    ours, theirs = (np.array([figures.to_counts(counters.roster, pair[side]) for pair in pairs]) for side in (0, 1))
    outcomes = [fight(counters.roster, *pair, seed).outcome for seed, pair in enumerate(pairs)]
    assert kendalltau(rate(counters.objective, ours, theirs), outcomes).statistic > 0.72


@pytest.mark.parametrize("model", models.MODELS)
def test_both_models_learn_a_made_up_cycle(model):
    counters = quickly_trained(cycle_of_five(), model, battles=200)
    assert [next(iter(counters.propose({PREY[name]: 10}).group)) for name in NAMES] == NAMES


def test_a_roster_of_free_unarmed_and_untouchable_units_can_be_learned():
    like = load_roster("balanced")["swordman"]
    units = (replace(like, cost=0), replace(like, name="kite", flying=True, attacks=(), cost=0))
    counters = quickly_trained(replace(load_roster("balanced"), units=units), "battle")
    assert counters.enough({"kite": 2}).reason == "Nothing available can hit this enemy."
    assert "cannot hit their kite" in counters.enough({"kite": 2, "swordman": 2}).reason
    with pytest.raises(SandboxError, match="costs nothing"):
        counters.propose({"swordman": 2}, budget=100)


@pytest.mark.parametrize("seed", range(5))
def test_the_papers_answer_from_a_stock_is_the_best_that_enumeration_finds(seed):
    counters, random = Counters("glest"), np.random.default_rng(seed)
    names = counters.roster.names[:9]
    stock, enemy = random.integers(1, 4, 9), random.multinomial(6, np.ones(9) / 9)
    proposal = counters.propose(figures.to_group(names, enemy), have=figures.to_group(names, stock))
    groups = every_group(9, 6)
    best = rate(Faction.of("glest", 3).objective, groups[(groups <= stock).all(axis=1)], enemy.astype(float)).min()
    assert proposal.score == pytest.approx(best)


@pytest.mark.parametrize("towers", [1, 3])
def test_enough_units_for_towers_are_enough(towers):
    counters, enemy = Counters("glest", "battle"), {"defense_tower": towers}
    group = counters.enough(enemy, tech_level=1).group
    assert sum(group.values()) > towers
    assert sum(fight(counters.roster, group, enemy, seed).won for seed in range(10)) >= 8


def test_an_edited_roster_never_gets_the_old_model():
    roster = load_roster("balanced")
    tougher = replace(roster, units=(replace(roster.units[0], hp=1001), *roster.units[1:]))
    repriced = (replace(roster.units[0], cost=1), *roster.units[1:])
    assert models.find(tougher, "battle") is None
    assert models.find(replace(roster, damage={}), "paper") is None
    assert models.find(replace(roster, name="mine", units=repriced), "battle") == models.find(roster, "battle")


@pytest.mark.parametrize("name", ["glest", "balanced", "paper"])
def test_no_shipped_battle_model_is_stale(name):
    assert not Counters(name, "battle").stale, "run rebuild_counters.sh"


def test_proposals_at_equal_cost_win_with_many_types_as_often_as_they_say():
    counters, random = Counters("priced", "battle"), np.random.default_rng(3)
    mixes = [apportion(random_mix(random, len(counters.roster.units), counters.levels[3], 3), 12) for _ in range(50)]
    enemies = [figures.to_group(counters.roster.names, mix) for mix in mixes]
    proposals = [counters.at_equal_cost(enemy) for enemy in enemies]
    assert all(each.cost <= mix @ figures.costs(counters.roster) for each, mix in zip(proposals, mixes, strict=True))
    won = np.mean([fight(counters.roster, p.group, e, 0).won for p, e in zip(proposals, enemies, strict=True)])
    assert won >= 0.86 and np.mean([each.odds.chance for each in proposals]) == pytest.approx(won, abs=0.1)
    assert len({next(iter(each.group)) for each in proposals}) >= 6


def test_predict_knows_numbers_wounds_and_who_can_hit_whom():
    predict, ten = Counters("glest").predict, {"archer": 10}
    assert 0.3 < predict(ten, ten).chance < 0.7
    assert predict(ten, ten, health=0.4).chance < 0.1 and predict(ten, ten, enemy_health=0.4).chance > 0.9
    assert predict({"archer": 400}, {"archer": 200}).chance > 0.9
    assert predict({"swordman": 30}, {"airship": 1})[::2] == (0, 1)
    proposal = Counters("glest", "battle").propose(ten, have=ten, health=0.4)
    assert proposal.odds == predict(ten, ten, health=0.4) and proposal.reason.startswith("Likely to lose")
    with pytest.raises(SandboxError, match="health"):
        predict(ten, ten, health=0)


@pytest.mark.parametrize(
    "edge",
    [
        {"shield": 100},
        {"armor": {"pierce": 7}},
        {"regeneration": 6},
        {"attack": [{"type": "pierce", "damage": 10, "range": 5, "rate": 1, "bonus": {"foot": 15}}]},
    ],
    ids=lambda edge: next(iter(edge)),
)
def test_the_estimates_that_the_nets_are_told_know_each_rule_of_a_roster(edge):
    attack = {"type": "pierce", "damage": 10, "range": 5, "rate": 1}
    plain = {"hp": 100, "speed": 2, "sight": 9, "tags": ["foot"], "attack": [attack]}
    roster = load_roster({"unit": {"plain": plain, "better": plain | edge}})
    sides = np.array([[0.0, 3], [3, 0]])
    ours, theirs = figures.matchups(roster).threat(sides, sides[::-1]).splashed_seconds
    assert 1.2 * ours < theirs and fight(roster, {"better": 3}, {"plain": 3}, 0).won


def test_a_damaged_model_is_named():
    own_models().mkdir(parents=True)
    (own_models() / models.file_name(load_roster("balanced"), "battle")).write_bytes(b"PK")
    with pytest.raises(SandboxError, match=r"battle-\w+\.npz.*damaged"):
        Counters("balanced", "battle")


def test_an_objective_of_ones_own_is_used_by_name_and_trained_once(monkeypatch):
    monkeypatch.setitem(models.OBJECTIVES, "mirror", None)
    register_objective("Mirror", lambda roster: lambda ours, theirs: np.abs(ours - theirs).sum(axis=1))
    counters = Counters("balanced", "mirror")
    assert counters.propose({"archer": 3, "horseman": 4}).group == {"horseman": 4, "archer": 3}
    assert Counters("balanced", "MIRROR").lattices is counters.lattices
