"""Thousands of random clicks, drags, keys, resizes and loads, in every mode, raise nothing."""

import random
from functools import partial

import pygame
import pytest

from sandbox.app.features.counters.placing import PlaceGroup
from sandbox.app.features.lessons.course import LESSONS, MECHANISMS
from sandbox.app.features.lessons.guide import Tour
from sandbox.app.shell.parts import Tool
from sandbox.app.shell.picker import Picker
from sandbox.content import shipped

SIZES = ((1280, 720), (960, 600), (1000, 1000), (1500, 500), (640, 400), (200, 120), (100, 30), (1, 1))
TYPED = ("7", "-1", "0", "9" * 30, "<b>&", "é ζ", " ", "archer", "nan")
OTHER_KEYS = ("escape", "escape", "return", "return", "backspace", "left", "down", "space")
KEY_NAMES = {"esc": "escape", "enter": "return"}
JOB_SECONDS = 0.05


class Monkey:
    def __init__(self, player, seed, folder):
        self.player, self.app, self.random = player, player.app, random.Random(seed)
        self.app.synchronous = False
        (folder / "cell.txt").write_text(".\n")
        (folder / "pond.txt").write_text("....~~....\n" * 6)
        (folder / "broken.toml").write_text("format = [")
        small = [name for name in shipped.names("scenario") if "battle" not in name]
        self.files = [*small, "balanced", *map(str, sorted(folder.glob("*.*"))), str(folder / "missing.map")]
        self.keys = list(OTHER_KEYS)
        for action in self.app.actions:
            *held, name = action.key.lower().replace("++", "+=").replace("+", "=", action.key == "+").split("+")
            if action.run and action.key and action.run != self.app.quit:
                self.keys.append("+".join([*held, KEY_NAMES.get(name, name)]))

    def anywhere(self, rect=None):
        rect = rect or self.app.screen.get_rect()
        return self.random.randint(rect.left, rect.right), self.random.randint(rect.top, rect.bottom)

    def on_map(self):
        crowd = self.app.view.crowd
        if len(crowd.ids) and self.random.random() < 0.4:
            return self.app.view.camera.to_screen(crowd.points[self.random.randrange(len(crowd.ids))])
        return self.anywhere(self.app.view.rect)

    def on_control(self):
        panes = self.app.dialogs.panes or [*self.app.chrome.panes, *[self.app.chrome.panel] * 4]
        widgets = [
            widget for widget in self.random.choice(panes).widgets() if widget.tip or not hasattr(widget, "words")
        ]
        return self.anywhere(self.random.choice(widgets).element.rect) if widgets else self.anywhere()

    def act(self):
        p, pick = self.player, self.random.choice
        button = pick((1, 1, 1, 1, 3, 2))
        weighted = (
            (30, lambda: p.click(self.on_control())),
            (4, lambda: p.drag(self.on_control(), self.anywhere(), button)),
            (14, lambda: p.click(self.on_map(), button)),
            (14, lambda: p.drag(self.on_map(), self.on_map(), button)),
            (
                3,
                lambda: p.post(
                    pick((pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP)), pos=self.anywhere(), button=button
                ),
            ),
            (4, lambda: p.move(self.on_control())),
            (5, lambda: p.wheel(pick((-9, -1, 1, 4)))),
            (18, lambda: p.key(pick(self.keys))),
            (3, lambda: p.key("ctrl+a")),
            (2, lambda: p.hold(pick(("shift", "ctrl")), self.random.random() < 0.3)),
            (2, lambda: p.type(pick(TYPED))),
            (0.3, lambda: setattr(self.app, "screen", pygame.display.set_mode(pick(SIZES)))),
            (0.7, lambda: p.post(pygame.DROPFILE, file=pick(self.files))),
        )
        self.random.choices([act for _, act in weighted], [weight for weight, _ in weighted])[0]()

    def play(self, actions):
        """Several actions often fall in one frame, as they do on a slow machine."""
        frame, self.player.frame = self.player.frame, lambda: None
        for _ in range(actions):
            self.act()
            if self.random.random() < 0.25:
                frame(self.random.choice((0.02, 0.1, 0.6)))
                for job in self.app.jobs.titled:
                    job.thread.join(JOB_SECONDS)
                    if job.running:
                        job.cancel()
        self.app.jobs.cancel_all()
        self.app.jobs.wait()


def confine(folder, monkeypatch):
    """Whatever the monkey saves stays in the folder."""
    monkeypatch.chdir(folder)
    monkeypatch.setenv("HOME", str(folder))
    enter = Picker._enter
    monkeypatch.setattr(Picker, "_enter", lambda picker, _: enter(picker, folder))


def watch_a_trial(p):
    p.app.session.select_enemies(p.app.session.world.group("camp"))
    p.wait(0.5)
    p.press("Counter")
    p.press("Watch")


def open_picture(kind, p):
    lesson = next(lesson for lesson in LESSONS if lesson.steps[0].picture == (kind, kind.pages[0]))
    p.app.part(Tour).go_to(lesson.on_game_in_hand(), 1)
    p.frame()


MODES = {
    "CommandTool": ("welcome", lambda p: None),
    "PlaceGroup": ("e5_tech_levels", lambda p: p.app.part(PlaceGroup).take_up(0, {"airship": 2})),
    "PositionsTool": ("islands", lambda p: (p.key("ctrl+a"), p.key("p"))),
    "FacingTool": ("flag_gate", lambda p: (p.press("Play Blue"), p.key("ctrl+a"), p.key("k"))),
    "Rally": ("skirmish", lambda p: p.key("y")),
    "Arena": ("welcome", watch_a_trial),
    "Compare": ("e2", lambda p: p.key("b")),
    "Editor": ("flag_open", lambda p: p.key("e")),
} | {kind.__name__: ("welcome", partial(open_picture, kind)) for kind in MECHANISMS}
"""For each mouse tool, a scenario and a way to take it up."""


@pytest.mark.parametrize("mode", MODES)
def test_random_use_raises_nothing(player, tmp_path, monkeypatch, mode):
    for budget in ("PAINTING_SECONDS", "FIRST_PAINTING"):
        monkeypatch.setattr(f"sandbox.app.view.map_view.{budget}", 1e-4)
    scenario, enter = MODES[mode]
    p = player(scenario, size=(960, 600))
    confine(tmp_path, monkeypatch)
    enter(p)
    assert type(p.app.tool).__name__ == mode
    assert {type(tool).__name__ for tool in p.app.parts_of(Tool)} == set(MODES)
    Monkey(p, mode, tmp_path).play(60 if isinstance(p.app.tool, MECHANISMS) else 250)
