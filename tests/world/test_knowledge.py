"""The planner, the tick and the forecast judge alike, and only by what a team knows."""

import numpy as np
import pytest

import sandbox
from sandbox import Move, Remove
from sandbox.advisers.forecast import forecast
from sandbox.tactics.compiling import kernel
from sandbox.world.kernels.judgement import zeta_at
from tests.world.helpers import film, start

FOG = {"line_of_sight": True}


@kernel
def ticks_zeta(state, tables, scratch, asker, enemy):
    return zeta_at(state, tables, scratch, asker, state.units[enemy])


@pytest.mark.parametrize("judgement", ["paper", "battle"])
@pytest.mark.parametrize("seed", range(6))
def test_the_planners_zeta_and_strength_are_the_ticks(judgement, seed):
    random, shape = np.random.default_rng(seed), (48, 48)
    layers = {"elevation": random.integers(0, 3, shape), "cover": random.random(shape) < 0.3} if seed % 2 else {}
    own = {"archer": 3, "swordman": 2} | ({"ornithopter": 2} if seed % 3 == 1 else {})
    still = {"stance": "passive", "judgement": judgement, "sew": 3, "flocking": seed != 2}
    enemies = {"archer": 2, "horseman": 2, "airship": 1, "catapult": 1}
    groups = (0, (14, 24), own, still), (0, (22, 30), {"archer": 2}, still), (1, (27, 24), enemies, still)
    world = start(*groups, ground=sandbox.make_map(np.ones(shape, bool), **layers), seed=seed).world
    if seed == 5:  # A flock's last survivor.
        world.apply(Remove(world.group("g0")[1:]))
    world.advance(5)
    members = np.flatnonzero(world.units["alive"] & (world.units["party"] == world.units["party"][0]))
    survey = world.survey(members)
    assert survey.strength == pytest.approx(world.parties["strength"][world.units["party"][0]])
    for row in np.flatnonzero(survey.others.hostile):
        planned = survey.zeta[int(survey.others.y[row]), int(survey.others.x[row])] * survey.sources[0]["odds"][row]
        ticked = ticks_zeta(*world._runner.arguments(world), 0, int(survey.others.ids[row]))
        assert planned == pytest.approx(ticked, rel=1e-4) and planned


def test_an_enemy_out_of_sight_is_as_it_was_last_seen_and_an_unseen_one_is_left_out():
    scout, tower = (0, (20, 30), {"horseman": 1}, {"stance": "passive"}), (2, (39, 30), {"defense_tower": 1})
    game = start(scout, (1, (29, 30), {"battle_machine": 1}, {"stance": "passive"}), rules=FOG, size=[90, 64])
    game.advance(4)
    game.order(Move([0], (1, 30)))
    game.advance(200)
    before = game.world.survey([0]).zeta
    game.order(sandbox.Place(*tower))
    game.advance(60)
    seen, truth = game.world.view(0), game.world.units[1]
    assert seen.ids.tolist() == [0, 1] and seen.visible.tolist() == [True, False] and seen.last_seen[1] < 5
    assert 0 < truth["hp"] < seen.hp[1] == game.world.roster["battle_machine"].hp
    assert before.any() and np.array_equal(game.world.survey([0]).zeta, before)


def test_shots_in_the_fog_are_not_witnessed():
    fighters = (1, (50, 50), {"archer": 2}), (2, (56, 50), {"archer": 2})
    game = start((0, (3, 3), {"archer": 1}), *fighters, rules=FOG)
    events = game.advance(100)
    assert len(game.world.witnessed(1, events)) == len(events) > 0 == len(game.world.witnessed(0, events))


@pytest.mark.parametrize(("fog", "losses"), [(True, 0), (False, 2)])
def test_a_forecast_leaves_out_hidden_enemies(fog, losses):
    us = (0, (5, 30), {"swordman": 2}, {"influence": False})
    game = start(us, (1, (50, 30), {"defense_tower": 6}), rules={"line_of_sight": fog})
    game.advance(4)
    assert next(forecast(game, Move([0, 1], (46, 30)), [8]))[0].losses == losses


def test_a_flock_is_not_turned_back_by_an_enemy_that_only_turns_to_face_it():
    us = (0, (8, 36), {"armored_swordman": 5}, {"judgement": "battle", "sew": 5})
    game = start(us, (1, (40, 36), {"archer": 6, "technician": 5}, {"influence": False}), size=[84, 72])
    game.order(Move(range(5), (74, 36)))
    seen = film(game, 70)
    assert np.ptp(seen.places[:, 5:], axis=0).max() > 1 and not len(seen.events)
    assert np.diff(seen.places[::40, :5, 0].mean(axis=1)).min() > -0.1
