"""What to build next, and in a game with an income, the bar that recruits it."""

import math

import pygame

from sandbox.advisers.counters import figures, recruiting
from sandbox.advisers.counters.adviser import Proposal
from sandbox.app.features.counters.answer import TILE, tiles_of
from sandbox.app.features.counters.model import CounterModel
from sandbox.app.features.counters.placing import PlaceGroup
from sandbox.app.features.play.rally import Rally
from sandbox.app.kit import theme
from sandbox.app.kit.layout import Column
from sandbox.app.kit.theme import figure
from sandbox.app.kit.tiles import GAP, Tile
from sandbox.app.kit.widgets import Button
from sandbox.app.shell.parts import Bar
from sandbox.tactics.errors import SandboxError
from sandbox.tactics.som import apportion
from sandbox.world.victory import base

REVIEW_SECONDS = 1.0
MAX_ACROSS = 9


class Recruits(Bar):
    needs = (CounterModel, PlaceGroup, Rally)
    _paid = False

    def begin(self) -> None:
        self._paid, self.money = self.session.world.rules.income > 0, 0.0
        self._game_level = self.app.part(CounterModel).level
        """In a game with an income, the player recruits at the same tech level as the computer."""
        self.seen: dict[str, int] = {}
        """Per cent of each type."""
        self.advice: Proposal | None = None
        self._made_for: object = None

    def update(self) -> None:
        model, session, world = self.app.part(CounterModel), self.session, self.session.world
        if not (self._paid or model.showing("Build")):
            return
        counters = model.need()
        if self._made_for != (now := (counters, self._level, session.edits, world.seconds // REVIEW_SECONDS)):
            self._made_for, self.advice = now, None
            self.money, seen = recruiting.funds(world, session.team), recruiting.seen_so_far(world, session.team)
            self.seen = figures.to_group(world.roster.names, apportion(seen, 100)) if seen.any() else {}
            if counters and self.seen:
                budget = self.money if self._paid else None
                self.advice = recruiting.build_next(counters, world, session.team, budget, self._level)

    @property
    def _level(self) -> int:
        return self._game_level if self._paid else self.app.part(CounterModel).level

    @property
    def _advised(self) -> dict[str, int]:
        return self.advice.group if self.advice else {}

    def build(self, column: Column) -> None:
        bar = column.when(lambda: self._paid and not self.app.tool.covers_map)
        bar.rebuilt(self._for_sale, self._build_bar)

    def _build_bar(self, column: Column) -> None:
        row = column.row(gap=12)
        purse = row.column(gap=0, width=120)
        purse.text(lambda: f"Funds {figure(self.money)}", "bold", theme.ACCENT, wrap=False, tip="What you can spend")
        purse.text(self._next_pay, wrap=False, tip="You are paid for as long as your base stands")
        across = min(max(len(self._for_sale()), 1), MAX_ACROSS)
        row.tiles(self._shop, self._buy, TILE).width = across * (TILE + GAP + 1)
        self._add_button(row).width = 130
        self.app.part(Rally).add_button(row)
        row.text(lambda: figures.spoken(self._advised) or self._why(), "body", theme.TEXT, tip=self._why, wrap=False)

    def _add_button(self, column: Column) -> Button:
        return column.button(
            "Recruit advised" if self._paid else "Place group",
            self._take_advice,
            "Add the mix that best answers the enemies seen so far",
            look="primary",
            enabled=lambda: bool(self._advised),
        )

    def build_page(self, column: Column) -> None:
        roster = self.session.world.roster
        column.text("Enemies seen so far, in per cent. The fallen count for less.", "body")
        column.tiles(lambda: tiles_of(roster, self.seen, int(not self.session.team)), side=TILE)
        column.text(lambda: f"Build next: {figures.spoken(self._advised)}" if self._advised else "", "bold", theme.TEXT)
        column.tiles(lambda: tiles_of(roster, self._advised, self.session.team), side=TILE)
        column.text(self._why, colour=theme.TEXT)
        self._add_button(column)

    def _why(self) -> str:
        if self.advice:
            return self.advice.reason
        return self.app.part(CounterModel).status or "No enemy has been seen."

    def _next_pay(self) -> str:
        world = self.session.world
        if base(world, self.session.team) is None:
            return "Your base has fallen"
        wait = world.rules.income_seconds - world.seconds % world.rules.income_seconds
        return f"+{figure(world.rules.income)} in {math.ceil(wait)} s"

    def _for_sale(self) -> list[int]:
        kinds = self.app.part(CounterModel).levels.get(self._level, ())
        return [kind for kind in kinds if self.session.world.roster.units[kind].cost]

    def _shop(self) -> list[Tile]:
        roster = self.session.world.roster
        prices = {roster.names[kind]: roster.units[kind].cost for kind in self._for_sale()}
        tiles = tiles_of(roster, dict.fromkeys(prices, 0), self.session.team)
        how = "Click to recruit one; right-click for as many as you can pay for"
        return [
            Tile(tile.picture, f"{tile.tip}\n{how}", figure(price), price <= self.money)
            for tile, price in zip(tiles, prices.values(), strict=True)
        ]

    def _buy(self, index: int, button: int) -> None:
        for kind in self._for_sale()[index : index + 1]:
            unit = self.session.world.roster.units[kind]
            self._recruit({unit.name: 1 if button == pygame.BUTTON_LEFT else max(1, int(self.money // unit.cost))})

    def _take_advice(self) -> None:
        if self._paid:
            self._recruit(self._advised)
        else:
            self.app.part(PlaceGroup).take_up(self.session.team, self._advised)

    def _recruit(self, group: dict[str, int]) -> None:
        try:
            self.app.part(Rally).recruit(recruiting.recruit(self.session.world, self.session.team, group))
        except SandboxError as error:
            self.app.say(theme.spoken(str(error)), theme.BAD)
        else:
            self.app.say(f"Recruited {figures.spoken(group)}")
