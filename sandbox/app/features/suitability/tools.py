"""Two orders: taking up positions by the suitability map, and running to a post to face a chosen way."""

import math
from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pygame
from pygame import Rect, Surface, Vector2

from sandbox.advisers.suitability.group_maps import IN_DOUBT, comes_under_fire, take_up
from sandbox.advisers.suitability.posts import Post, area_for, best_posts
from sandbox.advisers.suitability.rated import GroupMap
from sandbox.advisers.suitability.situation import Situation
from sandbox.app.features.suitability.charts import Charts
from sandbox.app.features.suitability.nets import Nets
from sandbox.app.features.suitability.spots import Spots
from sandbox.app.kit import shapes, theme
from sandbox.app.kit.theme import px
from sandbox.app.shell.keys import Action
from sandbox.app.shell.parts import Pointer, Tool
from sandbox.content.terrain import Cell
from sandbox.tactics.errors import SandboxError
from sandbox.tactics.lookouts import ANGLES
from sandbox.tactics.steering import flock_radius
from sandbox.world.orders import Move, Stop, Tune

SHOWN_SECONDS = 5.0
MIN_DRAG = 8
AT_POST = 0.5
SNAP = 4
"""Cells from a click within which a group takes the best spot."""


class _OrderTool(Tool):
    """It needs a selection, and is put down after one order."""

    def toggle(self) -> None:
        if self.app.tool is self:
            self.app.use()
        elif len(self.session.movers):
            self.app.use(self)
        else:
            self.app.say("Select some of your units first")

    def update(self) -> None:
        if self.app.tool is self and not len(self.session.movers):
            self.app.use()


class PositionsTool(_OrderTool):
    needs = (Nets, Spots)

    def actions(self) -> Iterable[Action]:
        yield Action("P", "Take up positions near the next click", self.toggle, "Order")

    def begin(self) -> None:
        self._posts: list[Post] = []
        self._given = 0.0
        self._gathering: dict[int, int] = {}
        """The units on their way to posts, each with the flock that its order made of it."""
        self._marches: list[tuple[Move, float]] = []
        """The orders of groups on their way to spots, each with the SEW that its group had before."""

    @property
    def _as_group(self) -> bool:
        return self.app.part(Nets).inputs == "group"

    def toggle(self) -> None:
        super().toggle()
        if self.app.tool is self and self._as_group:
            self.app.part(Charts).show()

    def send(self, cell: Cell, facing: float | None) -> None:
        session = self.session
        order, sew = take_up(session.subjects, cell, facing), session.settings.sew
        # A group that is sent on while marching still gets its first SEW back.
        sew = next((before for earlier, before in self._marches if earlier.units == order.units), sew)
        session.order(order)
        self._marches = [*(each for each in self._marches if each[0].units != order.units), (order, sew)]
        survey = session.world.survey(order.units, session.settings.changed(order.settings))

        def say(exposed: bool) -> None:
            if exposed:
                self.app.say("Taking up positions: Defensive. Even the safest route may come under fire", theme.ACCENT)
            else:
                self.app.say("Taking up positions: Defensive, by a safe route. SEW is raised until they arrive")

        self.app.jobs.start("", lambda _: comes_under_fire(survey, cell), say)

    def _end_marches(self) -> None:
        """A group's caution was for the way there, so it ends when the group arrives or is sent elsewhere."""
        world = self.session.world
        for order, sew in list(self._marches):
            units = np.intersect1d(order.units, world.living())
            flock = world.flock_of(units) if len(units) else None
            if not flock or order not in flock.tasks:
                self._marches.remove((order, sew))
                if flock and flock.settings.sew == order.settings["sew"]:
                    self.session.order(Tune(world.members(flock.id), {"sew": sew}))

    def _spot_near(self, cell: Cell) -> tuple[Cell, float | None]:
        """A marked spot or the best cell, and the way to face there. If the net cannot tell, just the cell."""
        chart = self.app.part(Spots).chart
        if not (chart and isinstance(rated := chart.near, GroupMap)):
            return cell, None
        if marked := [spot for spot in chart.spots if math.dist(spot.at, cell) <= SNAP]:
            return marked[0].at, marked[0].facing
        distances = np.hypot(np.array(rated.columns) - cell[0], np.array(rated.rows)[:, None] - cell[1])
        worth = np.where((distances <= SNAP) & (rated.doubt < IN_DOUBT), rated.lead - 0.005 * distances, -np.inf)
        y, x = divmod(int(worth.argmax()), len(rated.columns))
        if np.isinf(worth[y, x]):
            return cell, None
        return (rated.columns[x], rated.rows[y]), round(float(rated.facing[y, x]))

    def update(self) -> None:
        """Once all stand at their posts they become one flock again, since they fight far better as one."""
        super().update()
        world = self.session.world
        if self.session.game.ahead:  # Rewound: an order now would wipe out what followed.
            self._gathering, self._marches = {}, []
        self._end_marches()
        self._gathering = {
            unit: flock
            for unit, flock in self._gathering.items()
            if world.units["alive"][unit] and world.units["flock"][unit] == flock
        }
        if len(self._gathering) > 1 and not any(world.flocks[flock].tasks for flock in self._gathering.values()):
            units = world.units[list(self._gathering)]
            # One that has stepped aside for a latecomer goes back first.
            if np.hypot(units["x"] - units["spot_x"], units["y"] - units["spot_y"]).max() < AT_POST:
                self.session.order(Stop(tuple(self._gathering)))

    def hint(self) -> str:
        if self._as_group:
            return "Click a numbered spot, or any ground, to send the group to hold it · Right-click or Esc cancels"
        return "Click the ground to hold: each unit takes the best spot in the square · Right-click or Esc cancels"

    def press(self, pointer: Pointer) -> None:
        self.app.use()
        if pointer.button == pygame.BUTTON_RIGHT:
            return
        if self._as_group:
            self.send(*self._spot_near(pointer.cell))
            return
        session, nets, units = self.session, self.app.part(Nets), self.session.movers.tolist()
        if not (net := nets.net):
            raise SandboxError(nets.trouble)
        world, situation = session.world, Situation.of(session.world, session.team)
        if not len(world.flags):
            situation = replace(situation, home=pointer.cell)

        def send(posts: list[Post]) -> None:
            if self.session.world is world:
                for post in posts:
                    session.order(post.order())
                self._posts, self._given = posts, self.app.time
                if not world.rules.line_of_sight:
                    self._gathering = {unit: int(world.units["flock"][unit]) for unit in units}
                self.app.say("Taking up positions")

        area = area_for(situation.ground.terrain, len(units), pointer.cell)
        self.app.jobs.start("", lambda _: best_posts(situation, units, area, net), send)

    def draw(self, surface: Surface) -> None:
        hover, camera = self.app.hover, self.app.view.camera
        if hover and self._as_group:
            cell, facing = self._spot_near(hover.cell)
            at = Vector2(camera.to_screen((cell[0] + 0.5, cell[1] + 0.5)))
            radius = max(flock_radius(len(self.session.movers)) * camera.zoom, px(12))
            shapes.ring(surface, theme.ACCENT, at, radius)
            if facing is not None:
                ahead = Vector2(1, 0).rotate(facing)
                shapes.arrow(surface, theme.ACCENT, at + ahead * radius, at + ahead * (radius + px(20)), px(2))
        elif hover:
            area = area_for(self.session.terrain, len(self.session.movers), hover.cell)
            (left, top), (right, bottom) = area.min(axis=0).tolist(), (area.max(axis=0) + 1).tolist()
            square = self.app.view.camera.area(Rect(left, top, right - left, bottom - top))
            pygame.draw.rect(surface, shapes.SHADE, square.inflate(2, 2), px(2) + 2, px(4))
            pygame.draw.rect(surface, theme.ACCENT, square, px(2), px(4))

    def draw_on_map(self, surface: Surface) -> None:
        for post in self._posts if self.app.time - self._given < SHOWN_SECONDS else ():
            at = Vector2(self.app.view.camera.to_screen((post.cell[0] + 0.5, post.cell[1] + 0.5)))
            shapes.arrow(surface, theme.ACCENT, at, at + Vector2(px(16), 0).rotate_rad(ANGLES[post.facing]), px(1))
            shapes.ring(surface, theme.ACCENT, at, px(4))


class FacingTool(_OrderTool):
    _from: Pointer | None = None

    def actions(self) -> Iterable[Action]:
        yield Action("K", "Face the next click, or drag to run to a post and face that way", self.toggle, "Order")

    def hint(self) -> str:
        return "Click to turn and face there · Drag from a post towards what it should watch · Esc cancels"

    def press(self, pointer: Pointer) -> None:
        self._from = pointer
        if pointer.button == pygame.BUTTON_RIGHT:
            self.app.use()

    def release(self, pointer: Pointer) -> None:
        session, start = self.session, self._from
        if start and math.dist(start.position, pointer.position) >= px(MIN_DRAG):
            facing = _bearing(start.point, pointer.point)
            session.order(Move(tuple(session.movers.tolist()), start.cell, run=True, facing=facing))
        elif start:
            for unit in session.movers.tolist():
                session.order(Stop((unit,), facing=_bearing(session.world.units[["x", "y"]][unit].item(), start.point)))
        self.app.use()

    def put_down(self) -> None:
        self._from = None

    def draw(self, surface: Surface) -> None:
        if self._from and (hover := self.app.hover):
            start = self.app.view.camera.to_screen(self._from.point)
            shapes.ring(surface, theme.ACCENT, start, px(6))
            shapes.arrow(surface, theme.ACCENT, start, hover.position, px(2))


def _bearing(start: tuple[float, float], end: tuple[float, float]) -> float:
    return math.degrees(math.atan2(end[1] - start[1], end[0] - start[0]))
