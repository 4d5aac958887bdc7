"""Missiles in flight, sparks and blasts. They run on game time, so a pause freezes them."""

import math
from functools import lru_cache, partial

import numpy as np
from pygame import Surface

from sandbox.app.view import missiles
from sandbox.app.view.camera import Camera
from sandbox.app.view.casting import Style, styles_of
from sandbox.app.view.crowd import Crowd
from sandbox.app.view.fog import Fog
from sandbox.app.view.missiles import DIRECTIONS, STAGES
from sandbox.app.view.stamps import Stamps
from sandbox.app.view.units import UnitPainter, within
from sandbox.tactics.arrays import Floats, Integers, Records
from sandbox.world.records import SHOT

INSTANT_FLIGHT = np.array([0, 0, 4, 3, 5, 1.5, 3, 4])
"""By style, the ticks for which a shot that lands at once is shown in the air, so that it can be seen at all."""
ARCS = np.array([0, 0, 0.45, 0.2, 1.1, 0, 0.2, 0.1])
"""By style, a missile's climb at the start, for each pixel that it has to go."""
SPARK_TICKS, BLAST_TICKS = 4, 9
MAX_SHOWN, MAX_BLASTS = 300, 40
MIN_SCALE = 7
_SHOT = np.dtype(
    [("fired", "f8"), ("lands", "f8"), ("start", "f8", 2), ("end", "f8", 2)]
    + [(name, "i8") for name in ("unit", "target", "attack")]
)


def _shown(camera: Camera, units: Integers, xs: Floats, ys: Floats) -> Integers:
    """The rows of those shots that end near the view, thinned if they are very many."""
    near = np.flatnonzero(
        within(camera.all_to_screen(np.column_stack((xs, ys))), camera.rect.inflate(camera.rect.size))
    )
    # Thinning by a hash keeps the same ones from frame to frame.
    return near[(units[near].astype(np.int64) * 633 & 1023) * len(near) < MAX_SHOWN * 1024]


def _instant_shots(camera: Camera, crowd: Crowd) -> Records:
    events, world = crowd.events, crowd.session.world
    rows = np.flatnonzero(events["type"] == SHOT)
    rows = rows[world.figures.weapons["projectile_speed"][events["attack"][rows]] == 0]
    events = events[rows[_shown(camera, *(events[name][rows] for name in ("unit", "other_x", "other_y")))]]
    shots = np.zeros(len(events), _SHOT)
    shots["unit"], shots["target"], shots["attack"] = events["unit"], events["other"], events["attack"]
    shots["fired"] = events["tick"]
    shots["lands"] = events["tick"] + INSTANT_FLIGHT[styles_of(world.roster)[events["attack"]]]
    shots["start"] = np.column_stack((events["x"], events["y"]))
    shots["end"] = np.column_stack((events["other_x"], events["other_y"]))
    return shots


def _flights(projectiles: Records) -> Records:
    shots = np.zeros(len(projectiles), _SHOT)
    for name in ("unit", "target", "attack", "fired", "lands"):
        shots[name] = projectiles[name]
    shots["start"] = np.column_stack((projectiles["from_x"], projectiles["from_y"]))
    shots["end"] = np.column_stack((projectiles["to_x"], projectiles["to_y"]))
    return shots


def _keys(shots: Records) -> Integers:
    return shots["fired"].astype(np.int64) << 32 | shots["unit"]


class EffectPainter:
    def __init__(self) -> None:
        self._shots = self._flights = np.zeros(0, _SHOT)
        self._crowd: Crowd | None = None
        self._made_for: object = None

    def update(self, camera: Camera, crowd: Crowd) -> None:
        if self._made_for == (crowd, camera.state):
            return
        self._made_for = crowd, camera.state
        if self._crowd is not crowd:
            self._follow_projectiles(crowd)
        flights = self._flights[_shown(camera, self._flights["unit"], *self._flights["end"].T)]
        self._shots = np.concatenate((_instant_shots(camera, crowd), flights), dtype=_SHOT)

    def _follow_projectiles(self, crowd: Crowd) -> None:
        """The world forgets a projectile when it lands, so it is kept here until its blast has faded."""
        world, flying = crowd.session.world, _flights(crowd.session.world.projectiles)
        same_game = self._crowd and self._crowd.game is crowd.game and self._crowd.moment <= crowd.moment
        known = self._flights if same_game else flying
        landed = known[~np.isin(_keys(known), _keys(flying)) & (known["lands"] + BLAST_TICKS >= world.tick)]
        # One that met its target on the way ends there.
        share = ((world.tick - 1 - landed["fired"]) / (landed["lands"] - landed["fired"])).clip(0, 1)
        landed["end"] += (landed["start"] - landed["end"]) * (1 - share)[:, None]
        landed["lands"] = np.minimum(landed["lands"], world.tick - 1)
        self._crowd, self._flights = crowd, np.concatenate((landed, flying), dtype=_SHOT)

    def draw_under_units(self, surface: Surface, camera: Camera, crowd: Crowd, fog: Fog) -> None:
        """A blast is a ring on the ground, as wide as its splash, so that it hides nobody."""
        shots, session = self._shots, crowd.session
        splashes = session.world.figures.weapons["splash"][shots["attack"]]
        stages = np.floor((session.drawn_tick - shots["lands"]) / BLAST_TICKS * STAGES).astype(int)
        blasts = np.flatnonzero((splashes > 0) & (stages >= 0) & (stages < STAGES) & fog.shows(shots["end"]))
        styles = styles_of(session.world.roster)
        for row in blasts[-MAX_BLASTS:].tolist():
            style, centre = Style(styles[shots["attack"][row]]), camera.to_screen(shots["end"][row])
            ring = missiles.blast(style, round(splashes[row] * camera.zoom), int(stages[row]))
            surface.blit(ring, ring.get_rect(center=centre))

    def draw_over_units(self, surface: Surface, camera: Camera, crowd: Crowd, fog: Fog, units: UnitPainter) -> None:
        shots, world, now = self._shots, crowd.session.world, crowd.session.drawn_tick
        if not len(shots):
            return
        styles = styles_of(world.roster)[shots["attack"]]
        shares = ((now - shots["fired"]) / np.maximum(shots["lands"] - shots["fired"], 1e-9)).clip(0, 1)[:, None]
        shown = fog.shows(shots["start"] + (shots["end"] - shots["start"]) * shares)
        start, end = camera.all_to_screen(shots["start"]), camera.all_to_screen(shots["end"])
        start[:, 1] -= units.heights(world.units["kind"][shots["unit"]])
        end[:, 1] -= units.heights(world.units["kind"][shots["target"]])
        flights, sparks = _stamps(max(units.scale, MIN_SCALE))

        flying = np.flatnonzero(shown & (now < shots["lands"]))
        along, share = (end - start)[flying], shares[flying]
        climb = (np.hypot(*along.T) * ARCS[styles[flying]])[:, None] * (0, -1)
        slope = along + climb * (1 - 2 * share)
        heading = np.rint(np.arctan2(slope[:, 1], slope[:, 0]) / math.tau * DIRECTIONS).astype(int) % DIRECTIONS
        flights.draw(surface, start[flying] + (along + climb * (1 - share)) * share, styles[flying], heading)

        stages = np.floor((now - shots["lands"]) / SPARK_TICKS * STAGES).astype(int)
        striking = np.flatnonzero(shown & (stages >= 0) & (stages < STAGES))
        sparks.draw(surface, end[striking], styles[striking], stages[striking])


@lru_cache(maxsize=4)
def _stamps(scale: int) -> tuple[Stamps, Stamps]:
    flights = Stamps((len(Style), DIRECTIONS), partial(missiles.in_flight, scale))
    return flights, Stamps((len(Style), STAGES), partial(missiles.spark, scale))
