"""Changing sides, and removing the selection. A locked game allows neither."""

from collections.abc import Iterable

from sandbox.app.kit import theme
from sandbox.app.shell.keys import Action
from sandbox.app.shell.parts import Part
from sandbox.world.orders import Remove


class Units(Part):
    def actions(self) -> Iterable[Action]:
        yield Action("T", "Take over the next team", self._next_team, button=self._side)
        meaning = "Remove the selected enemies, or else your selected units"
        yield Action("Delete", meaning, self._remove_selected, "Order", also="Backspace")

    def _side(self) -> str:
        return "" if self.session.locked else theme.TEAM_NAMES[self.session.team]

    def _next_team(self) -> None:
        session = self.session
        teams = sorted({order.team for order in session.world.groups} | {session.team})
        if self.app.may_meddle():
            session.take_over(teams[(teams.index(session.team) + 1) % len(teams)])
            self.app.say(f"You command {theme.TEAM_NAMES[session.team]}")

    def _remove_selected(self) -> None:
        doomed = self.session.enemies if len(self.session.enemies) else self.session.selected
        if len(doomed) and not self.app.tool.covers_map and self.app.may_meddle():
            self.session.order(Remove(doomed))
