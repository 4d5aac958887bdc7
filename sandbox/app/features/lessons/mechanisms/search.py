"""A*, a cell at a time: its frontier, how it heads for the flock, and how danger bends it."""

from dataclasses import replace

import numpy as np
import pygame
from numpy.typing import NDArray
from pygame import Surface

from sandbox.app.features.lab.planned_order import planned_order
from sandbox.app.features.lessons.mechanisms import cells
from sandbox.app.features.lessons.mechanisms.expansion import Expansion
from sandbox.app.features.lessons.mechanisms.influence import DEAR
from sandbox.app.features.lessons.mechanisms.mechanism import Cautious, Page
from sandbox.app.kit import shapes, theme
from sandbox.app.kit.layout import Column
from sandbox.app.kit.theme import px
from sandbox.app.shell.parts import Pointer
from sandbox.app.view import routes
from sandbox.app.view.map_view import MapView
from sandbox.content.terrain import Cell
from sandbox.tactics.arrays import Floats, Integers
from sandbox.world.orders import Move

TAKEN, FRONTIER, SHORTEST = pygame.Color("#4a63c8"), pygame.Color("#ffd23f"), pygame.Color("#ff7ad9")
KEY = [(FRONTIER, "Frontier"), (TAKEN, "Taken"), (theme.SELECTED, "Best way to the newest cell")]
CLOSE_STEPS, CLOSE_ROWS = 40, 9
"""How far the close-up goes, and how many rows of cells it shows."""
MIN_LETTERED = 44
"""Pixels a cell, from which its figures are written in it."""
PLAYING_SECONDS = 9.0
TIE = 1.005
"""Routes whose costs are within this factor count as costing the same."""

CLOSE = Page(
    "Take the most promising cell",
    "A* finds the cheapest route. It starts at the goal and works back to the flock. Each cell of its yellow frontier "
    "shows the cost so far, plus a guess of the rest. Step takes the lowest total, and adds its neighbours.",
    KEY,
    "A* takes a cell with the lowest f = g + h. Here g is the cost so far: on plain ground 1 a step, or 1.4 on a "
    "diagonal. The guess h is the walk to the flock if nothing were in the way.\n\nIt works backwards so that every "
    "cell that it takes knows its way to the goal, for any unit that stands there.",
)
BLIND = Page(
    "The frontier spreads until it arrives",
    "Press Run, or drag the slider. The guess draws the search towards the flock, and walls make it spill sideways. "
    "It stops on taking the flock's cell, and the white line is then the route. Here danger is ignored.",
    KEY,
    "The guess is never more than the true cost. So when the flock's cell has the lowest total, no cell that is left "
    "on the frontier can lead to a cheaper route.\n\nA step beside a wall costs a little more, so that flocks keep "
    "clear of walls. That is why a route may cost more than its length.",
)
WARY = Page(
    "Danger bends the search",
    "Now a step on red ground, where enemies outmatch the flock, costs seven times as much. Press Run: the frontier "
    "stalls there and flows round. Then lower SEW, to make the flock bolder, or click a new goal.",
    [*KEY, (DEAR, "Costly ground"), (SHORTEST, "Shortest route")],
    "The search is the same, and only the prices differ: 0.37 a step on safe ground, and up to 2.72 on red. The guess "
    "uses the lowest price, so it is still never too high. Red is costly, but it is not a wall.",
)


def _steps(way: Integers) -> Floats:
    return np.hypot(*np.diff(way, axis=0).T)


class Search(Cautious):
    label, counted = "A* search", "Cells taken"
    first_number = 1
    pages = (CLOSE, BLIND, WARY)

    def prepare(self) -> None:
        super().prepare()
        self.goal, self._cells = self._goal_in_hand(), cells.Cells()

    def _goal_in_hand(self) -> Cell:
        """Where the flock is going; or else the scenario's goal, the farthest enemy, or the far side of the map."""
        session, home = self.session, self.session.points_of(self.members).mean(axis=0)
        if isinstance(order := planned_order(session), Move):
            return order.to
        if session.scenario.victory and session.scenario.victory.reach:
            return session.scenario.victory.reach
        known = session.world.view(session.team)
        corners = np.array([(0.1, 0.1), (0.1, 0.9), (0.9, 0.1), (0.9, 0.9)]) * self.app.view.camera.size
        places = known.positions[known.hostile] if known.hostile.any() else corners
        x, y = places[np.hypot(*(places - home).T).argmax()]
        return int(x), int(y)

    def turn_page(self) -> None:
        self.view = self.bare_view() if self.page is CLOSE else self.view_of(self.game)
        self.reckon()
        self.go_to(0)
        camera = self.app.view.camera
        if self.page is CLOSE:
            camera.zoom = camera.rect.height / CLOSE_ROWS
            cells.look_within(camera, np.add(self.expansion.goal, 0.5))
        else:
            y, x = np.nonzero(self.expansion.taken <= self.last)
            cells.frame(camera, np.column_stack((x, y)), 3)

    def reckon(self) -> None:
        """A search that had ended shows its new end, so that the route follows the slider."""
        ended, world = self.position == self.last, self.game.world
        self.survey = blind = world.survey(self.members, replace(self.settings, influence=False))
        goal = blind.nearest_reachable(self.goal)
        self.expansion = self.shortest = Expansion(blind.cost, blind.start, goal)
        if self.page is WARY:
            self.survey = world.survey(self.members, self.settings)
            self.expansion = Expansion(self.survey.cost, blind.start, goal)
        self.last = len(self.expansion.cells) - 1
        self.last = min(self.last, CLOSE_STEPS) if self.page is CLOSE else self.last
        self.steps_a_second = 1.5 if self.page is CLOSE else max(self.last / PLAYING_SECONDS, 1.5)
        self.go_to(self.last if ended else self.position)

    def go_to(self, position: int) -> None:
        super().go_to(position)
        camera, newest = self.app.view.camera, self.expansion.cells[self.position].tolist()
        rim = -3 * round(camera.zoom)
        if self.page is CLOSE and not camera.rect.inflate(rim, rim).collidepoint(cells.middle(camera, newest)):
            cells.look_within(camera, newest)

    def press(self, pointer: Pointer) -> None:
        self.goal = pointer.cell
        self.reckon()

    def build_controls(self, column: Column) -> None:
        if self.page is WARY:
            self.add_sew_slider(column)
        if self.page is WARY and self.settings.judgement != "paper":
            column.text("Your game judges by Battle, so a fight that it would lose costs many times more.")

    def reading(self) -> str:
        expansion, step = self.expansion, self.position
        x, y = expansion.cells[step].tolist()
        so_far, guess = expansion.found.remaining[y, x], float(expansion.guess(x, y))
        if step < len(expansion.cells) - 1:
            lowest = "the goal itself" if step == 0 else "the lowest on the frontier"
            return (
                f"It took the framed cell, {lowest}: {so_far:.1f} so far + {guess:.1f} guessed = {so_far + guess:.1f}."
            )
        words = f"It has reached the flock. The route is {self._measure(expansion.way_from(step))}."
        if self.page is WARY:
            words += f"\nThe shortest is {self._measure(self.shortest.way_from(-1))}."
            if self._cost(self.shortest.way_from(-1)) < TIE * self._cost(expansion.way_from(step)):
                words += " That is a tie: on a grid many routes cost the same, and A* keeps the first that it finds."
        return words

    def _cost(self, way: Integers) -> float:
        return float(_steps(way) @ self.survey.cost[way[1:, 1], way[1:, 0]])

    def _measure(self, way: Integers) -> str:
        return f"{_steps(way).sum():.0f} cells long, and costs {self._cost(way):.0f}"

    def _colours(self, part: cells.Part) -> NDArray[np.floating]:
        expansion, step = self.expansion, self.position
        dear = self.survey.felt_danger[part].clip(0, 1) * (expansion.cost[part] < np.inf)
        taken = expansion.taken[part] <= step
        colours = np.where(taken[..., None], np.array(TAKEN, float), np.array(DEAR, float))
        colours += (np.array(DEAR) - colours) * 0.55 * dear[..., None]
        colours[..., 3] = np.where(taken, 200, 170 * dear)
        colours[(expansion.met[part] <= step) & ~taken] = (*FRONTIER[:3], 230)
        return colours

    def draw_under_units(self, surface: Surface, view: MapView) -> None:
        super().draw_under_units(surface, view)
        self._cells.draw(surface, view.camera, (self.expansion, self.position), self._colours)

    def draw_over_units(self, surface: Surface, view: MapView) -> None:
        camera, expansion = view.camera, self.expansion
        ways = [(self.shortest.way_from(-1), SHORTEST)] if self.page is WARY else []
        for way, colour in [*ways, (expansion.way_from(self.position), theme.SELECTED)]:
            points = camera.all_to_screen(way[routes.thinned(len(way))] + 0.5).tolist()
            shapes.path(surface, [colour] * len(points), points, px(2))
        if camera.zoom >= MIN_LETTERED:
            self._write_figures(surface)
        x, y = expansion.cells[self.position].tolist()
        cells.outline(surface, camera, (x, y), theme.SELECTED)
        for words, cell in (("Goal", expansion.goal), ("Flock", expansion.start)):
            place = pygame.Vector2(cells.middle(camera, cell))
            if view.rect.collidepoint(place):
                shapes.tag(surface, words, place - (0, -px(10) if self.page is CLOSE else px(20)), theme.GOOD, "bold")
            elif ends := view.rect.inflate(-px(110), -px(70)).clipline(view.rect.center, place):
                shapes.arrow(surface, theme.GOOD, ends[1], pygame.Vector2(ends[1]).move_towards(place, px(34)), px(3))
                shapes.tag(surface, words, (ends[1][0], ends[1][1] - px(8)), theme.GOOD, "bold")

    def _write_figures(self, surface: Surface) -> None:
        camera, expansion, step = self.app.view.camera, self.expansion, self.position
        seen = camera.visible_cells()
        rows, columns = np.nonzero(expansion.met[seen.top : seen.bottom, seen.left : seen.right] <= step)
        for x, y in zip((columns + seen.left).tolist(), (rows + seen.top).tolist(), strict=True):
            if expansion.taken[y, x] > step:
                so_far, guess = expansion.cost_so_far(x, y, step), float(expansion.guess(x, y))
                middle = cells.middle(camera, (x, y))
                theme.write(surface, f"{so_far:.1f}+{guess:.1f}", "tiny", theme.ON_ACCENT, midbottom=middle)
                theme.write(surface, f"{so_far + guess:.1f}", "bold", theme.ON_ACCENT, midtop=middle)
