"""The route to the pointer, coloured by danger, and the routes and goals that the selection really has."""

from typing import TYPE_CHECKING

import numpy as np
import pygame
from numpy.typing import NDArray
from pygame import Surface

from sandbox.app.kit import shapes, theme
from sandbox.app.kit.theme import px
from sandbox.app.session.session import Session
from sandbox.world.flocks import Flock
from sandbox.world.orders import Attack, Move
from sandbox.world.survey import Course, Survey
from sandbox.world.world import World

if TYPE_CHECKING:
    from sandbox.app.view.map_view import MapView

SAFE, CONTESTED, OUTMATCHED = range(3)
COLOURS = (pygame.Color("#d8f6ff"), pygame.Color("#ffc233"), pygame.Color("#ff2e4d"))
VERDICTS = ("clear of the enemy", "near the enemy", "outmatched at this SEW")
MAX_STRETCHES = 100
MAX_FLOCKS = 12
MIN_TURN = 0.02
"""Radians. A straight stretch wavers by less, since a route's points are stored rounded."""
ARROW_SPACING, ARROW_LENGTH = 70, 10


def grades(survey: Survey, course: Course) -> NDArray[np.intp]:
    """For each point of the route, how its ζ compares with nothing and with c_F."""
    x, y = course.points.astype(int).T
    return (survey.zeta[y, x] > 0).astype(np.intp) + (survey.zeta[y, x] > survey.strength)


def thinned(count: int) -> NDArray[np.intp]:
    """Few enough of a line's points to draw one by one, with both ends."""
    return np.linspace(0, count - 1, min(count, MAX_STRETCHES)).round().astype(np.intp)


def _corners(points: NDArray[np.floating], also: NDArray[np.bool_] | bool = False) -> NDArray[np.intp]:
    """The points that a line needs: its ends, where it turns, and `also` any marked among those between."""
    steps = np.diff(points, axis=0)
    turning = np.abs(np.diff(np.arctan2(steps[:, 1], steps[:, 0]))) > MIN_TURN
    kept = np.flatnonzero(np.r_[True, turning | also, True][: len(points)])
    return kept[thinned(len(kept))]


def flocks_of(world: World, units: NDArray[np.int64]) -> list[Flock]:
    """The largest of the flocks that these units are in."""
    counts = np.bincount(world.units["flock"][units])
    return [world.flocks[flock] for flock in np.argsort(-counts)[:MAX_FLOCKS].tolist() if counts[flock]]


def _previewed(view: "MapView") -> tuple[Survey, Course] | None:
    session = view.session
    survey, course = session.preview.survey, session.preview.course
    return (survey, course) if survey and course and session.target and len(session.movers) else None


def draw_preview(surface: Surface, view: "MapView") -> None:
    if previewed := _previewed(view):
        graded, points = grades(*previewed), view.camera.all_to_screen(previewed[1].points)
        kept = _corners(points, np.diff(graded[1:]) != 0)
        shapes.path(surface, [COLOURS[grade] for grade in graded[kept]], points[kept].tolist(), px(3))
        shapes.ring(surface, COLOURS[graded[-1]], points[-1].tolist(), px(8))


def followed(session: Session) -> list[NDArray[np.float64]]:
    """What is left of each route that the selection is following, from the point nearest to its flock."""
    ahead, world = [], session.pending.world or session.world
    movers = session.movers[session.movers < len(world.units)]
    for flock in flocks_of(world, movers[world.units["alive"][movers]]):
        members = world.members(flock.id)
        centre = session.points_of(members[members < len(session.world.units)]).mean(axis=0)
        for route in world.routes(flock.id) if flock.tasks else ():
            ahead.append(route[np.hypot(*(route - centre).T).argmin() :])
    return ahead


def draw_goals(surface: Surface, view: "MapView") -> None:
    """The routes being followed, a pennant for each move, a cross-hair on an attack, and the rally point."""
    session, camera = view.session, view.camera
    for route in followed(session):
        _draw_march(surface, camera.all_to_screen(route))
    for flock in flocks_of(session.world, session.movers):
        if flock.tasks and isinstance(flock.tasks[0], Attack):
            _draw_target(surface, view, flock, flock.tasks[0])
        cells = [task.to for task in flock.tasks if isinstance(task, Move)]
        goals = [camera.to_screen((x + 0.5, y + 0.5)) for x, y in cells]
        shapes.path(surface, [theme.GOOD] * len(goals), goals, px(1))
        for goal in goals:
            _draw_pennant(surface, theme.GOOD, goal)
    if session.rally:
        foot = camera.to_screen((session.rally[0] + 0.5, session.rally[1] + 0.5))
        shapes.ring(surface, theme.TEAM_COLOURS[session.team], foot, px(7))
        _draw_pennant(surface, theme.TEAM_COLOURS[session.team].lerp("white", 0.3), foot)


def _draw_target(surface: Surface, view: "MapView", flock: Flock, attack: Attack) -> None:
    """An attack's route ends where the shooting starts, so its nearest target is marked too."""
    rows = np.flatnonzero(np.isin(view.crowd.ids, attack.targets))
    if len(rows):
        points, session = view.crowd.points[rows], view.session
        nearest = np.hypot(*(points - session.points_of(session.world.members(flock.id)).mean(axis=0)).T).argmin()
        centre = pygame.Vector2(view.camera.to_screen(points[nearest].tolist()))
        radius = max(view.camera.zoom * 1.2, px(10))
        shapes.ring(surface, theme.GOOD, centre, radius)
        for quarter in range(4):
            way = pygame.Vector2(1, 0).rotate(90 * quarter)
            shapes.path(surface, [theme.GOOD] * 2, [centre + way * radius, centre + way * (radius + px(7))], px(2))


def _draw_march(surface: Surface, points: NDArray[np.floating]) -> None:
    """A line with arrowheads. They are counted from the goal, so that they stay put while the line shortens."""
    line = points[_corners(points)].tolist()
    shapes.path(surface, [theme.GOOD] * len(line), line, px(2))
    back = points[::-1]
    along = np.r_[0, np.hypot(*np.diff(back, axis=0).T).cumsum()]
    tips = np.arange(px(ARROW_SPACING) / 2, along[-1] - px(ARROW_LENGTH), px(ARROW_SPACING))
    heads, tails = (
        np.column_stack([np.interp(at, along, axis) for axis in back.T]) for at in (tips, tips + px(ARROW_LENGTH))
    )
    for tail, head in zip(tails.tolist(), heads.tolist(), strict=True):
        if surface.get_clip().collidepoint(head):
            shapes.arrow(surface, theme.GOOD, tail, head, px(2))


def _draw_pennant(surface: Surface, colour: theme.Colour, foot: tuple[float, float]) -> None:
    x, y = foot
    pennant = [(x, y), (x, y - px(20)), (x + px(12), y - px(15)), (x, y - px(10))]
    pygame.draw.polygon(surface, colour, pennant[1:])
    shapes.path(surface, [colour] * len(pennant), pennant, px(1))
