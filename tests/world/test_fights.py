"""Faults that players have reported of real-time strategy games. In each case the group under test is `us`."""

from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pytest

import sandbox
from sandbox.world.records import CANNOT_FIND, CANNOT_HURT, CANNOT_REACH, DEATH, HIT, TICKS_PER_SECOND
from tests.world.helpers import mirrored
from tests.world.other_layouts import LAYOUTS

CASES = Path(__file__).parent / "fights"
FRAME_TICKS = 10


@cache
def scenario_of(name, layout):
    if layout == "other":
        return LAYOUTS[name]()
    scenario = sandbox.load_scenario(CASES / f"{name}.toml")
    return mirrored(scenario) if layout == "mirrored" else scenario


class Fight:
    """A game played to the end of its time, with a frame every half second."""

    def __init__(self, scenario, seed):
        self.scenario, self.seed, game = scenario, seed, sandbox.start_game(scenario, seed)
        self.world, frames, events = game.world, [], []
        count = sum(sum(group.units.values()) for group in scenario.groups)
        while self.world.seconds <= scenario.seconds:
            frame, units = np.full((count, 3), np.nan), self.world.units
            frame[: len(units)] = np.column_stack([units["x"], units["y"], units["hp"]])
            frames.append(frame)
            events.append(game.advance(FRAME_TICKS))
        self.places, self.hp = np.array(frames)[..., :2], np.array(frames)[..., 2]
        self.events = np.concatenate([each for each in events if len(each)] or events[:1])
        self.us, self.foe = self.ids("us"), self.ids("foe")

    def ids(self, name):
        return np.flatnonzero(np.array([group.name == name for group in self.world.groups])[self.world.units["group"]])

    def at(self, seconds, ids):
        return self.places[min(round(seconds * TICKS_PER_SECOND / FRAME_TICKS), len(self.places) - 1), ids]

    def alive(self, ids):
        return ids[self.world.units["alive"][ids]]

    def times(self, happening, by=None, on=None):
        chosen = self.events["type"] == happening
        for name, ids in (("unit", by), ("other", on)):
            chosen &= True if ids is None else np.isin(self.events[name], ids)
        return self.events["tick"][chosen] / TICKS_PER_SECOND

    def order(self, number):
        return [order for order in self.scenario.orders if order.group == "us"][number]

    def ends_at(self, cell, within):
        return apart(self.places[-1, self.alive(self.us)], np.add(cell, 0.5)) < within


def apart(one, other):
    return np.linalg.norm(np.subtract(one, other), axis=-1)


def retreat(fight):
    call = fight.order(1)
    before, after = (apart(fight.at(call.time + later, fight.us).mean(axis=0), call.to) for later in (0, 4))
    assert before - after >= 3
    assert fight.ends_at(call.to, 8).sum() >= len(fight.us) / 3


def lure(fight):
    assert len(fight.alive(fight.us)) >= len(fight.us) / 2


def no_answer(fight):
    hit = fight.times(HIT, on=fight.us)[0]
    assert np.median(apart(fight.at(hit, fight.us), fight.at(hit + 5, fight.us))) >= 3


def focus(fight):
    assert fight.times(DEATH, on=fight.foe)[0] - fight.times(HIT, by=fight.us)[0] <= 10


def harmless(fight):
    assert fight.times(HIT, fight.us, fight.foe)[0] - fight.times(HIT, fight.foe, fight.us)[0] <= 7


def unreachable(fight):
    assert len(fight.times(CANNOT_REACH, by=fight.us)) == 1
    assert fight.times(DEATH, on=fight.ids("rest"))[len(fight.ids("rest")) - 1] <= 90


def hidden(fight):
    assert len(fight.times(CANNOT_FIND, by=fight.us)) == 1
    assert fight.ends_at(fight.order(1).to, 6).all()


def escort(fight):
    """With `micro` the archers kite and live, so it is taken from them."""
    settings = fight.scenario.settings.changed({"micro": False})
    fight = Fight(replace(fight.scenario, settings=settings), fight.seed)
    archers = fight.world.units["kind"][fight.us] == fight.world.roster.kind("archer")
    last, rest = fight.times(DEATH, on=fight.us[archers])[archers.sum() - 1], fight.us[~archers]
    enemy = fight.at(last, fight.foe).mean(axis=0)
    distances = [apart(fight.at(last + later, rest).mean(axis=0), enemy) for later in np.arange(0, 10, 0.5)]
    assert distances[0] - min(distances) <= 2
    assert len(fight.times(CANNOT_HURT)) == bool(len(fight.alive(rest)) or fight.times(DEATH, on=rest)[-1] > last + 2)


def stall(fight):
    assert not len(fight.alive(fight.foe))


def shoot_across(fight):
    units = fight.world.units[fight.us[0]]
    walk = apart(fight.at(0, fight.us).mean(axis=0), fight.at(0, fight.foe).mean(axis=0)) - units["reach"]
    assert fight.times(HIT, by=fight.us)[0] <= 2 * walk / units["speed"]


def plug(fight):
    assert fight.ends_at(fight.order(0).to, 6).all()


def post(fight):
    assert not len(fight.alive(fight.foe))
    assert apart(fight.places[-1, fight.alive(fight.us)], fight.at(0, fight.alive(fight.us))).max() <= 3


def splash(fight):
    groups = [
        replace(each, units={k: n for k, n in each.units.items() if k != "catapult"}) for each in fight.scenario.groups
    ]
    without = Fight(replace(fight.scenario, groups=tuple(groups)), fight.seed)
    lost, lost_without = ((each.hp[0, each.us] - each.hp[-1, each.us]).sum() for each in (fight, without))
    assert lost - lost_without <= 700
    assert fight.hp[-1, fight.foe].sum() <= without.hp[-1, without.foe].sum()


def standoff(fight):
    assert not len(fight.alive(fight.foe))
    assert (fight.hp[0, fight.us] - fight.hp[-1, fight.us]).sum() < 300


def neighbours(fight):
    assert len(fight.times(HIT, fight.ids("friends"), fight.foe)) and not len(fight.alive(fight.foe))


def flipflop(fight):
    """A turn back is a change of side, towards the other gate, by more than three cells."""
    (start_x, start_y), (goal_x, goal_y) = fight.at(0, fight.us).mean(axis=0), fight.order(0).to
    across = np.array([start_y - goal_y, goal_x - start_x]) / np.hypot(start_y - goal_y, goal_x - start_x)
    centres = fight.places[:, fight.us].mean(axis=1)
    sideways = centres[apart(centres, (start_x, start_y)) < apart(centres, (goal_x, goal_y))] @ across
    turns, way, extreme = -1, 0, sideways[0]
    for each in sideways:
        if abs(each - extreme) > 3 and np.sign(each - extreme) != way:
            turns, way = turns + 1, np.sign(each - extreme)
        extreme = each if (each - extreme) * way > 0 else extreme
    assert turns <= 2
    assert fight.ends_at(fight.order(0).to, 6).all() and len(fight.alive(fight.us)) > len(fight.us) / 2


RIGHT = {
    check.__name__: check for check in (retreat, lure, no_answer, focus, harmless, unreachable, hidden, escort, stall)
}
RIGHT |= {check.__name__: check for check in (shoot_across, plug, post, splash, standoff, neighbours, flipflop)}
RIGHT |= {"no_answer_c": no_answer, "harmless_c": harmless}


@pytest.mark.parametrize("layout", ["given", "mirrored", "other"])
@pytest.mark.parametrize("name", RIGHT)
def test_a_reported_fault_does_not_happen(name, layout):
    for seed in range(5):
        RIGHT[name](Fight(scenario_of(name, layout), seed))


@pytest.mark.parametrize("micro", [True, False])
def test_each_side_wins_about_half_of_mirror_games(micro):
    scenario = sandbox.load_scenario(CASES / "mirror.toml")
    scenario = replace(scenario, settings=scenario.settings.changed({"micro": micro}))
    winners = [sandbox.start_game(scenario, seed).play().winner for seed in range(100)]
    assert 35 <= winners.count(0) <= 65 and 35 <= winners.count(1) <= 65
