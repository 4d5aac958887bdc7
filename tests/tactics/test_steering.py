import math

import numpy as np
import pytest

from sandbox import SteeringSettings, steer

EAST = (1, 0)


def test_only_neighbours_in_view_and_within_the_spacing_push():
    def first(other, **settings):
        return steer([(0, 0), other], EAST, EAST, SteeringSettings(cohesion_weight=0, **settings))[0]

    assert first((1, 0.5))[1] < 0 < first((1, -0.5))[1]
    assert first((1, 0))[0] < 1
    assert first((-1, 0.5)).tolist() == first((0.5, 1)).tolist() == first((4.1, 0.5)).tolist() == [1, 0]
    assert first((0.5, 1), view_angle=180)[1] < 0


def test_alignment_turns_a_unit_the_way_its_neighbour_heads():
    settings = SteeringSettings(cohesion_weight=0, separation_weight=0, alignment_weight=2)
    assert steer([(0, 0), (2, 0)], [EAST, (0, 1)], EAST, settings)[0] == pytest.approx([4 / 6, 2 / 6])


def test_with_flocking_off_each_follows_its_route():
    routes = [(0, 2), (-3, 4)]
    result = steer([(0, 0), (0.5, 0)], EAST, routes, SteeringSettings(flocking=False))
    assert result == pytest.approx(np.array([(0, 1), (-0.6, 0.8)]))


@pytest.mark.parametrize("seed", range(5))
def test_steering_turns_and_shifts_with_the_flock_and_always_leads_on(seed):
    random = np.random.default_rng(seed)
    places, headings = random.uniform(0, 15, (80, 2)), random.normal(size=(80, 2))
    settings = SteeringSettings(cohesion_weight=10, view_angle=float(random.uniform(20, 360)), alignment_weight=1)
    angle = random.uniform(0, 2 * math.pi)
    turn = np.array([(math.cos(angle), math.sin(angle)), (-math.sin(angle), math.cos(angle))])
    plain = steer(places, headings, EAST, settings)
    assert steer(places @ turn - 500, headings @ turn, turn[0], settings) == pytest.approx(plain @ turn, abs=1e-5)
    assert (plain[:, 0] > 0).all() and (np.hypot(*plain.T) <= 1 + 1e-9).all()


@pytest.mark.parametrize("angle", [10, 60, 90, 150, 180, 250, 360])
def test_a_unit_minds_exactly_those_that_enumeration_finds_in_its_cone(angle):
    random = np.random.default_rng(angle)
    places, bearings = random.uniform(0, 12, (60, 2)), random.uniform(-math.pi, math.pi, 60)
    headings = np.column_stack([np.cos(bearings), np.sin(bearings)])
    settings = SteeringSettings(cohesion_weight=0, separation_weight=0, alignment_weight=1, view_angle=angle)
    offsets = places - places[:, None]
    distances = np.linalg.norm(offsets, axis=2)
    ahead = (offsets * headings[:, None]).sum(axis=2)
    seen = (distances > 0) & (distances < 4) & (ahead >= distances * math.cos(math.radians(angle / 2)))
    mean_heading = seen @ headings / np.maximum(seen.sum(axis=1, keepdims=True), 1)
    assert steer(places, headings, EAST, settings) == pytest.approx((mean_heading + np.array([4, 0])) / 5, abs=1e-5)
