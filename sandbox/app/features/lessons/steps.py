"""The tour's steps. What a step says afterwards is read from the game that the user played."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING

from sandbox.app.features.counters.question import Question
from sandbox.app.features.lab.pictures import Pictures
from sandbox.app.features.suitability.nets import Nets
from sandbox.app.kit.theme import figure
from sandbox.app.shell.hud import verdict
from sandbox.content.settings import FlockSettings
from sandbox.tactics.influence import cell_costs
from sandbox.world.game import ticks_in
from sandbox.world.orders import Place
from sandbox.world.records import TRAVELLING

if TYPE_CHECKING:
    from sandbox.app.shell.window import App

BRISK = 4.0


@dataclass(frozen=True)
class Step:
    title: str
    task: str
    watch: Callable[["App"], str]
    """Says what happened, or nothing while the user has yet to do the task."""
    scenario: str = "welcome"
    settings: Mapping[str, object] = field(default_factory=dict)
    wanted: Mapping[str, float] = field(default_factory=dict)
    """The flock settings that the user is asked to fight with."""
    tab: str = "Play"
    overlays: tuple[str, ...] = ("influence",)
    selected: bool = True
    close_up: int = 0
    """Steps of the wheel by which the camera zooms in. It then follows the selection."""
    paused: bool = False
    speed: float = 1.0


def _ordered(app: "App") -> str:
    if not app.session.has_commanded:
        return ""
    return "They march as one flock. Turn the SEW slider while they walk, and they weigh their route again."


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
            return f"{label} is {_spoken(used[name])}, but should be {_spoken(wanted)}. R starts this step again."
    return ""


def _spoken(value: float) -> str:
    return ("off", "on")[value] if isinstance(value, bool) else figure(value)


def _battle(lesson: str, app: "App") -> str:
    session, world = app.session, app.session.world
    outcome, own = session.game.outcome, world.units["team"] == session.team
    if not outcome:
        return ""
    alive, towers = world.units["alive"], ~own & ~world.units["mobile"]
    counts = (
        f"{(own & alive).sum()} of {own.sum()} are left, and {(towers & ~alive).sum()} of {towers.sum()} towers fell."
    )
    return f"{verdict(outcome, session.team)[0]} {counts} {lesson}"


def _fight(title: str, task: str, wanted: Mapping[str, float], lesson: str, **stage: object) -> Step:
    return Step(title, task, partial(_battle, lesson), wanted=wanted, paused=True, speed=BRISK, **stage)  # type: ignore[arg-type]


def _sew(sew: float, question: str, lesson: str) -> Step:
    task = f"Set SEW to {sew:g}. Inside a white line the flock is outmatched. {question} Then press Space."
    return _fight(f"SEW {sew:g}", task, {"sew": sew}, lesson, scenario="e2", settings={"sew": 24})


def _cell(app: "App") -> str:
    survey, hover = app.session.preview.survey, app.hover
    if not (survey and hover and len(survey.cells)) or (zeta := survey.zeta[hover.cell[::-1]]) <= 0:
        return ""
    cost = float(cell_costs(zeta, survey.strength, survey.scale))
    capped = abs(zeta - survey.strength) > survey.scale
    comes_to = f", which is capped at {cost:.2f} (costs stay between 1/e and e)" if capped else f" = {cost:.2f}"
    return (
        f"Here ζ is {figure(zeta)} and the flock's c_F is {figure(survey.strength)}, so a step costs "
        f"exp((ζ − c_F) / {figure(survey.scale)}){comes_to}. A* takes the cheapest sum."
    )


def _steering(app: "App") -> str:
    unit = app.view.unit_at(app.hover.position) if app.hover and app.session.paused else None
    if unit is None or (record := app.session.world.units[unit])["mode"] != TRAVELLING:
        return ""
    route, cohesion, separation = (
        math.hypot(record[f"{term}_x"], record[f"{term}_y"]) for term in ("route", "cohesion", "separation")
    )
    return (
        f"This unit is pulled {route:.1f} along the route, {cohesion:.1f} towards the flock's centre, and "
        f"{separation:.1f} away from the neighbours in its cone. It heads along their sum."
    )


def _countered(app: "App") -> str:
    if not (app.part(Question).proposal and any(isinstance(order, Place) for _, order in app.session.game.log)):
        return ""
    return "Each node of the lattice is a mix of units, and the ringed one suits this enemy best. Send yours in."


def _learned(app: "App") -> str:
    nets = app.part(Nets)
    if not nets.training or not nets.games:
        return ""
    return (
        f"From {nets.kills:,} kills and {nets.deaths:,} deaths at random posts, the net learns where a fight is won. "
        "Light ground is good, and the arrows show which way to face."
    )


def _pictured(app: "App") -> str:
    saved = app.part(Pictures).saved
    return f"Saved {saved}. That is the tour: Open has more battles, each with notes." if saved else ""


STEPS = (
    Step(
        "Select and order",
        "Drag a box round the blue army, and click where it should go. For a projector, Options has larger text.",
        _ordered,
        selected=False,
    ),
    _fight(
        "A straggling group",
        "Flocking is off, so each unit runs at the towers at its own speed. Press Space and watch.",
        {"flocking": False},
        "Whoever arrives first fights alone.",
        scenario="e1_map1",
        settings={"flocking": False, "influence": False},
        overlays=(),
    ),
    _fight(
        "A flock",
        "The same units again. Switch Flocking on in the panel, then press Space.",
        {"flocking": True},
        "A flock keeps the pace of its slowest, and so fights as one.",
        scenario="e1_map1",
        settings={"flocking": False, "influence": False},
        tab="Flock",
        overlays=("flocking",),
    ),
    _fight(
        "Influence",
        "Now the straight way leads past more towers than this flock can survive. Switch Influence on, under Caution "
        "in the panel, then press Space.",
        {"influence": True},
        "The route pays for each cell by its danger.",
        scenario="e1_map2",
        settings={"flocking": True, "influence": False},
        tab="Flock",
        overlays=("influence", "flocking"),
    ),
    _sew(12, "Which towers will it fight?", "A high SEW makes a flock rate itself low."),
    _sew(8, "Which will it fight now?", "It attacks whatever it outweighs."),
    _sew(4, "And now?", "Losses lower c_F, so a flock grows wary on the way."),
    Step("One cell's cost", "Point at any orange cell, inside the white line and then outside it.", _cell),
    Step(
        "One unit's steering",
        "Click far along a road to send the army there. While it marches, press Space and point at a unit.",
        _steering,
        close_up=6,
        overlays=("flocking",),
    ),
    Step(
        "Counter an army",
        "Drag a box round the red camp in the east. Press Place group at the foot of the panel, and click on the map.",
        _countered,
        overlays=(),
        selected=False,
    ),
    Step(
        "Learn where to stand",
        "Blue defends its flag. Press Train on this map in the panel, and watch the suitability map form.",
        _learned,
        scenario="flag_gate",
        tab="Ground",
        overlays=(),
        selected=False,
    ),
    Step("Pictures for slides", "Set up a view that you like, and press F12. Ctrl+F12 saves the map alone.", _pictured),
)
