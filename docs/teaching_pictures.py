"""Remakes the pictures of teaching.md. Run `python -m docs.teaching_pictures`."""

from pathlib import Path

import pygame
from PIL import Image

from sandbox.app.features.editor.editor import Editor
from sandbox.app.features.editor.modes import Goal
from sandbox.app.features.lessons.course import LESSONS
from sandbox.app.features.lessons.guide import Tour
from sandbox.app.features.lessons.mechanisms.mechanism import Scrubbed
from sandbox.app.session.loading import load_game
from sandbox.app.shell.window import App
from sandbox.app.shot import unseen_app

FOLDER, SIZE = Path(__file__).parent / "teaching", (1120, 630)
FRAMES = 40
"""Before each picture. Drills are played a few to a frame."""
PAGES = {
    "flocking": ("The three pulls add up", None),
    "influence": ("What the router sees", None),
    "search": ("Danger bends the search", 0.85),
    "som": ("Regions form", 0.5),
    "suitability": ("The map forms", 0.6),
}
"""The title of each lesson's page, and the share of its steps to take."""


def settle(app: App) -> None:
    for _ in range(FRAMES):
        app.frame((), 0)


def save(app: App, name: str) -> None:
    settle(app)
    picture = Image.frombytes("RGB", SIZE, pygame.image.tobytes(app.screen, "RGB"))
    picture.save(FOLDER / f"{name}.webp", quality=85)


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    app = unseen_app(load_game("challenge_2_go_round"), SIZE, remembers=False)
    editor = app.part(Editor)
    editor.document.opened, editor.mode = True, editor.modes[Goal]
    editor.open()
    save(app, "task")
    places = {step.title: (lesson, index) for lesson in LESSONS for index, step in enumerate(lesson.steps)}
    for name, (title, share) in PAGES.items():
        app.part(Tour).go_to(*places[title])
        settle(app)
        if share and isinstance(app.tool, Scrubbed):
            app.tool.scrub(round(share * app.tool.last))
        save(app, name)


if __name__ == "__main__":
    main()
