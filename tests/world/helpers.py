"""Building small games, and filming them."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

import sandbox
from sandbox.content import load_roster, load_scenario
from sandbox.content.settings import Settings
from sandbox.content.terrain import Terrain
from sandbox.world.game import Game
from sandbox.world.orders import Place
from sandbox.world.records import RESTING, TICKS_PER_SECOND
from sandbox.world.world import World

CASES = Path(__file__).parent / "cases"


def case(name, seed=0, **settings):
    scenario = load_scenario(CASES / f"{name}.toml")
    return Game(replace(scenario, settings=scenario.settings.changed(settings)), seed)


def open_world(width=64, height=64, roster="glest", seed=0, **settings):
    roster = load_roster(roster) if isinstance(roster, str) else roster
    return World(Terrain(np.zeros((height, width), np.uint8)), roster, Settings(**settings), seed)


def put(world, team, at, **units):
    first = len(world.units)
    world.apply(Place(team, at, units))
    return tuple(range(first, len(world.units)))


@dataclass
class Film:
    places: np.ndarray  # [tick, unit, x or y]
    events: np.ndarray

    @property
    def speeds(self):
        return np.linalg.norm(np.diff(self.places, axis=0), axis=2) * TICKS_PER_SECOND

    @property
    def rest_times(self):
        """The second after which each unit never again moves 0.05 cells a second."""
        moving = self.speeds >= 0.05
        return (len(moving) - moving[::-1].argmax(axis=0)) * moving.any(axis=0) / TICKS_PER_SECOND


def film(game, seconds, until=None):
    """Film every tick, until the time is up, `until()` holds, or all have been resting for six seconds."""
    world = getattr(game, "world", game)
    places, events, quiet = [np.column_stack([world.units["x"], world.units["y"]])], [], 0
    for _ in range(int(seconds * TICKS_PER_SECOND)):
        events.append(game.advance())
        units = world.units
        places.append(np.column_stack([units["x"], units["y"]]))
        quiet = quiet + 1 if ((units["mode"] == RESTING) & (units["target"] < 0) | ~units["alive"]).all() else 0
        if quiet > 6 * TICKS_PER_SECOND or (until and until()):
            break
    return Film(np.array(places), np.concatenate([each for each in events if len(each)] or events[:1]))


def mirrored(scenario):
    """West and east change places."""

    def flip(cell):
        return cell and (scenario.terrain.width - 1 - cell[0], cell[1])

    groups = tuple(replace(each, at=flip(each.at), facing=180 - each.facing) for each in scenario.groups)
    orders = tuple(replace(each, to=flip(each.to)) for each in scenario.orders)
    return replace(scenario, terrain=Terrain(scenario.terrain.tiles[:, ::-1].copy()), groups=groups, orders=orders)


def start(*groups, ground=None, seed=0, rules=None, **keys):
    """A game from values. Each group is (team, at, units) and perhaps a dict of its settings."""
    scenario = {"size": [64, 64]} if ground is None else {"map": ground, "rules": {"terrain_effects": True}}
    scenario["rules"] = scenario.get("rules", {}) | (rules or {})
    scenario["group"] = [
        {"name": f"g{number}", "team": team, "at": list(at), "units": units, "settings": dict(*settings)}
        for number, (team, at, units, *settings) in enumerate(groups)
    ]
    return sandbox.start_game(scenario | keys, seed)


def unit_type(attack=None, **figures):
    """A roster's table for a type. With `attack`, it has one of 10 damage a second and a range of 8."""
    weapon = {"type": "shot", "damage": 10, "range": 8, "rate": 1}
    return {"hp": 100, "speed": 0, "sight": 15, "attack": [] if attack is None else [weapon | attack]} | figures
