"""What the window shows until its first game is ready. If that takes long, as compiling does, it shows the map."""

import time
from typing import TYPE_CHECKING

import pygame
from pygame import Rect, Surface, Vector2

from sandbox.app.kit import shapes, theme
from sandbox.app.kit.theme import px
from sandbox.app.session.jobs import Job, Jobs
from sandbox.app.shell.keys import PAN_KEYS, PAN_SPEED
from sandbox.app.view import sheets, sprites
from sandbox.app.view.camera import Camera
from sandbox.app.view.casting import cast, figure_for
from sandbox.app.view.ground import Ground
from sandbox.content.scenario import Scenario

if TYPE_CHECKING:
    from sandbox.world.game import Game

TITLE = "RTS Sandbox"
PARADE = ("catapult", "battlemage", "archer", "swordman", "armored_swordman", "horseman")
IDLE_SECONDS, MOVING_SECONDS = 0.15, 0.02
"""Between pictures. While nobody is looking round, the processor is left to the compiler."""
PAINTING_SECONDS = 0.03
PATIENCE_SECONDS = 1.5
"""After this long the map is shown, progress or none. Painting it sooner would slow a quick launch."""
FOOT = 76
MAX_GROUPS, MAX_TYPES = 300, 6
"""How many groups are pictured, and how many unit types of each."""


def create_window(size: tuple[int, int]) -> Surface:
    pygame.display.set_caption(TITLE)
    screen = pygame.display.set_mode(size, pygame.RESIZABLE)
    pygame.display.set_icon(sprites.in_team_colour(sprites.shipped_picture("armored_swordman"), 0))
    return screen


class Backdrop:
    """A scenario's ground and starting groups, drawn without the engine. It can be zoomed and panned."""

    def __init__(self, scenario: Scenario, screen: Surface) -> None:
        self.scenario, self.ground = scenario, Ground(scenario.terrain)
        self.camera = Camera((scenario.terrain.width, scenario.terrain.height), _above_foot(screen))

    def hear(self, events: list[pygame.Event], seconds: float) -> None:
        for event in events:
            if event.type == pygame.MOUSEWHEEL:
                self.camera.zoom_about(pygame.mouse.get_pos(), event.y)
            elif event.type == pygame.MOUSEMOTION and any(event.buttons):
                self.camera.pan(-event.rel[0], -event.rel[1])
        held = pygame.key.get_pressed()
        for key, direction in PAN_KEYS.items():
            self.camera.pan(*Vector2(direction) * held[key] * PAN_SPEED * seconds)

    def draw(self, screen: Surface) -> None:
        camera, side = self.camera, min(max(round(2.4 * self.camera.zoom), px(16)), px(96))
        camera.move_to(_above_foot(screen))
        self.ground.update(camera, PAINTING_SECONDS)
        screen.blit(self.ground.picture, camera.rect)
        scenario = self.scenario
        known = [each for each in scenario.groups if not (each.time or (each.team and scenario.rules.line_of_sight))]
        for group in known[:MAX_GROUPS]:
            names, (x, y) = list(group.units)[:MAX_TYPES], camera.to_screen(Vector2(group.at) + Vector2(0.5))
            for place, name in enumerate(names):
                left = x + side * (0.55 * (place - (len(names) - 1) / 2) - 0.5)
                picture = sprites.portrait(scenario.roster, name, group.team, side)
                screen.blit(picture, (left, y - side * sprites.FEET))


def load(screen: Surface, name: str, blocked: str, **choices: object) -> "tuple[Game, Camera | None] | None":
    """The game and, if the player has been looking round, their camera. None if the window is closed meanwhile."""
    read: list[tuple[Scenario, float]] = []

    def note(scenario: Scenario) -> None:
        read.append((scenario, time.perf_counter()))
        types, roster = cast(scenario.roster), scenario.roster
        sheets.read_ahead(figure_for(types[roster.kind(name)]) for group in scenario.groups for name in group.units)

    def work(job: Job) -> "Game":
        from sandbox.app.session.loading import load_game

        return load_game(name, blocked, job.progress, note, watch=job.watch, **choices)

    games: list[Game] = []
    jobs, backdrop, drawn_at = Jobs(), None, time.perf_counter()
    job = jobs.start("Compiling the engine for this computer, which happens only once", work, games.append)
    while not games:
        events, screen = pygame.event.get(), pygame.display.get_surface() or screen
        if any(event.type == pygame.QUIT for event in events):
            return None
        if read and not backdrop and (0 < job.share < 1 or time.perf_counter() - read[0][1] > PATIENCE_SECONDS):
            backdrop = Backdrop(read[0][0], screen)
        seconds, drawn_at = time.perf_counter() - drawn_at, time.perf_counter()
        if backdrop:
            backdrop.hear(events, min(seconds, IDLE_SECONDS))
        draw(screen, job.share, job.title, backdrop)
        pygame.display.flip()
        job.thread.join(
            MOVING_SECONDS if events or any(pygame.key.get_pressed()[key] for key in PAN_KEYS) else IDLE_SECONDS
        )
        jobs.deliver()
    return games[0], backdrop.camera if backdrop and backdrop.camera.zoom > backdrop.camera.whole_zoom else None


def _above_foot(screen: Surface) -> Rect:
    return Rect(0, 0, screen.width, max(screen.height - px(FOOT), 1))


def draw(screen: Surface, share: float, doing: str = "", backdrop: Backdrop | None = None) -> None:
    screen.fill(theme.VOID)
    x, y = screen.get_rect().center
    words = f"{doing}: {share:.0%}" if 0 < share < 1 else "Loading"
    if backdrop:
        backdrop.draw(screen)
        y = screen.fill(theme.PANEL, (0, screen.height - px(FOOT), screen.width, px(FOOT))).top - px(8)
        theme.write(
            screen, "Meanwhile, look round: drag, and turn the wheel", "small", theme.MUTED, center=(x, y + px(68))
        )
    else:
        for place, name in enumerate(PARADE):
            screen.blit(_marcher(name), (x + px(76) * (place - len(PARADE) / 2), y - px(150)))
        theme.write(screen, TITLE, "banner", center=(x, y - px(34)))
    shapes.progress(screen, Rect(0, 0, px(440), px(8)).move_to(center=(x, y + px(24))), share)
    theme.write(screen, words, "body", theme.TEXT, center=(x, y + px(46)))


@theme.cached
def _marcher(name: str) -> Surface:
    return sprites.in_team_colour(pygame.transform.smoothscale(sprites.shipped_picture(name), (px(80), px(80))), 0)
