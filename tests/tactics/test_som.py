import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sandbox
from sandbox.tactics.objectives import PaperObjective, every_group, rate, relative_quality
from sandbox.tactics.selection import Limits
from sandbox.tactics.sharing import share
from sandbox.tactics.som import SomSettings, _steps_around, apportion, organise, random_mixes, trained

seeded = settings(derandomize=True, max_examples=30, deadline=None)
seeds = st.integers(0, 10**6)


def any_objective(random, types):
    return PaperObjective(random.choice([0, 0.5, 1, 1.5], (2, types, types)))


@seeded
@given(seeds)
def test_the_objective_is_equations_1_and_2_worked_unit_by_unit(seed):
    random = np.random.default_rng(seed)
    objective = any_objective(random, 4)
    ours, theirs = random.integers(4, size=7), random.integers(4, size=5)

    def f(group, enemy):
        return sum(max(sum(attack[unit, e] for e in enemy) for attack in objective.multipliers) for unit in group)

    counts = [np.bincount(side, minlength=4).astype(float) for side in (ours, theirs)]
    assert rate(objective, *counts) == pytest.approx(f(theirs, ours) - f(ours, theirs))


def test_relative_quality_is_equation_3():
    assert relative_quality(np.array([-50.0, 25, 100]), -50).tolist() == [1, 0.5, 0]


def test_enumeration_lists_every_group_once():
    groups = every_group(4, 6)
    assert len(np.unique(groups, axis=0)) == len(groups) == math.comb(9, 3)
    assert (groups.sum(axis=1) == 6).all()


@seeded
@given(seeds, st.integers(1, 500))
def test_apportioned_groups_have_the_right_size_and_shares(seed, size):
    mixes = random_mixes(np.random.default_rng(seed), (20, 9))
    groups = apportion(mixes, size)
    assert (groups.sum(axis=1) == size).all()
    assert (np.abs(groups - size * mixes) < 1).all()


def test_the_neighbourhood_is_a_gaussian_that_wraps_round_the_torus():
    steps = _steps_around(np.array([0]), 8, 1.0).reshape(8, 8)
    assert steps[0].tolist() == [10, 6, 1, 0, 0, 0, 1, 6]
    assert steps[7, 7] == math.floor(10 / math.e)


def test_nodes_stay_mixes_of_the_allowed_types():
    random = np.random.default_rng(1)
    nodes = trained(organise(any_objective(random, 5), np.eye(5)[None], SomSettings(4, 40), random, [1, 3, 4]))
    assert np.allclose(nodes.sum(axis=-1), 1)
    assert (nodes >= 0).all()
    assert not nodes[..., [0, 2]].any()


def test_one_seed_gives_one_map():
    objective = any_objective(np.random.default_rng(2), 4)
    first, again, other = (sandbox.train_som(objective, np.eye(4), seed=s, side=3, iterations=9) for s in (1, 1, 2))
    assert np.array_equal(first.mixes, again.mixes)
    assert not np.array_equal(first.mixes, other.mixes)


@pytest.mark.parametrize("objective", [lambda ours, theirs: 1.0, lambda ours, theirs: ours[:, 0] * np.nan])
def test_an_objective_that_misbehaves_is_named_as_the_cause(objective):
    with pytest.raises(sandbox.SandboxError, match="one number"):
        sandbox.train_som(objective, np.eye(3))


@seeded
@given(seeds, st.integers(1, 30), st.floats(0, 3000))
def test_a_filled_group_keeps_every_limit_and_has_no_room_left(seed, size, budget):
    random = np.random.default_rng(seed)
    limits = Limits(random.choice([0, 1, 4, np.inf], 6), random.choice([0, 50, 175.5, 550], 6), size, budget)
    for group in limits.fill(random_mixes(random, (10, 6)) * random.integers(2, size=(10, 6))):
        assert (group == group.round()).all() and (group >= 0).all() and (group <= limits.stock).all()
        assert group.sum() <= size and group @ limits.costs <= budget + 1e-6
        fits = (group < limits.stock) & (group @ limits.costs + limits.costs <= budget)
        assert group.sum() == size or not fits.any()


@seeded
@given(seeds, st.booleans())
def test_sharing_gives_out_exactly_the_army(seed, concentrate):
    random = np.random.default_rng(seed)
    army, enemies = random.integers(0, 9, 4) * 1.0, random.integers(1, 5, (3, 4)) * 1.0
    groups = share(any_objective(random, 4), army, enemies, concentrate=concentrate)
    assert (groups >= 0).all()
    assert groups.sum(axis=0).tolist() == army.tolist()


def test_an_army_too_small_for_two_enemies_beats_one_of_them():
    def outnumber(ours, theirs):
        return np.tanh(theirs.sum(axis=1) - ours.sum(axis=1))

    groups = share(outnumber, np.array([12.0]), np.array([[10.0], [10.0]]), concentrate=True)
    assert sorted(groups.ravel()) == [0, 12]
