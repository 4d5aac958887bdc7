"""Setting up a game against the computer opponent, and showing its plans."""

from dataclasses import asdict
from functools import partial

from pygame import Rect, Surface, Vector2

from sandbox.advisers.commanders import start_game
from sandbox.advisers.counters.opponent import KIND, Opponent, OpponentSettings, Plan
from sandbox.app.kit import cards, shapes, theme
from sandbox.app.kit.layout import Column
from sandbox.app.kit.theme import px
from sandbox.app.session.jobs import Job
from sandbox.app.shell.parts import Part
from sandbox.lab.changes import changed
from sandbox.world.game import Game

TECHNIQUES = ("flocking", "influence", "som", "ground", "judgement")
COLOURS = {"attack": "#ff8a7a", "defend": "#ffd166", "retreat": "#8cf5ff", "hold": "#b8ff8c"}
MAX_SHOWN = 8
"""Plans, the largest forces' first."""
CARD_WIDTH = 220


class OpponentPage(Part):
    showing_plans = False

    def begin(self) -> None:
        specs = [spec for spec in self.session.scenario.commanders if spec.kind.casefold() == KIND]
        self._playing = [spec.team for spec in specs]
        self.settings = OpponentSettings().changed(specs[0].settings if specs else {})

    def build(self, column: Column) -> None:
        column.text(self._summary, "body")
        playing = column.when(self._opponents)
        tip = "Draw on the map what each of its groups is doing, and why"
        playing.switch("Show its plans", lambda: self.showing_plans, partial(setattr, self, "showing_plans"), tip)
        playing.when(lambda: self.showing_plans).text(
            lambda: "\n".join(each.purchase for each in self._opponents() if each.purchase), colour=theme.TEXT
        )
        column.heading("Next game")
        for name in TECHNIQUES:
            declared = OpponentSettings.declarations()[name]
            column.setting(declared, partial(self._setting, name), partial(self._change, name))
        tip = "Start this scenario again, with the computer commanding every other team by these techniques"
        column.button("Restart against it", partial(self._restart, False), tip, look="primary")
        tip = "Start again with these techniques for the other teams, and a computer with all of them for Blue"
        column.button("Watch two computers", partial(self._restart, True), tip)
        tip = "Two keeps, a river, and reinforcements every 20 seconds"
        column.button("Open the skirmish", partial(self.app.open, "skirmish"), tip)

    def _opponents(self) -> list[Opponent]:
        """Those whose plans may be seen: in a locked game, that would give the task away."""
        game = self.session.game
        playing = [each for each in game.commanders if isinstance(each, Opponent) and each.team not in game.manual]
        return [] if game.scenario.rules.locked else playing

    def draw_on_map(self, surface: Surface) -> None:
        plans = [plan for each in self._opponents() for plan in each.plans] if self.showing_plans else []
        taken: list[Rect] = []
        for plan in sorted(plans, key=lambda plan: -len(plan.units))[:MAX_SHOWN]:
            self._draw_plan(surface, plan, taken)

    def _draw_plan(self, surface: Surface, plan: Plan, taken: list[Rect]) -> None:
        view, alive = self.app.view, plan.units[self.session.world.units["alive"][plan.units]]
        if not len(alive):
            return
        colour, points = COLOURS[plan.aim], view.camera.all_to_screen(self.session.positions()[alive])
        start, end = Vector2(*points.mean(axis=0)), Vector2(view.camera.to_screen(Vector2(plan.goal) + Vector2(0.5)))
        shapes.ring(surface, colour, end, px(10))
        if start.distance_to(end) > px(40):
            shapes.arrow(surface, colour, start, end.move_towards(start, px(12)), px(2))
        if view.rect.collidepoint(start):
            card, clear = cards.notice(plan.reason, "small", colour, px(CARD_WIDTH), 3), 1.3 * view.units.side
            above = card.get_rect(midbottom=(start.x, points[:, 1].min() - clear)).clamp(view.rect)
            below = card.get_rect(midtop=(start.x, points[:, 1].max() + clear / 2)).clamp(view.rect)
            taken += [
                surface.blit(card, place) for place in [p for p in (above, below) if p.collidelist(taken) < 0][:1]
            ]

    def _summary(self) -> str:
        teams = " and ".join(theme.TEAM_NAMES[team] for team in self._playing)
        opening = f"The computer commands {teams}." if teams else "The computer can command the enemy."
        return f"{opening} It sends counter-groups, holds good ground, and leaves lost fights."

    def _setting(self, name: str) -> object:
        return getattr(self.settings, name)

    def _change(self, name: str, value: object) -> None:
        self.settings = self.settings.changed({name: value})

    def _restart(self, for_blue_too: bool) -> None:
        scenario, seed, settings = self.session.scenario, self.session.game.seed, self.settings
        changes: dict[str, object] = {"commander.0.kind": KIND if for_blue_too else "none"}
        for team in {group.team for group in scenario.groups} - {0}:
            changes |= {f"commander.{team}.{key}": value for key, value in ({"kind": KIND} | asdict(settings)).items()}

        def work(job: Job) -> Game:
            return start_game(changed(scenario, changes, job.watch), seed)

        self.app.jobs.start("Starting the game", work, lambda game: self.app.leave(partial(self.app.play, game)))
