import numpy as np
import pytest

import sandbox
from sandbox.lab.plugins import load_plugin
from sandbox.lab.running import prepared
from sandbox.world import history as module
from sandbox.world.game import TakeOver
from sandbox.world.history import History
from sandbox.world.orders import Move, Place, Tune


def rewound(history, tick):
    game = history.before(tick)
    game.advance(tick - game.world.tick)
    return game


def some_order(random):
    cell = (int(random.integers(12, 22)), int(random.integers(6)))
    orders = [Move((0, 1, 2), cell), Tune((0, 1), {"sew": random.uniform(1, 9)}), Place(0, cell, {"archer": 1})]
    return [*orders, TakeOver((int(random.integers(2)),))][random.integers(4)]


@pytest.mark.parametrize("seed", range(3))
def test_any_moment_comes_back_as_it_was_through_any_rewinds_and_new_orders(duel, plugin, seed):
    load_plugin(plugin)
    random = np.random.default_rng(seed)
    game = sandbox.start_game(prepared(duel, {"commander.1.kind": "wanderer"}), seed)
    history, hashes = History(game), {}
    for _ in range(120):
        game.advance(int(random.integers(1, 30)))
        tick = game.world.tick
        assert hashes.setdefault(tick, game.world.state_hash()) == game.world.state_hash()
        if random.random() < 0.2:
            game.order(some_order(random))
            hashes = {then: each for then, each in hashes.items() if then < tick} | {tick: game.world.state_hash()}
        history.note(game)
        assert history.end == max(hashes)
        if random.random() < 0.15:
            game = rewound(history, int(random.choice(list(hashes))))
    assert all(rewound(history, tick).world.state_hash() == each for tick, each in hashes.items())


@pytest.mark.parametrize(("limit", "value"), [("MAX_SNAPSHOTS", 8), ("MAX_BYTES", 40_000)])
def test_a_long_game_keeps_within_each_limit_and_still_rewinds(duel, monkeypatch, limit, value):
    monkeypatch.setattr(module, limit, value)
    game = sandbox.start_game(prepared(duel))
    history, hashes = History(game), []
    for _ in range(200):
        hashes.append(game.world.state_hash())
        game.advance(20)
        history.note(game)
        assert len(history.snapshots) <= module.MAX_SNAPSHOTS
        assert history.size <= module.MAX_BYTES
    assert history.interval > 20
    assert [rewound(history, 20 * second).world.state_hash() for second in (0, 13, 199)] == [
        hashes[second] for second in (0, 13, 199)
    ]
