"""SMAC's two rewards. All the agents of a team get the same."""

from sandbox.content.scenario import Scenario
from sandbox.tactics.arrays import Integers, Records
from sandbox.tactics.compiling import kernel
from sandbox.world.records import DEATH, FLAG_CAPTURED, HIT
from sandbox.world.victory import Outcome

_UNIT, _KILL, _WIN, _TOTAL = 45.0, 10.0, 200.0, 20.0
"""SMAC's figures: a marine's HP, the bonuses for a kill and a win, and the sum that a perfect episode is scaled to."""
_FLAG = 50.0


class Shaped:
    """Harm done to enemies, kills, captured flags and winning. The enemies' mean HP counts as a marine's."""

    def __init__(self, scenario: Scenario, team: int) -> None:
        enemies = [
            (count, scenario.roster[name], group.health)
            for group in scenario.groups
            if group.team != team
            for name, count in group.units.items()
        ]
        count = sum(count for count, _, _ in enemies)
        hp = sum(count * (kind.hp * health + kind.shield) for count, kind, health in enemies)
        self._team, self._per_hp = team, _UNIT * count / hp if hp else 0.0
        self._scale = _TOTAL / (count * (_UNIT + _KILL) + _WIN)

    def __call__(self, events: Records, teams: Integers, outcome: Outcome | None) -> float:
        points = _points(events, teams, self._team, self._per_hp) if len(events) else 0.0
        return self._scale * (points + _WIN * (outcome is not None and outcome.winner == self._team))


class Sparse:
    """1 for a win and -1 for a loss, at the end."""

    def __init__(self, scenario: Scenario, team: int) -> None:
        self._team = team

    def __call__(self, events: Records, teams: Integers, outcome: Outcome | None) -> float:
        return 0.0 if outcome is None or outcome.winner is None else 1.0 if outcome.winner == self._team else -1.0


REWARDS: dict[str, type[Shaped | Sparse]] = {"shaped": Shaped, "sparse": Sparse}


@kernel
def _points(events: Records, teams: Integers, team: int, per_hp: float) -> float:
    total = 0.0
    for index in range(len(events)):
        event = events[index]
        if event["type"] == FLAG_CAPTURED:
            total += _FLAG * (teams[event["unit"]] == team)
        elif event["type"] in (HIT, DEATH) and teams[event["unit"]] == team != teams[event["other"]]:
            total += _KILL if event["type"] == DEATH else per_hp * event["amount"]
    return total
