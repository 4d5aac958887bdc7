"""The hover card's first lines: the unit or the ground under the pointer, and the way there."""

from collections.abc import Iterable

import numpy as np

from sandbox.app.kit import theme
from sandbox.app.kit.theme import figure
from sandbox.app.shell.parts import Part, Pointer, Remark
from sandbox.app.view import routes
from sandbox.content.terrain import Tile


class Hover(Part):
    def remarks(self, hover: Pointer) -> Iterable[Remark]:
        if (unit := self.app.view.unit_at(hover.position)) is not None:
            record = self.session.world.units[unit]
            kind = self.session.world.roster.units[record["kind"]]
            name = f"{theme.TEAM_NAMES[record['team']]} {theme.spoken(kind.name).lower()}"
            yield Remark(f"{name} · {figure(record['hp'])} of {figure(kind.hp)} HP")
        else:
            yield Remark(Tile(self.session.terrain.tiles[hover.cell[::-1]]).name.title())
        yield from self._way()

    def _way(self) -> Iterable[Remark]:
        survey, course = self.session.preview.survey, self.session.preview.course
        if survey and course and not course.reached:
            yield Remark("No way there: they would stop at the nearest ground", theme.ACCENT)
        elif survey and course:
            worst, length = routes.grades(survey, course).max(), np.hypot(*np.diff(course.points, axis=0).T).sum()
            yield Remark(f"{length:.0f} cells, {routes.VERDICTS[worst]}", routes.COLOURS[worst].lerp("white", 0.3))
