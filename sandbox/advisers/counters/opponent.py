"""The computer opponent. It recruits, attacks where it expects to win, leaves lost fights, and holds good ground."""

import copy
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self

import numpy as np

from sandbox.advisers.counters import figures, odds, recruiting
from sandbox.advisers.counters.adviser import Counters
from sandbox.advisers.counters.dispatch import Body, Sortie, army_of, body_of, cautious, enemy_groups, plan_to_win
from sandbox.advisers.counters.judgement import Judge, Verdict
from sandbox.advisers.suitability.group_maps import best_spots, take_up
from sandbox.content.scenario import CommanderSpec, Scenario
from sandbox.content.settings import JUDGEMENTS
from sandbox.content.terrain import Cell
from sandbox.tactics.arrays import Integers
from sandbox.tactics.portable import length
from sandbox.tactics.progress import Watcher
from sandbox.tactics.settings import SettingGroup, setting
from sandbox.world.game import ticks_in
from sandbox.world.orders import Attack, Move, Order
from sandbox.world.records import NOBODY
from sandbox.world.spots import arrival_radius
from sandbox.world.victory import base
from sandbox.world.world import World

KIND = "opponent"
REVIEW_SECONDS = 2
POST_SECONDS = 40
"""How often it thinks again about where to stand."""
SHUN_SECONDS = 60
"""For how long it leaves alone an enemy that an attack could not reach or find."""
SQUARE = 6
"""Cells: enemies about this near to each other are one target."""
ALARM_RADIUS = 24.0
"""An enemy this near to the base calls off every other attack."""
CLEAR_LEAD = 0.35
"""The lead that it wants before it attacks: the share of its HP that it would keep, less the enemy's."""
EASY_LEAD = 0.8
"""The same for an outpost, where losses would leave it the weaker army for little gain."""
PATIENCE_SECONDS = 120
"""While it attacks nothing, the lead that it wants shrinks, and after this long any lead will do."""
LOST = -0.15
"""The lead at which a force turns back."""
ESCAPE_PACE = 0.75
"""Of the enemy's speed. A force that is slower than this would only be cut down as it ran."""


@dataclass(frozen=True)
class OpponentSettings(SettingGroup):
    flocking: bool = setting(True, "Flocking", "Its groups move as flocks. Off, each unit goes by itself")
    influence: bool = setting(True, "Avoid danger", "It goes round danger. Off, it takes the shortest way")
    som: bool = setting(
        True, "SOM", "It recruits and sends counter-groups. Off, it goes by strength, whatever the types"
    )
    ground: bool = setting(True, "Hold good ground", "It waits on the best ground near its base. Off, at the base")
    judgement: str = setting(
        "battle", "Judgement", "It weighs fights by the paper's strength, or by the battle model", choices=JUDGEMENTS
    )
    model: str = setting(
        "",
        "Model",
        "What chooses its counter-groups: battle, paper or a registered objective. By default its judgement",
    )


@dataclass(frozen=True, eq=False)
class Plan:
    """What some units are doing, and why."""

    aim: str
    """One of "attack", "defend", "retreat" and "hold"."""
    units: Integers
    goal: Cell
    reason: str
    targets: tuple[int, ...] = ()


def train(spec: CommanderSpec, scenario: Scenario, watch: Watcher) -> None:
    settings = OpponentSettings().changed(spec.settings)
    for model in dict.fromkeys((settings.model or settings.judgement, settings.judgement)) if settings.som else ():
        Counters(scenario.roster, model, watch=watch)


class Opponent:
    def __init__(self, spec: CommanderSpec, scenario: Scenario, seed: int) -> None:
        self.team, self.settings = spec.team, (settings := OpponentSettings().changed(spec.settings))
        self._switches = {name: getattr(settings, name) for name in ("flocking", "influence", "judgement")}
        level = figures.fitting_level(scenario.roster, (name for group in scenario.groups for name in group.units))
        model = (settings.model or settings.judgement) if settings.som else None
        self._judge = Judge(scenario.roster, level, model, settings.som and settings.judgement == "battle", seed)
        self.plans: tuple[Plan, ...] = ()
        self.purchase = ""
        """What it last recruited, and why."""
        self._post: tuple[float, Cell, float | None, str] | None = None
        """Until when it holds, where, facing which way, and why there."""
        self._last_attack = 0.0
        self._shunned: dict[int, float] = {}
        """Enemies, and until when."""

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        """What it remembers is replaced and never altered, so copies can share that and the model."""
        return copy.copy(self)

    def decide(self, world: World) -> Iterator[Order]:
        if world.tick % ticks_in(REVIEW_SECONDS):
            return
        yield from self._recruit(world)
        army = army_of(world, self.team)
        if not len(army.units):
            self.plans = ()
            return
        self._note_failures(world)
        enemies, plans = enemy_groups(world, self.team, SQUARE), []
        targets = self._targets(world, army, enemies)
        flocks = world.units["flock"][army.units]
        for flock in np.unique(flocks):
            plan, order = self._review(world, body_of(world, army.units[flocks == flock], self.team), enemies, targets)
            plans += [plan] if plan else []
            yield from [order] if order else []

        idle = np.setdiff1d(army.units, np.concatenate([army.units[:0], *(plan.units for plan in plans)]))
        share, doubt = partial(self._share, world), partial(self._doubt, world)
        for sortie in plan_to_win(share, body_of(world, idle, self.team), targets, doubt) if len(idle) else ():
            idle = np.setdiff1d(idle, sortie.force.units)
            plans.append(self._attack(world, sortie, self._weigh(world, sortie)))
            yield sortie.order(**self._switches)
        if len(idle):
            larger = [plan for plan in plans if plan.aim == "attack" and len(plan.units) > len(idle)]
            main = max(larger, key=lambda plan: len(plan.units), default=None)
            plan, order = self._follow(world, idle, main) if main else self._hold(world, idle, targets)
            plans.append(plan)
            yield from [order] if order else []
        self.plans = tuple(plans)
        if any(plan.aim != "hold" for plan in plans):
            self._last_attack = world.seconds

    def _recruit(self, world: World) -> Iterator[Order]:
        home, money = base(world, self.team), recruiting.funds(world, self.team)
        if home and money >= world.rules.income > 0:
            group, reason = self._judge.purchase(world, self.team, money)
            if group and (group := recruiting.as_many_as_fit(world, home, group)):
                self.purchase = f"Recruited {figures.spoken(group)}. {reason}"
                yield recruiting.recruit(world, self.team, group)

    def _note_failures(self, world: World) -> None:
        """An attack that ended while its targets live was given up, and would be again."""
        shunned, alive = {unit: end for unit, end in self._shunned.items() if end > world.seconds}, world.units["alive"]
        for plan in self.plans:
            if plan.targets and len(left := plan.units[alive[plan.units]]) and not world.flock_of(left[:1]).tasks:
                shunned |= dict.fromkeys(plan.targets, world.seconds + SHUN_SECONDS)
        self._shunned = shunned

    def _targets(self, world: World, army: Body, enemies: Sequence[Body]) -> list[Body]:
        """Those that it can get at; and if any of them raises the alarm, only those."""
        open_to_attack = [
            enemy
            for enemy in enemies
            if odds.can_strike(world, army, enemy).any()
            and (self._threatens(world, enemy) or not self._shunned.keys() >= set(enemy.units.tolist()))
        ]
        return [enemy for enemy in open_to_attack if self._raises_alarm(world, army, enemy)] or open_to_attack

    def _raises_alarm(self, world: World, army: Body, enemy: Body) -> bool:
        """Whether it is near the base or has got behind the army, and what stands there would not clearly beat it."""
        theirs = base(world, enemy.team)
        # It counts as behind only once it is nearer to our base than to its own.
        behind = min(army.distance_to(self._refuge(world, army.units)), enemy.distance_to(theirs.at)) if theirs else 0
        if not self._threatens(world, enemy, max(ALARM_RADIUS, behind)):
            return False
        own, (x, y) = world.living(self.team), self._refuge(world, enemy.units)
        guard = own[length(world.units["x"][own] - x, world.units["y"][own] - y) < ALARM_RADIUS]
        return not len(guard) or self._weigh(world, Sortie(body_of(world, guard, self.team), enemy)).lead < CLEAR_LEAD

    def _threatens(self, world: World, enemy: Body, radius: float = odds.SUPPORT) -> bool:
        home, units = base(world, self.team), world.units
        if home is None:
            return False
        near = units["mobile"][enemy.units] & (length(*(enemy.positions - home.at).T) < radius)
        if not near.any():
            return False
        keep = body_of(world, np.flatnonzero(units["group"] == world.groups.index(home)), self.team)
        return bool((near & odds.can_strike(world, enemy, keep)).any())

    def _review(
        self, world: World, force: Body, enemies: Sequence[Body], targets: Sequence[Body]
    ) -> tuple[Plan | None, Order | None]:
        """What a flock is to go on doing, and any order for that. With no plan, its units are free."""
        task = next(iter(world.flock_of(force.units).tasks), None)
        before = next((plan for plan in self.plans if force.units[0] in plan.units), None)
        if before and before.aim == "retreat" and task:
            chased = any(enemy.distance_to(force.centre) < ALARM_RADIUS for enemy in enemies)
            return replace(before, units=force.units) if chased else None, None
        aimed_at = world.units["target"][force.units]
        fighting = bool((aimed_at != NOBODY).any())
        sought = aimed_at if fighting else task.targets if isinstance(task, Attack) else ()
        # A force that is almost there goes on, since it could not be home in time for an alarm.
        met = [enemy for enemy in enemies if np.isin(enemy.units, sought).any()]
        met = [enemy for enemy in met if fighting or enemy in targets or enemy.distance_to(force.centre) < ALARM_RADIUS]
        if not met:
            return None, None
        sortie = Sortie(force, min(met, key=lambda enemy: enemy.distance_to(force.centre)))
        verdict, refuge = self._weigh(world, sortie), self._refuge(world, force.units)
        at_home = self._threatens(world, sortie.enemy) or force.distance_to(refuge) < odds.SUPPORT
        lost = (verdict.lead if fighting else verdict.promise) <= LOST
        if not lost or at_home or (fighting and not _can_escape(world, sortie)):
            if before and before.aim == "hold":
                return replace(before, units=force.units), None
            plan = self._attack(world, sortie, verdict)
            if lost and not at_home:
                plan = replace(plan, reason=f"Too slow to escape from {_named(sortie.enemy)}: {verdict.words}")
            return plan if isinstance(task, Attack) else replace(plan, targets=()), None
        plan = Plan("retreat", force.units, refuge, f"Retreats from {_named(sortie.enemy)}: {verdict.words}")
        return plan, Move(force.units, refuge, settings=cautious(force.units, **self._switches) | {"stance": "passive"})

    def _attack(self, world: World, sortie: Sortie, verdict: Verdict) -> Plan:
        enemy, (x, y) = sortie.enemy, sortie.enemy.centre
        aim, verb = ("defend", "Defends its base against") if self._threatens(world, enemy) else ("attack", "Attacks")
        reason = f"{verb} {_named(enemy)}: {verdict.words}"
        return Plan(aim, sortie.force.units, (int(x), int(y)), reason, tuple(enemy.units.tolist()))

    def _hold(self, world: World, idle: Integers, targets: Sequence[Body]) -> tuple[Plan, Order | None]:
        if self._post is None or self._post[0] <= world.seconds:
            home, until = self._refuge(world, idle), world.seconds + POST_SECONDS
            self._post = until, home, None, "Waits at its base" if base(world, self.team) else "Waits"
            for spot in best_spots(world, idle, home) if self.settings.ground else ():
                self._post = until, spot.at, spot.facing, f"Holds its ground: {spot.reason.replace('your', 'its')}"
        _, at, facing, reason = self._post
        army = body_of(world, idle, self.team)
        for enemy in sorted(targets, key=lambda enemy: enemy.distance_to(at))[:1]:
            reason += f". An attack on {_named(enemy)}: {self._weigh(world, Sortie(army, enemy)).words}"
        order = take_up(idle, at, facing) if self.settings.ground else Move(idle, at, settings=cautious(idle))
        order = replace(order, settings={**order.settings, **self._switches})
        return Plan("hold", idle, at, reason), None if _is_obeyed(world, order) else order

    def _follow(self, world: World, idle: Integers, attack: Plan) -> tuple[Plan, Order | None]:
        """Recruits who stayed at home would leave the attack to meet the enemy's recruits alone."""
        unit = world.units[attack.units[0]]
        order = take_up(idle, (int(unit["x"]), int(unit["y"])))
        order = replace(order, settings={**order.settings, **self._switches})
        return Plan("hold", idle, order.to, "Follows the attack"), None if _is_obeyed(world, order) else order

    def _refuge(self, world: World, units: Integers) -> Cell:
        """Its base; or, once that has fallen, wherever these units are."""
        home, first = base(world, self.team), world.units[units[0]]
        return home.at if home else (int(first["x"]), int(first["y"]))

    def _share(self, world: World, army: Body, enemies: Sequence[Body]) -> list[Sortie]:
        sorties = [odds.within_reach(world, sortie) for sortie in self._judge.share(army, enemies)]
        return [sortie for sortie in sorties if len(sortie.force.units)]

    def _weigh(self, world: World, sortie: Sortie) -> Verdict:
        return self._judge.weigh(*odds.sides(world, odds.within_reach(world, sortie), commanded=True))

    def _doubt(self, world: World, sortie: Sortie) -> float:
        """Below 0, the attack is made. An enemy at the base must be fought whatever the odds."""
        if self._threatens(world, sortie.enemy):
            return -np.inf
        patience = max(1 - (world.seconds - self._last_attack) / PATIENCE_SECONDS, 0)
        wanted = EASY_LEAD if _is_outpost(world, sortie.enemy) else CLEAR_LEAD
        return patience * wanted - self._weigh(world, sortie).promise


def _named(enemy: Body) -> str:
    return figures.spoken(enemy.mix) if len(enemy.mix) == 1 else f"{len(enemy.units):,} units"


def _can_escape(world: World, sortie: Sortie) -> bool:
    speeds = world.figures.types["speed"]
    return bool(speeds[sortie.force.kinds].min() >= ESCAPE_PACE * np.median(speeds[sortie.enemy.kinds]))


def _is_outpost(world: World, enemy: Body) -> bool:
    """Whether these are buildings alone, apart from their base, whose side still has a base and an army."""
    units, home = world.units[enemy.units], base(world, enemy.team)
    if home is None or units["mobile"].any() or (units["group"] == world.groups.index(home)).any():
        return False
    return bool(world.units["mobile"][world.living(enemy.team)].any())


def _is_obeyed(world: World, order: Move) -> bool:
    """Whether each of its units is there or on its way, and in that stance, so that the order need not be given."""
    units, near = world.units[list(order.units)], 2 * arrival_radius(len(order.units))
    for number in np.unique(units["flock"]).tolist():
        flock = world.flocks[number]
        if flock.settings.stance != order.settings["stance"] or any(isinstance(task, Attack) for task in flock.tasks):
            return False
        own = units[units["flock"] == number]
        x, y = flock.tasks[0].to if flock.tasks else (own["x"].mean(), own["y"].mean())  # type: ignore[union-attr]
        if length(x - order.to[0], y - order.to[1]) > near and (flock.tasks or flock.reached):
            return False
    return True
