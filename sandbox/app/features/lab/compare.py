"""One scenario and seed, with the player's orders, side by side under two sets of settings."""

from collections.abc import Iterable
from functools import partial
from typing import Any

import numpy as np
from pygame import Rect, Surface

from sandbox.app.features.lab.timeline import Timeline, clock
from sandbox.app.features.play.trails import Trails
from sandbox.app.kit import cards, theme
from sandbox.app.kit.layout import Column
from sandbox.app.kit.theme import px
from sandbox.app.session.jobs import Job
from sandbox.app.session.session import MIN_SEW, Session
from sandbox.app.shell.hud import verdict
from sandbox.app.shell.keys import Action
from sandbox.app.shell.parts import Tool
from sandbox.app.view.camera import Camera
from sandbox.app.view.map_view import MapView
from sandbox.content.scenario import Scenario
from sandbox.content.settings import FlockSettings
from sandbox.lab.variants import Variant, start_variant
from sandbox.tactics.settings import Value
from sandbox.world.game import Entry, Game

NAMES = "AB"
PRESETS: dict[str, tuple[dict[str, Value], dict[str, Value]]] = {
    "Flocking": ({"flocking": False}, {"flocking": True}),
    "Avoid danger": ({"influence": False}, {"influence": True}),
    "Both": ({"flocking": False, "influence": False}, {"flocking": True, "influence": True}),
}
CAPTION = 44


class Side:
    def __init__(self, game: Game, team: int, variant: Variant) -> None:
        self.session, self.variant = Session(game), variant
        self.session.team = team
        self.view = MapView(self.session, Rect(0, 0, 1, 1))
        self.trails = Trails()

    def advance(self, seconds: float, synchronous: bool) -> None:
        session = self.session
        session.paused = session.game.outcome is not None
        session.advance(seconds, synchronous)
        if not np.array_equal(army := session.army, session.selected):
            session.select(army)
        self.trails.note(session, army)

    def draw(self, surface: Surface, name: str, area: Rect) -> None:
        """What goes over and above its map."""
        session, left = self.session, area.left + px(10)
        surface.set_clip(self.view.rect)
        self.trails.draw(surface, self.view.camera, session.team)
        if session.game.outcome:
            words, colour = verdict(session.game.outcome, session.team)
            card = cards.notice(words, "bold", colour, area.width - px(40))
            surface.blit(card, card.get_rect(midtop=(area.centerx, self.view.rect.top + px(8))))
        surface.set_clip(area)
        title = theme.shortened(f"{name}: {self.variant.label}", "bold", area.width - px(20))
        theme.write(surface, title, "bold", theme.ACCENT, midleft=(left, area.top + px(14)))
        world, facts = session.world, [clock(session.world.tick)]
        alive = world.survivors()
        if len(world.flags):
            facts.append("Score " + " to ".join(str(world.score[team]) for team in alive))
        facts.append(", ".join(f"{count:,} {theme.TEAM_NAMES[team]}" for team, count in alive.items()) + " alive")
        words = theme.shortened(" · ".join(facts), "small", area.width - px(20))
        theme.write(surface, words, "small", midleft=(left, area.top + px(32)))


class Compare(Tool):
    needs = (Timeline,)
    covers_map = covers_panel = True
    _scenario: Scenario | None = None
    _job: Job | None = None

    def actions(self) -> Iterable[Action]:
        yield Action("B", "Compare two settings side by side", self.toggle, "View")

    @property
    def in_hand(self) -> bool:
        return self.app.tool is self

    def begin(self) -> None:
        """A restart, or another seed, starts both sides again with the same orders."""
        if self.session.scenario is not self._scenario:
            self._scenario = self.session.scenario
            self.variants = [Variant(dict(settings)) for settings in PRESETS["Both"]]
            self._typed = ["", ""]
            self._orders: list[Entry] = []
            self.sides: list[Side] = []
            if self.in_hand:
                self.app.use()
        elif self.in_hand:
            self._restart()

    def toggle(self) -> None:
        if self.in_hand:
            self.app.use()
            return
        self._orders, self._last_time = list(self.app.part(Timeline).history.orders), self.app.time
        self._teams = self.session.world.units["team"].tolist()
        self._was_paused, self.session.paused = self.session.paused, False
        self.app.use(self)
        self.app.view.camera.fit()
        self._restart()

    def show_preset(self, name: str) -> None:
        if not self.in_hand:
            self.toggle()
        self._use_preset(name)

    def put_down(self) -> None:
        self.sides, self.session.paused = [], self._was_paused
        if self._job:
            self._job.cancel()

    def hint(self) -> str:
        scenario = self.session.scenario
        if not self.sides:
            return "Setting up both games…"
        if not (self._orders or scenario.orders or scenario.commanders):
            return "Both sides repeat your orders, and you have given none. Press Esc, give one, and come back."
        return "Space pauses · Wheel zooms · Esc goes back to your game"

    def _restart(self) -> None:
        if self._job:
            self._job.cancel()
        if not self.in_hand:
            return
        session, variants, orders, teams = self.session, list(self.variants), self._orders, self._teams
        team, scenario, seed = session.team, session.scenario, session.game.seed

        def work(job: Job) -> list[Game]:
            return [start_variant(scenario, seed, orders, teams, team, each, job.progress) for each in variants]

        def show(games: list[Game]) -> None:
            self.sides = [Side(game, team, variant) for game, variant in zip(games, variants, strict=True)]

        self._job = self.app.jobs.start("", work, show)

    def update(self) -> None:
        if self.in_hand:
            seconds, self._last_time = self.app.time - self._last_time, self.app.time
            slowest = min((side.session.world.tick for side in self.sides if not side.session.game.outcome), default=0)
            for side in self.sides:
                waits = self.session.paused or self.app.dialogs or side.session.world.tick > slowest + 1
                side.session.speed = self.session.speed
                side.advance(0 if waits else seconds, self.app.synchronous)

    def draw(self, surface: Surface) -> None:
        surface.fill(theme.WELL)
        for name, side, area in zip(NAMES, self.sides, self._areas(), strict=False):
            camera, main = side.view.camera, self.app.view.camera
            camera.move_to(_below_caption(area))
            camera.zoom, camera.centre = camera.whole_zoom * main.zoom / main.whole_zoom, main.centre
            side.view.health_bars = self.app.preferences.health_bars
            side.view.draw(surface, self.app.shown_overlays, self.app.synchronous)
            side.draw(surface, name, area)

    def _areas(self) -> list[Rect]:
        """Beside or above each other, whichever shows the map larger."""
        whole, size = self.app.view.rect, self.app.view.camera.size
        halves = whole.move_to(width=whole.width // 2 - px(2)), whole.move_to(height=whole.height // 2 - px(2))
        first = max(halves, key=lambda half: Camera(size, _below_caption(half)).whole_zoom)
        return [first, first.move_to(bottomright=whole.bottomright)]

    def add_button(self, column: Column) -> None:
        tip = "Play this scenario, seed and orders twice, side by side, under two sets of settings (B)"
        column.button("Compare", self.toggle, tip, width=73)

    def build_panel(self, column: Column) -> None:
        column.heading("Compare")
        row = column.row()
        row.button("Back to your game", self.toggle, "End the comparison (Esc)", look="primary")
        row.button("Again", self._restart, "Start both sides again", width=70)
        tips = {name: f"{name}: off in A, and on in B" for name in PRESETS}
        column.choice({name: name for name in PRESETS}, self._preset, self._use_preset, tips, across=len(PRESETS))
        row = column.row(gap=14, top=True)
        for index, name in enumerate(NAMES):
            side = row.column(gap=2)
            side.text(name, "bold", theme.ACCENT)
            for key in ("flocking", "influence"):
                declared = FlockSettings.declarations()[key]
                side.setting(declared, partial(self._value, index, key), partial(self._change, index, key))
            sew, change = partial(self._value, index, "sew"), partial(self._change, index, "sew")
            side.slider("SEW", sew, change, MIN_SEW, lambda: self.session.most_sew, "This side's SEW", logarithmic=True)
            side.text("Other changes")
            tip = "Keys of --set, such as falloff=linear, view_angle=180 or commander.1.som=off. Enter applies them"
            typed = partial(self._typed.__getitem__, index)
            side.entry(typed, partial(self._typed.__setitem__, index), tip, submit=partial(self._apply_typed, index))

    def _preset(self) -> str | None:
        return next((name for name, pair in PRESETS.items() if list(map(Variant, pair)) == self.variants), None)

    def _use_preset(self, name: str) -> None:
        self.variants, self._typed[:] = [Variant(settings) for settings in PRESETS[name]], ["", ""]
        self._restart()

    def _value(self, index: int, key: str) -> Any:
        return self.variants[index].settings.get(key, getattr(self.session.settings, key))

    def _change(self, index: int, key: str, value: Value) -> None:
        variant = self.variants[index]
        self.variants[index] = variant._replace(settings={**variant.settings, key: value})
        self._restart()

    def _apply_typed(self, index: int) -> None:
        self.variants[index] = self.variants[index].with_changes(self._typed[index], self.session.scenario)
        self.app.chrome.gui.set_focus_set(None)
        self._restart()


def _below_caption(area: Rect) -> Rect:
    return Rect(area.left, area.top + px(CAPTION), max(area.width, 1), max(area.height - px(CAPTION), 1))
