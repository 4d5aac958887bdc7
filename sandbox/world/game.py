"""A game: a world, the scenario's script, the computer commanders, and the log of the player's orders."""

import copy
import math
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Protocol, Self

import numpy as np

from sandbox.content.scenario import Group, Scenario, ScriptedOrder
from sandbox.tactics import arguments
from sandbox.tactics.arrays import Records
from sandbox.tactics.errors import SandboxError
from sandbox.world.commanding import check_authority
from sandbox.world.kernels.tick import STOP_AT_BEAT_OF_DEATH, STOP_AT_DEATH
from sandbox.world.orders import Act, Attack, Configure, Move, Order, Place, Remove, each_order
from sandbox.world.records import BEAT_TICKS, TICKS_PER_SECOND
from sandbox.world.running import join_events
from sandbox.world.victory import Outcome, judge_aim, judge_survivors, judge_time_up
from sandbox.world.world import World


class Commander(Protocol):
    """A computer player. It is deep-copied with the game, so it keeps its randomness, and no world, in itself."""

    team: int

    def decide(self, world: World) -> Iterable[Order]:
        """Called every `BEAT_TICKS` ticks, from tick 0. Each order is carried out before the next is asked for."""


@dataclass(frozen=True)
class TakeOver:
    """From now on a player commands these teams, and every other team is left to its commander."""

    teams: tuple[int, ...]


Entry = tuple[int, Order | TakeOver]
"""An order from outside, with its tick."""


def ticks_in(seconds: float) -> int:
    return math.ceil(seconds * TICKS_PER_SECOND - 1e-9)


class Game:
    def __init__(self, scenario: Scenario, seed: int = 0, commanders: Sequence[Commander] = ()) -> None:
        seed = arguments.seed(seed)
        self.scenario, self.seed, self.commanders = scenario, seed, list(commanders)
        self.world = World(scenario.terrain, scenario.roster, scenario.settings, seed, scenario.rules, scenario.flags)
        self.log: list[Entry] = []
        """The orders that came from outside, with their ticks. With the scenario and the seed, they are the game."""
        self.decisions: list[tuple[int, int, Order]] = []
        """The commanders' orders, each after its team and tick, for a replay that is opened without them."""
        self.ahead: list[Entry] = []
        """In a replay or after a rewind, the logged orders that are still to come, the last first."""
        self.recorded_end: tuple[int, str] | None = None
        """In a replay, the tick at which the recording stopped, and the state hash there."""
        self.outcome: Outcome | None = None
        self.manual: frozenset[int] = frozenset()
        """Teams that a player has taken over. Their commanders are not asked."""
        lines: list[Group | ScriptedOrder] = [*scenario.groups, *scenario.orders]
        self._script = sorted(((ticks_in(line.time), line) for line in lines), key=lambda pair: pair[0])
        self._roll: tuple[int, int, int] | None = None
        self._follow_script()

    def order(self, order: Order | TakeOver | Iterable[Order]) -> None:
        """Carry out an order now, or several in turn, and log each. The game leaves any log that it was following."""
        # The log keeps copies, since the caller may change an order's settings later. An `Act` has none.
        for each in [each if isinstance(each, Act) else replace(each) for each in each_order(order, Order | TakeOver)]:
            self._obey(each)
            self.log.append((self.world.tick, each))
            self.ahead, self.recorded_end = [], None

    def follow(self, entries: Sequence[Entry]) -> None:
        """Carry out logged orders as their ticks come. Those that are due are carried out now."""
        self.ahead = list(reversed(entries))
        self._follow_log()

    def forbidden(self, order: Order | TakeOver) -> str:
        """Why the player of a `locked` game may not give an order; empty if they may."""
        if not self.scenario.rules.locked:
            return ""
        if isinstance(order, TakeOver):
            return "a locked game is played as team 0" if set(order.teams) - {0} else ""
        if isinstance(order, Place | Remove):
            return "units cannot be placed or removed in a locked game"
        if isinstance(order, Configure):
            return ""
        teams = self.world.units["team"]
        return (
            "a locked game is played as team 0"
            if any(teams[each] for each in order.units if 0 <= each < len(teams))
            else ""
        )

    def advance(self, ticks: int = 1, stop_at_death: bool = False) -> Records:
        """Run on, past the outcome if need be, and return the events."""
        until = self.world.tick + arguments.whole("ticks", ticks)
        return self._run(until, arguments.switch("stop_at_death", stop_at_death), False)

    def _run(self, until: int, stop_at_death: bool, stop_at_outcome: bool) -> Records:
        world, batches, last = self.world, [], ticks_in(self.scenario.seconds)
        deaths, aim = world.deaths, self.scenario.victory
        watched = self.commanders or self.scenario.rules.respawn_seconds or (aim and (aim.reach or aim.score))
        while (now := world.tick) < until and not (stop_at_death and world.deaths > deaths):
            if now % BEAT_TICKS == 0:
                self._ask_commanders()
            pauses = [
                until,
                last if now < last else until,
                *(tick for tick, _ in (*self._script[:1], *self.ahead[-1:])),
            ]
            # Most games can be decided only by a death, so the ticks run on until there is one.
            if watched or (self.outcome is None and self._roll != self._roll_call()):
                pauses.append(now - now % BEAT_TICKS + BEAT_TICKS)
            events = world.run(min(pauses), STOP_AT_DEATH if stop_at_death else STOP_AT_BEAT_OF_DEATH)
            if len(events) and not stop_at_outcome:
                batches.append(events)
            self._follow_script()
            if self.outcome is None and (world.tick % BEAT_TICKS == 0 or world.tick >= last):
                self.outcome = self._judge()
                if self.outcome is None and world.tick >= last:
                    self.outcome = judge_time_up(self.scenario, world)
            self._follow_log()
            if stop_at_outcome and self.outcome:
                break
        return join_events(batches)

    def _ask_commanders(self) -> None:
        for commander in self.commanders:
            if commander.team not in self.manual:
                for order in map(replace, each_order(commander.decide(self.world))):
                    check_authority(self.world, commander.team, order)
                    self.world.apply(order)
                    self.decisions.append((commander.team, self.world.tick, order))

    def advance_to(self, tick: int, progress: Callable[[float], object]) -> None:
        """Run on a beat at a time. `progress` hears the share that is done, and may raise to stop."""
        start = self.world.tick
        while (now := self.world.tick) < tick:
            progress((now - start) / (tick - start))
            self.advance(min(BEAT_TICKS, tick - now))

    def play(self) -> Outcome:
        """Run until the game is decided or its time is up."""
        while self.outcome is None:
            self._run(max(ticks_in(self.scenario.seconds), self.world.tick + 1), False, True)
        return self.outcome

    def copy(self) -> Self:
        """A game that runs on identically."""
        twin = copy.copy(self)
        twin.world, twin.commanders = self.world.copy(), copy.deepcopy(self.commanders)
        twin.log, twin.ahead, twin._script = list(self.log), list(self.ahead), list(self._script)
        twin.decisions = list(self.decisions)
        return twin

    def catch_up_with(self, twin: Self) -> None:
        """Take on the state of a copy, which must not be used again. Whoever holds this game or its world sees it."""
        vars(self.world).update(vars(twin.world))
        vars(self).update(vars(twin), world=self.world)

    def as_known_to(self, team: int) -> Self:
        """A copy that holds only what a team knows: no enemy that it has not seen, and no plans of the enemy's."""
        twin = self.copy()
        if self.world.rules.line_of_sight:
            twin.world.forget_unknown(team)
            own = {group.name for group in self.scenario.groups if group.team == team}
            twin._script = [
                (tick, line)
                for tick, line in self._script
                if (line.name if isinstance(line, Group) else line.group) in own
            ]
        return twin

    def reseed(self, seed: int) -> None:
        """Draw future chance from another seed: the world's, and that of each numpy generator a commander holds."""
        self.world.reseed(seed)
        for commander in self.commanders:
            for held in getattr(commander, "__dict__", {}).values():
                if isinstance(held, np.random.Generator):
                    held.bit_generator.state = type(held.bit_generator)([seed, commander.team]).state

    def _judge(self) -> Outcome | None:
        outcome = judge_aim(self.scenario, self.world)
        # Going through the survivors takes longer than a small game's ticks, so it waits until they have changed.
        if outcome is None and self._roll != self._roll_call():
            self._roll, outcome = self._roll_call(), judge_survivors(self.scenario, self.world)
        return outcome

    def _roll_call(self) -> tuple[int, int, int]:
        return self.world.deaths, self.world.comings_and_goings, len(self._script)

    def _obey(self, order: Order | TakeOver) -> None:
        if isinstance(order, TakeOver):
            self.manual = frozenset(order.teams)
        else:
            self.world.apply(order)

    def _follow_log(self) -> None:
        while self.ahead and self.ahead[-1][0] <= self.world.tick:
            self.log.append(self.ahead.pop())
            with suppress(SandboxError):  # Only a replay that has drifted refuses an order, and its hash will say so.
                self._obey(self.log[-1][1])

    def _follow_script(self) -> None:
        world = self.world
        while self._script and self._script[0][0] <= world.tick:
            _, line = self._script.pop(0)
            if isinstance(line, Group):
                # A group with no room is a mistake at the start, but later it only means a crowded map.
                with suppress(*([SandboxError] if world.tick else [])):
                    world.apply(
                        Place(line.team, line.at, line.units, line.name, line.settings, line.facing, line.health)
                    )
                if line.every:
                    self._script.append((world.tick + max(ticks_in(line.every), 1), line))
                    self._script.sort(key=lambda pair: pair[0])
            elif line.to is not None:
                world.apply(Move(tuple(world.group(line.group).tolist()), line.to, line.queue, line.settings))
            elif line.attack is not None:
                units, targets = world.group(line.group).tolist(), world.group(line.attack).tolist()
                world.apply(Attack(tuple(units), tuple(targets), line.queue, line.settings))
