import numpy as np
import pytest

from sandbox.content import open_scenario
from sandbox.lab.experiments import e3, e4, e5, e6, factorial
from sandbox.lab.findings import Bench, Plot
from sandbox.lab.plotting import render

BENCH = Bench(games=4, seed=77, jobs=1)


def test_a_main_effect_is_found_only_where_there_is_one():
    noise = np.random.default_rng(1)
    rows = [design._asdict() | {"y": 2 * (design.units == 30) + noise.normal()} for design in factorial.DESIGNS * 8]
    effects = {effect.factor: effect for effect in factorial.Study.of(rows, "y").main}
    assert len(set(factorial.DESIGNS)) == 32
    assert [factor for factor, effect in effects.items() if effect.p < 0.001] == ["units"]
    assert effects["units"].means == pytest.approx([0, 2], abs=0.3)


def test_an_interaction_is_found_where_neither_factor_has_an_effect_alone():
    noise = np.random.default_rng(1)
    rows = [
        design._asdict() | {"y": 2 * ((design.side == 16) == (design.units == 30)) + noise.normal()}
        for design in factorial.DESIGNS * 8
    ]
    study = factorial.Study.of(rows, "y")
    [found] = [effect for effect in study.main + study.interactions if effect.p < 0.001]
    assert (found.factor, found.means) == ("side × units", pytest.approx([0, 2], abs=0.3))


@pytest.mark.parametrize(("experiment", "needed"), [(e3, e3.TABLE_VI), (e5, [e5.TRAINED])])
def test_the_trainings_reproduce_their_claims(experiment, needed, monkeypatch):
    # The few quick designs that give every effect two sides to compare.
    small, large = factorial.LEVELS
    quick = [small._replace(**{key: getattr(large, key)}) for key in ("side", "units", "patterns", "attackers")]
    monkeypatch.setattr(experiment, "DESIGNS", list(dict.fromkeys([*needed, small, *quick])))
    monkeypatch.setattr(e5, "TECH_LEVELS", (3,))
    found = experiment.run(BENCH)
    assert [claim.reason for claim in found.claims] == ["", ""]
    assert all(render(plot, "svg") for plot in found.exhibits if isinstance(plot, Plot))


def test_experiment_4_meets_every_test_enemy_equally_often():
    faction = factorial.Faction.of("glest", 3)
    for kind, enemies in zip(e4.KINDS, (9, 36), strict=True):
        pairs = [e4.pairing(faction, kind, seed) for seed in range(5, 5 + e4.SAMPLES)]
        assert (
            np.unique([str(theirs) for _, theirs in pairs], return_counts=True)[1].tolist() == [360 / enemies] * enemies
        )
        assert {sum(group.values()) for pair in pairs for group in pair} == {10}


def test_experiment_4_finds_a_positive_correlation():
    found = e4.run(Bench(games=12, jobs=1))
    assert found.claims[0].measured.value > 0.2 and len(found.rows) == 24


def test_experiment_6_is_won_with_the_soms_groups_and_lost_with_them_swapped():
    scenario = open_scenario(e6.SCENARIO)
    assert e6.som_groups(scenario, 5) == [group.units for group in scenario.groups[:2]]
    found = e6.run(BENCH)
    assert [row["won"] for row in found.rows[:8]] == [True] * 4 + [False] * 4
    assert not any(row["towers_attacked"] for row in found.rows)
