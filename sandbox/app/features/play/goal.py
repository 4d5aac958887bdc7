"""A scenario's goal and limits: marked on the map, and kept count of in a line under it."""

import math

import numpy as np
import pygame
from numpy.typing import NDArray
from pygame import Surface, Vector2

from sandbox.app.kit import cards, shapes, theme
from sandbox.app.kit.layout import Column
from sandbox.app.kit.theme import Colour, px
from sandbox.app.session.session import Session
from sandbox.app.shell.parts import Bar
from sandbox.app.view.map_view import MapView
from sandbox.content.scenario import Scenario, Victory
from sandbox.world.game import Game
from sandbox.world.spots import arrival_radius
from sandbox.world.victory import losses, travellers

TOGETHER = 8.0
"""Cells from its centre within which a group shares one ring."""
MAX_RINGS = 24
"""For a scattered group. An army of them would be all rings."""


def minutes(seconds: float) -> str:
    """
    >>> minutes(75.2)
    '1:16'
    """
    return "{}:{:02}".format(*divmod(math.ceil(seconds), 60))


def goal_words(scenario: Scenario) -> str:
    aim = scenario.victory or Victory()
    if aim.destroy:
        return "Destroy the ringed enemies"
    if aim.reach:
        return "Reach the green ring"
    return (
        f"Capture {aim.score} flags" if aim.score else f"Hold out for {minutes(scenario.seconds)}" if aim.hold else ""
    )


def instructions_for(scenario: Scenario) -> str:
    """The goal and its limits as a sentence."""
    aim = scenario.victory or Victory()
    time = "" if aim.hold else f" within {minutes(scenario.seconds)}"
    limit = "" if aim.max_losses is None else f", losing {_at_most(aim.max_losses)}"
    return goal_words(scenario) and f"{goal_words(scenario)}{time}{limit}."


def _at_most(count: int) -> str:
    return f"at most {count}" if count else "none"


def standing(game: Game) -> tuple[str, list[tuple[str, bool]]]:
    """How the game stands against its limits; and the terms of each further star, with whether it can still be had."""
    scenario, world, outcome = game.scenario, game.world, game.outcome
    aim, open_to_win = scenario.victory or Victory(), not outcome or outcome.winner == 0
    lost, seconds = (outcome.losses, outcome.seconds) if outcome else (losses(world), world.seconds)
    facts = [f"{minutes(max(scenario.seconds - seconds, 0))} left"]
    if aim.destroy:
        facts.insert(0, f"{sum(len(world.group(name)) for name in aim.destroy):,} standing")
    if aim.max_losses is not None or aim.star_losses is not None:
        facts.append(f"{lost} lost" + ("" if aim.max_losses is None else f", {aim.max_losses} allowed"))
    marks = []
    if aim.star_losses is not None:
        marks.append((f"lose {_at_most(aim.star_losses)}", open_to_win and lost <= aim.star_losses))
    if aim.star_seconds is not None:
        marks.append(
            (
                f"{'beat them all' if aim.hold else 'win'} by {minutes(aim.star_seconds)}",
                open_to_win and seconds <= aim.star_seconds,
            )
        )
    return " · ".join(facts), marks


@theme.cached
def star(side: int, colour: Colour) -> Surface:
    large = Surface((4 * side, 4 * side), pygame.SRCALPHA)
    spokes = [Vector2(0, -side * (0.9 if point % 2 else 2)).rotate(36 * point) for point in range(10)]
    pygame.draw.polygon(large, colour, [spoke + Vector2(2, 2.2) * side for spoke in spokes])
    return pygame.transform.smoothscale(large, (side, side))


def _whereabouts(session: Session, scenario: Scenario, name: str) -> NDArray[np.float64]:
    """Where a group's units are. Under fog: where they were last seen, or else where the group started."""
    members = session.world.group(name)
    if not session.fog or not len(members):
        return session.positions()[members]
    known = session.world.view(session.team).of(members)
    if not len(known.ids):
        return np.array([group.at for group in scenario.groups if group.name == name]).reshape(-1, 2) + 0.5
    return np.where(known.visible[:, None], session.positions()[known.ids], known.positions)


def draw_goal(surface: Surface, view: MapView, scenario: Scenario) -> None:
    """A ring as wide as the army must gather in, or one round each enemy that has to fall."""
    aim, world, camera = scenario.victory or Victory(), view.session.world, view.camera
    if aim.reach:
        centre = Vector2(camera.to_screen(aim.reach)) + Vector2(camera.zoom / 2)
        radius = max(arrival_radius(len(travellers(scenario, world, aim.reach))) * camera.zoom, px(10))
        shapes.ring(surface, theme.GOOD, centre, radius)
        if view.rect.collidepoint(centre):
            shapes.tag(surface, "Goal", centre - (0, radius + px(3)), theme.GOOD, "label")
    if not aim.destroy:
        return
    for name in aim.destroy:
        points = _whereabouts(view.session, scenario, name)
        together = len(points) and np.hypot(*(points - points.mean(axis=0)).T).max() <= TOGETHER
        for ringed in [points] if together else points[:MAX_RINGS, None]:
            middle = ringed.mean(axis=0)
            radius = float(np.hypot(*(ringed - middle).T).max() + 1) * camera.zoom + px(8)
            shapes.ring(surface, theme.ACCENT, camera.to_screen(middle.tolist()), radius)


class Goal(Bar):
    @property
    def _applies(self) -> bool:
        """The goal is team 0's, and a score has a board of its own."""
        aim = self.session.scenario.victory
        return bool(aim and not aim.score and self.session.team == 0 and not self.app.tool.covers_map)

    def draw_on_map(self, surface: Surface) -> None:
        if self._applies:
            draw_goal(surface, self.app.view, self.session.scenario)

    def begin(self) -> None:
        self._fresh, self._waiting = True, False

    def update(self) -> None:
        """A locked task is against the clock, so it waits while the player reads it and looks round."""
        session = self.session
        if self._fresh and session.locked and session.scenario.victory and not session.game.recorded_end:
            session.paused = self._waiting = True
        if self._waiting and (session.has_commanded or not session.paused):
            session.paused = self._waiting = False
        self._fresh = False

    def _read(self) -> tuple[str, str, list[tuple[str, bool]]]:
        facts, marks = standing(self.session.game)
        return goal_words(self.session.scenario), facts + " · starts at your first order" * self._waiting, marks

    def build(self, column: Column) -> None:
        line = column.when(lambda: self._applies)
        line.picture(19, self._paint, self._read, tip=lambda: self.session.scenario.hint)

    def _paint(self, surface: Surface) -> None:
        goal, facts, marks = self._read()
        pieces = [theme.text(goal, "bold", theme.GOOD), theme.text(facts, "small")]
        for words, within in marks:
            mark = star(px(13), theme.ACCENT if within else theme.FAINT)
            pieces.append(cards.flow([mark, theme.text(words, "small", theme.TEXT if within else theme.FAINT)], px(4)))
        surface.blit(cards.flow(pieces, px(16)))
