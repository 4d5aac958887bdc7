import numpy as np
import pytest

from sandbox.content import load_roster
from sandbox.content.formats.text import parse
from sandbox.content.scenario import Flag, Group, Rules, Scenario, Victory
from sandbox.content.settings import Settings
from sandbox.world.game import Game
from sandbox.world.orders import Move, Place
from sandbox.world.records import DEATH, FLAG_CAPTURED, FLAG_DROPPED, FLAG_RETURNED, FLAG_TAKEN, TICKS_PER_SECOND

OPEN = "\n".join(["." * 50] * 21)
HUT = "\n".join([".#" + "." * 48, "##" + "." * 48] + ["." * 50] * 19)
WALLED = "\n".join(["." * 50] * 6 + ["." * 15 + "#" + "." * 34] * 9 + ["." * 50] * 6)
FLAGS = (Flag(0, (5, 10)), Flag(1, (45, 10)))


def soldier(team, at, facing=0):
    return Group(f"{team} at {at}", team, at, {"soldier": 1}, facing=facing)


def game_of(*groups, ground=OPEN, respawn=0, **more):
    rules, settings = Rules(True, respawn), Settings(influence=False, pursue=False)
    return Game(Scenario(parse(ground), load_roster("soldiers"), settings=settings, groups=groups, rules=rules, **more))


def run(game, seconds):
    return game.advance(round(seconds * TICKS_PER_SECOND))


def duel(facing, attackers, running):
    game = game_of(soldier(0, (10, 10), facing), *(soldier(1, (40, row), 180) for row in attackers))
    for unit, row in enumerate(attackers, 1):
        game.order(Move((unit,), (12, row), run=running))
    run(game, 15)
    return game.world.survivors()


@pytest.mark.parametrize("running", [False, True])
def test_a_defender_facing_the_right_way_beats_one_attacker(running):
    assert duel(0, [10], running) == {0: 1, 1: 0}


@pytest.mark.parametrize("running", [False, True])
def test_a_defender_facing_the_right_way_loses_to_two_and_kills_one(running):
    assert duel(0, [9, 11], running) == {0: 0, 1: 1}


def test_a_defender_facing_away_loses_to_one_runner():
    assert duel(180, [10], True) == {0: 0, 1: 1}


@pytest.mark.parametrize(("facing", "seen"), [(14, True), (-14, True), (16, False), (-16, False)])
def test_a_standing_soldier_sees_fifteen_degrees_to_each_side(facing, seen):
    game = game_of(soldier(0, (10, 10), facing), soldier(1, (30, 10)))
    run(game, 1)
    assert (1 in game.world.view(0).ids) == seen


@pytest.mark.parametrize(("running", "seconds"), [(None, 0.3), (False, 0.93), (True, 1.38)])
def test_aiming_takes_longer_on_the_move(running, seconds):
    game = game_of(soldier(0, (10, 10)), soldier(1, (20, 10)))
    if running is not None:
        game.order(Move((0,), (18, 10), run=running))
    events = run(game, 3)
    assert events[events["type"] == DEATH]["tick"] / TICKS_PER_SECOND == pytest.approx([seconds], abs=0.05)


def test_a_wall_stops_sight_and_shots():
    game = game_of(soldier(0, (10, 10)), soldier(1, (20, 10), 180), ground=WALLED)
    assert not len(run(game, 5))
    assert game.world.view(0).ids.tolist() == [0]


def test_a_team_remembers_where_it_last_saw_an_enemy():
    game = game_of(soldier(0, (10, 10)), soldier(1, (30, 10), 90))
    game.order(Move((1,), (30, 20)))
    run(game, 6)
    known = game.world.view(0).of([1])
    assert not known.visible[0] and game.world.units["y"][1] == pytest.approx(20.5, abs=0.1)
    assert known.y[0] == pytest.approx(10.5 + 20 * np.tan(np.radians(15)), abs=0.3)


def test_the_dead_return_with_the_next_wave_as_they_first_stood():
    game = game_of(soldier(0, (10, 10)), soldier(1, (40, 10), 180), respawn=30)
    game.order(Move((1,), (12, 10)))
    run(game, 29.9)
    assert game.world.survivors() == {0: 1, 1: 0}
    run(game, 0.2)
    assert game.world.survivors() == {0: 1, 1: 1}
    assert game.world.units[["x", "y"]][1].tolist() == game.world.units[["home_x", "home_y"]][1].tolist()


def test_carrying_the_enemys_flag_home_scores_and_wins():
    game = game_of(soldier(0, (5, 10)), soldier(1, (0, 0)), ground=HUT, flags=FLAGS, victory=Victory(score=1))
    game.order(Move((0,), (45, 10), run=True))
    game.order(Move((0,), (5, 10), queue=True, run=True))
    assert run(game, 20)["type"].tolist() == [FLAG_TAKEN, FLAG_CAPTURED]
    assert game.world.score[:2].tolist() == [1, 0] and game.outcome.winner == 0


def test_the_higher_score_wins_when_time_is_up():
    game = game_of(soldier(1, (45, 10)), soldier(0, (0, 0)), ground=HUT, flags=FLAGS, seconds=20)
    game.order(Move((0,), (5, 10), run=True))
    game.order(Move((0,), (45, 10), queue=True, run=True))
    assert (game.play().winner, game.outcome.reason) == (1, "time is up")


def test_a_dropped_flag_returns_after_thirty_seconds():
    game = game_of(soldier(0, (45, 10), 180), flags=FLAGS)
    game.order(Move((0,), (5, 10)))
    run(game, 4)
    game.order(Place(1, (44, 10), {"soldier": 1}, facing=180))
    events = run(game, 35)
    (dropped,), (returned,) = (events["tick"][events["type"] == kind] for kind in (FLAG_DROPPED, FLAG_RETURNED))
    assert returned - dropped == 30 * TICKS_PER_SECOND
    assert game.world.flags["x"][1] == 45.5
