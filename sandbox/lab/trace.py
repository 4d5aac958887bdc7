"""A trace: a CSV row for each living unit at each tick."""

import csv
from codecs import getwriter
from itertools import repeat
from pathlib import Path

import numpy as np

from sandbox.content.files import replacing
from sandbox.lab.spreadsheet import cell
from sandbox.world.game import Game

COLUMNS = ("time", "unit", "team", "type", "x", "y", "hp")


def play_traced(game: Game, path: Path) -> None:
    """A file that is already there stays until the game has ended."""
    names = np.array([cell(name) for name in game.scenario.roster.names])
    with replacing(path) as file:
        writer = csv.writer(getwriter("utf-8")(file), lineterminator="\n")
        writer.writerow(COLUMNS)
        while True:
            units, ids = game.world.units, game.world.living()
            columns = ids, units["team"][ids], names[units["kind"][ids]], *(units[name][ids] for name in COLUMNS[4:])
            writer.writerows(zip(repeat(game.world.seconds), *(column.tolist() for column in columns)))
            if game.outcome is not None:
                return
            game.advance()
