"""Experiment 1: flocking and influence, each on and off, with and without eight towers in the way."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from sandbox.advisers.commanders import start_game
from sandbox.content.scenario import Scenario
from sandbox.lab import intervals
from sandbox.lab.findings import BASELINE_GAMES, Baseline, Bench, Claim, Findings, Plot, Row, Table
from sandbox.lab.running import prepared

if TYPE_CHECKING:
    from matplotlib.figure import Figure

GAMES = 500
MAPS = {1: "e1_map1", 2: "e1_map2"}
TARGETS = ("target 1", "target 2")
WAYS = {"plain": (False, False), "influence": (False, True), "flocking": (True, False), "both": (True, True)}
"""Whether flocking and influence are on."""
ONE_PACE = "one pace"
"""The baseline on map 1: no flocking, but every unit is as slow as the slowest."""


def play(scenario: Scenario, number: int, way: str, seed: int) -> Row:
    game = start_game(scenario, seed)
    outcome, world = game.play(), game.world
    return {
        "map": number,
        "way": way,
        "seed": seed,
        "won": outcome.winner == 0,
        "survivors": len(world.group("attackers")),
        "attackers_hp": float(world.units["hp"][world.group("attackers")].sum()),
        "towers_hp": sum(float(world.units["hp"][world.group(name)].sum()) for name in TARGETS),
        "seconds": world.seconds,
    }


def _column(rows: Sequence[Row], number: int, way: str, key: str) -> np.ndarray:
    return np.array([row[key] for row in rows if (row["map"], row["way"]) == (number, way)])


def at_one_pace(scenario: Scenario) -> Scenario:
    speeds = {name: scenario.roster[name].speed for name in scenario.groups[0].units}
    return prepared(scenario, {f"unit.{name}.speed": min(speeds.values()) for name in speeds})


def run(bench: Bench) -> Findings:
    conditions = [
        (prepared(name, {"flocking": flocking, "influence": influence}), number, way)
        for number, name in MAPS.items()
        for way, (flocking, influence) in WAYS.items()
    ]
    calls = [(*each, seed) for each in conditions for seed in bench.seeds(GAMES)]
    conditions.append((at_one_pace(conditions[0][0]), 1, ONE_PACE))
    rows = bench.each("e1: games", play, calls + [(*conditions[-1], seed) for seed in bench.repeats(BASELINE_GAMES)])
    column = partial(_column, rows)

    def wins(number: int, way: str) -> intervals.Estimate:
        return intervals.share(column(number, way, "won"))

    def usual(way: str) -> intervals.Estimate:
        return intervals.bootstrap(lambda counts: np.bincount(counts).argmax(), column(1, way, "survivors"))

    paced, plain = Baseline("all at one pace", wins(1, ONE_PACE)), Baseline("plain movement", wins(2, "plain"))
    few = paced._replace(measured=usual(ONE_PACE))
    claims = [
        Claim("e1.map1.plain", "Wins, no flocking", 0.08, wins(1, "plain"), paced, high=0.25),
        Claim("e1.map1.flock", "Wins, flocking", 1.0, wins(1, "flocking"), paced, low=0.95, wording="nearly all"),
        Claim("e1.map1.flock_im", "Wins, flocking and influence", 1.0, wins(1, "both"), paced, low=0.95),
        Claim("e1.map1.survivors", "Usual survivors, flocking", 4, usual("flocking"), few, 3, 5, is_share=False),
        Claim("e1.map2.flock", "Wins past eight towers, flocking", 0.0, wins(2, "flocking"), plain, high=0.05),
        Claim("e1.map2.im", "Wins, influence alone", 0.08, wins(2, "influence"), plain, high=0.25, wording="few"),
        Claim("e1.map2.flock_im", "Wins, both", 0.8, wins(2, "both"), plain, low=0.7),
    ]
    table = Table(
        "Every condition",
        ("Map", "Movement", "Games won", "Mean survivors", "Attackers' mean HP", "Towers' mean HP"),
        [
            (
                number,
                way,
                f"{wins(number, way).value:.1%}",
                *(float(column(number, way, key).mean()) for key in ("survivors", "attackers_hp", "towers_hp")),
            )
            for _, number, way in conditions
        ],
        "For plain movement on map 2 the paper says both that it wins as rarely as on map 1 and that it nearly always "
        "wins, so nothing is claimed. On map 2 the group is passive, and runs past the eight towers as the paper's "
        "does. At one pace there is no flocking, but every unit is as slow as the slowest.",
    )
    return Findings(
        "Flocking and influence",
        "A group of mixed speeds is sent to destroy two towers: over empty ground on map 1, and with eight more towers "
        f"in the way on map 2. To try it: sandbox {MAPS[1]}, and sandbox {MAPS[2]}.",
        claims,
        rows,
        [
            table,
            Plot("Figure 3: survivors", partial(_draw_survivors, rows), "With no survivors, the game is lost."),
            Plot("Figure 4: hit points at the end", partial(_draw_hp, rows), "Bars are means; dashes are the most."),
        ],
    )


def _draw_survivors(rows: Sequence[Row], figure: "Figure") -> None:
    pair = figure.subplots(1, len(MAPS), sharey=True)
    for axes, number in zip(pair, MAPS, strict=True):
        axes.hist([_column(rows, number, way, "survivors") for way in WAYS], np.arange(9) - 0.5, label=list(WAYS))
        axes.set(title=f"map {number}", xlabel="survivors", xticks=range(8))
    pair[0].set_ylabel("games")
    pair[1].legend()


def _draw_hp(rows: Sequence[Row], figure: "Figure") -> None:
    pair, places = figure.subplots(1, len(MAPS), sharey=True), np.arange(len(WAYS))
    for axes, number in zip(pair, MAPS, strict=True):
        for shift, side in ((-0.2, "attackers"), (0.2, "towers")):
            hp = np.array([_column(rows, number, way, f"{side}_hp") for way in WAYS])
            axes.bar(places + shift, hp.mean(axis=1), 0.36, label=side)
            axes.plot(places + shift, hp.max(axis=1), "k_", markersize=14)
        axes.set(title=f"map {number}", xticks=places, xticklabels=list(WAYS))
    pair[0].set_ylabel("HP")
    pair[0].legend()
