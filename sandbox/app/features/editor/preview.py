"""The scenario being edited, as a game that stands still: its ground, its units, their orders and the goal."""

import math
from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING

from pygame import Surface, Vector2

from sandbox.app.features.editor.document import Piece
from sandbox.app.features.play.goal import draw_goal
from sandbox.app.kit import shapes, theme
from sandbox.app.kit.theme import px
from sandbox.app.kit.widgets import Position
from sandbox.app.session.jobs import Job
from sandbox.app.session.session import NO_UNITS, Session
from sandbox.app.view.map_view import MapView
from sandbox.content.scenario import Group, Scenario
from sandbox.content.scenario_checks import checked_scenario
from sandbox.content.terrain import Cell
from sandbox.tactics.errors import SandboxError
from sandbox.world.game import Game

if TYPE_CHECKING:
    from sandbox.app.shell.window import App

GRIP = 14
"""How near to a flag or a group's place a click must be."""


def _still_life(scenario: Scenario) -> tuple[Game, str]:
    """A game with every group on the map from the start, and what is wrong with the scenario, if anything."""
    scenario = replace(scenario, orders=(), commanders=(), victory=None)
    try:
        groups = tuple(replace(group, time=0.0) for group in checked_scenario(scenario).groups)
        return Game(replace(scenario, groups=groups)), ""
    except SandboxError as error:
        return Game(replace(scenario, groups=())), str(error)


def _stops(scenario: Scenario, group: Group) -> list[Cell]:
    """Where a group starts, and where each of its orders takes it."""
    places = {other.name: other.at for other in scenario.groups}
    orders = sorted((order for order in scenario.orders if order.group == group.name), key=lambda order: order.time)
    return [group.at, *(order.to or places[order.attack or group.name] for order in orders)]


class Preview:
    def __init__(self, app: "App", scenario: Scenario) -> None:
        self.app, self.scenario = app, scenario
        self._chosen_name = ""
        game, self.trouble = _still_life(scenario)
        self.session = Session(game)
        self.session.paused = True
        self.view = MapView(self.session, app.view.rect, app.view.ground)
        self._job: Job | None = None
        self.aim()

    def follow(self, scenario: Scenario) -> None:
        """Catch up with an edit, off the frame loop."""
        if scenario is not self.scenario and self._job is None:
            self.scenario = scenario
            self._job = self.app.jobs.start("", lambda _: _still_life(scenario), self._show)

    def _show(self, result: tuple[Game, str]) -> None:
        self._job, (game, self.trouble) = None, result
        self.session.replace(game)
        self.aim()

    def choose(self, group: Group | None) -> None:
        self._chosen_name = group.name if group else ""
        self.aim()

    def chosen(self, scenario: Scenario) -> Group | None:
        """The group whose stance and orders the panel shows."""
        return next((group for group in scenario.groups if group.name == self._chosen_name), None)

    def scout(self, scenario: Scenario) -> Group | None:
        """The group whose route is drawn: the chosen one, or else the first that can move."""
        moving = {unit.name for unit in scenario.roster.units if unit.speed > 0}
        groups = [group for group in scenario.groups if moving & set(group.units)]
        return min(groups, key=lambda group: (group.name != self._chosen_name, group.team), default=None)

    def aim(self) -> None:
        """The route leads where the group is first sent, or else to the scenario's goal or the farthest enemy."""
        session, scenario = self.session, self.scenario
        scout = self.scout(session.scenario)
        session.team = scout.team if scout else 0
        session.select(session.world.group(scout.name) if scout else NO_UNITS)
        victory = scenario.victory
        enemies = [group for group in scenario.groups if group.team != session.team]
        wanted, home = victory.destroy if victory else (), scout.at if scout else (0, 0)
        enemies.sort(key=lambda group: (group.name not in wanted, -math.dist(group.at, home)))
        sent = _stops(scenario, scout)[1:] if scout else []
        goals = [*sent, victory.reach if victory and not session.team else None, *(group.at for group in enemies)]
        session.target = next(filter(None, goals), None)

    def piece_at(self, scenario: Scenario, position: Position) -> Piece | None:
        """The flag or group under a window position."""

        def miss(piece: Piece) -> float:
            x, y = self.view.camera.to_screen((piece.at[0] + 0.5, piece.at[1] + 0.5))
            return max(abs(x - position[0]), abs(y - position[1]))

        pieces: list[Piece] = [*scenario.flags, *scenario.groups]
        nearest = min(pieces, key=miss, default=None)
        if nearest and miss(nearest) <= max(px(GRIP), self.view.camera.zoom / 2):
            return nearest
        if (unit := self.view.unit_at(position)) is None:
            return None
        world = self.view.session.world
        name = world.groups[world.units["group"][unit]].name if unit < len(world.units) else None
        return next((group for group in scenario.groups if group.name == name), None)

    def draw(self, surface: Surface) -> None:
        self.view.camera = self.app.view.camera
        self.view.draw(surface, self.app.shown_overlays, self.app.synchronous, self.app.stopwatch)
        draw_goal(surface, self.view, self.scenario)
        for name in {order.group for order in self.scenario.orders}:
            group = next(group for group in self.scenario.groups if group.name == name)
            stops = [self.view.camera.to_screen(Vector2(stop) + Vector2(0.5)) for stop in _stops(self.scenario, group)]
            for start, end in pairwise(stops):
                shapes.arrow(surface, theme.TEAM_COLOURS[group.team].lerp("white", 0.35), start, end, px(2))
