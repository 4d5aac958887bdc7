from dataclasses import replace

import pytest

import sandbox
from sandbox.advisers.forecast import MAX_TRIALS, Prospect, best_of, forecast
from sandbox.content.scenario_file import scenario_from_toml
from sandbox.lab.plugins import load_plugin
from sandbox.lab.running import prepared
from sandbox.world.orders import Attack, Move, Remove

BLUE, RED = (0, 1, 2), (3, 4, 5)
ONE_SHOT = """
size = [12, 3]
group = [{ team = 0, at = [2, 1], units = { sniper = 1 } }, { team = 1, at = [8, 1], units = { brute = 1 } }]
[roster.unit.sniper]
hp = 1
armor_type = "none"
speed = 1
sight = 9
attack = [{ type = "shot", damage = 100, variance = 50, range = 8, rate = 0.01 }]
[roster.unit.brute]
hp = 120
armor_type = "none"
speed = 3
sight = 9
attack = [{ type = "club", damage = 100, range = 1, rate = 1 }]
"""


def waiting(duel, seed=0, **changes):
    return sandbox.start_game(replace(prepared(duel, changes), orders=()), seed)


def test_the_chance_is_close_to_the_one_that_can_be_worked_out():
    """The sniper has time for one shot of 50 to 150, which kills 3 times in 10. Otherwise it dies."""
    game = sandbox.start_game(scenario_from_toml(ONE_SHOT))
    *_, [prospect] = forecast(game, Attack((0,), (1,)), [8])
    assert prospect.trials == MAX_TRIALS
    assert prospect.chance == pytest.approx(0.3, abs=0.15)
    assert prospect.losses == 1 - prospect.chance


def test_it_neither_changes_the_game_nor_peeks_at_its_seed(duel, plugin):
    load_plugin(plugin)
    games = [waiting(duel, 1, **{"commander.1.kind": "wanderer"}) for _ in range(2)]
    games[1].reseed(2)  # Starting from another seed would also move the units.
    untouched = games[0].copy()
    first, second = (next(forecast(game, Attack(BLUE, RED), [1, 8])) for game in games)
    assert first == second
    for game in (games[0], untouched):
        game.advance(600)
    assert games[0].world.state_hash() == untouched.world.state_hash()


def test_a_walk_with_no_fight_is_played_once(duel):
    game = waiting(duel)
    game.order(Remove(RED))
    [[prospect]] = forecast(game, Move(BLUE, (20, 3)), [8])
    assert (prospect.chance, prospect.losses, prospect.trials) == (1, 0, 1)
    assert 4 < prospect.seconds < 12


def test_the_best_is_the_likeliest_and_then_the_cheapest():
    prospects = [Prospect(1, 0.5, 0, 9, 64), Prospect(2, 1, 3, 9, 64), Prospect(4, 0.97, 1, 30, 64)]
    assert best_of(prospects).sew == 4
    assert best_of([Prospect(1, 0, 0, None, 20), Prospect(2, 0.03, 5, 9, 64)]).sew == 2
