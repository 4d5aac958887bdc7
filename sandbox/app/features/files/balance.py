"""The roster's balance as a picture: every type against every other at equal cost."""

from dataclasses import dataclass
from functools import partial

from pygame import Rect, Surface

from sandbox.advisers.balance import Balance, measure_balance
from sandbox.app.kit import shapes, theme
from sandbox.app.kit.layout import Column
from sandbox.app.kit.theme import px
from sandbox.app.kit.widgets import Canvas, Position
from sandbox.app.session.jobs import Job
from sandbox.app.shell.dialogs import Dialog
from sandbox.app.shell.parts import Part
from sandbox.app.view import sprites
from sandbox.content.roster import Roster

NAMES, MIX = 150, 150
"""The widths of the columns at either side of the table."""
MAX_CELL, NUMBERED_CELL, TABLE = 40, 24, 470
KEY = (
    "Blue: the row's army beats the column's. Orange: it loses. A figure is the percentage of its HP that the row has "
    "left, less the column's. Bought as often as the best mix says, no type of the enemy's wins on average."
)


@dataclass(eq=False)
class _Table(Canvas):
    balance: Balance
    roster: Roster

    @property
    def _side(self) -> int:
        return px(min(MAX_CELL, max(TABLE / (len(self.balance.types) + 1), 14)))

    def _pitch(self, width: int) -> int:
        """Cells are narrower than they are high if there are too many types."""
        return max(min(self._side, (width - px(NAMES + MIX)) // len(self.balance.types)), 1)

    def height(self, width: int) -> int:
        return self._side * (len(self.balance.types) + 1)

    def paint(self, surface: Surface) -> None:
        balance, side, pitch = self.balance, self._side, self._pitch(surface.width)
        right = px(NAMES + 10) + pitch * len(balance.types)
        theme.write(surface, "Best mix", "label", midleft=(right, side // 2))
        for row, name in enumerate(balance.types):
            top = side * (row + 1)
            surface.blit(sprites.portrait(self.roster, name, 1, pitch), (px(NAMES) + pitch * row, side - pitch))
            surface.blit(sprites.portrait(self.roster, name, 0, side), (px(NAMES) - side - px(2), top))
            label = theme.shortened(theme.spoken(name), "small", px(NAMES - 6) - side)
            theme.write(surface, label, "small", midright=(px(NAMES - 6) - side, top + side // 2))
            for column, outcome in enumerate(balance.table[row].tolist()):
                cell = Rect(px(NAMES) + pitch * column, top, pitch - 1, side - 1)
                colour = theme.RAISED.lerp(theme.SAFETY if outcome > 0 else theme.DANGER, abs(outcome) * 0.9)
                surface.fill(theme.WELL if row == column else colour, cell)
                if row != column and pitch >= px(NUMBERED_CELL):
                    theme.write(surface, str(round(100 * outcome)), "tiny", center=cell.center)
            self._paint_share(surface, row, Rect(right, top, px(MIX - 56), side))

    def _paint_share(self, surface: Surface, row: int, room: Rect) -> None:
        share = float(self.balance.mix[row])
        if self.balance.types[row] in self.balance.never_worth_buying:
            theme.write(surface, "never worth buying", "small", theme.MUTED, midleft=room.midleft)
        elif share:
            bar = Rect(0, 0, max(room.width * share / self.balance.mix.max(), 2), px(10))
            shapes.rounded(surface, theme.ACCENT, bar.move_to(midleft=room.midleft), px(2))
            theme.write(surface, f"{share:.0%}", "label", midleft=(room.left + bar.width + px(5), room.centery))

    def tip_at(self, position: Position) -> str:
        balance, row = self.balance, position[1] // self._side - 1
        column = (position[0] - px(NAMES)) // self._pitch(self.element.rect.width)
        if not 0 <= column < len(balance.types) or row in (-1, column):
            return ""
        ours, theirs = (
            f"{balance.counts[a, b]} × {theme.spoken(balance.types[a]).lower()}"
            for a, b in ((row, column), (column, row))
        )
        return f"{ours} against {theirs}: {balance.table[row, column]:+.0%}"


class BalancePicture(Part):
    measured: tuple[Roster, Balance] | None = None
    _job: Job | None = None

    def show(self, roster: Roster) -> None:
        """The battles are played first, unless they were for this very roster."""
        if self.measured and self.measured[0] == roster:
            self._open(*self.measured)
        elif not (self._job and self._job.running):
            self._job = self.app.jobs.start(
                "Playing battles", lambda job: measure_balance(roster, watch=job.watch), partial(self._open, roster)
            )

    def _open(self, roster: Roster, balance: Balance) -> None:
        self.measured, table = (roster, balance), _Table(balance, roster)

        def build(column: Column) -> None:
            column.add(table)
            column.text(" ".join([KEY, *balance.notices]))

        self.app.dialogs.show(Dialog(f"{theme.spoken(roster.name)} at equal cost", build, {"Close": None}, width=820))
