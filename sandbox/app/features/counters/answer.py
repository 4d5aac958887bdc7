"""The counter-group on the first tab: the enemy, the answer, the lattice, and why."""

import re
from collections.abc import Callable, Mapping

from sandbox.advisers.counters.adviser import Proposal
from sandbox.advisers.counters.figures import spoken
from sandbox.advisers.counters.reasons import percent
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
BUTTON, HEADLINE = 92, 196
PLACE_TIP = "Add this group to the game: then click where it goes"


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
        self.app.part(CounterModel).build_staleness(column.when(lambda: question.enemy))
        row = column.when(lambda: question.enemy).row(gap=6, top=True)
        left, lattice = row.column(gap=1), self.app.part(Lattice)
        self._add_offer(
            left, self._sending, self._why, lambda: question.group, "Place group", question.place, PLACE_TIP
        )
        self._add_own(left)
        lattice.add_to(row, SMALL_LATTICE, lattice.enlarge)

    def _add_offer(
        self,
        column: Column,
        headline: Callable[[], str],
        why: Callable[[], str],
        group: Callable[[], Mapping[str, int]],
        label: str,
        take: Callable[[], object],
        tip: str,
    ) -> None:
        column.text(headline, "label", theme.TEXT, wrap=False, tip=why)
        row, session = column.row(gap=3), self.session
        row.tiles(
            lambda: tiles_of(session.world.roster, group(), session.team, SMALL_TILE), side=SMALL_TILE, one_line=True
        )
        row.button(label, take, tip, look="primary", enabled=lambda: bool(group()), width=BUTTON)

    def _add_own(self, column: Column) -> None:
        question, tip = self.app.part(Question), "Select these units of yours on the map"
        own = column.when(lambda: question.answer.own)
        own.gap = 1
        self._add_offer(own, self._yours, self._why_own, lambda: question.own_group, "Select", question.select_own, tip)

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
        left.text(
            lambda: _headline("Send", question.group, question.proposal.cost) if question.proposal else "",
            "bold",
            theme.TEXT,
            wrap=False,
        )
        left.tiles(lambda: tiles_of(self.session.world.roster, question.group, self.session.team), side=TILE)
        lattice.add_to(row, LATTICE, lattice.enlarge)
        lattice.add_key(column)
        column.text(self._why, colour=theme.TEXT, tip="Why the model chose this group")
        ground = column.when(lambda: question.ground_only or question.answer.on_the_ground).row()
        ground.text(self._on_the_ground, tip=lambda: _reason(question.answer.on_the_ground))
        ground.switch(
            "No air",
            lambda: question.ground_only,
            lambda on: setattr(question, "ground_only", on),
            "Leave out air units, and take the best answer on the ground",
        ).width = 78
        buttons = column.row(gap=3)
        buttons.button("Place group", question.place, PLACE_TIP, look="primary", enabled=lambda: bool(question.group))
        self.app.part(Trial).build(buttons, column)
        self._add_own(column)

    def _sending(self) -> str:
        proposal = self.app.part(Question).proposal
        return _offer("Send", proposal) if proposal and proposal.group else self._why()

    def _yours(self) -> str:
        own = self.app.part(Question).answer.own
        return _offer("Of yours:", own) if own and own.group else "None of yours can hit them"

    def _why(self) -> str:
        question = self.app.part(Question)
        return _reason(question.proposal) or theme.spoken(question.answer.trouble) or self.app.part(CounterModel).status

    def _why_own(self) -> str:
        return _reason(self.app.part(Question).answer.own)

    def _on_the_ground(self) -> str:
        ground = self.app.part(Question).answer.on_the_ground
        return f"On the ground: {spoken(ground.group) or 'nothing can hit them'}" if ground else "Ground units only"


def _reason(proposal: Proposal | None) -> str:
    words = f"{spoken(proposal.group)}. {proposal.reason}".removeprefix(". ") if proposal else ""
    return re.sub(r"(?<=\d) (?=×|s\b)|(?<=×) ", "\N{NO-BREAK SPACE}", words)


def _offer(opening: str, proposal: Proposal) -> str:
    """The type is named if there is only one, and the line has room for it."""
    ending = f" · {percent(proposal.odds.chance)} to win" if proposal.odds else ""
    named = f"{opening} {spoken(proposal.group)}{ending}"
    for words in (named, named.removesuffix(" to win")) if len(proposal.group) == 1 else ():
        if theme.width_of(words, "label") <= HEADLINE:
            return words
    return f"{opening} {sum(proposal.group.values()):,}{ending}"


def _headline(verb: str, group: Mapping[str, int], cost: float) -> str:
    return f"{verb} {sum(group.values()):,}" + (f" · cost {figure(cost)}" if cost else "")
