"""The usual tool: select with a box or a click, and order with a click."""

import math
from collections.abc import Iterable

import numpy as np
import pygame
from pygame import Rect, Surface, Vector2

from sandbox.app.features.play.rally import Rally
from sandbox.app.features.play.sounds import Sounds
from sandbox.app.kit import shapes, theme
from sandbox.app.kit.theme import Colour, px
from sandbox.app.kit.widgets import Position
from sandbox.app.session.session import NO_UNITS, Ids
from sandbox.app.session.threat import Threat, threat_to
from sandbox.app.shell.keys import Action
from sandbox.app.shell.parts import Pointer, Tool
from sandbox.content.terrain import Cell
from sandbox.world.orders import Attack, Move, Stop

MIN_DRAG = 6
UNDER_FIRE_TICKS = 100
RIPPLE_SECONDS = 0.5
REST_SECONDS, LONG_REST_SECONDS = 0.2, 0.8
"""A short rest does not take the target from a long one, since a hand on its way to the panel falters."""
STALE_SECONDS = 2.0
"""A pointer that lies still for this long, while the selection marches, is no longer aiming."""
MIN_SWEEP = 3
"""Moves without a rest, after which the pointer is only passing over the map."""


class CommandTool(Tool):
    needs = (Rally, Sounds)
    is_default = True

    def begin(self) -> None:
        self._anchor: tuple[float, float] | None = None
        self._box: Rect | None = None
        self._ripple: tuple[tuple[float, float], Colour, float] | None = None
        self._rested_on: Cell | None = None
        self._rested_for = 0.0
        self._moves, self._last_position = 0, (0, 0)
        self._ordered_at: Position | None = None
        """Where the last order was clicked, until the pointer leaves the spot."""
        self._expected_for: Ids | None = None
        """The selection for which a stance key has made the next left click an order."""

    def actions(self) -> Iterable[Action]:
        yield Action("Drag", "Select. A box of enemies alone selects them, and yours stay", topic="Select")
        yield Action("Shift+drag", "Add to the selection", topic="Select")
        yield Action("Double-click", "Select all of that type in view", topic="Select")
        yield Action(
            "Click",
            "On ground, go there. On an enemy, attack it, or all the selected enemies if it is one",
            topic="Order",
        )
        yield Action("Shift+click", "Queue the order", topic="Order")
        yield Action("Shift+wheel", "Change SEW", topic="Order")
        yield Action("S", "Stop", self.stop, "Order")

    def hint(self) -> str:
        if not len(self.session.movers):
            return "Drag to select · Wheel zooms · Arrows pan · Hold Alt for figures"
        click = "Click" if self.app.preferences.left_click_orders else "Right-click"
        if self._under_fire():
            return f"To retreat, {click.lower()} where they should run to · Shift+wheel turns SEW"
        return f"{click} to order · Shift+wheel turns SEW · Hold Alt for figures · Esc deselects"

    def _under_fire(self) -> bool:
        world = self.session.world
        return bool((world.units["hurt"][self.session.movers] > world.tick - UNDER_FIRE_TICKS).any())

    def _leads_away(self, goal: tuple[float, float]) -> bool:
        """Whether the goal lies on the other side of the selection from the nearest known enemy."""
        known, centre = self.session.world.view(self.session.team), self.session.points_of(self.session.movers).mean(0)
        ways = known.positions[known.hostile] - centre
        return bool(len(ways) and ways[np.hypot(*ways.T).argmin()] @ (goal - centre) < 0)

    def update(self) -> None:
        """The target follows the pointer, and goes back to where that rested when it sweeps off to the panel.

        A marching flock shows the route that it follows, so then there is a target only while the player aims.
        """
        session, still = self.session, self.app.time - self.app.input.still_since
        hover = self.app.hover if self.app.tool is self and not self._box else None
        tasks = session.world.flock_of(session.movers[:1]).tasks if len(session.movers) else ()
        marching = tasks and not session.paused
        if hover and self._ordered_at and math.dist(hover.position, self._ordered_at) > px(MIN_DRAG):
            self._ordered_at = None
        # A tool that takes over the map or the panel may be about this very target.
        busy = not (self.app.tool is self or self.app.tool.covers_map or self.app.tool.covers_panel)
        if self._box or self._ordered_at or busy or (marching and (not hover or still > STALE_SECONDS)):
            session.target = self._rested_on = None
        elif hover:
            session.target = self._target(hover)
            self._moves += hover.position != self._last_position
            self._last_position = hover.position
            settled = self._rested_on and self._rested_for >= LONG_REST_SECONDS
            if still >= (LONG_REST_SECONDS if settled else REST_SECONDS):
                self._rested_on, self._rested_for, self._moves = session.target, still, 0
        elif self._moves >= MIN_SWEEP:
            session.target, self._moves = self._rested_on, 0

    def _target(self, pointer: Pointer) -> Cell:
        if (unit := self.app.view.unit_at(pointer.position)) is None:
            return pointer.cell
        return int(self.session.world.units["x"][unit]), int(self.session.world.units["y"][unit])

    def press(self, pointer: Pointer) -> None:
        self.put_down()
        unit = self.app.view.unit_at(pointer.position)
        if pointer.button == pygame.BUTTON_RIGHT:
            self._order(pointer, unit)
        elif pointer.double and unit is not None and not self._orders_on(unit):
            units, seen = self.session.world.units, self.app.view.units_in(self.app.view.rect)
            alike = (units["kind"][seen] == units["kind"][unit]) & (units["team"][seen] == units["team"][unit])
            self._select(seen[alike], pointer.shift)
        else:
            self._anchor = pointer.point

    def drag(self, pointer: Pointer) -> None:
        if self._anchor:
            corner = Vector2(self.app.view.camera.to_screen(self._anchor))
            if self._box or corner.distance_to(pointer.position) >= px(MIN_DRAG):
                self._box = Rect(corner, pointer.position - corner)
                self._box.normalize()
                self._box.inflate_ip(2, 2)
                self.app.view.highlighted = self._own_first(self.app.view.units_in(self._box))

    def release(self, pointer: Pointer) -> None:
        self.drag(pointer)
        unit = self.app.view.unit_at(pointer.position)
        if self._box:
            self._select(self.app.view.highlighted, pointer.shift)
        elif self._anchor and self._orders_on(unit):
            self._order(pointer, unit)
        elif self._anchor and pointer.shift and unit in self.session.selected:
            self.session.select(np.setdiff1d(self.session.selected, [unit]))
        elif self._anchor:
            self._select(NO_UNITS if unit is None else np.array([unit]), pointer.shift)
        self.put_down()

    def put_down(self) -> None:
        self._anchor = self._box = None
        self.app.view.highlighted = NO_UNITS

    def _is_own(self, unit: int | None) -> bool:
        return unit is not None and self.session.world.units["team"][unit] == self.session.team

    def _orders_on(self, unit: int | None) -> bool:
        """Whether a left click on this unit, or on ground, is an order."""
        expected = self._expected_for is not None and np.isin(self.session.movers, self._expected_for).all()
        orders = self.app.preferences.left_click_orders or bool(expected)
        return orders and len(self.session.movers) > 0 and not self._is_own(unit)

    def expect_order(self) -> None:
        """As after A or M in other games, the next left click is an order, whatever the preference."""
        self._expected_for = self.session.movers

    def _own_first(self, units: Ids) -> Ids:
        own = units[self.session.world.units["team"][units] == self.session.team]
        return own if len(own) else units

    def _select(self, units: Ids, add: bool) -> None:
        session, self._expected_for = self.session, None
        if not len(units) or self._is_own(units[0]):
            session.select(np.union1d(session.selected, units) if add else units)
        if not len(units) or not self._is_own(units[0]):
            session.select_enemies(np.union1d(session.enemies, units) if add else units)

    def _order(self, pointer: Pointer, unit: int | None) -> None:
        session, world = self.session, self.session.world
        if not len(session.movers):
            if len(session.selected) and world.rules.income:
                self.app.part(Rally).move_to(pointer.cell)
            else:
                self.app.say("Buildings cannot move" if len(session.selected) else "Select some of your units first")
            return
        settings = {"sew": session.settings.sew}
        if unit is None or self._is_own(unit):
            (x, y), colour = pointer.cell, theme.GOOD
            session.order(Move(session.movers, pointer.cell, pointer.shift, settings))
            if world.survey(session.movers).nearest_reachable(pointer.cell) != pointer.cell:
                self.app.say("There is no way there. They will stop at the nearest ground.", theme.ACCENT)
            elif not pointer.shift and self._under_fire() and self._leads_away(pointer.point):
                self.app.say("Retreating")
        elif not self._can_hit(unit):
            self.app.say("None of the selected units can hit that", theme.BAD)
            return
        else:
            (x, y), colour = self._target(pointer), theme.BAD
            session.order(Attack(session.movers, session.attacked_with(unit), pointer.shift, settings))
        if not pointer.shift:
            self._warn_of_lost_fight((x, y))
        self.app.part(Sounds).play("order" if colour == theme.GOOD else "attack")
        self._ripple = (x + 0.5, y + 0.5), colour, self.app.time
        self._ordered_at = pointer.position
        session.target = self._rested_on = self._expected_for = None

    def _warn_of_lost_fight(self, goal: Cell) -> None:
        """The preview's warning goes with the click, and a quick player has never seen it."""
        session = self.session
        survey, edits = session.world.survey(session.movers), session.edits

        def warn(threat: Threat | None) -> None:
            if threat and threat.is_rash and self.session is session and session.edits == edits:
                name = theme.spoken(session.world.roster.names[threat.kind]).lower()
                self.app.say(f"On this route it should lose to the {name}. Raise SEW to keep clear", theme.ACCENT)

        if survey.by_battle and session.settings.influence:
            self.app.jobs.start("", lambda _: threat_to(survey, survey.course(goal)), warn)

    def _can_hit(self, enemy: int) -> bool:
        world = self.session.world
        types, kinds = world.roster.units, world.units["kind"]
        layer = "air" if types[kinds[enemy]].flying else "land"
        return any(
            layer in weapon.hits for kind in np.unique(kinds[self.session.movers]) for weapon in types[kind].attacks
        )

    def stop(self) -> None:
        if len(self.session.movers):
            self.session.order(Stop(tuple(self.session.movers.tolist()), {"sew": self.session.settings.sew}))
            self.app.say("Holding this ground")

    def draw(self, surface: Surface) -> None:
        if self._box:
            shade = Surface(self._box.clip(self.app.view.rect).size, pygame.SRCALPHA)
            shade.fill((*theme.SELECTED[:3], 36))
            surface.blit(shade, self._box.clip(self.app.view.rect))
            pygame.draw.rect(surface, theme.SELECTED, self._box, px(1))
        if self._ripple:
            point, colour, since = self._ripple
            left = 1 - (self.app.time - since) / RIPPLE_SECONDS
            for radius in (34, 20) if left > 0 else ():
                shapes.ring(surface, colour, self.app.view.camera.to_screen(point), px(4 + radius * left**2))
