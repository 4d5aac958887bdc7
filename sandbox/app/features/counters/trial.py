"""Putting a proposal to the test: many battles in the background, or one on screen."""

import numpy as np

from sandbox.advisers.counters.battles import Result, battle_scenario, fight
from sandbox.advisers.counters.figures import spoken
from sandbox.app.features.counters.question import Question
from sandbox.app.features.play.arena import Arena
from sandbox.app.kit import theme
from sandbox.app.kit.layout import Column
from sandbox.app.session.jobs import Job
from sandbox.app.shell.parts import Part
from sandbox.tactics.errors import SandboxError
from sandbox.world.game import Game

MAX_BATTLES, MIN_BATTLES = 100, 5
UNITS_FOUGHT = 4000
"""Larger groups fight fewer battles, so that a test has about this many units in all."""
LARGEST_BATTLE = 5000
"""Units."""


class Trial(Part):
    needs = (Arena, Question)
    _job: Job | None = None
    _seed = -1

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

    def _health(self) -> tuple[float, float]:
        return 1.0, self.app.part(Question).enemy_health

    def _test(self) -> None:
        self.begin()
        ours, theirs = self._pairing = self._sides()
        self.app.chrome.panel.keeps_to_end = True
        roster, results, health = self.session.world.roster, self._results, self._health()
        battles = int(np.clip(UNITS_FOUGHT // (sum(ours.values()) + sum(theirs.values())), MIN_BATTLES, MAX_BATTLES))

        def work(job: Job) -> None:
            for seed in range(battles):
                job.progress(seed, battles)
                results.append(fight(roster, ours, theirs, seed, health))

        self._job = self.app.jobs.start(f"Fighting {battles} battles", work, lambda _: self.app.say(self._report()))

    def _watch(self) -> None:
        ours, theirs = self._sides()
        self._seed += 1

        def caption(game: Game) -> str:
            left = game.world.survivors()
            return f"{spoken(ours)} against {spoken(theirs)}: {left[0]} to {left[1]}"

        scenario = battle_scenario(self.session.world.roster, ours, theirs, self._seed, self._health())
        self.app.part(Arena).show(Game(scenario, self._seed), caption)

    def _report(self) -> str:
        question, results = self.app.part(Question), list(self._results)
        if not results or self._pairing != (question.group, question.enemy):
            return ""
        size, wins = sum(question.group.values()), sum(result.won for result in results)
        losses = size * (1 - np.mean([result.ours for result in results]))
        return f"Won {wins} of {len(results)} battles, losing {losses:.1f} of {size} on average."

    def _colour(self) -> theme.Colour:
        return theme.GOOD if 2 * sum(result.won for result in self._results) > len(self._results) else theme.BAD
