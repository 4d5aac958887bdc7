"""Orders take what programs have, and stances do what they say."""

import numpy as np
import pytest

import sandbox
from sandbox import Act, Attack, Move, Place, Remove
from sandbox.lab.opening import started
from sandbox.world.game import Game
from sandbox.world.records import CANNOT_HURT, DEATH, HIT, SHOT
from sandbox.world.replay import load_replay, save_replay
from tests.world.helpers import film, start, unit_type


def two_armies():
    return start((0, (10, 30), {"archer": 4}), (1, (55, 30), {"swordman": 3}))


def test_numpy_ids_masks_and_fractional_cells_are_saved_and_replayed(tmp_path):
    game = two_armies()
    game.order(Move(np.arange(7) == 3, np.array([20.7, 9.2]), settings={"sew": np.float32(4)}))
    game.order([Move(np.array([0, 1]), [10, 50]), Attack(np.int64(2), game.world.living(1))])
    assert [order.units for _, order in game.log] == [(3,), (0, 1), (2,)] and game.log[0][1].to == (20, 9)
    game.advance(100)
    save_replay(game, tmp_path / "game.replay")
    again = started(load_replay(tmp_path / "game.replay"))
    again.advance(100)
    assert again.world.state_hash() == game.world.state_hash()


def test_reusing_a_dict_does_not_rewrite_the_log():
    game, settings = two_armies(), {}
    for sew in (2, 30):
        settings["sew"] = sew
        game.order(Move([0, 1], (20, 20), settings=settings))
    assert [order.settings["sew"] for _, order in game.log] == [2, 30]


def test_a_commander_cannot_order_another_teams_units():
    class Meddler:
        team = 1

        def decide(self, world):
            return [Move(world.living(0), (1, 1))]

    with pytest.raises(sandbox.SandboxError, match="only its own"):
        Game(two_armies().scenario, commanders=[Meddler()]).advance()


def test_every_death_under_heavy_splash_is_an_event():
    roster = {"unit": {"bomb": unit_type({"damage": 2000, "splash": 8, "range": 30}, sight=40), "ant": unit_type()}}
    game = start((0, (5, 30), {"bomb": 40}, {"micro": False}), (1, (30, 30), {"ant": 150}), roster=roster)
    events = game.advance(40)
    dead = np.flatnonzero(~game.world.units["alive"])
    assert len(dead) == 150 and sorted(events["other"][events["type"] == DEATH]) == dead.tolist()


def test_a_removed_unit_is_not_shot_and_does_not_respawn():
    game = start((0, (10, 30), {"archer": 4}), (1, (16, 30), {"armored_swordman": 1}), rules={"respawn_seconds": 2})
    game.advance(7)
    game.order(Remove([4]))
    assert not len(game.advance(200)) and not game.world.units["alive"][4]


def test_units_that_are_ordered_singly_at_every_step_all_get_a_route():
    game = start((0, (12, 60), {"swordman": 100}), size=[128, 128])
    before = game.world.units["x"].copy()
    for _ in range(40):
        game.order([Move(each, (120, 10 + each)) for each in range(100)])
        game.advance(5)
    assert game.world.units["routed"].min() > 0 and (game.world.units["x"] > before + 1).all()


def test_act_moves_each_unit_its_own_way_at_once():
    game = start((0, (10, 10), {"archer": 1}), (0, (30, 30), {"archer": 1}))
    game.order(Act([0, 1], [(1, 0), (0, -1)]))
    moved = np.diff(film(game, 2).places[[0, -1]], axis=0)[0]
    assert moved == pytest.approx(np.array([(4.4, 0), (0, -4.4)]), abs=0.5)


def test_an_attack_on_what_cannot_be_hurt_ends_with_a_notice():
    game = start((0, (10, 30), {"catapult": 2}), (1, (50, 30), {"ornithopter": 1}, {"stance": "passive"}))
    game.order(Attack([0, 1], [2]))
    assert CANNOT_HURT in game.advance(60)["type"] and not game.world.under_way().any()


@pytest.mark.parametrize(
    ("stance", "shoots", "leaves"), [("auto", 1, 1), ("defensive", 1, 0), ("stand", 1, 0), ("passive", 0, 0)]
)
def test_only_auto_goes_out_to_a_fight_and_only_passive_holds_its_fire(stance, shoots, leaves):
    roster = {"unit": {"bow": unit_type({}, speed=2), "post": unit_type(hp=30)}}
    us = (0, (20, 30), {"bow": 3}, {"stance": stance})
    game = start(us, (1, (25, 30), {"post": 1}), (1, (33, 30), {"post": 1}), roster=roster)
    seen = film(game, 12)
    assert (SHOT in seen.events["type"], np.ptp(seen.places[:, :3, 0], axis=0).max() > 2) == (shoots, leaves)


def test_a_route_changes_when_a_building_is_placed_and_an_enemys_is_broken_through():
    passable = np.ones((21, 60), bool)
    passable[:, 30], passable[10, 30] = False, True
    roster = {"unit": {"axe": unit_type({"range": 1}, speed=2), "gate": unit_type(radius=0.5)}}
    game = start((0, (5, 10), {"axe": 3}), ground=sandbox.make_map(passable), roster=roster)
    game.order(Move([0, 1, 2], (55, 10)))
    game.advance(20)
    game.order(Place(1, (30, 10), {"gate": 1}))
    events = game.advance(20 * 50)
    assert set(events["other"][events["type"] == HIT]) == {3} and game.world.units["x"][:3].min() > 50


def test_a_unit_at_the_speed_limit_arrives():
    game = start((0, (5, 5), {"dart": 5}), roster={"unit": {"dart": unit_type(speed=sandbox.content.roster.MAX_SPEED)}})
    game.order(Move(range(5), (55, 50)))
    game.advance(100)
    units = game.world.units
    assert np.hypot(units["x"] - 55.5, units["y"] - 50.5).max() < 4 and not game.world.under_way().any()


def test_the_way_of_a_lone_unit_is_known():
    game = two_armies()
    game.order(Move([0], (10, 60)))
    game.advance(40)
    [route], unit = game.world.routes(game.world.flock_of([0]).id), game.world.units[0]
    assert route[0] == pytest.approx((unit["x"], unit["y"]), abs=0.5) and route[-1].tolist() == [10.5, 60.5]


def test_placing_many_groups_does_not_copy_all_the_units_each_time():
    game, moves = two_armies(), 0
    for each in range(200):
        before = game.world.units
        game.order(Place(0, (each % 60, 2 + each // 60), {"archer": 1}))
        moves += not np.shares_memory(before, game.world.units)
    assert moves < 15


def test_a_unit_past_the_speed_limit_is_refused(tmp_path):
    (path := tmp_path / "quick.toml").write_text('format = 1\nextends = "glest"\nunit.archer.speed = 500\n')
    with pytest.raises(sandbox.SandboxError, match="at most 60, not 500"):
        sandbox.load_roster(path)
