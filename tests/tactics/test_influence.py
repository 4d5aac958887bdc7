import math

import numpy as np
import pytest

import sandbox

SHARES = {
    "halving": lambda distance, reach, sight: 0.5**distance,
    "linear": lambda distance, reach, sight: 1 - distance / sight,
    "quadratic": lambda distance, reach, sight: (1 - distance / sight) ** 2,
    "plateau": lambda distance, reach, sight: np.interp(distance, (reach + 0.5, sight), (1, 0)),
}


@pytest.mark.parametrize("falloff", SHARES)
def test_the_map_is_the_sum_of_each_units_influence(falloff):
    random = np.random.default_rng(1)
    # Some stand off the map, and still reach onto it.
    places, strengths = random.uniform(-4, 34, (25, 2)), random.uniform(-500, 500, 25)
    ranges, sights = random.integers(1, 6, 25), random.integers(7, 12, 25)
    expected = np.zeros((20, 30))
    for place, strength, reach, sight in zip(np.floor(places), strengths, ranges, sights, strict=True):
        for y, x in np.ndindex(expected.shape):
            if (distance := math.dist(place, (x, y))) <= sight:
                expected[y, x] += strength * SHARES[falloff](distance, reach, sight)
    assert sandbox.influence_map((20, 30), places, strengths, ranges, sights, falloff) == pytest.approx(
        expected, abs=0.01
    )


def test_strengths_match_the_worked_figures():
    assert sandbox.unit_strength(7000, 120) == 8400
    assert sandbox.flock_strength([700], [100], sew=1) == sandbox.unit_strength(700, 100)
    assert sandbox.flock_strength([700] * 30, [100] * 30, sew=30) == 30 * sandbox.unit_strength(700, 100)


def test_a_cell_costs_between_one_over_e_and_e():
    costs = sandbox.cell_costs([-1e9, 820, 1000, 1090, 1e9], strength=1000)
    assert costs == pytest.approx([1 / math.e, 1 / math.e, 1, math.sqrt(math.e), math.e])


def test_a_falloff_that_gives_nan_is_refused():
    with pytest.raises(sandbox.SandboxError, match="finite"):
        sandbox.influence_map((3, 3), [(1, 1)], 1, 1, 3, lambda distance, *_: distance * math.nan)


@pytest.mark.parametrize("positions", [[(1, math.nan)], [(1, math.inf)], np.ones((4, 3)), np.ones((2, 5))])
def test_positions_that_are_not_finite_rows_of_two_are_refused(positions):
    with pytest.raises(sandbox.SandboxError, match="positions"):
        sandbox.influence_map((9, 9), positions, 5, 2, 4)
    with pytest.raises(sandbox.SandboxError, match="positions"):
        sandbox.steer(positions, (1, 0), (1, 0))


def test_narrow_integers_do_not_wrap_round():
    hp, damage = np.array([700] * 60, np.int16), np.array([100] * 60, np.int16)
    assert sandbox.unit_strength(hp, damage).tolist() == [700] * 60
    assert sandbox.flock_strength(hp, damage, 60) == 700 * 60
    assert sandbox.cell_costs(np.ones((1, 1), "u1"), 5, 2) == pytest.approx(1 / math.e)


def test_a_long_range_is_felt_all_the_way():
    zeta = sandbox.influence_map((3, 130), [(0, 1)], 5, 100, 110)
    assert zeta[1] == pytest.approx(5 * np.interp(np.arange(130), (100.5, 110), (1, 0)), abs=1e-5)
