"""Flocking in close-up: whom one unit sees, its three pulls, their sum, and the shape that comes of them."""

import math
from copy import deepcopy
from functools import partial

import numpy as np
import pygame
from pygame import Surface, Vector2
from pygame.typing import Point

from sandbox.app.features.lessons.mechanisms.mechanism import Mechanism, Page
from sandbox.app.features.lessons.mechanisms.roaming import Roaming
from sandbox.app.features.play.flocking_overlay import TERMS
from sandbox.app.features.play.trails import Trails
from sandbox.app.kit import shapes, theme
from sandbox.app.kit.layout import Column
from sandbox.app.kit.theme import px
from sandbox.app.session.session import Ids
from sandbox.app.shell.parts import Pointer
from sandbox.app.view import routes
from sandbox.app.view.map_view import MapView
from sandbox.content.settings import FlockSettings
from sandbox.tactics.steering import SteeringSettings, flock_radius
from sandbox.world.game import ticks_in
from sandbox.world.orders import Tune
from sandbox.world.records import THINK_TICKS, TICK_SECONDS

SEEN, SUM = "#9dffb0", "#ffffff"
CONE = (255, 255, 255, 46)
TRAIL = (theme.TEAM_COLOURS[0].lerp("white", 0.5), "The way that each unit came")
CELLS_PER_WEIGHT = 1.3
DART = [Vector2(0.42, 0), Vector2(-0.3, 0.27), Vector2(-0.14, 0), Vector2(-0.3, -0.27)]
"""In cells, heading east."""
CLOSE, WIDE = 11, 20
"""Cells from the top of the view to its foot."""
HEAD_START, TRAIL_SECONDS = 6.0, 8.0
LAG_SECONDS = 0.4
BEHIND = 1.0
"""Cells behind another unit at which one is put, to show its pulls."""
SLIP = 4
"""Pixels that the mouse may move in what is still a click."""

FLOCK = Page(
    "A flock has no leader",
    "These units share one route, and keep the pace of the slowest. Nobody is given a place in the group. Five times "
    "a second each unit steers for itself by three pulls, and the shape comes from that alone. Next shows how.",
    [TRAIL],
)
SIGHT = Page(
    "Whom one unit sees",
    "Each dart is a unit, pointing the way it is going. The white one sees only the neighbours inside its cone: those "
    "that are near, and ahead. Widen the view angle, and it sees those beside it too. Click any dart, or drag it.",
    [(theme.MUTED, "Its view"), (SEEN, "Neighbours that it sees")],
    "The cone is as wide as View angle, and as long as Spacing: the room that a unit wants for itself.",
)
SEPARATION = Page(
    "Separation: keep clear",
    "The first pull is away from the neighbours that it sees. Drag the white dart up behind another: the nearer it "
    "is, the harder it is pushed. Then set Separation to 0 and press Run: the flock packs tight.",
    [(SEEN, "Neighbours that it sees"), (TERMS["separation"], "Separation")],
    "Each neighbour in view pushes straight away from itself. The pushes add up to v_sep, which is never longer "
    "than 1. Its sideways part counts most, so a unit steps aside rather than stops. The arrow is v_sep times the "
    "slider's weight.",
)
COHESION = Page(
    "Cohesion: keep together",
    "The second pull is towards the ring, the centre of the whole flock. Drag the white dart away: the pull grows "
    "with the distance. Then set Cohesion to 0 and press Run: the flock drifts apart.",
    [(TERMS["cohesion"], "Cohesion. The ring is the flock's centre")],
    "v_coh points to the centre, and is about 1 long at the flock's edge. The arrow is v_coh times the slider's "
    "weight. It counts more across the line of march than along it, so it may point to one side of the centre."
    "\n\nA unit in a narrow gap, or far off the route, is not drawn sideways: it just follows the route.",
)
ROUTE = Page(
    "Route: keep going",
    "The third pull is along the flock's route, which is planned once for them all. It is equally strong for every "
    "unit. The stronger it is, the less the other two pulls count.",
    [(TERMS["route"], "The route, and its pull")],
    "v_ref points the way of the route, and is always 1 long. The arrow is v_ref times the slider's weight.\n\nOther "
    "flocks have a pull that makes neighbours head the same way. Here the shared route does that.",
)
TOGETHER = Page(
    "The three pulls add up",
    "Laid head to tail, the three arrows end where the white one does, and the unit steers that way. Press Step: it "
    "moves, and all three are worked out afresh. Change a weight, or drag the white dart, and the sum swings.",
    [*((colour, term.title()) for term, colour in TERMS.items()), (SUM, "Their sum")],
    "v = w_ref·v_ref + w_coh·v_coh + w_sep·v_sep, where the sliders are the three weights w. The sum is then limited, "
    "so that a unit never stops or turns back.",
)
SHAPE = Page(
    "The weights make the shape",
    "Choose a shape in the panel, and watch the sliders and the flock change. With a narrow view, a unit is pushed "
    "only by those straight ahead, so the flock strings out. With a wide one it is pushed sideways too, and spreads.",
    [TRAIL],
)
WEIGHTS = ("route_weight", "cohesion_weight", "separation_weight")
SLIDERS = {
    FLOCK.title: (),
    SIGHT.title: ("view_angle", "separation_distance"),
    SEPARATION.title: ("separation_weight",),
    COHESION.title: ("cohesion_weight",),
    ROUTE.title: ("route_weight",),
    TOGETHER.title: WEIGHTS,
    SHAPE.title: (*WEIGHTS, "view_angle"),
}
PULLS = {SEPARATION.title: "separation", COHESION.title: "cohesion", ROUTE.title: "route"}
SHAPES: dict[str, dict[str, float]] = {
    "Usual": {},
    "Snake": {"view_angle": 20, "separation_weight": 10, "cohesion_weight": 2},
    "Cloud": {"view_angle": 360, "separation_weight": 8, "cohesion_weight": 0.5},
    "Huddle": {"separation_weight": 0, "cohesion_weight": 4},
}


class Flocking(Mechanism):
    label = "Flocking"
    pages = (FLOCK, SIGHT, SEPARATION, COHESION, ROUTE, TOGETHER, SHAPE)

    def prepare(self) -> None:
        self.roaming = Roaming(self.session, self.flock_in_hand())
        self._peopled = self.view_of(self.roaming.game)
        self._bare = self.bare_view()
        self.roamers = self._peopled.session
        self.units, self.trails = self.roamers.army, Trails(TRAIL_SECONDS, most=100)
        self._pass(ticks_in(HEAD_START) * TICK_SECONDS)
        self._start, self._start_trails = self.roaming.copy(), deepcopy(self.trails)
        self._showpiece = self._find_showpiece()
        self._take_up(self._start)

    def _find_showpiece(self) -> tuple[int, Vector2]:
        """A unit, and a place for it at which its pulls show well. In a settled flock they cancel, and show nothing."""
        points, way = self.roamers.points_of(self.units), self._way()
        unit = int(self.units[(points @ tuple(way)).argmin()])
        places = [Vector2(*point) - way.rotate(turn) * BEHIND for point in points for turn in (-30, 30)]

        def plainness(place: Vector2) -> float:
            self._put(self._start, unit, place)
            route, cohesion, separation = map(self.pulls(unit).__getitem__, ("route", "cohesion", "separation"))
            return min(cohesion.length(), separation.length()) * abs(route.cross(cohesion + separation))

        return unit, max(places, key=plainness)

    def _take_up(self, moment: Roaming) -> None:
        self.roaming = moment.copy()
        self.roamers.replace(self.roaming.game)

    def _put(self, moment: Roaming, unit: int, place: Point) -> None:
        """Go back to a moment, but with one unit elsewhere, and let them all steer once."""
        self._take_up(moment)
        self.followed = unit
        self.roaming.carry(unit, place[0], place[1])
        self.roaming.game.advance(THINK_TICKS)

    def turn_page(self) -> None:
        """Every page starts from the same moment, whatever was done to the flock on the last."""
        camera, wide = self.app.view.camera, self.page in (FLOCK, SHAPE)
        if wide:
            self._take_up(self._start)
        else:
            self._put(self._start, *self._showpiece)
        self.trails, camera.zoom = deepcopy(self._start_trails), camera.rect.height / (WIDE if wide else CLOSE)
        self.session.paused, self.view = not wide, self._peopled if wide else self._bare
        self._follow(math.inf)

    @property
    def settings(self) -> FlockSettings:
        return self.roaming.game.world.flock_of(self.units).settings

    def pulls(self, unit: int) -> dict[str, Vector2]:
        """The weighted terms of the unit's last steering, as the engine recorded them."""
        record = self.roaming.game.world.units[unit]
        return {term: Vector2(float(record[f"{term}_x"]), float(record[f"{term}_y"])) for term in TERMS}

    def heading(self, unit: int) -> Vector2:
        record = self.roaming.game.world.units[unit]
        return Vector2(float(record["heading_x"]), float(record["heading_y"]))

    def seen_by(self, unit: int) -> Ids:
        offsets = self.roamers.points_of(self.units) - self.roamers.points_of(np.array([unit]))
        distances, flying = np.hypot(*offsets.T), self.roaming.game.world.units["flying"]
        ahead = offsets @ tuple(self.heading(unit)) >= distances * math.cos(math.radians(self.settings.view_angle / 2))
        near = (distances < self.settings.separation_distance) & (flying[self.units] == flying[unit])
        return self.units[ahead & near & (self.units != unit)]

    def _way(self) -> Vector2:
        return sum((self.pulls(unit)["route"] for unit in self.units), Vector2(1e-6, 0)).normalize()

    def extent(self) -> tuple[float, float]:
        """The flock's length along its way, and its width across it, in cells."""
        way, points = self._way(), self.roamers.points_of(self.units)
        return float(np.ptp(points @ tuple(way))) + 1, float(np.ptp(points @ tuple(way.rotate(90)))) + 1

    def step(self) -> None:
        self.session.paused = True
        self._pass(THINK_TICKS * TICK_SECONDS)
        self._follow(math.inf)

    def play(self, seconds: float) -> None:
        self._pass(seconds)
        self._follow(seconds)

    def _pass(self, seconds: float) -> None:
        session, pieces = self.roamers, math.ceil(seconds / TICK_SECONDS)
        for _ in range(pieces):
            self.roaming.keep_going(session.points_of(self.units))
            session.advance(seconds / pieces, synchronous=True)
            self.trails.note(session, self.units)

    def _follow(self, seconds: float) -> None:
        camera, points = self.app.view.camera, self.roamers.positions()
        wanted = points.mean(axis=0)
        if self.page not in (FLOCK, SHAPE):
            wanted = (wanted + 2 * points[self.followed]) / 3 + self.heading(self.followed)
        camera.look_at((wanted + (camera.centre - wanted) * math.exp(-seconds / LAG_SECONDS)).tolist())

    def press(self, pointer: Pointer) -> None:
        self.followed = int(np.hypot(*(self.roamers.positions() - pointer.point).T).argmin())
        self._held, self._pressed_at = self.roaming.copy(), pointer.position
        self._centre, self._across = Vector2(*self.roamers.points_of(self.units).mean(axis=0)), self._way().rotate(90)

    def drag(self, pointer: Pointer) -> None:
        if self.page not in (FLOCK, SHAPE) and math.dist(pointer.position, self._pressed_at) > px(SLIP):
            self.session.paused = True
            # Farther aside than this, a unit would leave off flocking and only head back to the route.
            aside, most = (pointer.point - self._centre).dot(self._across), flock_radius(len(self.units))
            beyond = aside - pygame.math.clamp(aside, -most, most)
            self._put(self._held, self.followed, pointer.point - self._across * beyond)

    def tune(self, name: str, value: float) -> None:
        self.roaming.game.order(Tune(self.units, {name: value}))
        if self.session.paused and name in WEIGHTS:
            self._pass(THINK_TICKS * TICK_SECONDS)  # An arrow changes only when its unit next steers.

    def _shape(self) -> str | None:
        return next((name for name, wanted in SHAPES.items() if self._with(wanted) == self.settings), None)

    def _with(self, changes: dict[str, float]) -> FlockSettings:
        return self.settings.changed(vars(SteeringSettings()) | changes)

    def take_shape(self, name: str) -> None:
        self.roaming.game.order(Tune(self.units, vars(SteeringSettings()) | SHAPES[name]))
        self.session.paused = False

    def build_controls(self, column: Column) -> None:
        if self.page is SHAPE:
            column.choice({name: name for name in SHAPES}, self._shape, self.take_shape, "Set the sliders for this")
        for name in SLIDERS[self.page.title]:
            value = partial(lambda name: getattr(self.settings, name), name)
            column.setting(SteeringSettings.declarations()[name], value, partial(self.tune, name))

    def reading(self) -> str:
        pulls, seen = self.pulls(self.followed), len(self.seen_by(self.followed))
        sizes = {term: f"{pull.length():.1f}" for term, pull in pulls.items()}
        sight = f"It sees {seen or 'none'} of the other {len(self.units) - 1}."
        shape = "The flock is {:.0f} cells long and {:.0f} wide.".format(*self.extent())
        if self.page is TOGETHER:
            total = sum(pulls.values(), Vector2())
            turn = (pulls["route"].angle_to(total) + 180) % 360 - 180
            return (
                "Route {route}, cohesion {cohesion} and separation {separation} ".format(**sizes)
                + f"make an arrow {total.length():.1f} long, {abs(turn):.0f}° {'right' if turn > 0 else 'left'} of "
                "the route."
            )
        return {
            SIGHT.title: sight,
            SEPARATION.title: f"{sight} The push is {sizes['separation']}.\n{shape}",
            COHESION.title: f"The pull to the centre is {sizes['cohesion']}.\n{shape}",
            ROUTE.title: f"The pull along the route is {sizes['route']}.\n{shape}",
        }.get(self.page.title, shape)

    def draw_under_units(self, surface: Surface, view: MapView) -> None:
        super().draw_under_units(surface, view)
        camera, world = view.camera, self.roaming.game.world
        if self.page in (FLOCK, SHAPE):
            self.trails.draw(surface, camera, self.roamers.team)
        elif self.page in (SIGHT, SEPARATION):
            self._draw_cone(surface, Vector2(camera.to_screen(self.roamers.positions()[self.followed].tolist())))
        elif self.page is ROUTE:
            for route in world.routes(world.flock_of(self.units).id):
                points = camera.all_to_screen(route[routes.thinned(len(route))]).tolist()
                shapes.path(surface, [TERMS["route"]] * len(points), points, px(1))

    def _draw_cone(self, surface: Surface, eye: Vector2) -> None:
        angle, radius = self.settings.view_angle, self.settings.separation_distance * self.app.view.camera.zoom
        sheet, centre = Surface((2 * radius + 2, 2 * radius + 2), pygame.SRCALPHA), Vector2(radius + 1)
        rim = [
            centre + self.heading(self.followed).rotate(turn) * radius for turn in np.linspace(-angle, angle, 48) / 2
        ]
        pygame.draw.polygon(sheet, CONE, [centre, *rim])
        pygame.draw.aalines(sheet, theme.TEXT, True, rim if angle == 360 else [centre, *rim])
        surface.blit(sheet, eye - centre)

    def draw_over_units(self, surface: Surface, view: MapView) -> None:
        if self.page in (FLOCK, SHAPE):
            return
        places = [Vector2(place) for place in view.camera.all_to_screen(self.roamers.positions()).tolist()]
        here, scale = places[self.followed], CELLS_PER_WEIGHT * view.camera.zoom
        seen = self.seen_by(self.followed).tolist() if self.page in (SIGHT, SEPARATION) else []
        for other in seen:
            shapes.line(surface, SEEN, here, places[other], px(1))
        for unit, place in enumerate(places):
            turn = self.heading(unit).as_polar()[1]
            dart = [place + corner.rotate(turn) * view.camera.zoom for corner in DART]
            colour = SUM if unit == self.followed else SEEN if unit in seen else theme.TEAM_COLOURS[self.roamers.team]
            if self.page is TOGETHER and unit != self.followed:
                colour = theme.TEAM_COLOURS[self.roamers.team].lerp(theme.WELL, 0.55)
            pygame.draw.polygon(surface, colour, dart)
            pygame.draw.aalines(surface, shapes.SHADE, True, dart)
        world = self.roaming.game.world
        for centre in world.centres(world.flock_of(self.units).id) if self.page is COHESION else ():
            shapes.ring(surface, TERMS["cohesion"], view.camera.to_screen(centre), px(9))
        pulls, tail = self.pulls(self.followed), here
        if self.page is TOGETHER:
            shapes.arrow(surface, SUM, here, here + sum(pulls.values(), Vector2()) * scale, px(4))
        for term in [term for term in PULLS.values() if self.page is TOGETHER or PULLS.get(self.page.title) == term]:
            shapes.arrow(surface, TERMS[term], tail, tail := tail + pulls[term] * scale, px(3))
