"""How the selection fights: its stance, micro, and the judgement by which it weighs an enemy."""

from collections.abc import Iterable
from functools import partial

from sandbox.app.features.play.command import CommandTool
from sandbox.app.kit import theme
from sandbox.app.kit.layout import Column
from sandbox.app.shell.keys import Action
from sandbox.app.shell.parts import Section
from sandbox.content.settings import FlockSettings

STANCES = {
    "auto": ("A", "Fight whatever SEW judges weak enough"),
    "defensive": ("D", "Keep this ground, and let the enemy come"),
    "stand": ("H", "Hold position or route, and shoot what is in range"),
    "passive": ("M", "Only move, and never shoot"),
}
"""Each one's key and meaning."""
JUDGEMENTS = {
    "paper": "Weigh enemies and choose counter-groups by hit points × damage, as the original research paper does",
    "battle": "Weigh enemies and choose counter-groups by how a battle would really go, with armor, range and splash",
}


class Stance(Section):
    needs = (CommandTool,)
    tab = "Play"

    def actions(self) -> Iterable[Action]:
        for stance, (key, meaning) in STANCES.items():
            yield Action(
                key, f"{stance.title()}: {meaning[0].lower()}{meaning[1:]}", partial(self._key, stance), "Stance"
            )
        yield Action("Then click", "Give an order in that stance: A to attack-move, M to run", topic="Stance")

    def _key(self, stance: str) -> None:
        if not len(self.session.movers):
            self.app.say("Select some of your units first")
        elif not self.app.tool.covers_map:
            self.session.tune("stance", stance)
            self.app.part(CommandTool).expect_order()
            self.app.say(f"{stance.title()}: {STANCES[stance][1]}")

    def build(self, column: Column) -> None:
        session = self.session
        row = column.row(gap=3)
        row.text("Stance", "body", wrap=False, tip="When the selection fights. It holds for later orders too")
        for stance, (key, meaning) in STANCES.items():
            chosen = partial(lambda stance: session.settings.stance == stance, stance)
            press, width = partial(session.tune, "stance", stance), theme.width_of(stance.title()) + 16
            row.button(stance.title(), press, f"{meaning} ({key})", selected=chosen, width=width)
        row = column.row(gap=3)
        row.setting(
            FlockSettings.declarations()["micro"], lambda: session.settings.micro, partial(session.tune, "micro")
        )
        row.text("Judge by", "body", width=58, tip="One switch for routes, fights and counter-groups")
        row.column(width=149).choice(
            _titled(JUDGEMENTS), lambda: session.settings.judgement, session.judge_by, JUDGEMENTS
        )


def _titled(names: Iterable[str]) -> dict[str, str]:
    return {name: name.title() for name in names}
