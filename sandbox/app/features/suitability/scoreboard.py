"""The strip under a game with flags: the score, the clocks, and who is playing."""

import math

from sandbox.app.kit import theme
from sandbox.app.kit.layout import Column
from sandbox.app.shell.parts import Bar
from sandbox.world.game import TakeOver

WATCH = -1


class Scoreboard(Bar):
    def build(self, column: Column) -> None:
        column.when(lambda: len(self.session.world.flags)).rebuilt(self._teams, self._build)

    def _teams(self) -> list[int]:
        return sorted(set(self.session.world.flags["team"].tolist()))

    def _build(self, column: Column) -> None:
        row, teams = column.row(), self._teams()
        row.text(self._score, "bold", theme.TEXT, tip="Flags carried home", wrap=False, width=70 * len(teams))
        row.text(self._clocks, tip="The time left, and when the dead return")
        names = {WATCH: "Watch"} | {team: f"Play {theme.TEAM_NAMES[team]}" for team in teams}
        tips = dict.fromkeys(teams, "Command this side, and see only what it sees")
        tips[WATCH] = "Let the computer command both sides, and see everything"
        row.column(width=78 * len(names)).choice(names, self._side, self._choose, tips, across=len(names))

    def _score(self) -> str:
        return "  ·  ".join(f"{theme.TEAM_NAMES[team]} {self.session.world.score[team]}" for team in self._teams())

    def _clocks(self) -> str:
        world, wave = self.session.world, self.session.world.rules.respawn_seconds
        minutes, seconds = divmod(math.ceil(max(self.session.scenario.seconds - world.seconds, 0)), 60)
        waiting = f" · respawn {math.ceil(wave - world.seconds % wave)} s" if wave else ""
        return f"{minutes}:{seconds:02} left{waiting}"

    def _side(self) -> int:
        session = self.session
        commanded = any(commander.team == session.team for commander in session.game.commanders)
        return WATCH if commanded and session.team not in session.game.manual else session.team

    def _choose(self, side: int) -> None:
        self.session.set_fog(side != WATCH)
        if side == WATCH:
            self.session.game.order(TakeOver(()))
        else:
            self.session.take_over(side)
            self.app.say("Select soldiers and click to send them. K aims them, and P posts them by the map.")
