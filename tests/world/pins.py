"""State hashes of varied games, which hold the engine's behaviour from commit to commit.

When a change is meant to alter games, `python -m tests.world.pins` writes the new hashes.
"""

import json
from pathlib import Path

import sandbox

FILE = Path(__file__).with_name("pins.json")
GAMES = {"welcome": 45, "e1_map1": 40, "e2": 50, "islands": 40, "skirmish": 60, "flag_gate": 40, "e6_all_together": 30}
"""Seconds to play of each scenario."""


def hash_of(name):
    game = sandbox.start_game(sandbox.load_scenario(name), seed=7)
    if name in ("welcome", "islands"):
        world = game.world
        game.order(sandbox.Attack(tuple(world.living(0).tolist()), tuple(world.living(1).tolist())))
    game.advance(20 * GAMES[name])
    return game.world.state_hash()


def hashes():
    return {name: hash_of(name) for name in GAMES}


if __name__ == "__main__":
    FILE.write_text(json.dumps(hashes(), indent=2) + "\n", encoding="utf-8")
