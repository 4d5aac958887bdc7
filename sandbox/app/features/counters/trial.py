"""Putting a proposal to the test: many battles in the background, or one on screen."""

import numpy as np
from pygame import Surface

from sandbox.advisers.counters.battles import Result, battle_scenario, fight
from sandbox.advisers.counters.figures import spoken
from sandbox.app.features.counters.question import Question
from sandbox.app.kit import cards, theme
from sandbox.app.kit.layout import Column
from sandbox.app.kit.theme import px
from sandbox.app.session.jobs import Job
from sandbox.app.session.session import Session
from sandbox.app.shell.parts import Part, Pointer, Tool
from sandbox.app.view.map_view import MapView
from sandbox.tactics.errors import SandboxError
from sandbox.world.game import Game

MAX_BATTLES, MIN_BATTLES = 100, 5
UNITS_FOUGHT = 4000
"""Larger groups fight fewer battles, so that a test has about this many units in all."""
LARGEST_BATTLE = 5000
"""Units."""


class Arena(Tool):
    """One test battle, in place of the map."""

    covers_map = True
    _seed = -1

    def begin(self) -> None:
        if self.app.tool is self:
            self.app.use()

    def show(self, ours: dict[str, int], theirs: dict[str, int]) -> None:
        self._seed += 1
        self._sides, self._then = (ours, theirs), self.app.time
        game = Game(battle_scenario(self.session.world.roster, ours, theirs, self._seed), self._seed)
        self.view = MapView(Session(game), self.app.view.rect)
        self.view.health_bars = True
        self.app.use(self)

    def hint(self) -> str:
        return "A test battle · Click or press Esc to go back to your game"

    def press(self, pointer: Pointer) -> None:
        self.app.use()

    def update(self) -> None:
        if self.app.tool is self:
            battle = self.view.session
            battle.speed, battle.paused = self.session.speed, bool(self.app.dialogs)
            battle.advance(self.app.time - self._then, self.app.synchronous)
            self._then = self.app.time

    def draw(self, surface: Surface) -> None:
        self.view.camera.move_to(self.app.view.rect)
        self.view.draw(surface, self.app.shown_overlays, self.app.synchronous)
        game, (ours, theirs) = self.view.session.game, self._sides
        left = game.world.survivors()
        words = f"{spoken(ours)} against {spoken(theirs)}: {left[0]} to {left[1]}"
        if game.outcome:
            words += {0: ". Won", 1: ". Lost", None: ". No winner"}[game.outcome.winner]
            words += f" after {game.outcome.seconds:.0f} s."
        card = cards.notice(words, "bold", theme.TEXT, self.view.rect.width - px(40))
        surface.blit(card, card.get_rect(midtop=(self.view.rect.centerx, self.view.rect.top + px(8))))


class Trial(Part):
    needs = (Arena, Question)
    _job: Job | None = None

    def begin(self) -> None:
        if self._job:
            self._job.cancel()
        self._pairing: tuple[dict[str, int], dict[str, int]] | None = None
        self._results: list[Result] = []

    def build(self, buttons: Column, column: Column) -> None:
        def ready() -> bool:
            return bool(self.app.part(Question).group)

        tip = "Fight this group against this enemy many times on open ground, in the background"
        buttons.button("Test", self._test, tip, enabled=ready)
        buttons.button("Watch", self._watch, "Play one such battle on screen. Your game waits", enabled=ready)
        column.text(self._report, "small", self._colour, tip="Running out of time does not count as a win")

    def _sides(self) -> tuple[dict[str, int], dict[str, int]]:
        question = self.app.part(Question)
        if sum(question.group.values()) + sum(question.enemy.values()) > LARGEST_BATTLE:
            raise SandboxError(f"A test battle may have {LARGEST_BATTLE:,} units at most.")
        return question.group, dict(question.enemy)

    def _test(self) -> None:
        self.begin()
        ours, theirs = self._pairing = self._sides()
        self.app.chrome.panel.keeps_to_end = True
        roster, results = self.session.world.roster, self._results
        battles = int(np.clip(UNITS_FOUGHT // (sum(ours.values()) + sum(theirs.values())), MIN_BATTLES, MAX_BATTLES))

        def work(job: Job) -> None:
            for seed in range(battles):
                job.progress(seed, battles)
                results.append(fight(roster, ours, theirs, seed))

        self._job = self.app.jobs.start(f"Fighting {battles} battles", work, lambda _: self.app.say(self._report()))

    def _watch(self) -> None:
        self.app.part(Arena).show(*self._sides())

    def _report(self) -> str:
        question, results = self.app.part(Question), list(self._results)
        if not results or self._pairing != (question.group, question.enemy):
            return ""
        size, wins = sum(question.group.values()), sum(result.won for result in results)
        losses = size * (1 - np.mean([result.ours for result in results]))
        return f"Won {wins} of {len(results)} battles, losing {losses:.1f} of {size} on average."

    def _colour(self) -> theme.Colour:
        return theme.GOOD if 2 * sum(result.won for result in self._results) > len(self._results) else theme.BAD
