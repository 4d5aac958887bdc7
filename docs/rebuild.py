"""Remakes screenshot.png, clip.gif and the table of keys in controls.md. Run `python -m docs.rebuild`.

With `--keys`, it remakes only the table.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pygame
from PIL import Image
from pygame import Vector2

from sandbox.app.features.lab.pictures import save_picture
from sandbox.app.features.play.help import topics
from sandbox.app.session.loading import load_game
from sandbox.app.shell.window import App
from sandbox.app.shot import unseen_app

DOCS = Path(__file__).parent
SIZE, CLIP_SIZE = (1280, 720), (880, 495)
FRAME_SECONDS = 0.1
ARROW = ((0, 0), (0, 22), (6, 17), (10, 26), (14, 24), (10, 15), (17, 15))
ARMY, CAMP, TARGET = ((6, 31), (15, 40)), ((62, 31), (70, 40)), (66, 35)
TOWER, ASIDE = (43, 39), (36, 53)


def with_keys(page: str, app: App) -> str:
    rows = [
        f"| {topic * (index == 0)} | {action.keys} | {action.meaning} |"
        for topic, actions in topics(app.actions).items()
        for index, action in enumerate(actions)
    ]
    table = "\n".join(["| | Key | Does |", "|---|---|---|", *rows])
    return re.sub(r"(?s)(?<=<!-- keys -->).*(?=<!-- /keys -->)", lambda _: f"\n\n{table}\n\n", page)


class Hand:
    """Works the mouse. Each method yields once for every frame that it takes."""

    def __init__(self, app: App) -> None:
        self.app, self.position = app, Vector2(app.view.rect.center)

    def send(self, kind: int, **fields: object) -> None:
        self.app.frame([pygame.Event(kind, pos=(int(self.position.x), int(self.position.y)), **fields)], 0)

    def wait(self, frames: int) -> Iterator[None]:
        for _ in range(frames):
            yield self.app.frame((), FRAME_SECONDS)

    def move(self, cell: tuple[int, int], frames: int) -> Iterator[None]:
        start, end = self.position, self.app.view.camera.to_screen(cell)
        for frame in range(1, frames + 1):
            self.position = start.smoothstep(end, frame / frames)
            self.send(pygame.MOUSEMOTION)
            yield from self.wait(1)

    def drag(self, start: tuple[int, int], end: tuple[int, int]) -> Iterator[None]:
        yield from self.move(start, 4)
        self.send(pygame.MOUSEBUTTONDOWN, button=1)
        yield from self.move(end, 4)
        self.send(pygame.MOUSEBUTTONUP, button=1)

    def turn_sew(self, steps: int) -> Iterator[None]:
        for _ in range(abs(steps)):
            self.app.session.nudge_sew(2 * steps / abs(steps))
            yield from self.wait(2)

    def click(self) -> None:
        self.send(pygame.MOUSEBUTTONDOWN, button=1)
        self.send(pygame.MOUSEBUTTONUP, button=1)


def story(hand: Hand) -> Iterator[None]:
    """Select, see the route bend with SEW, ask for a counter-group, and attack."""
    yield from hand.drag(*ARMY)
    yield from hand.move(TARGET, 6)
    for steps in (2, -8, 6):
        yield from hand.turn_sew(steps)
        yield from hand.wait(8)
    yield from hand.drag(*CAMP)
    yield from hand.move(TARGET, 3)
    hand.click()
    yield from hand.move(ASIDE, 3)
    hand.app.session.speed = 8
    yield from hand.wait(60)


def clip(app: App) -> list[Image.Image]:
    hand, frames = Hand(app), []
    for _ in story(hand):
        screen, arrow = app.screen.copy(), [hand.position + corner for corner in ARROW]
        pygame.draw.polygon(screen, "white", arrow)
        pygame.draw.polygon(screen, "black", arrow, 2)
        picture = Image.frombytes("RGB", SIZE, pygame.image.tobytes(screen, "RGB"))
        frames.append(picture.resize(CLIP_SIZE, Image.Resampling.LANCZOS))
    # With one palette and no dithering, a frame stores only the pixels that changed.
    samples = Image.fromarray(np.vstack([frames[0], frames[-1]]))
    palette = samples.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=4)
    return [frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames]


def screenshot(app: App) -> pygame.Surface:
    hand = Hand(app)
    list(hand.drag(*ARMY))
    list(hand.drag(*CAMP))
    list(hand.move(TARGET, 1))
    hand.click()
    while app.session.world.units["hurt"].max() < 0:
        app.frame((), 0.5)
    app.frame((), 3.1)
    list(hand.move(TOWER, 1))
    app.frame((), 2.1)
    app.frame((), 0)
    return app.screen


def main() -> None:
    app = unseen_app(load_game("welcome"), SIZE)
    page = DOCS / "controls.md"
    page.write_text(with_keys(page.read_text(encoding="utf-8"), app), encoding="utf-8")
    if "--keys" in sys.argv:
        return
    save_picture(screenshot(app), DOCS / "screenshot.png")
    first, *rest = clip(unseen_app(load_game("welcome"), SIZE))
    first.save(DOCS / "clip.gif", save_all=True, append_images=rest, duration=FRAME_SECONDS * 1000, loop=0)


if __name__ == "__main__":
    main()
