"""A lesson's steps. What a step says afterwards is read from the game that the user played."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from sandbox.app.features.lab.compare import NAMES, Compare
from sandbox.app.features.lessons.mechanisms.mechanism import Mechanism, Page
from sandbox.app.kit.theme import figure
from sandbox.app.session.session import Session
from sandbox.app.shell.hud import verdict
from sandbox.content.settings import FlockSettings
from sandbox.world.game import ticks_in

if TYPE_CHECKING:
    from sandbox.app.shell.window import App

BRISK = 4.0
MARGIN = 16
"""Cells that a close-up shows round the armies."""
EASE = 0.08
"""Of the way to its place: how far a close-up moves in a frame."""


@dataclass(frozen=True)
class Step:
    title: str
    task: str
    """It speaks only of what is on screen when the step begins."""
    scenario: str | Path | None
    """None for the game in hand."""
    watch: Callable[["App"], str] | None = None
    """Says what happened, or nothing while the user has yet to do the task. A step without one is only to be read."""
    picture: tuple[type[Mechanism], Page] | None = None
    compared: str = ""
    """One of `Compare`'s presets, to be played side by side."""
    settings: Mapping[str, object] = field(default_factory=dict)
    wanted: Mapping[str, float] = field(default_factory=dict)
    """The flock settings that the user is asked to fight with."""
    tab: str = "Play"
    overlays: tuple[str, ...] = ("influence",)
    selected: bool = True
    paused: bool = False
    speed: float = 1.0
    close_up: bool = False
    """Whether the view of a comparison follows the armies."""

    @property
    def is_run(self) -> bool:
        """Whether it is a battle that the user starts with Run, and watches."""
        return bool(self.compared or self.wanted)


@dataclass(frozen=True)
class Lesson:
    title: str
    summary: str
    steps: tuple[Step, ...]

    def on_game_in_hand(self) -> "Lesson":
        """Its pictures alone, made from whatever is being played."""
        pictures = [Step(step.title, step.task, None, picture=step.picture) for step in self.steps if step.picture]
        return Lesson(self.title, self.summary, tuple(pictures))


def pages_of(mechanism: type[Mechanism], scenario: str | Path) -> tuple[Step, ...]:
    return tuple(Step(page.title, page.words, scenario, picture=(mechanism, page)) for page in mechanism.pages)


def side_by_side(title: str, task: str, scenario: str, preset: str, moral: str, **stage: Any) -> Step:
    return Step(title, task, scenario, partial(_compared, moral), compared=preset, paused=True, speed=BRISK, **stage)


def fight(title: str, task: str, scenario: str, wanted: Mapping[str, float], moral: str, **stage: Any) -> Step:
    return Step(title, task, scenario, partial(_fought, moral), wanted=wanted, paused=True, speed=BRISK, **stage)


def mistake(step: Step, app: "App") -> str:
    """How a battle that is under way, or was fought, differs from the settings that the step asks for."""
    session, outcome = app.session, app.session.game.outcome
    if session.paused and not outcome:
        return ""
    used = {name: getattr(session.scenario.settings, name) for name in step.wanted}
    for tick, order in session.game.log if used else ():
        if not outcome or tick < ticks_in(outcome.seconds):
            used |= getattr(order, "settings", {})
    for name, wanted in step.wanted.items():
        if used[name] != wanted:
            label = FlockSettings.declarations()[name].label
            return f"{label} is {figure(used[name])}, but should be {figure(wanted)}. Restart begins this step again."
    return ""


def follow(app: "App") -> None:
    """Move the view of a comparison a little towards one that just holds both sides' armies."""
    sides, camera = app.part(Compare).sides, app.view.camera
    if not any(len(side.session.army) for side in sides):
        return
    points = np.concatenate([side.session.points_of(side.session.army) for side in sides])
    half, low, high = sides[0].view.camera, points.min(axis=0), points.max(axis=0)
    closeness = max(np.divide(half.rect.size, high - low + 2 * MARGIN).min() / half.whole_zoom, 1)
    camera.zoom += EASE * float(closeness * camera.whole_zoom - camera.zoom)
    reach = np.minimum(np.divide(half.rect.size, half.whole_zoom * camera.zoom / camera.whole_zoom), half.size) / 2
    centre = camera.centre + EASE * ((low + high) / 2 - camera.centre)
    camera.look_at(np.clip(centre, reach, half.size - reach).tolist())


def _toll(session: Session) -> str:
    units = session.world.units
    own, alive = units["team"] == session.team, units["alive"]
    towers = ~own & ~units["mobile"]
    return (
        f"{(own & alive).sum()} of {own.sum()} are left, and {(towers & ~alive).sum()} of {towers.sum()} towers fell."
    )


def _fought(moral: str, app: "App") -> str:
    outcome = app.session.game.outcome
    return f"{verdict(outcome, app.session.team)[0]} {_toll(app.session)} {moral}" if outcome else ""


def _compared(moral: str, app: "App") -> str:
    sessions = [side.session for side in app.part(Compare).sides]
    if not (sessions and all(session.game.outcome for session in sessions)):
        return ""
    return " ".join([*(f"In {name}, {_toll(session)}" for name, session in zip(NAMES, sessions, strict=True)), moral])
