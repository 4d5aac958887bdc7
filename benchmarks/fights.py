"""What `micro` is worth, and whether a side is favoured: python -m benchmarks.fights [--games 200] [--seed 0]"""

import argparse
from dataclasses import replace
from functools import partial

import numpy as np
from scipy.stats import binomtest

import sandbox
from benchmarks.armies import Army, each_seed, open_field, random_army, soldiers
from sandbox.content.roster import Roster
from sandbox.world.figures import figures_of

SIDE = 64
GLEST = sandbox.load_roster("glest")


def duel(ground, roster: Roster, places, armies: list[Army], micro: list[bool], seed: int) -> int | None:
    """The winning team, of two that are each sent at the other."""
    groups = [
        {"name": f"side{team}", "team": team, "at": places[team], "units": armies[team], "settings": {"micro": on}}
        for team, on in enumerate(micro)
    ]
    orders = [{"time": 0, "group": f"side{team}", "attack": f"side{1 - team}"} for team in range(2)]
    scenario = {"map": ground, "roster": roster, "seconds": 240, "group": groups, "order": orders}
    return sandbox.start_game(sandbox.load_scenario(scenario), seed).play().winner


def micro_wins(seed: int) -> bool | None:
    """A mirror fight of 16 units of three or more types. The side with `micro` changes with the seed."""
    random, team = np.random.default_rng(seed), seed % 2
    while True:
        army = random_army(random, soldiers(GLEST), 16, int(random.integers(3, 10)))
        kinds = [GLEST.kind(name) for name in army]
        # An army that cannot hit one of its own types can only draw against itself.
        if figures_of(GLEST).matchups["rate"][np.ix_(kinds, kinds)].any(axis=0).all():
            break
    winner = duel(open_field(SIDE, SIDE), GLEST, [[14, 32], [49, 32]], [army] * 2, [team == 0, team == 1], seed)
    return None if winner is None else winner == team


def mirrored_layout(seed: int, variance: bool) -> tuple[bool, bool] | None:
    """Whether team 0 won, and whether the side to the west or north did. Rocks and armies are mirrored."""
    random = np.random.default_rng(seed)
    passable = np.ones((SIDE, SIDE), bool)
    for x, y, width, height in random.integers([18, 0, 1, 1], [32, SIDE, 5, 9], (random.integers(7), 4)):
        passable[y : y + height, x : x + width] = False
    passable &= passable[:, ::-1]
    x, y = random.integers([5, 8], [14, SIDE - 8]).tolist()
    places, first = [[x, y], [SIDE - 1 - x, y]], int(random.integers(2))
    if random.integers(2):
        passable, places = passable.T.copy(), [place[::-1] for place in places]
    steady = [replace(unit, attacks=tuple(replace(each, variance=0) for each in unit.attacks)) for unit in GLEST.units]
    roster = GLEST if variance else replace(GLEST, units=tuple(steady))
    army = random_army(random, soldiers(GLEST), int(random.integers(4, 17)), int(random.integers(1, 5)))
    micro = [bool(random.integers(2))] * 2
    winner = duel(sandbox.make_map(passable), roster, places[:: 1 - 2 * first], [army] * 2, micro, seed)
    return None if winner is None else (winner == 0, winner == first)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int, default=-1)
    given = parser.parse_args()
    results = each_seed(micro_wins, range(given.seed, given.seed + given.games), given.jobs)
    wins, losses, draws = (results.count(each) for each in (True, False, None))
    print(f"micro against none: {wins} wins, {losses} losses, {draws} draws: {wins / given.games:.1%}  (at least 85%)")
    for variance in (True, False):
        seeds = range(given.seed, given.seed + 3 * given.games)
        decided = [each for each in each_seed(partial(mirrored_layout, variance=variance), seeds, given.jobs) if each]
        for name, count in zip(("team 0", "west or north"), np.sum(decided, axis=0).tolist(), strict=True):
            chance = binomtest(count, len(decided)).pvalue
            print(f"{'with' if variance else 'without'} variance, {name}: {count} of {len(decided)}, p = {chance:.2f}")


if __name__ == "__main__":
    main()
