"""A suitability map, learned before the reader's eyes: one drill, then many, and the net that is fitted to them."""

import math
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
from pygame import Rect, Surface, Vector2

from sandbox.advisers.suitability.defence import Defence
from sandbox.advisers.suitability.drill import Result, fight_out
from sandbox.advisers.suitability.group_inputs import BANDS, measure
from sandbox.advisers.suitability.group_maps import attack_on, rate_for_group
from sandbox.advisers.suitability.nets import Net, shipped_net
from sandbox.advisers.suitability.rated import GroupMap
from sandbox.advisers.suitability.reasons import factors
from sandbox.advisers.suitability.rehearsals import rehearse
from sandbox.app.features.lessons.mechanisms.mechanism import Page, Scrubbed
from sandbox.app.features.suitability import overlay, pins
from sandbox.app.features.suitability.charts import Chart
from sandbox.app.kit import shapes, theme
from sandbox.app.kit.theme import px
from sandbox.app.session.jobs import Job
from sandbox.app.session.session import Session
from sandbox.app.shell.parts import Pointer
from sandbox.app.view import heat
from sandbox.app.view.map_view import MapView
from sandbox.content.scenario import Scenario
from sandbox.content.terrain import Cell
from sandbox.lab.suitability.group_training import fit_glimpse
from sandbox.tactics.arrays import Floats
from sandbox.tactics.errors import SandboxError
from sandbox.world.game import Game
from sandbox.world.records import TICKS_PER_SECOND

DRILLS, DRILLS_A_SECOND = 150, 8.0
SIDE = 96
"""Cells of the map, about the army, that are shown."""
MAX_UNITS = 200
PACE = 5.0
"""How many times as fast as life a drill is shown."""
PLACES = 8
"""How many spots the page of inputs steps through."""
LOWER, LEVEL, HIGHER = (250, 184, 120), (200, 200, 208), (170, 140, 255)
DARK = (58, 52, 72)
"""The worst ground's wash, as it looks over grass."""
MARKS = [(overlay.KILL, "A drill that was held"), (overlay.DEATH, "One that was lost")]
SCALE = [
    (tuple(overlay.RAMP[-1]), "Bright: likely to hold"),
    (DARK, "Dark: likely to lose"),
    (overlay.UNSURE, "Striped: unknown, as near the enemy"),
]

DRILL = Page(
    "One drill",
    "Where should an army stand? One way to know is to try. In a drill it holds one spot, and the enemy attacks. Press "
    "Run. Then click other ground, on a hill or below one, and run the same battle there.",
    MARKS,
    detail="The army stands in the Defensive stance, and the enemy comes by its quickest way. The score is the lead: "
    "the share of its HP that the army has left, less the enemy's. With a lead of 0 or more, the spot was held.",
)
INPUTS = Page(
    "What a net is told",
    "Trying every spot would take too long, so a neural net will learn to foretell a drill. It never sees the map, "
    "only figures such as the height along the enemy's way in. Step shows another spot, or point at one.",
    [(LOWER, "Lower than the spot"), (LEVEL, "Level with it"), (HIGHER, "Higher"), (pins.ATTACK, "The enemy's way")],
    detail="A shot at lower ground does more harm, and one at higher ground less. The figures on the map are levels "
    "above or below the spot. To know the armies, the net is also told how they fare in five trial fights on "
    "simple ground, such as a plain and a hill.",
)
LEARNING = Page(
    "The map forms",
    "Press Run. Each drill, at a random spot, leaves a mark. The net is fitted to the drills so far, and then asked "
    "about every cell: that is the suitability map. Ground that is like a good spot lights up, though never tried.",
    [*MARKS, *SCALE],
    detail="Fitting changes the net's weights until its answers are near the drills' leads. The colour is the chance "
    "of holding: even at a lead of 0, and nearer to certain the larger the lead that the net foretells.",
)
SHIPPED = Page(
    "A net for any map",
    "The game's own net learned in the same way, from thousands of drills with other maps and armies, so it needs "
    "none here. This is its map, with the best spots. Step plays drills that it has never seen, to check it.",
    [*MARKS, *SCALE],
)


class Drill(NamedTuple):
    at: Cell
    result: Result


class Suitability(Scrubbed):
    label = "Suitability"
    pages = (DRILL, INPUTS, LEARNING, SHIPPED)
    _job: Job | None = None
    _picture: tuple[object, tuple[Surface, Rect]] | None = None

    def prepare(self) -> None:
        session = self.session
        defence = Defence.of(
            session.world, self.flock_in_hand(), session.enemies if len(session.enemies) else None, SIDE
        )
        if defence.caveat:
            raise SandboxError(f"{defence.caveat} Open a game in which there is an enemy army.")
        if defence.matchup.defenders.size + defence.matchup.attackers.size > MAX_UNITS:
            raise SandboxError(f"Drills are shown for up to {MAX_UNITS} units. Select a few of each side's.")
        defence = replace(defence, corner=(0, 0))
        shipped = _rate(defence, shipped_net("group"))
        cells = np.argwhere(shipped.doubt < 1)[:, ::-1]
        if not len(cells):
            raise SandboxError("There is no ground near your army that the enemy can walk to and is not in range of.")
        self.defence, self.shipped, self.cells = defence, shipped, cells
        # Hills are small, and would seldom be tried if every cell were as likely as the next.
        _, level, counts = np.unique(
            defence.ground.elevation[shipped.doubt < 1], return_inverse=True, return_counts=True
        )
        drawn = np.random.default_rng(0).choice(cells, DRILLS, p=counts[level] ** -0.5 / np.sqrt(counts).sum())
        self.spots: list[Cell] = [(x, y) for x, y in drawn.tolist()]
        by_height = sorted(self.spots, key=lambda spot: -int(defence.ground.elevation[spot[::-1]]))
        self.examples = by_height[:: DRILLS // PLACES]
        """Spots from the highest down, so that the first has heights to show."""
        self.drills: list[Drill] = []
        """Played at `spots`, in order, as far as the reader has asked for."""
        self.tried: list[Drill] = []
        """Those that the reader has watched."""
        self.fitted: tuple[int, GroupMap | None] = 0, None
        """A number of drills, and the map that they give."""
        self._at, self._picture = self._nearest(defence.start), None
        self.view = self._bare = MapView(
            Session(Game(Scenario(defence.terrain, session.world.roster, rules=defence.matchup.rules))),
            self.app.view.rect,
        )

    def put_down(self) -> None:
        super().put_down()
        if self._job:
            self._job.cancel()

    def _nearest(self, cell: tuple[float, float]) -> Cell:
        x, y = self.cells[np.hypot(*(self.cells - cell).T).argmin()].tolist()
        return x, y

    def turn_page(self) -> None:
        self.view = self._bare
        if self.page is DRILL:
            self._stage()
        elif self.page is INPUTS:
            self.counted, self.last, self.steps_a_second = "Spot", PLACES - 1, 0.5
        else:
            self.counted, self.last, self.steps_a_second = "Drills", DRILLS, DRILLS_A_SECOND
        self.position, self.first_number = 0, int(self.page is INPUTS)

    def _stage(self) -> None:
        """The drill is fought out first, to learn how long it lasts. The one on show goes just the same way."""
        self._result, events = fight_out(self.defence.drill(self._at, 0).world)
        seconds = math.ceil(events["tick"].max(initial=0) / TICKS_PER_SECOND) + 1
        self.counted, self.last, self.steps_a_second = "Seconds", seconds, PACE
        self._restart()

    def _restart(self) -> None:
        self.view = MapView(Session(self.defence.drill(self._at, 0)), self.app.view.rect, self._bare.ground)
        self.view.health_bars, self.position = True, 0
        self.view.session.set_fog(False)

    def go_to(self, position: int) -> None:
        if self.page is DRILL and position < self.position:
            self._restart()
        super().go_to(position)
        if self.page is DRILL:
            self._fight_to(self.position)
            if self.position == self.last and (drill := Drill(self._at, self._result)) not in self.tried:
                self.tried.append(drill)

    def _fight_to(self, seconds: float) -> None:
        self.view.session.advance(max(seconds - self.view.session.world.seconds, 0), synchronous=True)

    def play(self, seconds: float) -> None:
        # Drills are really played, so the count waits for them.
        if self.page in (DRILL, INPUTS) or self.position <= len(self.drills) + DRILLS_A_SECOND:
            super().play(seconds)
        if self.page is DRILL:
            self._fight_to(self.position + self._owed)

    def press(self, pointer: Pointer) -> None:
        if self.page is DRILL:
            self._at, self.session.paused = self._nearest(self.view.camera.cell_at(pointer.position)), True
            self._stage()

    def update(self) -> None:
        super().update()
        if not self.in_hand or self.page not in (LEARNING, SHIPPED) or (self._job and not self._job.cancelled):
            return
        count, learning = min(self.position, len(self.drills) + int(DRILLS_A_SECOND)), self.page is LEARNING
        if count > len(self.drills) or (learning and count != self.fitted[0]):
            work = partial(_learn, self.defence, self.spots[:count], self.drills, learning)
            self._job = self.app.jobs.start("", work, partial(self._learned, count, learning))

    def _learned(self, count: int, learning: bool, found: tuple[list[Drill], GroupMap | None]) -> None:
        self._job, self.drills = None, found[0]
        if learning:
            self.fitted = count, found[1]

    def _marked(self) -> list[Drill]:
        if self.page is INPUTS:
            return []
        return self.tried if self.page is DRILL else self.drills[: self.position]

    def _pointed_at(self) -> Cell:
        hover = self.app.hover
        return self._nearest(self.view.camera.cell_at(hover.position)) if hover else self.examples[self.position]

    def reading(self) -> str:
        drills = self._marked()
        if self.page is DRILL and self.position < self.last:
            ours, theirs = (len(self.view.session.world.group(name)) for name in ("defenders", "attackers"))
            return f"{ours} hold the ringed spot, and {theirs} attack it."
        if self.page is DRILL:
            return _outcome(self._result) + " Click another spot to try that."
        if self.page is INPUTS:
            inputs = measure(self.defence, rehearse(self.defence.matchup), np.array([self._pointed_at()]))[0][0]
            lines = [f"{name}: {value}." for name, value in factors(inputs)[1:]]
            return "\n".join([*lines, f"\nWith both armies' figures, that makes {len(inputs)} numbers."])
        if not drills:
            return "No drill has been played yet." + " The net knows nothing." * (self.page is LEARNING)
        held = np.array([drill.result.held for drill in drills])
        words = f"Drill {len(drills)}: {_outcome(drills[-1].result)}\n\nSo far {held.sum()} of {len(held)} were held."
        if len(drills) < self.position:
            words += f" {self.position - len(drills)} more are being played."
        if self.page is SHIPPED:
            said = np.array([self.shipped.suitability[y, x] >= 0.5 for (x, y), _ in drills])
            words += f" The net foretold {(said == held).sum()} of the {len(held)} rightly."
        return words

    def draw(self, surface: Surface) -> None:
        self.view.camera.move_to(self.app.view.rect)
        self.view.draw(surface, [self], self.app.synchronous)

    def draw_under_units(self, surface: Surface, view: MapView) -> None:
        rated = self.shipped if self.page is SHIPPED else self.fitted[1] if self.page is LEARNING else None
        if rated:
            state = rated, view.camera.state
            if not self._picture or self._picture[0] != state:
                self._picture = state, overlay.wash(Chart(rated, rated, self.defence), rated, view.camera)
            heat.lay(surface, view.camera, *self._picture[1])

    def draw_over_units(self, surface: Surface, view: MapView) -> None:
        camera, drills = view.camera, self._marked()
        ringed = self._at if self.page is DRILL else self._pointed_at() if self.page is INPUTS else None
        if self.page is INPUTS and ringed:
            self._draw_approach(surface, attack_on(self.defence, ringed))
        elif self.page is SHIPPED and self.shipped.spots:
            pins.draw_attack(surface, camera, self.shipped.spots[0].attack)
        marks = np.array([(x + 0.5, y + 0.5, result.held) for (x, y), result in drills]).reshape(-1, 3)
        overlay.draw_marks(surface, camera, marks, px(5))
        if self.page is SHIPPED:
            pins.draw_spots(surface, camera, self.shipped.spots, 0)
        if self.page is not DRILL:
            shapes.tag(surface, "Attacks start from here", self._on_screen(self.defence.origin), pins.ATTACK)
        if ringed := ringed or (drills[-1].at if drills else None):
            shapes.ring(surface, theme.ACCENT, self._on_screen(ringed), max(1.2 * camera.zoom, px(10)))

    def _on_screen(self, cell: Cell) -> Vector2:
        return Vector2(self.view.camera.to_screen((cell[0] + 0.5, cell[1] + 0.5)))

    def _draw_approach(self, surface: Surface, way: Floats) -> None:
        near = way[::-1][[step for step in (0, *BANDS.astype(int)) if step < len(way)]]
        pins.draw_attack(surface, self.view.camera, way[: max(len(way) - int(BANDS[-1]), 1)])
        x, y = near.astype(np.int64).T
        levels = self.defence.ground.elevation[y, x].tolist()
        for point, level in zip(self.view.camera.all_to_screen(near[1:]).tolist(), levels[1:], strict=True):
            colour = LEVEL if level == levels[0] else LOWER if level < levels[0] else HIGHER
            words = f"{level - levels[0]:+}" if level != levels[0] else "0"
            shapes.tag(surface, words, (point[0], point[1] + px(9)), colour, "bold")


def _rate(defence: Defence, net: Net) -> GroupMap:
    return rate_for_group(defence, net, range(defence.terrain.width), range(defence.terrain.height))


def _learn(
    defence: Defence, spots: list[Cell], played: list[Drill], fit: bool, job: Job
) -> tuple[list[Drill], GroupMap | None]:
    """Play those of the drills that are not yet played and, if asked, map the ground by a net fitted to them."""
    drills = list(played)
    for spot in spots[len(played) :]:
        job.progress(0)
        drills.append(Drill(spot, defence.try_spot(spot, len(drills))))
    if not (fit and spots):
        return drills, None
    inputs = measure(defence, rehearse(defence.matchup), np.array(spots))[0]
    leads = np.array([drill.result.lead for drill in drills[: len(spots)]])
    return drills, _rate(defence, fit_glimpse(inputs, leads, shipped_net("group")))


def _outcome(result: Result) -> str:
    if result.held:
        return f"Held, with {result.left:.0%} of the army's HP left."
    return f"Lost, and the enemy has {result.enemy_left:.0%} of its HP left."
