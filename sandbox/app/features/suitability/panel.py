"""The Ground tab: the best spots, the net's training, and the defenders' commander. A summary is on the Play tab."""

from dataclasses import replace
from functools import partial

import numpy as np
import pygame
from pygame import Surface, Vector2

from sandbox.advisers.commanders import start_game
from sandbox.advisers.suitability.defender import METHODS, DefenderSettings, inputs_of
from sandbox.advisers.suitability.nets import own_net_path
from sandbox.app.features.suitability.charts import Chart, Charts, selected_attackers
from sandbox.app.features.suitability.nets import Nets, defence_of
from sandbox.app.features.suitability.overlay import RAMP, SuitabilityOverlay, draw_marks, scale_ends, wash
from sandbox.app.features.suitability.pins import draw_pin, percent
from sandbox.app.features.suitability.sight import Sight
from sandbox.app.features.suitability.spots import Spots
from sandbox.app.features.suitability.tools import FacingTool, PositionsTool
from sandbox.app.kit import shapes, theme
from sandbox.app.kit.layout import Column
from sandbox.app.kit.theme import px
from sandbox.app.kit.widgets import Position
from sandbox.app.shell.parts import Section
from sandbox.app.view import heat
from sandbox.app.view.camera import Camera
from sandbox.lab.suitability.report import summary

SMALL_MAP = (140, 88)
ALL_BUT_SURE = 0.85
INPUT_NAMES = {"group": "Group", "battle": "One unit", "paper": "Paper's", "sight": "Lines of sight"}
INPUT_TIPS = {
    "group": "The selected group's chance of holding each place, learned from whole drills",
    "battle": "The paper's method in an ordinary battle: the chance that one unit's fight ends in a kill, not a death",
    "paper": "The paper's net: influence, distance to the enemy's base, and facing",
    "sight": "Our net: on which of the attackers' likely routes a post sees first, or is seen first",
}


class GroundTab(Section):
    needs = (Charts, FacingTool, Nets, PositionsTool, Sight, Spots)
    tab = "Ground"

    def begin(self) -> None:
        self._camera = Camera((1, 1), pygame.Rect(0, 0, 1, 1))

    def build_summary(self, column: Column) -> None:
        column.heading("Suitability map", "Where to stand, as a net has learned it. The Ground tab has more")
        row = column.row(gap=8, top=True)
        tip = "Light is good ground, and the best spots are numbered. Click to look there"
        row.picture(SMALL_MAP[1], self._draw_map, self._map_state, tip=tip, click=self._look, width=SMALL_MAP[0])
        side = row.column(gap=4)
        side.text(self._subject, "bold", theme.TEXT, wrap=False, tip=self._about_subject)
        side.picture(28, self._draw_scale, self._chart, tip="The chance at each end of the colour scale")
        self._tool_button(side, PositionsTool, "Take up positions", "Then click the ground to hold (P)", 0)

    def build(self, column: Column) -> None:
        sighted = self.session.world.rules.line_of_sight
        self._build_spots(column.when(lambda: self.app.part(Nets).inputs == "group"))
        if sighted:
            tip = "Turn the selection, or drag to post it facing a way (K)"
            self._tool_button(column.row(), FacingTool, "Face", tip, 80)
        self._build_training(column)
        if defence_of(self.session.scenario):
            column.heading("Defenders", "Choosing one restarts the game. It uses your own net if Trained here is on")
            names = {method: theme.spoken(method) for method in METHODS}
            column.choice(names, self._method, self._defend, METHODS, across=3)
            column.text(lambda: METHODS.get(self._method(), ""), "body", theme.TEXT)
            column.text(self._tally, tip="The team's own record in this game. The paper has 0.405 and 2.762")
        if sighted:
            sight = self.app.part(Sight)
            tip = "What each soldier can see and shoot"
            column.switch("View cones", lambda: sight.cones, partial(setattr, sight, "cones"), tip)

    def _tool_button(
        self, row: Column, kind: type[PositionsTool | FacingTool], label: str, tip: str, width: float
    ) -> None:
        tool = self.app.part(kind)
        row.button(label, tool.toggle, tip, selected=lambda: self.app.tool is tool, width=width)

    def _build_spots(self, column: Column) -> None:
        spots, tool = self.app.part(Spots), self.app.part(PositionsTool)
        tip = "Each spot has the group's chance of holding it in the Defensive stance. A long walk there ranks it lower"
        column.heading("Where to stand", tip)
        column.text(
            self._sides, "body", theme.TEXT, tip="Select some of your units, or of the enemy's, to ask about them"
        )
        column.text(self._caveat, colour=theme.ACCENT)
        column.when(self._outlook).text(self._outlook)
        spots.build_list(column)
        found = column.when(lambda: spots.spots)
        buttons = found.row(gap=3)
        tip = "Send the group to the chosen spot, by a safe route, to hold it"
        buttons.button("Go and hold it", lambda: tool.send(spots.spot.at, spots.spot.facing), tip, look="primary")
        spots.build_trial(buttons, found)

    def _sides(self) -> str:
        chart, session = self.app.part(Spots).chart, self.session
        if not (chart and (defence := chart.defence)):
            return "" if len(session.subjects) else "You have no units that can move."
        ours, theirs = defence.matchup.defenders.size, defence.matchup.attackers.size
        group = f"The {ours} selected" if len(session.movers) else f"Your army of {ours}"
        which = "known" if selected_attackers(session) is None else "selected"
        enemies = f"{theirs} {which} attacker{'s' * (theirs > 1)}"
        return f"{group}." if defence.caveat else f"{group}, against {enemies}."

    def _caveat(self) -> str:
        chart = self.app.part(Spots).chart
        if not (chart and chart.defence):
            return ""
        return chart.caveat or ("" if chart.spots else "The map cannot tell about any ground that the group can reach.")

    def _outlook(self) -> str:
        """Where ground hardly decides who wins, the map is all one colour, and that needs saying."""
        if not ((chart := self.app.part(Spots).chart) and chart.spots):
            return ""
        if max(spot.chance for spot in chart.spots) < 1 - ALL_BUT_SURE:
            return "It should lose on any ground that it can reach in time. These spots make the enemy pay most."
        if np.nanmedian(chart.whole.suitability) > ALL_BUT_SURE:
            return "It should win on most ground. Of the places nearby, it loses least at these."
        return ""

    def _build_training(self, column: Column) -> None:
        nets = self.app.part(Nets)

        def build_choice(column: Column) -> None:
            column.choice(
                {name: INPUT_NAMES[name] for name in nets.usable}, lambda: nets.inputs, nets.choose, INPUT_TIPS
            )

        column.heading(
            "How it is learned", "The map is drawn by a small neural net, which learns from practice battles"
        )
        column.rebuilt(lambda: nets.usable, build_choice)
        column.button(
            lambda: "Stop training" if nets.training else "Train on this map",
            lambda: nets.stop() if nets.training else nets.train(),
            "Play games here at random spots, and learn from how they go. The map forms as you watch",
        )
        tips = {False: "The net that comes with the program", True: "Your own net for this map"}
        column.when(lambda: nets.trained and not nets.training).choice(
            {False: "Shipped", True: "Trained here"}, lambda: nets.own, nets.use_own, tips
        )
        column.text(self._about_net)
        column.when(lambda: not nets.training and nets.own and nets.trained and nets.trained.stale).text(
            "It learned from fights under older rules. Train on this map again.", colour=theme.ACCENT
        )
        column.when(lambda: nets.trouble).text(lambda: nets.trouble, colour=theme.BAD)

    def _about_net(self) -> str:
        nets = self.app.part(Nets)
        if nets.training and nets.inputs == "group":
            return f"Learning from drills at random spots: {nets.kills:,} held and {nets.deaths:,} lost."
        if nets.training:
            return f"Learning from random posts: {nets.kills:,} kills and {nets.deaths:,} deaths in {nets.games} games."
        return summary(nets.net) if nets.net else ""

    def _chart(self) -> Chart | None:
        if SuitabilityOverlay.name in self.app.overlays:
            return self.app.part(Spots).chart
        return self.app.part(Charts).chart(self.session, pygame.Rect()) if len(self.session.movers) else None

    def _subject(self) -> str:
        if not (chart := self._chart()):
            if self.app.part(Nets).net is None:
                return "No net yet"
            return "Rating the ground…" if len(self.session.movers) else "Select some units"
        if isinstance(chart.subject, int):
            unit = self.session.world.roster.units[chart.subject].name
            return f"{theme.TEAM_NAMES[self.session.team]} {theme.spoken(unit).lower()}"
        if chart.spots:
            return f"Best spot: {percent(chart.spots[0].chance)}"
        return "No attackers" if chart.subject.caveat else "Cannot tell"

    def _about_subject(self) -> str:
        if (chart := self._chart()) and chart.defence:
            return f"{self._sides()} {self._caveat() or chart.spots[0].reason.capitalize()}"
        return "The selection's commonest type" if chart else ""

    def _map_state(self) -> object:
        return self._chart(), self.app.view.ground.overview

    def _draw_map(self, surface: Surface) -> None:
        view, session = self.app.view, self.session
        self._camera = camera = Camera(view.camera.size, surface.get_rect())
        area = camera.area(pygame.Rect((0, 0), camera.size))
        surface.blit(pygame.transform.smoothscale(view.ground.overview, area.size), area)
        if chart := self._chart():
            heat.lay(surface, camera, *wash(chart, chart.whole, camera))
            for index, spot in enumerate(chart.spots):
                draw_pin(surface, Vector2(camera.to_screen(spot.at)), index + 1, index == 0, px(5))
        draw_marks(surface, camera, self.app.part(Charts).marks(session), px(1.5))

    def _draw_scale(self, surface: Surface) -> None:
        if chart := self._chart():
            rect, (poor, good) = surface.get_rect(), scale_ends(chart)
            theme.write(surface, poor, "small", theme.MUTED, bottomleft=rect.bottomleft)
            theme.write(surface, good, "small", theme.MUTED, bottomright=rect.bottomright)
            shapes.ramp(surface, RAMP, rect.move_to(height=px(8)))

    def _look(self, position: Position, button: int) -> None:
        self.app.view.camera.look_at(self._camera.to_map(position))

    def _method(self) -> str:
        defence = defence_of(self.session.scenario)
        return DefenderSettings().changed(defence.settings).method if defence else ""

    def _tally(self) -> str:
        kills, deaths = self.app.part(Charts).tally(self.session)
        ratio = f": {kills / deaths:.2f} kills per death" if deaths else ""
        return f"{theme.TEAM_NAMES[self.session.team]} has {kills} kills and {deaths} deaths{ratio}"

    def _defend(self, method: str) -> None:
        before, scenario = self.session, self.session.scenario
        defence, path = defence_of(scenario), own_net_path(scenario, inputs_of(method, scenario.rules))
        settings = {"method": method} | ({"net": str(path)} if self.app.part(Nets).own and path.exists() else {})
        specs = tuple(replace(spec, settings=settings) if spec is defence else spec for spec in scenario.commanders)
        self.app.play(start_game(replace(scenario, commanders=specs), before.game.seed), keep_camera=True)
        self.session.speed = before.speed


class GroundSummary(Section):
    needs = (GroundTab,)
    tab = "Play"

    def build(self, column: Column) -> None:
        self.app.part(GroundTab).build_summary(column)
