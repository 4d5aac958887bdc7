import numpy as np
import pytest
from scipy.spatial.distance import pdist

import sandbox


def field(width=60, height=40):
    return np.ones((height, width), bool)


def block(count, at=(8, 20)):
    side = int(np.ceil(np.sqrt(count)))
    return np.argwhere(np.ones((side, side)))[:count] + at - side // 2 + 0.5


def sent(passable, count, goal=(50, 20), **keys):
    crowd = sandbox.Crowd(passable)
    crowd.move(crowd.add(block(count)), goal, **keys)
    return crowd


def trail(crowd, seconds, frame=0.25):
    """[frame, id, (x, y)]"""
    return np.array([crowd.step(frame) or crowd.positions for _ in range(round(seconds / frame))])


def under(grid, points):
    return grid[points[..., 1].astype(int), points[..., 0].astype(int)]


def assert_at_rest(crowd, passable, goal):
    assert crowd.arrived.all() and not crowd.velocities.any()
    assert under(sandbox.distance_field(passable, goal), crowd.positions).max() < 2 + 1.5 * len(crowd.ids) ** 0.5
    assert pdist(crowd.positions).min() > 0.7


def test_a_crowd_queues_through_a_gap_and_rests_apart():
    passable = field()
    passable[:, 30], passable[9:11, 30] = False, True
    crowd = sent(passable, 100)
    assert not crowd.arrived.any()
    assert under(passable, trail(crowd, 120)).all()
    assert_at_rest(crowd, passable, (50, 20))


def test_agents_that_start_on_one_point_spread_out():
    crowd = sandbox.Crowd(field())
    crowd.move(crowd.add([(8, 20)] * 200), (50, 20))
    crowd.step(80)
    assert_at_rest(crowd, field(), (50, 20))


def test_how_time_is_cut_up_changes_nothing_and_every_frame_moves():
    crowds = [sent(field(), 20) for _ in range(3)]
    crowds[0].step(5.01)
    for seconds in np.random.default_rng(0).dirichlet(np.ones(99)) * 5.01:
        crowds[1].step(seconds)
    crowds[2].step(4.01)
    frames = trail(crowds[2], 1, 1 / 60)
    np.testing.assert_allclose([crowds[1].positions, frames[-1]], [crowds[0].positions] * 2, atol=1e-6)
    strides = np.linalg.norm(np.diff(frames, axis=0), axis=2) * 60
    assert strides.min() > 0.3 and strides.max() < 2.8


@pytest.mark.parametrize("speed", [0.5, 3, 30])
def test_an_agent_walks_at_its_own_speed_and_rounds_a_corner(speed):
    passable = field()
    passable[:30, 30] = False
    crowd = sandbox.Crowd(passable)
    crowd.move(crowd.add((2.25, 2.75), speed=speed), (57, 2))
    assert crowd.positions.tolist() == [[2.25, 2.75]]
    crowd.step(20 / speed)
    assert np.linalg.norm(crowd.velocities) == pytest.approx(speed, rel=0.05)
    assert under(passable, trail(crowd, 100 / speed, 0.2 / speed)).all()
    assert crowd.arrived[0] and crowd.positions[0] == pytest.approx((57.5, 2.5), abs=0.3)


def test_a_wall_put_up_across_a_flock_is_gone_round():
    crowd, passable = sent(field(), 80), field()
    crowd.step(10.02)
    passable[4:, int(crowd.positions[:, 0].mean()) + np.arange(3)] = False
    assert not under(passable, crowd.positions).all()
    crowd.set_passable(passable)
    assert under(passable, crowd.positions).all() and under(passable, trail(crowd, 100)).all()
    assert_at_rest(crowd, passable, (50, 20))


def test_agents_wait_at_a_shut_gate_without_arriving_and_go_on_when_it_opens():
    passable = field()
    passable[:, 30] = False
    crowd = sent(passable, 20)
    crowd.step(40)
    assert not crowd.arrived.any() and not crowd.velocities.any() and crowd.positions[:, 0].min() > 24
    passable[3:6, 30] = True
    crowd.set_passable(passable)
    crowd.step(60)
    assert_at_rest(crowd, passable, (50, 20))


@pytest.mark.parametrize("dear", [7.0, np.inf])
@pytest.mark.parametrize("count", [1, 60])
def test_dear_ground_is_gone_round(count, dear):
    danger = np.hypot(*(np.mgrid[:40, :60] - np.array([20, 30])[:, None, None])) < 8
    crowd = sent(field(), count, cost=np.where(danger, dear, 1) / 50)
    assert under(danger, trail(sent(field(), count), 20)).any(axis=0).mean() > 0.9
    assert under(danger, trail(crowd, 70)).any(axis=0).mean() < 0.05
    assert crowd.arrived.all()


def test_ids_stay_with_their_agents_as_others_come_and_go():
    crowd = sandbox.Crowd(field())
    crowd.step(1)
    first = crowd.add(block(4))
    crowd.move(first, [(50, 5), (50, 15), (50, 25), (50, 35)])
    crowd.step(2)
    crowd.remove(first[1:3])
    second = crowd.add([(3.5, 3.5), (6.5, 3.5), (9.5, 3.5)], speed=[1, 2, 3])
    crowd.move([1, 5], (20, 3))
    crowd.move(6, (40, 3))
    crowd.stop(6)
    crowd.step(40)
    assert second.tolist() == [4, 5, 6] and crowd.ids.tolist() == [0, 3, 4, 5, 6]
    wanted = [(50, 5), (np.nan,) * 2, (np.nan,) * 2, (50, 35), (3, 3), (20, 3), (9, 3)]
    np.testing.assert_allclose(crowd.positions - 0.5, wanted, atol=0.1)
    assert crowd.arrived.tolist() == [True, False, False, True, False, True, False]


@pytest.mark.parametrize("seed", range(4))
def test_under_any_series_of_calls_nobody_is_in_a_wall_and_all_who_can_arrive_do(seed):
    chance, size = np.random.default_rng(seed), np.array([30, 20])
    crowd, goals = sandbox.Crowd(passable := field(*size)), {}
    for _ in range(60):
        some = crowd.ids[chance.random(len(crowd.ids)) < 0.3]
        match chance.integers(5):
            case 0:
                crowd.add(chance.random((8, 2)) * size, chance.uniform(1, 8, 8), chance.uniform(0.1, 0.5, 8))
            case 1:
                crowd.remove(some)
            case 2:
                crowd.set_passable(passable := (chance.random((10, 15)) > 0.15).repeat(2, 0).repeat(2, 1))
            case _:
                goal, cost = chance.integers(size), chance.uniform(0, 3, passable.shape)
                crowd.move(some, goal, cost if chance.random() < 0.3 else None)
                goals |= dict.fromkeys(some.tolist(), goal)
        crowd.step(chance.random())
        assert under(passable, crowd.positions[crowd.ids]).all()
    crowd.step(150)
    for agent in goals.keys() & set(crowd.ids):
        assert (
            crowd.arrived[agent]
            or under(sandbox.distance_field(passable, goals[agent]), crowd.positions[agent]) == np.inf
        )
