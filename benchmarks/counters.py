"""How good the counter-groups and the computer opponent are, on battles that no model was fitted to.

    python -m benchmarks.counters [agreement] [wins] [lookup] [opponent] [cycle] [--seed N] [--jobs N]

Fitting uses battle seeds from 2^31 up, and never one of the paper's 45 test enemies on either side.
"""

from dataclasses import replace
from functools import partial
from statistics import median

import numpy as np
from scipy.stats import kendalltau

from benchmarks.parts import run_parts
from benchmarks.timing import timed
from sandbox import Counters, load_roster, start_game
from sandbox.advisers.counters import figures, models
from sandbox.advisers.counters.battles import fight
from sandbox.content import open_scenario
from sandbox.content.scenario import CommanderSpec
from sandbox.lab.experiments import e4, e5
from sandbox.lab.experiments.factorial import Faction
from sandbox.lab.findings import Bench
from sandbox.tactics.objectives import rate, relative_quality
from sandbox.tactics.progress import unwatched
from sandbox.tactics.selection import Limits
from sandbox.tactics.som import Som, random_mixes

BATTLES_AN_ENEMY = 20
GAMES = 100
TECHNIQUES = ("flocking", "influence", "som")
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


def wins(bench: Bench) -> None:
    roster, random = load_roster("glest"), np.random.default_rng(bench.seed)
    battle, paper, costs = Counters(roster, "battle"), Counters(roster, "paper"), figures.costs(roster)
    stock = np.where(np.isin(np.arange(len(costs)), battle.levels[3]), np.inf, 0)

    def at_random(enemy: dict[str, int], budget: float) -> dict[str, int]:
        mixes = random_mixes(random, (1, len(costs)))
        return figures.to_group(roster.names, Limits(stock, costs, budget=budget).fill(mixes)[0])

    choosers = {
        "battle model": lambda enemy, budget: battle.propose(enemy, budget=budget).group,
        "paper's model": lambda enemy, budget: paper.propose(enemy, budget=budget).group,
        "mirror of the enemy": lambda enemy, budget: enemy,
        "random groups": at_random,
        "battle model, ground only": lambda enemy, budget: battle.propose(enemy, budget=budget, ground_only=True).group,
        "paper's model, ground only": lambda enemy, budget: paper.propose(enemy, budget=budget, ground_only=True).group,
    }
    shares = {}
    for name, choose in choosers.items():
        calls = [
            (choose(enemy, float(figures.to_counts(roster, enemy) @ costs)), enemy, seed)
            for enemy in the_45_enemies()
            for seed in bench.seeds(BATTLES_AN_ENEMY)
        ]
        shares[name] = np.mean([result.won for result in bench.each("", partial(fight, roster), calls)])
    best = shares.pop("battle model")
    show(f"Wins at equal cost in {len(calls)} battles: battle model", f"{best:.1%}", best >= 0.9)
    for name, share in shares.items():
        show(f"  {name}", f"{share:.1%}", None if "ground" in name else share < best)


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


def duel(off: tuple[str, ...], seed: int) -> bool | None:
    """Whether the full opponent's keep is the one left standing; None if time runs out. Odd seeds swap sides."""
    full = seed % 2
    specs = [CommanderSpec(team, "opponent", dict.fromkeys(() if team == full else off, False)) for team in (0, 1)]
    outcome = start_game(replace(open_scenario("skirmish"), commanders=tuple(specs)), seed).play()
    return None if outcome.winner is None else outcome.winner == full


def opponent(bench: Bench) -> None:
    for off in (TECHNIQUES, *((name,) for name in TECHNIQUES)):
        results = bench.each(
            "", duel, [(off, seed) for seed in bench.seeds(GAMES if off == TECHNIQUES else GAMES // 2)]
        )
        figure = "-".join(str(results.count(each)) for each in (True, False, None))
        met = results.count(True) >= 0.9 * len(results) if off == TECHNIQUES else None
        show(f"Skirmishes won-lost-unfinished against itself without {', '.join(off)}", figure, met)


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
    run_parts(__doc__, agreement, wins, lookup, opponent, cycle)
