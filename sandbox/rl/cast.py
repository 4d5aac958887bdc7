"""Who takes part in an episode: how many units each team can have, and which agent each unit is."""

from collections import Counter

import numpy as np

from sandbox.content.scenario import Scenario
from sandbox.tactics.arrays import Integers, Records
from sandbox.tactics.errors import SandboxError
from sandbox.world.game import ticks_in


def team_sizes(scenario: Scenario, mobile_only: bool = False) -> Counter[int]:
    """By team: all the units that the scenario itself will have placed by the end of its time."""
    sizes: Counter[int] = Counter()
    for group in scenario.groups:
        left = ticks_in(scenario.seconds) - ticks_in(group.time)
        waves = 0 if left < 0 else 1 + left // max(ticks_in(group.every), 1) if group.every else 1
        counts = (count for name, count in group.units.items() if scenario.roster[name].speed or not mobile_only)
        sizes[group.team] += waves * sum(counts)
    return sizes


def agent_name(team: int, number: int, life: int) -> str:
    return f"team{team}_unit{number}" + (f"_life{life + 1}" if life else "")


def possible_agents(scenario: Scenario, teams: list[int]) -> list[str]:
    sizes, wave = team_sizes(scenario, mobile_only=True), scenario.rules.respawn_seconds
    for team in teams:
        if not sizes[team]:
            raise SandboxError(f"team {team} has no units that can move in this scenario, so it has no agents")
    lives = 1 + int(scenario.seconds / wave) if wave else 1
    return [agent_name(team, number, life) for team in teams for life in range(lives) for number in range(sizes[team])]


class Cast:
    """One team's agents in one episode. A unit that respawns comes back as a new agent."""

    def __init__(self, team: int, allowed: frozenset[str]) -> None:
        self.team, self._allowed = team, allowed
        self.agents: dict[str, int] = {}
        """The unit id of each living agent."""
        self.allies = self.enemies = np.zeros(0, np.int64)
        """Ids of all the units, living or dead, that have been on this team and against it."""
        self._lives: Counter[int] = Counter()

    def admit(self, units: Records, playing: bool) -> list[int]:
        """Note who is on each side and, while the game is undecided, make agents of new units. Gives those."""
        own = units["team"] == self.team
        self.allies, self.enemies = np.flatnonzero(own), np.flatnonzero(~own)
        acting, mobile = set(self.agents.values()), np.flatnonzero(own & units["mobile"])
        for number in np.flatnonzero(units["alive"][mobile] & playing).tolist():
            unit = int(mobile[number])
            # A unit that a program has placed beyond the scenario's own is left to look after itself.
            if unit not in acting and (name := agent_name(self.team, number, self._lives[unit])) in self._allowed:
                self.agents[name] = unit
                self._lives[unit] += 1
        return [unit for unit in self.agents.values() if unit not in acting]

    def dismiss(self, gone: Integers) -> dict[str, int]:
        """End the agents of these units, and return them."""
        ids = set(gone.tolist())
        ended = {name: unit for name, unit in self.agents.items() if unit in ids}
        for name in ended:
            del self.agents[name]
        return ended
