"""The environment: each unit of a team is an agent, and each step is one `Act` order and some ticks."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from sandbox.advisers.commanders import start_game
from sandbox.content.playable import Playable, opened
from sandbox.content.scenario import TEAMS, Scenario
from sandbox.rl.baselines import BASELINES
from sandbox.rl.cast import Cast, possible_agents, team_sizes
from sandbox.rl.observing import FIRST_ATTACK, MOVES, NO_OP, Observer, Values
from sandbox.rl.rewards import REWARDS
from sandbox.tactics import arguments as check
from sandbox.tactics.arrays import Records
from sandbox.tactics.errors import SandboxError
from sandbox.world.game import Game, TakeOver, ticks_in
from sandbox.world.orders import Act
from sandbox.world.records import DEATH, NOBODY, TICKS_PER_SECOND
from sandbox.world.running import join_events

try:
    from gymnasium import spaces
    from pettingzoo import ParallelEnv
except ImportError as error:
    raise ImportError('parallel_env needs PettingZoo: pip install "rts-sandbox[rl]"') from error

Observation = dict[str, NDArray[Any]]
Infos = dict[str, dict[str, Any]]
_HEADINGS = np.array([(0, 0), (0, 0), *MOVES], float)
"""By action, for those that are not attacks."""


def parallel_env(
    scenario: Playable | Callable[[int], Playable],
    team: int | Iterable[int] = 0,
    *,
    reward: str = "shaped",
    step_seconds: float = 0.5,
    nearest: int = 32,
    ground: int = 2,
    influence: bool = False,
    render_mode: str | None = None,
) -> "Environment":
    """A PettingZoo environment in which each unit of `team`, or of several teams, is an agent.

    `scenario` may be a function that makes one from each episode's seed, as `random_battle` does. An agent observes at
    most `nearest` allies and as many enemies, the ground for `ground` cells each way, and there ζ too if `influence`.
    """
    fixed = None if callable(scenario) else opened(scenario)
    make = (lambda seed: opened(scenario(seed))) if callable(scenario) else (lambda seed: fixed)
    teams = sorted({check.whole("team", each, 0, TEAMS - 1) for each in check.several("team", team)})
    if not teams:
        raise check.refusal("team", "a team, or several", team)
    sizes = check.whole("nearest", nearest, 1, 1000), check.whole("ground", ground, 0, 64)
    return Environment(
        make,
        teams,
        check.choice("reward", reward, REWARDS),
        ticks_in(check.number("step_seconds", step_seconds, 1 / TICKS_PER_SECOND, 3600)),
        (*sizes, check.switch("influence", influence)),
        None if render_mode is None else check.choice("render_mode", render_mode, ["rgb_array"]),
    )


class Environment(ParallelEnv[str, Observation, int]):
    """Made by `parallel_env`."""

    metadata: ClassVar[dict[str, Any]] = {"name": "rts_sandbox_v0", "render_modes": ["rgb_array"]}  # type: ignore[misc]

    def __init__(
        self,
        make: Callable[[int], Any],
        teams: list[int],
        reward: str,
        ticks: int,
        senses: tuple[int, int, bool],
        render_mode: str | None,
    ) -> None:
        self._make, self._teams, self._reward, self._ticks, self.render_mode = make, teams, reward, ticks, render_mode
        self.metadata = {**self.metadata, "render_fps": TICKS_PER_SECOND / ticks}  # type: ignore[misc]
        self._first: Scenario = make(0)
        self.possible_agents = possible_agents(self._first, teams)
        self.agents: list[str] = []
        self._observer, self._names = Observer(self._first, teams, *senses), frozenset(self.possible_agents)
        self._sizes = team_sizes(self._first, mobile_only=True)
        observation = spaces.Dict(
            observation=spaces.Box(-np.inf, np.inf, (self._observer.size,), np.float32),
            action_mask=spaces.Box(0, 1, (self._observer.actions,), np.int8),
        )
        self.observation_spaces = dict.fromkeys(self.possible_agents, observation)
        self.action_spaces = {agent: spaces.Discrete(self._observer.actions) for agent in self.possible_agents}
        self.state_space = spaces.Box(-np.inf, np.inf, (self._observer.state_size,), np.float32)
        self._seeds, self._game = np.random.default_rng(), list[Game]()
        self._choices: dict[str, tuple[int, list[int], list[int]]] = {}
        """By agent: its unit, its mask, and the enemy that each attack action means."""

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    @property
    def game(self) -> Game:
        """The episode's game, as from `start_game`."""
        if not self._game:
            raise SandboxError("there is no episode yet; call reset() first")
        return self._game[0]

    @property
    def unit_ids(self) -> dict[str, int]:
        """Each living agent's unit in `game.world`."""
        return {agent: self._choices[agent][0] for agent in self.agents}

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Observation], Infos]:
        """With no seed, the next of a series that follows from the last seed given."""
        if seed is None:
            seed = int(self._seeds.integers(2**31))
        else:
            self._seeds = np.random.default_rng(seed := check.seed(seed))
        scenario = self._for_agents(self._make(seed))
        self._game, self._chance = [start_game(scenario, seed)], np.random.default_rng([seed, 1])
        game = self.game
        game.order(TakeOver(tuple(self._teams)))
        self._observer.begin(scenario, game.world)
        self._casts = [Cast(team, self._names) for team in self._teams]
        self._rewards = [REWARDS[self._reward](scenario, team) for team in self._teams]
        self._roll = -1
        self._admit()
        while not self.agents and game.outcome is None:
            game.advance(self._ticks)
            self._admit()
        return self._observe(), {agent: {} for agent in self.agents}

    def step(
        self, actions: Mapping[str, Any]
    ) -> tuple[dict[str, Observation], dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        """A masked action stops the unit. An agent that is left out carries on as it was."""
        game = self.game
        if not self.agents:
            raise SandboxError("the episode is over; call reset()")
        self._act(actions)
        fallen: list[dict[str, int]] = [{} for _ in self._casts]
        batches = [self._advance(fallen)]
        # With every agent dead but more to come, the episode runs on until they do.
        while not self.agents and game.outcome is None:
            batches.append(self._advance(fallen))
        events, outcome, observations = join_events(batches), game.outcome, self._observe()
        timed_out = outcome is not None and outcome.winner is None and outcome.seconds >= game.scenario.seconds
        rewards: dict[str, float] = {}
        terminations = dict.fromkeys(self.agents, outcome is not None and not timed_out)
        truncations, infos = dict.fromkeys(self.agents, timed_out), Infos()
        for cast, reward, ended in zip(self._casts, self._rewards, fallen, strict=True):
            for agent in ended:
                observations[agent], terminations[agent], truncations[agent] = self._nothing(), True, False
            earned = reward(events, self._unit_teams, outcome)
            for agent in (*cast.agents, *ended):
                rewards[agent], infos[agent] = earned, {} if outcome is None else {"won": outcome.winner == cast.team}
        if outcome is not None:
            self.agents = []
        return observations, rewards, terminations, truncations, infos

    def state(self) -> Values:
        """The whole game, whatever each team can see, for a centralised critic."""
        return self._observer.state(self.game.world)

    def split(self, observation: ArrayLike) -> dict[str, Values]:
        """An observation, or a stack of them, as its parts: `own`, `allies`, `enemies`, `aims` and `ground`."""
        values = check.array("observation", observation)
        if values.shape[-1:] != (self._observer.size,):
            raise check.refusal("observation", f"{self._observer.size} numbers, or rows of them", values)
        return self._observer.split(values)

    def baseline(self, name: str, team: int | None = None) -> dict[str, int]:
        """This step's actions by a scripted policy, `random`, `nearest` or `micro`, for one team or for all."""
        policy, game = BASELINES[check.choice("baseline", name, BASELINES)], self.game
        actions: dict[str, int] = {}
        if team is not None and check.whole("team", team) not in self._teams:
            raise check.refusal("team", f"one of {self._teams}", team)
        for cast in self._casts if self.agents else ():
            if cast.agents and team in (None, cast.team):
                actions |= policy(game, cast.team, {agent: self._choices[agent] for agent in cast.agents}, self._chance)
        return actions

    def render(self) -> NDArray[np.uint8] | None:
        from sandbox.rl.picture import picture_of

        return picture_of(self.game.world) if self.render_mode else None

    def save_replay(self, path: str | Path) -> None:
        """Record the episode so far. `sandbox FILE` shows it."""
        from sandbox.world.replay import save_replay

        save_replay(self.game, check.path("path", path))

    def _for_agents(self, scenario: Scenario) -> Scenario:
        """The scenario without its later orders to the agents. One to the goal stays, as it says who must get there."""
        if scenario is not self._first:
            sizes = team_sizes(scenario, mobile_only=True)
            if _shape(scenario) != _shape(self._first) or any(not 0 < sizes[t] <= self._sizes[t] for t in self._teams):
                raise SandboxError(
                    "each seed's scenario must have the unit types, flags, goal and terrain_effects of seed 0's, "
                    "and at least one agent but no more than it"
                )
        own = {group.name.casefold() for group in scenario.groups if group.team in self._teams}
        goal = scenario.victory and scenario.victory.reach
        kept = [each for each in scenario.orders if each.group.casefold() not in own or (goal and each.to == goal)]
        return scenario if len(kept) == len(scenario.orders) else replace(scenario, orders=tuple(kept))

    def _act(self, actions: Mapping[str, Any]) -> None:
        units, moves, targets, choices, count = [], [], [], self._choices, self._observer.actions
        for agent, action in check.instance("actions", actions, Mapping, "a dict of actions by agent").items():  # type: ignore[type-abstract]
            if agent not in choices:
                if agent in self._names:
                    continue  # Some trainers go on sending actions for the dead.
                raise SandboxError(f"actions: there is no agent {agent!r:.40}")
            if not (type(action) in (int, np.int64) and 0 <= action < count):
                action = check.whole(f"the action of {agent}", action, 0, count - 1)
            unit, mask, enemies = choices[agent]
            attacks = action >= FIRST_ATTACK
            units.append(unit)
            moves.append(NO_OP if attacks or not mask[action] else action)
            targets.append(enemies[action - FIRST_ATTACK] if attacks else NOBODY)
        if units:
            self.game.order(Act(units, _HEADINGS.take(moves, axis=0), targets))

    def _advance(self, fallen: list[dict[str, int]]) -> Records:
        world = self.game.world
        deaths, events = world.deaths, self.game.advance(self._ticks)
        if world.deaths > deaths or world.comings_and_goings != self._roll:
            # A unit may die and respawn within one step, so the events count too.
            gone = np.append(events["other"][events["type"] == DEATH], np.flatnonzero(~world.units["alive"]))
            for cast, ended in zip(self._casts, fallen, strict=True):
                ended |= cast.dismiss(gone)
            self._admit()
        return events

    def _admit(self) -> None:
        world = self.game.world
        if world.comings_and_goings != self._roll:
            self._roll, self._unit_teams = world.comings_and_goings, world.units["team"].copy()
            for cast in self._casts:
                if newcomers := cast.admit(world.units, self.game.outcome is None):
                    self.game.order(Act(newcomers))  # Until their first action, they would fight by themselves.
        self.agents = [agent for cast in self._casts for agent in cast.agents]

    def _observe(self) -> dict[str, Observation]:
        observations, self._choices = {}, {}
        for cast in self._casts:
            units = list(cast.agents.values())
            values, masks, targets = self._observer.observe(self.game.world, cast, np.array(units, np.int64))
            for agent, row, mask in zip(cast.agents, values, masks, strict=True):
                observations[agent] = {"observation": row, "action_mask": mask}
            self._choices.update(
                zip(cast.agents, zip(units, masks.tolist(), targets.tolist(), strict=True), strict=True)
            )
        return observations

    def _nothing(self) -> Observation:
        mask = np.zeros(self._observer.actions, np.int8)
        mask[NO_OP] = 1
        return {"observation": np.zeros(self._observer.size, np.float32), "action_mask": mask}


def _shape(scenario: Scenario) -> tuple[Any, ...]:
    has_goal = bool(scenario.victory and scenario.victory.reach)
    return scenario.roster.names, len(scenario.flags), has_goal, scenario.rules.terrain_effects
