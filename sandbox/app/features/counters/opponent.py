"""Setting up a game against the computer opponent."""

from dataclasses import asdict
from functools import partial

from sandbox.advisers.commanders import start_game
from sandbox.advisers.counters.adviser import Counters
from sandbox.advisers.counters.opponent import KIND, OpponentSettings
from sandbox.app.kit import theme
from sandbox.app.kit.layout import Column
from sandbox.app.session.jobs import Job
from sandbox.app.shell.parts import Part
from sandbox.lab.changes import changed
from sandbox.world.game import Game

TECHNIQUES = ("flocking", "influence", "som")


class OpponentPage(Part):
    def begin(self) -> None:
        specs = [spec for spec in self.session.scenario.commanders if spec.kind.casefold() == KIND]
        self._playing = [spec.team for spec in specs]
        self.settings = OpponentSettings().changed(specs[0].settings if specs else {})

    def build(self, column: Column) -> None:
        column.text(self._summary, "body")
        for name in TECHNIQUES:
            declared = OpponentSettings.declarations()[name]
            column.setting(declared, partial(self._setting, name), partial(self._change, name))
        tip = "Start this scenario again, with the computer commanding every other team by these techniques"
        column.button("Restart against it", partial(self._restart, False), tip, look="primary")
        tip = "Start again with these techniques for the other teams, and a computer with all three for Blue"
        column.button("Watch two computers", partial(self._restart, True), tip)
        tip = "Two keeps, a river, and reinforcements every 20 seconds"
        column.button("Open the skirmish", partial(self.app.open, "skirmish"), tip)

    def _summary(self) -> str:
        teams = " and ".join(theme.TEAM_NAMES[team] for team in self._playing)
        opening = f"The computer commands {teams}." if teams else "The computer can command the enemy."
        return f"{opening} It sends counter-groups as flocks on safe routes, and defends against yours."

    def _setting(self, name: str) -> bool:
        return bool(getattr(self.settings, name))

    def _change(self, name: str, on: bool) -> None:
        self.settings = self.settings.changed({name: on})

    def _restart(self, for_blue_too: bool) -> None:
        scenario, seed, settings = self.session.scenario, self.session.game.seed, self.settings
        changes: dict[str, object] = {"commander.0.kind": KIND if for_blue_too else "none"}
        for team in {group.team for group in scenario.groups} - {0}:
            changes |= {f"commander.{team}.{key}": value for key, value in ({"kind": KIND} | asdict(settings)).items()}

        def work(job: Job) -> Game:
            if settings.som or for_blue_too:
                Counters(scenario.roster, "battle", watch=job.watch)  # A new roster is trained here, with progress.
            return start_game(changed(scenario, changes), seed)

        self.app.jobs.start("Starting the game", work, lambda game: self.app.leave(partial(self.app.play, game)))
