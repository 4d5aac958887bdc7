"""A falloff, an objective and a commander of your own, swept against ours.

    python examples/research.py [GAMES]     # writes objectives.csv and raids.csv, and names the oddest game

The same file is a plug-in for the commands and the window:

    sandbox sweep e6_all_together --plugin examples/research.py --vary falloff=plateau,bell --games 20 -o mine.csv
    sandbox raids.csv --row 3 --plugin examples/research.py
"""

import sys
from statistics import mean

import numpy as np

import sandbox


def bell(distances, weapon_range, sight):
    """The share of a unit's strength that is felt at each distance."""
    return np.exp(-((np.maximum(distances - weapon_range, 0) / (0.3 * sight)) ** 2))


def square_law(roster):
    """Lanchester's square law: a side is worth its HP times the damage that it does to the other's mix."""
    hp = np.array([unit.hp for unit in roster.units])
    harm = np.array([[damage_a_second(roster, unit, target) for target in roster.units] for unit in roster.units])

    def worth(side, other):
        mix = other / np.maximum(other.sum(axis=1, keepdims=True), 1)  # A side may be empty.
        return (side @ hp) * ((side @ harm) * mix).sum(axis=1)

    # Each row of `ours` and `theirs` counts the units of each type. Lower is better for us.
    return lambda ours, theirs: worth(theirs, ours) - worth(ours, theirs)


def damage_a_second(roster, unit, target):
    hits = [attack for attack in unit.attacks if ("air" if target.flying else "land") in attack.hits]
    return max((hit.damage * hit.rate * roster.multiplier(hit.type, target.armor_type) for hit in hits), default=0)


class Raider:
    """Every ten seconds, sends its whole team at the three frailest enemies. Buildings are left alone."""

    def __init__(self, spec, scenario, seed):
        self.team, self.sew = spec.team, spec.settings.get("sew", 12)

    def decide(self, world):
        seen = world.view(self.team)
        wanted = seen.hostile & world.units["mobile"][seen.ids]
        if world.seconds % 10 == 0 and wanted.any():
            frailest_first = seen.ids[wanted][seen.hp[wanted].argsort(kind="stable")]
            yield sandbox.Attack(world.living(self.team), frailest_first[:3], settings={"sew": self.sew})


sandbox.register_falloff("bell", bell)
sandbox.register_objective("square_law", square_law)
sandbox.register_commander("raider", Raider)

if __name__ == "__main__":
    games = int(sys.argv[1]) if sys.argv[1:] else 10

    vary: dict[str, list] = {"commander.1.model": ["paper", "square_law"]}
    vary |= {"commander.0.kind": ["opponent"], "commander.0.som": [False], "seconds": [150]}
    rows = sandbox.sweep("skirmish", vary, games=games, output="objectives.csv")
    for model in vary["commander.1.model"]:
        lead = mean(row["survivors_1"] - row["survivors_0"] for row in rows if row["commander.1.model"] == model)
        print(f"Choosing by {model}, the computer leads one without counter-groups by {lead:.1f} units.")

    vary = {"commander.0.kind": ["raider"], "commander.0.sew": [4, 12, 36], "falloff": ["plateau", "bell"]}
    rows = sandbox.sweep("welcome", vary, games=games, output="raids.csv")
    usual, odd = mean(row["survivors_0"] for row in rows), min(rows, key=lambda row: row["survivors_0"])
    print(f"A raid leaves {usual:.1f} units on average, but game {odd['game']} left {odd['survivors_0']}. To watch it:")
    print(f'sandbox raids.csv --row {odd["game"]} --plugin "{sys.argv[0]}"')
