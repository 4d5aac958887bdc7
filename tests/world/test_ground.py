"""Hills, cover, marsh and gaps decide fights and routes."""

import numpy as np
import pytest

import sandbox
from sandbox import Attack, Move
from sandbox.world.records import HIT
from tests.world.helpers import film, start, unit_type

OPEN = np.ones((40, 64), bool)
WEST = OPEN & (np.arange(64) < 26)


def share_left(game, team):
    units = game.world.units
    full = game.world.figures.types["hp"][units["kind"]]
    return (units["hp"] * units["alive"])[units["team"] == team].sum() / full[units["team"] == team].sum()


def wins_of_twenty(**layers):
    wins = 0
    for seed in range(20):
        armies = (0, (22, 20), {"archer": 10}, {"stance": "defensive"}), (1, (50, 20), {"archer": 10})
        game = start(*armies, ground=sandbox.make_map(OPEN, **layers), seed=seed)
        game.order(Attack(game.world.living(1), game.world.living(0)))
        wins += game.play().winner == 0
    return wins


def test_equal_archers_win_from_a_hill_and_from_cover():
    patch = np.hypot(*np.ogrid[-20:20, -22:42]) <= 4
    assert min(wins_of_twenty(elevation=patch * 1), wins_of_twenty(cover=patch)) >= 18
    assert 5 <= wins_of_twenty() <= 15


@pytest.mark.parametrize(
    ("layers", "west", "east"),
    [({"elevation": WEST * 2}, 7.5, 12.5), ({"cover": WEST}, 20 / 3, 10), ({}, 10, 10)],
)
@pytest.mark.parametrize("flying", [False, True])
def test_the_ground_changes_hits_by_the_rules_but_not_among_fliers(layers, west, east, flying):
    roster = {"unit": {"gun": unit_type({"hits": ["land", "air"]}, flying=flying)}}
    game = start(
        (0, (23, 20), {"gun": 1}), (1, (29, 20), {"gun": 1}), ground=sandbox.make_map(OPEN, **layers), roster=roster
    )
    events = game.advance(20)
    hits = events[events["type"] == HIT]
    taken = dict(zip(hits["other"].tolist(), hits["amount"].tolist(), strict=True))
    assert taken == pytest.approx({0: 10, 1: 10} if flying else {0: west, 1: east})


@pytest.mark.parametrize(("columns", "rows", "wades"), [((22, 42), (14, 27), False), ((30, 33), (2, 38), True)])
def test_a_flock_goes_round_a_marsh_only_when_that_is_quicker(columns, rows, wades):
    speed = np.ones(OPEN.shape)
    speed[slice(*rows), slice(*columns)] = 0.4
    game = start((0, (5, 20), {"swordman": 8}), ground=sandbox.make_map(OPEN, speed=speed))
    promised = game.world.survey(range(8)).course((58, 20)).seconds
    game.order(Move(range(8), (58, 20)))
    seen = film(game, 60)
    x, y = seen.places.mean(axis=1).astype(int).T
    assert (speed[y, x] < 1).any() == wades and seen.rest_times.max() == pytest.approx(promised, rel=0.25)


def test_a_quick_road_under_fire_is_still_avoided():
    speed = np.ones(OPEN.shape)
    speed[19:22] = 4
    us = (0, (3, 20), {"swordman": 4}, {"sew": 50})
    game = start(us, (1, (32, 24), {"defense_tower": 3}), ground=sandbox.make_map(OPEN, speed=speed))
    game.order(Move(range(4), (60, 20)))
    assert HIT not in game.advance(20 * 60)["type"] and game.world.units["x"][:4].min() > 55


def test_defenders_do_better_behind_a_gap_than_in_the_open():
    def margin(passable, seed):
        us = (0, (27, 20), {"armored_swordman": 4, "archer": 6}, {"stance": "defensive"})
        game = start(us, (1, (54, 20), {"swordman": 20}), ground=sandbox.make_map(passable), seed=seed)
        game.order(Attack(game.world.living(1), game.world.living(0)))
        game.play()
        return share_left(game, 0) - share_left(game, 1)

    walled = OPEN.copy()
    walled[:, 30:33], walled[20:22, 30:33] = False, True
    behind, in_the_open = (np.mean([margin(each, seed) for seed in range(5)]) for each in (walled, OPEN))
    assert behind > in_the_open + 0.25
