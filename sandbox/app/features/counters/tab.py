"""The Counter tab: the model, and a page for each thing that it can be asked."""

from functools import partial

import pygame

from sandbox.app.features.counters.answer import CounterAnswer, tiles_of
from sandbox.app.features.counters.model import TAB, CounterModel
from sandbox.app.features.counters.opponent import OpponentPage
from sandbox.app.features.counters.plans import Plans
from sandbox.app.features.counters.question import Question
from sandbox.app.features.counters.recruits import Recruits
from sandbox.app.kit.layout import Column
from sandbox.app.kit.tiles import Tile
from sandbox.app.shell.parts import Section
from sandbox.content.scenario import MAX_UNITS

PAGES = {
    "Answer": "The group that beats one enemy",
    "Plan": "Share your army among all the enemy groups",
    "Build": "What to recruit next",
    "Versus": "Play against an opponent that uses all of this",
}
LIMITS = {"equal": "Its cost", "enough": "Any cost", "size": "Size", "budget": "Budget"}
LIMIT_TIPS = {
    "equal": "As much as the enemy cost. In a roster without prices, as many units as it has",
    "enough": "As many units as the enemy has, at any cost. The battle model adds more if those would not do",
    "size": "A group of a given size",
    "budget": "As many as a sum buys",
}
TILE = 34
SHIFT_STEP = 10
MIN_RANGE = 100
"""The sliders reach this many units, or four times the enemy's."""


class CounterTab(Section):
    needs = (CounterAnswer, CounterModel, OpponentPage, Plans, Question, Recruits)
    tab = TAB

    def build(self, column: Column) -> None:
        model = self.app.part(CounterModel)
        pages = {page: page for page in PAGES}
        column.choice(pages, lambda: model.page, partial(setattr, model, "page"), PAGES, look="tab")
        column.rebuilt(lambda: (model.page, model.roster), self._build_page)

    def _build_page(self, column: Column) -> None:
        model = self.app.part(CounterModel)
        if model.page == "Versus":
            self.app.part(OpponentPage).build(column)
            return
        choices = column.column(gap=3)
        model.build_staleness(choices)
        model.build_models(choices)
        if model.page == "Plan":
            self.app.part(Plans).build(column)
            return
        model.build_levels(choices)
        if model.page == "Build":
            self.app.part(Recruits).build_page(column)
        else:
            self._build_question(column)

    def _build_question(self, column: Column) -> None:
        question = self.app.part(Question)
        column.heading("Enemy")
        column.tiles(self._palette, self._count, TILE)
        column.when(lambda: not question.enemy).text(
            "Click a type to add it to the enemy, and right-click to take it away. Or drag a box round some enemies.",
            "body",
        )
        asked = column.when(lambda: question.enemy)
        row = asked.row()
        row.heading("Answer")
        row.button("Clear", lambda: question.enter({}), "Start another mix", width=52)
        asked.choice(LIMITS, lambda: question.limit, question.set_limit, LIMIT_TIPS)
        self._build_sliders(asked)
        self.app.part(CounterAnswer).build_answer(asked)

    def _build_sliders(self, column: Column) -> None:
        question = self.app.part(Question)

        def most() -> int:
            return min(max(MIN_RANGE, 4 * sum(question.enemy.values())), MAX_UNITS)

        size = partial(getattr, question, "size"), partial(setattr, question, "size")
        column.when(lambda: question.limit == "size").slider(
            "Units", *size, 1, most, "How many units to send", whole=True, logarithmic=True
        )
        prices = [unit.cost for unit in self.session.world.roster.units if unit.cost] or [1]
        budget = partial(getattr, question, "budget"), partial(setattr, question, "budget")
        column.when(lambda: question.limit == "budget").slider(
            "Cost",
            *budget,
            min(prices),
            lambda: most() * max(prices),
            "The most to spend",
            logarithmic=True,
            marks=lambda: {question.enemy_cost: "the enemy's"} if question.enemy_cost else {},
        )

    def _palette(self) -> list[Tile]:
        question, roster = self.app.part(Question), self.session.world.roster
        counts = {name: question.enemy.get(name, 0) for name in roster.names}
        how = f"Click to add one, right-click to take one away; with Shift, {SHIFT_STEP}"
        tiles = tiles_of(roster, counts, question.enemy_team, TILE)
        return [Tile(tile.picture, f"{tile.tip}\n{how}", tile.badge, bool(tile.badge)) for tile in tiles]

    def _count(self, index: int, button: int) -> None:
        step = SHIFT_STEP if self.app.input.pointer().shift else 1
        for name in self.session.world.roster.names[index : index + 1]:
            self.app.part(Question).change_enemy(name, step if button == pygame.BUTTON_LEFT else -step)
