"""The hover card's first lines: the unit or the ground under the pointer, and the way there."""

from collections.abc import Iterable

import numpy as np

from sandbox.app.features.play.unit_facts import cells, facts, strike
from sandbox.app.kit import theme
from sandbox.app.kit.theme import figure, px
from sandbox.app.session.threat import Threat
from sandbox.app.shell.parts import Part, Pointer, Remark
from sandbox.app.view import painter, routes
from sandbox.content.terrain import Cell, Tile
from sandbox.world.records import NOBODY
from sandbox.world.survey import Odds
from sandbox.world.view import View

WORSE = 0.15
"""A chance that is less by this much is worth a line of its own."""
MIN_REACH = 12
"""Pixels within which the pointer is on a last sighting."""


class Hover(Part):
    def _pointed_at(self, hover: Pointer) -> View | None:
        """The unit under the pointer, or else an enemy that was last seen there."""
        view = self.app.view
        if (unit := view.unit_at(hover.position)) is not None:
            return seen if len((seen := self.session.known(unit)).ids) else None
        if (lost := view.crowd.lost) is None or not len(lost.ids) or not self.session.fog:
            return None
        misses = np.hypot(*(view.camera.all_to_screen(lost.positions) - hover.position).T)
        return lost.only(misses.argmin()[None]) if misses.min() <= max(view.camera.zoom, px(MIN_REACH)) else None

    def remarks(self, hover: Pointer) -> Iterable[Remark]:
        if seen := self._pointed_at(hover):
            kind = self.session.world.roster.units[seen.kinds[0]]
            name = f"{theme.TEAM_NAMES[seen.teams[0]]} {theme.spoken(kind.name).lower()}"
            shield = f" · shield {figure(seen.shield[0])}" * bool(kind.shield)
            yield Remark(f"{name} · {figure(seen.hp[0])} of {figure(kind.hp)} HP{shield}")
            if not seen.visible[0]:
                yield Remark(f"Last seen {self.session.world.seconds - seen.last_seen[0]:.0f} s ago", theme.MUTED)
            yield from self._way()
            if (survey := self.session.preview.survey) and (odds := survey.odds(int(seen.ids[0]))):
                # Good odds against the target would mislead, if the way there leads through a worse fight.
                threat = self.session.preview.threat
                if threat and threat.odds.fights and (threat.odds.chance or 0) < (odds.chance or 0) - WORSE:
                    yield self._about(threat, " first")
                yield self._judgement(odds, "")
            weapons = [strike(max(kind.attacks, key=lambda weapon: weapon.damage))] if kind.attacks else []
            footing = [] if kind.flying else self._footing((int(seen.x[0]), int(seen.y[0])))
            if words := weapons + [f"ground: {', '.join(footing)}"] * bool(footing):
                yield Remark(" · ".join(words), minor=True)
        else:
            look = painter.looks(self.app.view.ground.terrain)[hover.cell[::-1]]
            name = "Rock" if look == painter.ROCK else Tile(look).name.title()
            yield Remark(" · ".join([name, *self._footing(hover.cell)]))
            yield from self._way()
            if self._is_high(hover.cell):
                yield Remark(f"Shots downhill do {self.session.world.rules.height_damage:.0%} more", minor=True)
            if threat := self.session.preview.threat:
                yield self._about(threat)

    def _about(self, threat: Threat, where: str = "") -> Remark:
        name = theme.spoken(self.session.world.roster.names[threat.kind]).lower()
        if threat.left_behind:
            return Remark(f"Retreats from the {name}")
        return self._judgement(threat.odds, f" the {name}{where}")

    def _judgement(self, odds: Odds, whom: str) -> Remark:
        """Such as "Avoids: 9% to win"."""
        verb = "Avoids" if not odds.fights else "Fights" if self.session.settings.stance == "auto" else "Does not fear"
        if odds.chance is not None:
            why = f"{min(max(odds.chance, 0.01 * (odds.chance > 0)), 0.99):.0%} to win"
            if odds.fights != (odds.chance >= 0.5) and self.session.settings.influence:
                if odds.fights:
                    return Remark(f"{verb}{whom}: only {why}", theme.BAD)
                return Remark(f"{verb}{whom} out of caution: {why}", theme.ACCENT)
        elif self.session.settings.influence:
            why = f"the enemy is {'weaker' if odds.fights else 'stronger'} at this SEW"
        else:
            why = "it does not weigh danger" if odds.fights else "it cannot be hurt"
        return Remark(f"{verb}{whom}: {why}", theme.GOOD if odds.fights else theme.BAD)

    def explain(self, cell: Cell) -> Iterable[tuple[str, str]]:
        if (hover := self.app.hover) and (seen := self._pointed_at(hover)):
            yield from facts(self.session.world.roster.units[seen.kinds[0]])
        rules = self.session.world.rules
        if self._is_high(cell):
            yield "Shots at lower ground", f"+{rules.height_damage:.0%} damage, +{figure(rules.height_range)} range"

    def _is_high(self, cell: Cell) -> bool:
        ground, at = self.session.world.ground, cell[::-1]
        return bool(ground.elevation[at] > 0 and ground.terrain.passable[at])

    def _footing(self, cell: Cell) -> list[str]:
        """What the ground does to a land unit that stands on it."""
        rules, ground, at = self.session.world.rules, self.session.world.ground, cell[::-1]
        if not ground.terrain.passable[at]:
            return ["only fliers pass"]
        speed = ground.speed[at]
        effects = {
            f"{speed:.0%} speed": round(speed, 2) != 1,
            f"height {ground.elevation[at]}": ground.elevation[at],
            f"cover, {rules.cover:.0%} off shots": ground.cover[at],
        }
        return [words for words, holds in effects.items() if holds]

    def _way(self) -> Iterable[Remark]:
        survey, course = self.session.preview.survey, self.session.preview.course
        if survey and course and not course.reached:
            yield Remark("No way there: they would stop at the nearest ground", theme.ACCENT)
        elif survey and course:
            worst, length = routes.grades(survey, course).max(), np.hypot(*np.diff(course.points, axis=0).T).sum()
            verdict = routes.VERDICTS[worst] if course.obstacle == NOBODY else "breaks through a building"
            yield Remark(
                f"{cells(round(length) or 1)} in {course.seconds:.0f} s, {verdict}",
                routes.COLOURS[worst].lerp("white", 0.3),
            )
