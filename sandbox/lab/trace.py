"""A trace: a CSV row for each living unit at each tick."""

import csv
from itertools import repeat
from pathlib import Path

import numpy as np

from sandbox.lab.spreadsheet import cell
from sandbox.world.game import Game

COLUMNS = ("time", "unit", "team", "type", "x", "y", "hp")


def play_traced(game: Game, path: Path) -> None:
    names = np.array([cell(name) for name in game.scenario.roster.names])
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(COLUMNS)
        while True:
            units, ids = game.world.units, game.world.living()
            columns = ids, units["team"][ids], names[units["kind"][ids]], *(units[name][ids] for name in COLUMNS[4:])
            writer.writerows(zip(repeat(game.world.seconds), *(column.tolist() for column in columns)))
            if game.outcome is not None:
                return
            game.advance()
