"""What the window shows until its first game is ready. At first launch that includes compiling the engine."""

from typing import TYPE_CHECKING

import pygame
from pygame import Rect, Surface

from sandbox.app.kit import shapes, theme
from sandbox.app.kit.theme import px
from sandbox.app.session.jobs import Job, Jobs
from sandbox.app.view import sprites

if TYPE_CHECKING:
    from sandbox.world.game import Game

TITLE = "RTS Sandbox"
PARADE = ("catapult", "battlemage", "archer", "swordman", "armored_swordman", "horseman")
REDRAW_SECONDS = 0.1


def create_window(size: tuple[int, int]) -> Surface:
    pygame.display.set_caption(TITLE)
    screen = pygame.display.set_mode(size, pygame.RESIZABLE)
    pygame.display.set_icon(sprites.in_team_colour(sprites.shipped_picture("armored_swordman"), 0))
    return screen


def load(screen: Surface, name: str, blocked: str, **choices: object) -> "Game | None":
    """None if the window is closed meanwhile."""

    def work(job: Job) -> "Game":
        from sandbox.app.session.loading import load_game

        return load_game(name, blocked, job.progress, watch=job.watch, **choices)

    games: list[Game] = []
    jobs = Jobs()
    job = jobs.start("Compiling the engine for this computer, which happens only once", work, games.append)
    while not games:
        if pygame.event.get(pygame.QUIT):
            return None
        pygame.event.clear()
        draw(pygame.display.get_surface() or screen, job.share, job.title)
        pygame.display.flip()
        job.thread.join(REDRAW_SECONDS)
        jobs.deliver()
    return games[0]


def draw(screen: Surface, share: float, doing: str = "") -> None:
    screen.fill(theme.VOID)
    x, y = screen.get_rect().center
    for place, name in enumerate(PARADE):
        screen.blit(_marcher(name), (x + px(76) * (place - len(PARADE) / 2), y - px(150)))
    heading = theme.text(TITLE, "banner")
    screen.blit(heading, heading.get_rect(center=(x, y - px(34))))
    shapes.progress(screen, Rect(0, 0, px(440), px(8)).move_to(center=(x, y + px(24))), share)
    words = f"{doing}: {share:.0%}" if 0 < share < 1 else "Loading"
    theme.write(screen, words, "body", theme.MUTED, center=(x, y + px(52)))


@theme.cached
def _marcher(name: str) -> Surface:
    return pygame.transform.smoothscale(sprites.in_team_colour(sprites.shipped_picture(name), 0), (px(80), px(80)))
