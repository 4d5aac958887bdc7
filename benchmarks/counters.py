"""How good the counter-groups and the computer opponent are, on battles that no model was fitted to.

    python -m benchmarks.counters [PART...] [--seed N] [--games N] [--jobs N]

Fitting uses battle seeds from 2^31 up, and never one of the paper's 45 test enemies on either side.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations
from pathlib import Path
from statistics import median

import numpy as np
from scipy.spatial.distance import pdist
from scipy.stats import kendalltau

from benchmarks.parts import run_parts
from benchmarks.timing import timed
from sandbox import Counters, load_map, load_roster, start_game
from sandbox.advisers.counters import figures, models, reasons
from sandbox.advisers.counters.battles import fight
from sandbox.advisers.counters.training import random_mix
from sandbox.content import open_scenario
from sandbox.content.roster import Roster
from sandbox.content.scenario import CommanderSpec, Group, Scenario
from sandbox.content.skirmish import skirmish
from sandbox.lab.experiments import e4, e5
from sandbox.lab.experiments.factorial import Faction
from sandbox.lab.findings import Bench
from sandbox.tactics.objectives import rate, relative_quality
from sandbox.tactics.progress import unwatched
from sandbox.tactics.selection import Limits
from sandbox.tactics.settings import Value
from sandbox.tactics.som import Som, apportion

Army = dict[str, int]
ARMIES = 255
PAIRINGS = 1000
BATTLES_AN_ENEMY = 4
HEAT, FINALISTS = 7, 5
"""Every constant answer fights one enemy in this many, and this many of the best go on to fight them all."""
GAMES = 24
OTHER_MAPS = Path(__file__).parents[2] / "shared" / "maps" / "glest"
DUEL_MAPS = ("four_rivers.gbm", "lakesway.gbm", "intermezzo.mgm", "cliff_valley.mgm")
"""Those of 128 cells a side. On larger ones a keep recruits so much while an attack marches that it does not fall."""
TECHNIQUES = ("flocking", "influence", "som", "ground")
RERUN = 2**30
"""Added to a seed to fight the same battle again."""


def show(what: str, figure: str, met: bool | None = None) -> None:
    print(f"{what:78} {figure:>16}  {'' if met is None else 'met' if met else 'MISSED'}", flush=True)


def the_45_enemies() -> list[dict[str, int]]:
    faction = Faction.of("glest", 3)
    return [figures.to_group(faction.names, enemy) for enemy in faction.enemies]


def agreement(bench: Bench) -> None:
    roster, faction = load_roster("glest"), Faction.of("glest", 3)
    pairs = [(*e4.pairing(faction, kind, seed), seed) for kind in e4.KINDS for seed in bench.seeds(e4.SAMPLES)]
    first, second = (
        [result.outcome for result in bench.each("", partial(fight, roster), [(a, b, n + add) for a, b, n in pairs])]
        for add in (0, RERUN)
    )
    ours, theirs = (np.array([figures.to_counts(roster, pair[side]) for pair in pairs]) for side in (0, 1))
    for model in ("battle", "paper"):
        tau = kendalltau(rate(Counters(roster, model).objective, ours, theirs), first).statistic
        met = tau >= 0.75 if model == "battle" else None
        show(f"Kendall's tau over {len(pairs)} battles: {model} objective", f"{tau:.3f}", met)
    show("  a battle against a rerun of itself", f"{kendalltau(first, second).statistic:.3f}")


def random_armies(roster: Roster, seed: int, count: int) -> list[Army]:
    """Of 6 to 24 units, and one to four of the types that can be recruited."""
    random, kinds = np.random.default_rng([seed, 15]), list(figures.tech_levels(roster).values())[-1]
    mixes = [random_mix(random, len(roster.units), kinds, 4) for _ in range(count)]
    return [figures.to_group(roster.names, apportion(mix, int(random.integers(6, 25)))) for mix in mixes]


def share_won(bench: Bench, roster: Roster, groups: Sequence[Army], enemies: Sequence[Army]) -> float:
    """An empty group has lost."""
    calls = [(*pair, seed) for seed, pair in enumerate(zip(groups, enemies, strict=True), bench.seed) if pair[0]]
    return sum(result.won for result in bench.each("", partial(fight, roster), calls)) / len(enemies)


def equal_cost(bench: Bench, name: str, enemies: list[Army], margin: float | None = None) -> None:
    """The best constant answer is picked on the very battles that it is scored on, which flatters it."""
    battle, paper = Counters(name, "battle"), Counters(name, "paper")
    roster, kinds, costs = battle.roster, list(battle.levels.values())[-1], figures.costs(battle.roster)
    budgets = [float(figures.to_counts(roster, enemy) @ costs) for enemy in enemies]
    won = partial(share_won, bench, roster, enemies=enemies)

    def proposals(counters: Counters) -> list[Army]:
        return [counters.propose(enemy, budget=budget).group for enemy, budget in zip(enemies, budgets, strict=True)]

    def always(among: Sequence[int]) -> list[Army]:
        """The money is shared evenly among these types."""
        chosen = np.isin(np.arange(len(costs)), among)
        limits = [Limits(np.where(chosen, np.inf, 0), costs, budget=budget) for budget in budgets]
        return [figures.to_group(roster.names, each.fill(chosen[None] / costs)[0]) for each in limits]

    ours = won(groups := proposals(battle))
    show(f"`{name}`: wins at equal cost in {len(enemies)} battles: battle model", f"{ours:.1%}", ours >= 0.9)
    promised = [battle.predict(*pair).chance if pair[0] else 0 for pair in zip(groups, enemies, strict=True)]
    show("  the mean chance that it gave them", f"{np.mean(promised):.1%}")
    constants = [*combinations(kinds, 1), *(combinations(kinds, 2) if margin else ()), tuple(kinds)]
    heat = {each: share_won(bench, roster, always(each)[::HEAT], enemies[::HEAT]) for each in constants}
    finalists = {*sorted(constants, key=heat.__getitem__)[-FINALISTS:], tuple(kinds)}
    shares = {among: won(always(among)) for among in sorted(finalists)}
    best = max(shares, key=shares.__getitem__)
    words = " and ".join(roster.names[kind] for kind in best)
    met = ours - shares[best] >= margin if margin else None
    show(f"  the best of {len(constants)} constant answers: {words}", f"{shares[best]:.1%}", met)
    show("  an even mix", f"{shares[tuple(kinds)]:.1%}")
    show("  the paper's model", f"{won(proposals(paper)):.1%}")
    show("  a mirror of the enemy", f"{won(enemies):.1%}")
    leaders = Counter(max(group, key=lambda name: group[name] * roster[name].cost) for group in groups if group)
    show("  types that take most of an answer's money", f"{len(leaders)} of {len(kinds)}", margin and len(leaders) >= 6)
    print("   ", ", ".join(f"{name} {count / len(groups):.0%}" for name, count in leaders.most_common()))


def wins(bench: Bench) -> None:
    armies = random_armies(load_roster("priced"), bench.seed, bench.games or ARMIES)
    equal_cost(bench, "priced", the_45_enemies() + armies, margin=0.15)


def released(bench: Bench) -> None:
    equal_cost(bench, "glest", the_45_enemies() * (bench.games or BATTLES_AN_ENEMY))
    for name in ("paper", "balanced"):
        counters = Counters(name, "battle")
        enemies = random_armies(counters.roster, bench.seed, bench.games or ARMIES // 2)
        won = share_won(bench, counters.roster, [counters.at_equal_cost(enemy).group for enemy in enemies], enemies)
        show(f"`{name}`: wins at equal cost in {len(enemies)} battles: battle model", f"{won:.1%}", won >= 0.9)


def odds(bench: Bench) -> None:
    """Random armies, some wounded, whose costs are within a factor of 1.5 of each other."""
    counters, random = Counters("priced", "battle"), np.random.default_rng([bench.seed, 16])
    roster, costs, seeds = counters.roster, figures.costs(counters.roster), bench.seeds(PAIRINGS)
    armies, calls, richer = random_armies(roster, bench.seed + 1, 2 * len(seeds)), [], []
    for seed, mix, enemy in zip(seeds, armies[::2], armies[1::2], strict=True):
        ours, theirs = figures.to_counts(roster, mix), figures.to_counts(roster, enemy)
        size = np.clip(ours.sum() * (theirs @ costs) / (ours @ costs) * 1.5 ** random.uniform(-1, 1), 1, 100)
        ours, health = apportion(ours / ours.sum(), round(size)), np.minimum(random.uniform(0.3, 2.5, 2), 1)
        calls.append((figures.to_group(roster.names, ours), enemy, seed, tuple(health.tolist())))
        richer.append(ours @ costs * health[0] > theirs @ costs * health[1])
    results = bench.each("", partial(fight, roster), calls)
    won, kept = np.array([each.won for each in results]), np.array([(each.left, each.enemy_left) for each in results])
    said = np.array([counters.predict(ours, theirs, *health) for ours, theirs, _, health in calls])
    chance, verdicts = said[:, 0], np.array([verdict(counters, *call[:2], call[3]) for call in calls])
    show(f"Of {len(calls)} battles, `predict` is wrong about a win in", f"{np.mean((chance > 0.5) != won):.1%}")
    show("  saying that the dearer army wins", f"{np.mean(np.array(richer) != won):.1%}")
    show("Mean error in the share of HP kept", f"{np.abs(said[:, 1:] - kept).mean():.3f}")
    show("  always saying the median", f"{np.abs(np.median(kept) - kept).mean():.3f}")
    for words in np.unique(verdicts):
        rows = verdicts == words
        show(f"Won, of {rows.sum()} called '{words}', at {chance[rows].mean():.0%}", f"{won[rows].mean():.0%}")


def verdict(counters: Counters, group: Army, enemy: Army, health: tuple[float, float]) -> str:
    """The words that the reason opens with."""
    sides = (figures.to_counts(counters.roster, side) for side in (group, enemy))
    return re.split(r" \(|:", reasons.explain(counters.roster, replace(counters.battle, health=health), *sides))[0]


def lattice(bench: Bench) -> None:
    for name in ("priced", "glest", "balanced"):
        for level, mixes in Counters(name, "battle").lattices.items():
            nodes = mixes.reshape(-1, mixes.shape[-1])
            near = np.mean([np.abs(mixes - np.roll(mixes, 1, axis)).sum(axis=-1).mean() for axis in (0, 1)])
            ratio = near / pdist(nodes, "cityblock").mean()
            show(f"`{name}`, tech level {level}: neighbours' difference over the mean", f"{ratio:.2f}", ratio < 0.5)


def lookup(bench: Bench) -> None:
    paper, enemies = Counters("glest", "paper"), the_45_enemies()
    som = Som(paper.lattices[3], paper.objective)
    theirs = np.array([figures.to_counts(paper.roster, enemy) for enemy in enemies])
    scores = rate(paper.objective, np.array([som.answer(enemy) for enemy in theirs], float), theirs)
    quality = relative_quality(scores, e5.optima(3)).mean()
    show("Relative quality of the shipped paper SOM, by lookup alone", f"{quality:.2%}", quality >= 0.94)
    for model in models.MODELS:
        counters = Counters("glest", model)
        times = [timed(partial(counters.propose, enemy)) for enemy in enemies]
        show(f"Median time of a query: {model} model", f"{median(times) * 1e3:.1f} ms", median(times) < 1 / 60)


def duel(scenario: Scenario, lesser: dict[str, Value], seed: int) -> bool | None:
    """Whether the full opponent's keep is the one left standing; None if time runs out. Odd seeds swap sides."""
    full = seed % 2
    specs = [CommanderSpec(team, "opponent", {} if team == full else lesser) for team in (0, 1)]
    outcome = start_game(replace(scenario, commanders=tuple(specs)), seed).play()
    return None if outcome.winner is None else outcome.winner == full


def two_keeps(path: Path, seed: int) -> Scenario:
    """The skirmish's rules on another map: a keep at each end of a march, and a random army that both sides have."""
    model, terrain = open_scenario("skirmish"), load_map(path)
    ends = [group.at for group in skirmish(terrain, model.roster).groups[:2]]
    army, groups = random_armies(model.roster, seed // 2, 1)[0], []
    for team, (colour, at) in enumerate(zip(("blue", "red"), ends, strict=True)):
        groups += [Group(f"{colour} keep", team, at, {"defense_tower": 2}), Group(f"{colour} army", team, at, army)]
    # The tech level follows from the types on the map, so each side is given one of the highest.
    groups += [Group(f"scout {team}", team, at, {"ornithopter": 1}) for team, at in enumerate(ends)]
    return replace(model, terrain=terrain, groups=tuple(groups))


def duels(bench: Bench, what: str, lesser: dict[str, Value], games: int, least: float | None = None) -> None:
    seeds, others = bench.seeds(games), [path for name in DUEL_MAPS if (path := OTHER_MAPS / name).exists()]
    stages = {"`skirmish`": [(open_scenario("skirmish"), seed) for seed in seeds]}
    if others and least:
        some = bench.seeds(3 * games)  # Most of these run out of time.
        stages["Glest's maps"] = [(two_keeps(others[seed // 2 % len(others)], seed), seed) for seed in some]
    for where, starts in stages.items():
        results = bench.each("", duel, [(scenario, lesser, seed) for scenario, seed in starts])
        won, lost, unfinished = (results.count(each) for each in (True, False, None))
        met = least and won >= least * max(won + lost, 1)
        show(f"Won-lost-unfinished on {where}, against itself {what}", f"{won}-{lost}-{unfinished}", met)


def opponent(bench: Bench) -> None:
    duels(bench, "by Paper, choosing no ground", {"judgement": "paper", "ground": False}, GAMES, 0.7)


def techniques(bench: Bench) -> None:
    duels(bench, "unchanged", {}, GAMES // 2)
    duels(bench, "by Paper", {"judgement": "paper"}, GAMES // 2)
    for name in TECHNIQUES:
        duels(bench, f"without {name}", {name: False}, GAMES // 2)


def cycle(bench: Bench) -> None:
    names, like = ["ant", "bee", "cat", "dog", "elk"], load_roster("balanced")["swordman"]
    units = [replace(like, name=n, armor_type=n, attacks=(replace(like.attacks[0], type=n),)) for n in names]
    prey = dict(zip(names, names[1:] + names[:1], strict=True))
    roster = replace(load_roster("balanced"), units=tuple(units), damage={name: {prey[name]: 3.0} for name in names})
    for name in models.MODELS:
        model = models.train(roster, name, models.Recipe(seed=bench.seed), unwatched)
        counters = Counters(roster, model.objective)
        right = sum(counters.propose({prey[hunter]: 10}).group == {hunter: 10} for hunter in names)
        show(f"Counters found in a made-up cycle of five: {name} model", f"{right} of 5", right == 5)


if __name__ == "__main__":
    run_parts(__doc__, agreement, wins, released, odds, lattice, lookup, opponent, techniques, cycle)
