import numpy as np
import pytest

import sandbox
from sandbox.world.orders import Attack, Configure, Move, Place, Remove, Stop, Tune
from sandbox.world.records import TICKS_PER_SECOND
from tests.world.helpers import open_world, put


def battle(seed):
    game = sandbox.start_game(sandbox.load_scenario("welcome"), seed)
    game.order(Move(tuple(game.world.group("army").tolist()), (66, 35), settings={"sew": 1}))
    return game


def test_one_seed_gives_one_hash_however_the_ticks_are_batched():
    whole, pieces, other = battle(1), battle(1), battle(2)
    whole.advance(900)
    other.advance(900)
    for ticks in (1, 7, 92, 333, 3, 464):
        pieces.advance(ticks)
    assert whole.world.state_hash() == pieces.world.state_hash() != other.world.state_hash()


@pytest.mark.parametrize("tick", [0, 1, 203, 455])
def test_a_copy_runs_on_identically_and_leaves_the_original_alone(tick):
    game = battle(3)
    game.advance(tick)
    twin, before = game.copy(), game.world.state_hash()
    twin.advance(500)
    assert game.world.state_hash() == before
    game.advance(500)
    assert game.world.state_hash() == twin.world.state_hash()


@pytest.mark.parametrize(
    "order",
    [
        Move((0,), (64, 3)),
        Move((0, 99), (3, 3)),
        Move((0,), (3, 3), settings={"sew": -1}),
        Attack((0,), (99,)),
        Tune((0,), {"sow": 3}),
        Place(0, (3, 3), {"archr": 1}),
        Place(8, (3, 3), {"archer": 1}),
        Place(0, (3, 3), {"archer": 5000}),
        Configure({"falloff": "steep"}),
    ],
)
def test_a_refused_order_leaves_no_trace(order):
    world = open_world()
    world.apply(Move(put(world, 0, (10, 10), archer=3), (50, 50)))
    twin = world.copy()
    with pytest.raises(sandbox.SandboxError):
        world.apply(order)
    world.advance(60)
    twin.advance(60)
    assert world.state_hash() == twin.state_hash()


@pytest.mark.parametrize("seed", range(8))
def test_any_run_of_orders_keeps_the_world_lawful_and_its_copy_in_step(seed):
    random = np.random.default_rng(seed)
    world = sandbox.start_game(sandbox.load_scenario(("islands", "walled_town")[seed % 2]), seed).world
    ground, names = np.argwhere(world.terrain.passable)[:, ::-1], [unit.name for unit in world.roster.units]

    def some():
        return tuple(random.choice(len(world.units), random.integers(1, 25)).tolist())

    def anywhere():
        return tuple(random.integers(0, world.terrain.passable.shape[::-1]).tolist())

    def toss():
        return bool(random.integers(2))

    makers = [
        lambda: Move(some(), anywhere(), toss(), {"flocking": toss()}),
        lambda: Attack(some(), some(), toss()),
        lambda: Stop(some()),
        lambda: Tune(some(), {"sew": float(10 ** random.uniform(-1, 2)), "influence": toss(), "pursue": toss()}),
        lambda: Remove(some()[:2]),
        lambda: Place(int(random.integers(3)), tuple(random.choice(ground).tolist()), {str(random.choice(names)): 2}),
    ]
    for _ in range(60):
        twin, order, ticks = world.copy(), makers[random.integers(len(makers))](), random.integers(2 * TICKS_PER_SECOND)
        for each in (world, twin):
            each.apply(order)
            each.advance(int(ticks))
        assert world.state_hash() == twin.state_hash()
        walkers = world.units[world.units["alive"] & ~world.units["flying"]]
        assert world.terrain.passable[walkers["y"].astype(int), walkers["x"].astype(int)].all()
        assert (walkers["hp"] > 0).all()


def test_a_game_that_is_copied_before_every_tick_runs_on_identically():
    """The window does this. The armies kite, fan out, back out from under fliers and weigh their splash."""
    world = open_world()
    west = put(world, 0, (20, 30), archer=5, swordman=4, catapult=2, airship=1)
    east = put(world, 1, (40, 33), armored_swordman=6, technician=3, battle_machine=2, ornithopter=1)
    world.apply(Attack(west, east))
    world.apply(Attack(east, west))
    copied = world.copy()
    for _ in range(700):
        copied = copied.copy()
        copied.advance()
    world.advance(700)
    assert world.deaths > 5 and copied.state_hash() == world.state_hash()
