"""The hover card's first lines: the unit or the ground under the pointer, and the way there."""

from collections.abc import Iterable

import numpy as np

from sandbox.app.features.play.unit_facts import facts, strike
from sandbox.app.kit import theme
from sandbox.app.kit.theme import figure
from sandbox.app.shell.parts import Part, Pointer, Remark
from sandbox.app.view import routes
from sandbox.content.terrain import Cell, Tile


class Hover(Part):
    def remarks(self, hover: Pointer) -> Iterable[Remark]:
        if (unit := self.app.view.unit_at(hover.position)) is not None:
            record = self.session.world.units[unit]
            kind = self.session.world.roster.units[record["kind"]]
            name = f"{theme.TEAM_NAMES[record['team']]} {theme.spoken(kind.name).lower()}"
            shield = f" · shield {figure(record['shield'])}" * bool(kind.shield)
            yield Remark(f"{name} · {figure(record['hp'])} of {figure(kind.hp)} HP{shield}")
            yield from self._way()
            weapons = [strike(max(kind.attacks, key=lambda weapon: weapon.damage))] if kind.attacks else []
            footing = [] if kind.flying else self._footing((int(record["x"]), int(record["y"])))
            if weapons or footing:
                yield Remark(" · ".join(weapons + footing), minor=True)
        else:
            name = Tile(self.session.terrain.tiles[hover.cell[::-1]]).name.title()
            yield Remark(" · ".join([name, *self._footing(hover.cell)]))
            yield from self._way()

    def explain(self, cell: Cell) -> Iterable[tuple[str, str]]:
        if (hover := self.app.hover) and (unit := self.app.view.unit_at(hover.position)) is not None:
            yield from facts(self.session.world.roster.units[self.session.world.units["kind"][unit]])
        rules, terrain = self.session.world.rules, self.session.terrain
        if rules.terrain_effects and terrain.elevation[cell[::-1]]:
            yield "Shots at lower ground", f"+{rules.height_damage:.0%} damage, +{figure(rules.height_range)} range"

    def _footing(self, cell: Cell) -> list[str]:
        """What the ground does to a land unit that stands on it."""
        rules, terrain, at = self.session.world.rules, self.session.terrain, cell[::-1]
        if not terrain.passable[at]:
            return ["only fliers pass"]
        speed = 1 + (terrain.speed[at] - 1) * rules.ground_speed
        effects = {
            f"{speed:.0%} speed": round(speed, 2) != 1,
            f"height {terrain.elevation[at]}": terrain.elevation[at],
            f"cover, {rules.cover:.0%} off shots": terrain.cover[at],
        }
        return [words for words, holds in effects.items() if holds and rules.terrain_effects]

    def _way(self) -> Iterable[Remark]:
        survey, course = self.session.preview.survey, self.session.preview.course
        if survey and course and not course.reached:
            yield Remark("No way there: they would stop at the nearest ground", theme.ACCENT)
        elif survey and course:
            worst, length = routes.grades(survey, course).max(), np.hypot(*np.diff(course.points, axis=0).T).sum()
            yield Remark(f"{length:.0f} cells, {routes.VERDICTS[worst]}", routes.COLOURS[worst].lerp("white", 0.3))
