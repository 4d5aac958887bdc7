"""The counter-group on the first tab: the enemy, the answer, the lattice, and why."""

from collections.abc import Mapping

from sandbox.advisers.counters.figures import spoken
from sandbox.app.features.counters.lattice import Lattice
from sandbox.app.features.counters.model import TAB, CounterModel
from sandbox.app.features.counters.question import Question
from sandbox.app.features.counters.trial import Trial
from sandbox.app.features.play.unit_facts import describe
from sandbox.app.kit import theme
from sandbox.app.kit.layout import Column
from sandbox.app.kit.theme import figure, px
from sandbox.app.kit.tiles import Tile
from sandbox.app.shell.parts import Section
from sandbox.app.view import sprites
from sandbox.content.roster import Roster

TILE, SMALL_TILE = 38, 29
LATTICE, SMALL_LATTICE = 136, 90


def tiles_of(roster: Roster, group: Mapping[str, int], team: int, side: int = TILE) -> list[Tile]:
    units = [(roster.units[roster.kind(name)], count) for name, count in group.items()]
    return [
        Tile(sprites.portrait(roster, unit.name, team, px(side - 2)), describe(unit), str(count or ""))
        for unit, count in units
    ]


class CounterAnswer(Section):
    needs = (CounterModel, Lattice, Question, Trial)
    tab = "Play"
    _asked = False

    def update(self) -> None:
        """With large text the answer would appear below the fold."""
        asked, self._asked = self._asked, len(self.session.enemies) > 0
        if self._asked != asked and self.app.tab == self.tab:
            self.app.chrome.panel.keeps_to_end = self._asked

    def build(self, column: Column) -> None:
        question = self.app.part(Question)
        column.heading("Counter-group")
        empty = column.when(lambda: not question.enemy).row()
        empty.text("Drag a box round some enemies to see what beats them.", "body")
        empty.button("Enter a mix", self._enter, "Ask about any mix of units, on the Counter tab", width=92)
        row = column.when(lambda: question.enemy).row(gap=8, top=True)
        left, lattice = row.column(gap=3), self.app.part(Lattice)
        left.text(self._sending, "bold", theme.TEXT, wrap=False, tip=lambda: spoken(question.group))
        sent = left.row(gap=3)
        sent.tiles(
            lambda: tiles_of(self.session.world.roster, question.group, self.session.team), side=TILE, one_line=True
        )
        sent.space(TILE)
        buttons = left.row(gap=3)
        self._add_take_button(buttons)
        buttons.button("Why?", self._enter, self._why, width=52)
        lattice.add_to(row, SMALL_LATTICE, lattice.enlarge)

    def _enter(self) -> None:
        self.app.part(CounterModel).page = "Answer"
        self.app.show_tab(TAB)

    def build_answer(self, column: Column) -> None:
        question, lattice, row = self.app.part(Question), self.app.part(Lattice), column.row(top=True)
        left = row.column(gap=3)
        left.text(lambda: _headline("Against", question.enemy, question.enemy_cost), wrap=False)
        left.tiles(
            lambda: tiles_of(self.session.world.roster, question.enemy, question.enemy_team, SMALL_TILE),
            side=SMALL_TILE,
        )
        left.text(self._sending, "bold", theme.TEXT, wrap=False, tip=lambda: spoken(question.group))
        left.tiles(lambda: tiles_of(self.session.world.roster, question.group, self.session.team), side=TILE)
        lattice.add_to(row, LATTICE, lattice.enlarge)
        lattice.add_key(column)
        column.text(self._why, colour=theme.TEXT, tip="Why the model chose this group")
        ground = column.when(lambda: question.ground_only or question.on_the_ground).row()
        ground.text(self._on_the_ground, tip=lambda: question.on_the_ground.reason if question.on_the_ground else "")
        ground.switch(
            "No air",
            lambda: question.ground_only,
            lambda on: setattr(question, "ground_only", on),
            "Air units win most battles. Leave them out, and take the best answer on the ground",
        ).width = 78
        buttons = column.row(gap=3)
        self._add_take_button(buttons)
        self.app.part(Trial).build(buttons, column)

    def _add_take_button(self, buttons: Column) -> None:
        question = self.app.part(Question)
        buttons.button(
            lambda: "Select them" if question.limit == "have" else "Place group",
            question.take,
            lambda: "Select these units on the map" if question.limit == "have" else "Then click where they go",
            look="primary",
            enabled=lambda: bool(question.group),
        )

    def _sending(self) -> str:
        proposal = self.app.part(Question).proposal
        return _headline("Send", proposal.group, proposal.cost) if proposal and proposal.group else self._why()

    def _why(self) -> str:
        question = self.app.part(Question)
        if not question.proposal:
            return theme.spoken(question.trouble) or self.app.part(CounterModel).status
        return f"{spoken(question.group)}. {question.proposal.reason}".removeprefix(". ")

    def _on_the_ground(self) -> str:
        ground = self.app.part(Question).on_the_ground
        return f"On the ground: {spoken(ground.group) or 'nothing can hit them'}" if ground else "Ground units only"


def _headline(verb: str, group: Mapping[str, int], cost: float) -> str:
    return f"{verb} {sum(group.values()):,}" + (f" · cost {figure(cost)}" if cost else "")
