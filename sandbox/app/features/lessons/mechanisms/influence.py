"""Influence, built up: one unit's field, the sum, the flock's own strength, and the cost that the router sees."""

import math
from dataclasses import replace
from functools import partial

import numpy as np
import pygame
from numpy.typing import NDArray
from pygame import Rect, Surface

from sandbox.app.features.lessons.mechanisms import cells
from sandbox.app.features.lessons.mechanisms.mechanism import Cautious, Page
from sandbox.app.kit import shapes, theme
from sandbox.app.kit.layout import Column
from sandbox.app.kit.theme import figure, px
from sandbox.app.session.session import MIN_SEW, Ids
from sandbox.app.view import heat
from sandbox.app.view.map_view import MapView
from sandbox.content.terrain import Cell
from sandbox.tactics.errors import SandboxError
from sandbox.world.orders import Remove

ENEMY, FRIEND = pygame.Color("#ff6a2b"), pygame.Color("#3d8bff")
CHEAP, DEAR = pygame.Color("#1f6f6b"), pygame.Color("#c81e4b")
ONE_BY_ONE = 8
"""So many enemies are added singly, and after that each step doubles their number."""
MARGIN = 17
"""Cells shown round the units."""
NEARLY = 0.9
"""A cell whose danger is this near to -1 or 1 counts as having the least or the greatest cost."""

ALONE = Page(
    "One unit's field",
    "An influence map gives every cell a number for how dangerous it is. It starts with one unit, which spreads its "
    "strength over the ground that it threatens. Point at any cell to read it. Step shows another unit.",
    [(ENEMY, "Threat from an enemy"), (FRIEND, "Help from a friend")],
    "A unit's strength is the damage of one hit, times the HP that it has left, over 100. It counts in full as far as "
    "the unit can shoot, and fades to nothing where its sight ends.",
)
ADDED = Page(
    "Fields add up",
    "Press Step to add one unit at a time. Where enemies' fields overlap they add, and a friend's field is taken away. "
    "The sum is the influence map.",
    [(ENEMY, "Enemies are stronger"), (FRIEND, "Friends are stronger")],
    "A cell's influence is written ζ (zeta): the enemies' fields there, less the friends'. The flock that is asking "
    "is left out of the sum.",
)
OUTMATCHED = Page(
    "Against your own strength",
    "Inside the white line a cell's number is more than your flock's strength, so the flock is outmatched. The higher "
    "its SEW (synergy effect weight), the lower it rates itself. Step tries another: the map stays, but the line "
    "moves.",
    [(ENEMY, "Enemies"), (FRIEND, "Friends"), (theme.SELECTED, "As strong as the flock")],
    "The flock's strength is c_F = total HP × total damage / (100 × SEW). So ten archers at SEW 10 count as "
    "ten, and at SEW 20 as five.\n\nThat is the Paper judgement. Under Battle, each "
    "enemy is weighed instead by how a fight with this flock would go.",
)
COST = Page(
    "What the router sees",
    "To plan a route, each cell is given a price. The smooth map becomes nearly two prices: cheap where the flock is "
    "the stronger, and seven times that where it is outmatched. The red spills past the line, as a safety margin.",
    [(CHEAP, "Cheap: 0.37 a step"), (DEAR, "Costly: 2.72 a step"), (theme.SELECTED, "As strong as the flock")],
    "A step costs exp((ζ − c_F) / scale), held between 1/e and e. The scale is small beside most strengths, so nearly "
    "every cell is at one limit or the other. Where the ground's speed counts, slow ground costs more again.",
)
SEW_FACTORS = (0.25, 0.5, 0.75, 1, 1.5, 2, 4)
"""Step goes through these multiples of the flock's own SEW."""


def cost_colours(danger: NDArray[np.floating], passable: NDArray[np.bool_]) -> NDArray[np.floating]:
    """RGBA by the exponent of the cost, from -1 to 1."""
    dearness = (danger[..., None] + 1) / 2
    colours = np.array(CHEAP) * (1 - dearness) + np.array(DEAR) * dearness
    colours[..., 3] = 205 * passable
    return colours


class Influence(Cautious):
    label = "Influence"
    pages = (ALONE, ADDED, OUTMATCHED, COST)

    def prepare(self) -> None:
        super().prepare()
        self.settings = replace(self.settings, judgement="paper")
        self.sources, enemies = self._find_sources()
        doubled = [ONE_BY_ONE << times for times in range(enemies.bit_length())]
        counts = [*range(1, ONE_BY_ONE), *doubled]
        self._counts = sorted({*(count for count in counts if count < enemies), enemies, len(self.sources)})
        self._whole = self.game.world.survey(self.members, self.settings)
        self._cells = cells.Cells()
        self.view = self.view_of(self.game)

    def _find_sources(self) -> tuple[Ids, int]:
        """The units that have a field, enemies first and outwards from the toughest; and how many are enemies."""
        world = self.game.world
        layers = {"air" if flying else "land" for flying in world.units["flying"][self.members]}
        armed = np.array([any(layers & set(attack.hits) for attack in unit.attacks) for unit in world.roster.units])
        known = world.view(self.session.team)
        known = known.only(armed[known.kinds] & ~np.isin(known.ids, self.members))
        if not known.hostile.any():
            raise SandboxError("Influence is shown for enemies that could hurt your flock, and it knows of none.")
        toughest = known.positions[(known.hp * known.hostile).argmax()]
        order = np.lexsort((np.hypot(*(known.positions - toughest).T), ~known.hostile))
        return known.ids[order], int(known.hostile.sum())

    def turn_page(self) -> None:
        self.first_number = 1
        if self.page is ALONE:
            self.counted, self.last = "Unit", min(len(self.sources), 4 * ONE_BY_ONE) - 1
        elif self.page is ADDED:
            self.counted, self.last = "Step", len(self._counts) - 1
        else:
            self.counted, self.last = "", len(SEW_FACTORS) - 1
        self.go_to(0 if self.counted else SEW_FACTORS.index(1))
        if self.page is not ALONE:
            cells.frame(self.app.view.camera, self.session.points_of(self.sources), MARGIN)

    def go_to(self, position: int) -> None:
        super().go_to(position)
        if self.page is ALONE:
            self.counted_units = self.sources[self.position : self.position + 1]
            cells.frame(self.app.view.camera, self.session.points_of(self.counted_units), MARGIN)
        elif self.page is ADDED:
            self.counted_units = self.sources[: self._counts[self.position]]
        else:
            sew = np.clip(self.session.settings.sew * SEW_FACTORS[self.position], MIN_SEW, self.session.most_sew)
            self.counted_units, self.settings = self.sources, replace(self.settings, sew=float(sew))
        self.reckon()

    def reckon(self) -> None:
        """The real survey, of a world that holds only the units counted so far."""
        game = self.game.copy()
        game.world.apply(Remove(np.setdiff1d(self.sources, self.counted_units)))
        self.survey = game.world.survey(self.members, self.settings)
        self.view.session.replace(game)

    def _cell_of(self, unit: int) -> Cell:
        record = self.game.world.units[unit]
        return int(record["x"]), int(record["y"])

    @property
    def probed(self) -> Cell:
        """The cell under the pointer, or else that of the unit that the page is about."""
        hover = self.app.hover
        return hover.cell if hover else self._cell_of(self.counted_units[-1 if self.page is ADDED else 0])

    def build_controls(self, column: Column) -> None:
        if self.page in (OUTMATCHED, COST):
            self.add_sew_slider(column)
        if self.session.settings.judgement != "paper":
            column.text("This is the paper's strength. Your game weighs each enemy by how a battle would go instead.")
        column.text("The same figures, along the dotted line")
        column.picture(130, self._draw_section, lambda: (self.survey, self.probed, self.app.view.camera.state))

    def reading(self) -> str:
        survey, (x, y) = self.survey, self.probed
        zeta, world = survey.zeta[y, x], self.game.world
        record = world.units[self.counted_units[-1]]
        name = f"{theme.TEAM_NAMES[record['team']]} {theme.spoken(world.roster.names[record['kind']]).lower()}"
        if self.page is ALONE:
            strength = survey.zeta[self._cell_of(self.counted_units[0])[::-1]]
            product = f"{figure(abs(strength) * 100 / record['hp'])} damage × {figure(record['hp'])} HP / 100"
            return f"A {name}: {product} = {figure(abs(strength))}.\nIn the marked cell it counts for {figure(zeta)}."
        if self.page is ADDED:
            count = f"{len(self.counted_units):,} of {len(self.sources):,} units are counted, the last a {name}."
            return f"{count} In the marked cell they add up to {figure(zeta)}."
        compared = f"The marked cell has {figure(zeta)}, and the flock's strength is {figure(survey.strength)}"
        if self.page is OUTMATCHED:
            return f"{compared}. There the flock is {'outmatched' if zeta > survey.strength else 'the stronger'}."
        danger = survey.danger[self.session.terrain.passable]
        cheap, dear = (danger <= -NEARLY).mean(), (danger >= NEARLY).mean()
        margin = " It is in the margin." if survey.danger[y, x] > 0 and zeta < survey.strength else ""
        price, paid = math.exp(survey.danger[y, x]), survey.cost[y, x]
        hindered = self.app.hover and paid < math.inf and abs(paid - price) > 0.01
        ground = f". Its ground, or a wall or building there, makes that {paid:.2f}" if hindered else ""
        return (
            f"{compared}. A step there costs {price:.2f}{ground}.{margin}\n"
            f"Of the open ground, {cheap:.0%} is cheap, {dear:.0%} costly, and {1 - cheap - dear:.0%} between."
        )

    def _top(self) -> float:
        """The end of the colour scale. While fields are being added it is the whole sum's, so that it stays put."""
        return float(np.abs((self.survey if self.page is ALONE else self._whole).zeta).max()) or 1.0

    def _colours(self, part: cells.Part) -> NDArray[np.floating]:
        if self.page is COST:
            return cost_colours(self.survey.danger[part], self.session.terrain.passable[part] | self.survey.flies)
        zeta = self.survey.zeta[part]
        colours = np.where(zeta[..., None] > 0, np.array(ENEMY, float), np.array(FRIEND, float))
        colours[..., 3] = 215 * np.minimum(np.abs(zeta) / self._top(), 1) ** 0.75
        return colours

    def _figure_at(self, x: int, y: int) -> str:
        if self.page is COST:
            return f"{math.exp(self.survey.danger[y, x]):.2f}" if self.session.terrain.passable[y, x] else ""
        return figure(zeta) if (zeta := self.survey.zeta[y, x]) else ""

    def draw_under_units(self, surface: Surface, view: MapView) -> None:
        super().draw_under_units(surface, view)
        camera, survey = view.camera, self.survey
        self._cells.draw(surface, camera, (survey, self.page), self._colours)
        if self.page is not OUTMATCHED:
            units = view.session.points_of(view.session.world.living())
            cells.write_figures(surface, camera, self._figure_at, 70 if self.page is COST else 48, units)
        if self.page in (OUTMATCHED, COST):
            window = heat.Window(camera, survey.zeta.shape)
            shapes.stretches(
                surface, theme.SELECTED, window.contour(survey.zeta[window.slices], survey.strength), px(2)
            )
        _, y = cells.middle(view.camera, self.probed)
        area = view.camera.area(view.camera.visible_cells())
        for x in range(area.left, area.right, px(9)):
            surface.fill(theme.ACCENT, (x, y, px(3), px(2)))
        cells.outline(surface, view.camera, self.probed, theme.ACCENT)

    def _draw_section(self, surface: Surface) -> None:
        """The shown grid along the probed row, as bars."""
        shapes.rounded(surface, theme.WELL, surface.get_rect())
        seen, (x, y), survey = self.app.view.camera.visible_cells(), self.probed, self.survey
        plot = surface.get_rect().inflate(-px(12), -px(20))
        columns = np.linspace(seen.left, seen.right, plot.width, endpoint=False).astype(int)
        if self.page is COST:
            values, low, high = np.exp(survey.danger[y, columns]), 0.0, math.e
            marks = {math.e: "2.72", 1 / math.e: "0.37"}
        else:
            values, high = survey.zeta[y, columns], self._top()
            low, marks = min(float(values.min()), 0.0), {high: figure(high)}
            if self.page is OUTMATCHED:
                high, marks = max(high, survey.strength), {survey.strength: f"The flock: {figure(survey.strength)}"}
        height = partial(np.interp, xp=(low, high), fp=(plot.bottom, plot.top))
        floor, tops = float(height(0.0)), np.asarray(height(values))
        for left, (column, value, top) in enumerate(zip(columns, values, tops, strict=True), plot.left):
            colour = (DEAR if value > 1 else CHEAP) if self.page is COST else ENEMY if value > 0 else FRIEND
            bar = Rect(left, min(top, floor), 1, abs(top - floor) + 1)
            surface.fill(theme.ACCENT if column == x else colour, bar)
        for level, words in marks.items():
            surface.fill(theme.TEXT, (plot.left, float(height(level)), plot.width, 1))
            theme.write(surface, words, "tiny", topleft=(plot.left, float(height(level))))
