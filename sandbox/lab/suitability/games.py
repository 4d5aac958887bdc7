"""Playing one game of a defence: for its kills and deaths, or for the samples that they give."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sandbox.advisers.commanders import start_game
from sandbox.advisers.suitability.defender import Defender
from sandbox.advisers.suitability.inputs import INPUTS
from sandbox.advisers.suitability.nets import Net, input_count
from sandbox.advisers.suitability.situation import Situation
from sandbox.content.scenario import CommanderSpec, Scenario
from sandbox.lab.suitability.drills import READY_SECONDS, staged
from sandbox.tactics.arrays import Floats
from sandbox.world.game import Game
from sandbox.world.records import BEAT_TICKS, DEATH

_LOOKS_BACK = 3
"""Samples from each event of an ordinary battle."""


class Tally(NamedTuple):
    """The defenders' kills and deaths in one game, and the flags that they lost."""

    kills: int
    deaths: int
    flags_lost: int


def kills_per_death(tallies: Sequence[Tally]) -> float:
    """Pooled, since a game may have no deaths. None at all counts as one."""
    return sum(kills for kills, *_ in tallies) / max(sum(deaths for _, deaths, *_ in tallies), 1)


@dataclass(frozen=True)
class Samples:
    """Those of one game."""

    inputs: Floats
    labels: NDArray[Any]
    """1 for a kill, 0 for a death; or, of a group's drills, the defenders' lead."""
    marks: Floats
    """A row for each event: x and y on the scenario's map, and 1 if it went well."""


def start_defence(scenario: Scenario, seed: int, method: str, net: Net | None = None) -> Game:
    game = start_game(scenario, seed)
    game.commanders.insert(0, Defender(CommanderSpec(0, "defender", {"method": method}), scenario, seed, net))
    return game


def _beats(game: Game) -> Iterator[list[tuple[int, bool]]]:
    """Play on. After each beat, gives the defenders that killed (True) or died (False) in it."""
    while game.outcome is None:
        events, teams = game.advance(BEAT_TICKS), game.world.units["team"]
        pairs = events[events["type"] == DEATH][["unit", "other"]].tolist() if len(events) else []
        kills = [(killer, True) for killer, victim in pairs if teams[killer] == 0 != teams[victim]]
        yield kills + [(victim, False) for _, victim in pairs if teams[victim] == 0]


def defend(scenario: Scenario, seed: int, method: str, net: Net | None = None) -> Tally:
    return play_out(start_defence(staged(scenario, seed)[0], seed, method, net))


def play_out(game: Game) -> Tally:
    results = [killed for beat in _beats(game) for _, killed in beat]
    return Tally(sum(results), len(results) - sum(results), int(game.world.score[1:].sum()))


def gather(scenario: Scenario, seed: int, inputs: str, method: str = "random", net: Net | None = None) -> Samples:
    """A sample for each kill and death, from how things stood at the beat before it, so that it holds no outcome.

    Units in an ordinary battle leave their posts to fight, and by their last moment the post says little. There the
    samples are from random moments between the start of the attack and the event.
    """
    stage, corner = staged(scenario, seed)
    game, random = start_defence(stage, seed, method, net), np.random.default_rng(seed)
    rows, labels, marks = [], [], []
    moments = [Situation.of(game.world, 0)]
    for beat in _beats(game):
        for unit, killed in beat:
            x, y = game.world.units[["x", "y"]][unit].item()
            marks.append((corner[0] + x, corner[1] + y, killed))
            for moment in random.integers(len(moments), size=_LOOKS_BACK if inputs == "battle" else 1):
                situation = moments[moment]
                if unit not in situation.ids:
                    continue  # It came to life in this very beat.
                row = situation.rows([unit])
                table = INPUTS[inputs].measure(situation.without([unit]), situation.cells[row], situation.kinds[row[0]])
                rows.append(table.rows(situation.facings[row] % table.facings.shape[1])[0])
                labels.append(killed)
        if inputs != "battle" or game.world.seconds <= READY_SECONDS:
            moments.clear()
        moments.append(Situation.of(game.world, 0))
    shaped = np.reshape(rows, (-1, input_count(inputs)))
    return Samples(shaped, np.array(labels, np.int64), np.reshape(marks, (-1, 3)))
