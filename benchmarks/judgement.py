"""How often a flock at an even SEW misjudges a fight: python -m benchmarks.judgement [--fights N] [--roster R]

A flock is sent past an enemy that stands beside its way. The truth is whether the same flock wins when it is sent at
that enemy. It misjudges if it starts a fight that it would lose, or passes one by that it would win. The constants in
`kernels/matchups.py` and `rules.py` were fitted to seeds from 100,000 on.
"""

import argparse
import math
from functools import partial
from typing import Any

import numpy as np

import sandbox
from benchmarks.armies import each_seed, open_field, random_army, scaled, soldiers, strength_of
from sandbox.content.roster import Roster
from sandbox.world.rules import MELEE_RANGE

KINDS = ("ranged", "melee", "splash", "air", "towers", "wounded", "mixed")
START, POST, GOAL = [8, 36], [40, 36], [74, 36]
FIELD = open_field(84, 72)
MAX_ENEMIES = 60


def meeting(roster: Roster, seed: int) -> dict[str, Any]:
    """A scenario with no orders: a flock, and an enemy of a third to three times its strength."""
    random, kind, types = np.random.default_rng(seed), KINDS[seed % len(KINDS)], soldiers(roster)
    chosen = {
        "ranged": [unit for unit in types if unit.attacks[0].range > MELEE_RANGE and not unit.flying],
        "melee": [unit for unit in types if unit.attacks[0].range <= MELEE_RANGE],
        "splash": [unit for unit in types if unit.attacks[0].splash and not unit.flying],
        "air": [unit for unit in types if unit.flying],
        "towers": [unit for unit in roster.units if unit.attacks and not unit.speed],
    }
    while True:
        count = int(random.integers(6, 19))
        ours = random_army(
            random, types, count, int(random.integers(2, 5) if kind == "mixed" else random.integers(1, 4))
        )
        theirs = random_army(random, chosen.get(kind) or types, 12, int(random.integers(1, 3) + 2 * (kind == "mixed")))
        health, their_health = random.uniform(0.3, 1, 2).tolist() if kind == "wounded" else (1.0, 1.0)
        wanted = math.exp(random.uniform(-math.log(3), math.log(3))) * strength_of(roster, ours, health)
        theirs = scaled(theirs, wanted / strength_of(roster, theirs, their_health))
        if sum(theirs.values()) <= MAX_ENEMIES:
            break
    us = {"name": "us", "team": 0, "at": START, "units": ours, "health": health}
    foe = {"name": "foe", "team": 1, "at": POST, "units": theirs, "health": their_health, "facing": 180}
    groups = [us | {"settings": {"sew": count}}, foe | {"settings": {"influence": False}}]
    return {"map": FIELD, "roster": roster, "seconds": 300, "group": groups}


def would_win(scenario: dict[str, Any], seed: int) -> bool:
    """A fight that runs out of time, as when fliers chase a rout, goes to the side with more of its HP left."""
    ordered = scenario | {"order": [{"time": 0, "group": "us", "attack": "foe"}]}
    game = sandbox.start_game(sandbox.load_scenario(ordered), seed)
    before = game.world.units.copy()
    game.play()
    ours, theirs = np.bincount(before["team"], game.world.units["hp"]) / np.bincount(before["team"], before["hp"])
    rates = game.world.figures.matchups["rate"][np.ix_(*(before["kind"][before["team"] == team] for team in (0, 1)))]
    return bool(ours > theirs and rates.any(axis=0).all())


def takes_on(scenario: dict[str, Any], seed: int, judgement: str) -> bool:
    """Whether the flock walks into the enemy's range or its own, instead of going round."""
    order = {"time": 0, "group": "us", "to": GOAL, "settings": {"judgement": judgement}}
    game = sandbox.start_game(sandbox.load_scenario(scenario | {"order": [order]}), seed)
    ours = game.world.group("us")
    while game.world.under_way()[ours].any() and game.world.seconds < 150:
        events = game.advance(40)
        if np.isin(events["unit"][events["type"] == sandbox.world.records.SHOT], ours).any():
            return True
    return not game.world.units["alive"][ours].all()


def trial(seed: int, roster: Roster) -> tuple[bool, bool, bool]:
    scenario = meeting(roster, seed)
    return would_win(scenario, seed), takes_on(scenario, seed, "battle"), takes_on(scenario, seed, "paper")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--fights", type=int, default=2100)
    parser.add_argument("--roster", default="glest")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int, default=-1)
    given = parser.parse_args()
    seeds = np.arange(given.seed, given.seed + given.fights)
    rows = np.array(each_seed(partial(trial, roster=sandbox.load_roster(given.roster)), seeds.tolist(), given.jobs))
    print(f"{'misjudged':10} {'battle':>8} {'paper':>8} {'always fight':>13}")
    for name, chosen in [*((kind, seeds % len(KINDS) == each) for each, kind in enumerate(KINDS)), ("all", seeds >= 0)]:
        truth, battle, paper = rows[chosen].T
        print(f"{name:10} {(battle != truth).mean():8.1%} {(paper != truth).mean():8.1%} {(~truth).mean():13.1%}")
    print("Battle should misjudge at most 6%.")


if __name__ == "__main__":
    main()
