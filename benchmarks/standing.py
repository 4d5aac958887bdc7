"""The `hills` part of `benchmarks.suitability`: how good a group's map is, on other people's maps and armies."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

import sandbox
from sandbox.advisers.suitability.defence import Defence
from sandbox.cli.printing import print_table
from sandbox.content.roster import Roster
from sandbox.content.scenario import Rules
from sandbox.content.settings import JUDGEMENTS
from sandbox.content.terrain import Terrain
from sandbox.lab.findings import Bench, Table
from sandbox.lab.intervals import bootstrap
from sandbox.lab.suitability.sites import draw_defence, draw_matchup, spots_about
from sandbox.tactics.arrays import Floats, Integers

SHARED = Path(__file__).parents[2] / "shared"
WITHIN = 10
HILLY = 0.9
"""A site is hilly if no one level has more than this share of its cells."""
CHOICES = ("Best rated", "The nearest hill", "The highest ground", "Where it stands", "A random spot")
DRILLS = 8
"""At each spot."""


class Site(NamedTuple):
    """The arrays have a row for each of `CHOICES`."""

    leads: Floats
    """[choice, drill]"""
    chances: Floats


def hilly_site(terrain: Terrain, roster: Roster, random: np.random.Generator) -> tuple[Defence, Integers]:
    """8 to 16 defenders, attackers that match them on a plain, and the cells within reach."""
    size, judgement = int(random.integers(8, 17)), str(random.choice(JUDGEMENTS))
    matchup = draw_matchup(roster, Rules(terrain_effects=True), random, size, 1.0, judgement=judgement)
    for _ in range(200):
        defence = draw_defence(terrain, matchup, random)[0]
        cells = spots_about(defence, WITHIN)
        levels = defence.terrain.elevation[cells[:, 1], cells[:, 0]]
        if np.unique(levels, return_counts=True)[1].max() <= HILLY * len(cells):
            return defence, cells
    raise SystemExit("a map has no hills")


def try_site(terrain: Terrain, roster: Roster, seed: int) -> Site:
    random = np.random.default_rng(seed)
    defence, cells = hilly_site(terrain, roster, random)
    game = defence.drill(defence.start, seed)
    chances = sandbox.suitability_map(game, units=game.world.group("defenders")).suitability[cells[:, 1], cells[:, 0]]
    levels, distances = defence.terrain.elevation[cells[:, 1], cells[:, 0]], np.hypot(*(cells - defence.start).T)
    top = levels == levels.max()
    # The highest ground is held in the middle of its top, and the nearest hill at its nearest cell.
    depth = np.where(top, np.hypot(*(cells[:, None] - cells[~top]).T).min(axis=0), -1)
    chosen = [
        chances.argmax(),
        np.where(top, distances, np.inf).argmin(),
        depth.argmax(),
        distances.argmin(),
        random.integers(len(cells)),
    ]
    seeds = random.integers(1 << 32, size=DRILLS).tolist()
    leads = [[defence.try_spot((x, y), each).lead for each in seeds] for x, y in cells[chosen].tolist()]
    return Site(np.array(leads), chances[chosen])


def hills(bench: Bench) -> None:
    paths = sorted((SHARED / "maps" / "glest").glob("*.?[bg]m"))
    if not paths:
        raise SystemExit(f"this part needs Glest maps in {SHARED / 'maps' / 'glest'}")
    maps = [sandbox.load_map(path) for path in paths]
    rosters = {"glest": sandbox.load_roster("glest"), "aoe2": sandbox.load_roster(SHARED / "rosters" / "aoe2.csv")}
    found = {
        name: bench.each(
            f"Drilling {name}",
            try_site,
            [(maps[seed % len(maps)], roster, 2 * seed + number) for seed in bench.seeds(70)],
        )
        for number, (name, roster) in enumerate(rosters.items())
    }
    found["both"] = [site for sites in found.values() for site in sites]
    print_table(gains_table(found))
    print_table(chances_table(found))


def gains_table(found: dict[str, list[Site]]) -> Table:
    def gain(sites: list[Site], other: int) -> str:
        gains = [(site.leads[0] - site.leads[other]).mean() for site in sites]
        return "{:+.2f} ({:+.2f} to {:+.2f})".format(*bootstrap(np.mean, gains))

    rows = [(name, *(gain(sites, other) for sites in found.values())) for other, name in enumerate(CHOICES) if other]
    caption = f"In armies: own share of HP left, less the enemy's. {len(found['both'])} sites, with 95% intervals."
    return Table("The best-rated spot's gain", ("Over", *found), rows, caption)


def chances_table(found: dict[str, list[Site]]) -> Table:
    def errors(sites: list[Site]) -> list[str]:
        shown = np.concatenate([site.chances for site in sites])
        held = np.concatenate([(site.leads >= 0).mean(axis=1) for site in sites])
        tenths = np.minimum(shown * 10, 9).astype(int)
        luck = np.random.default_rng(0).binomial(DRILLS, shown) / DRILLS
        figures = (
            np.abs(np.bincount(tenths, shown - held)).sum() / len(shown),
            np.abs(shown - held).mean(),
            np.abs(shown - luck).mean(),
            np.abs(held.mean() - held).mean(),
        )
        return [f"{100 * each:.1f}" for each in figures]

    names = (
        "Spots pooled by tenth of chance",
        f"Each spot, against its own {DRILLS} drills",
        "... by luck alone, were every chance exact",
        "... a constant guess",
    )
    rows = list(zip(names, *map(errors, found.values()), strict=True))
    return Table("Error of the chances shown", ("Mean, in points", *found), rows, "Over the spots of all five choices.")
