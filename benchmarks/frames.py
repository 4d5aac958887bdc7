"""The window's frames beside bare pygame-ce drawing, its launch beside bare imports, and its memory on a huge map."""

import math
import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from statistics import mean, median

import numpy as np
import pygame
from scipy.ndimage import uniform_filter

from benchmarks.timing import print_row, timed
from sandbox.app.launch import FRAMES_A_SECOND, keep_frames_even
from sandbox.app.shell.window import App
from sandbox.app.shot import unseen_app
from sandbox.content import load_roster
from sandbox.content.scenario import Group, Scenario, ScriptedOrder
from sandbox.content.terrain import Terrain, Tile
from sandbox.world.game import Game

SIZE = (1600, 900)
FLOCK = {"swordman": 40, "archer": 40, "horseman": 20}
PLOT = 18
"""Cells a side of each flock's share of the battlefield."""
TOUGHNESS = 30
"""So that the count holds while it is being timed."""
FRAMES = 900
FRAMES_AN_ORDER = 20
FIRST_FRAME = """
import os, sandbox.app.launch, sandbox.cli
sandbox.app.launch.run = lambda app: (app.frame((), 0), os._exit(0))
sandbox.cli.main([])
"""
ROAMING = "from benchmarks.frames import roam; roam()"


def battle(count: int, side: int) -> App:
    """Flocks of 100 that attack their neighbours, in one corner of a wooded map. The last stands in the far corner."""
    flocks = count // sum(FLOCK.values())
    rows = math.isqrt(flocks // 2)
    columns = flocks // rows
    noise = uniform_filter(np.random.default_rng(0).random((side, side)), 7)
    tiles = np.where(noise > np.quantile(noise, 0.8), Tile.TREES, Tile.GROUND).astype(np.uint8)
    tiles[: rows * PLOT, : columns * PLOT] = tiles[-2 * PLOT :, -2 * PLOT :] = Tile.GROUND
    groups = [
        Group(str(index), index % 2, (index % columns * PLOT + PLOT // 2, index // columns * PLOT + PLOT // 2), FLOCK)
        for index in range(flocks)
    ]
    orders = [ScriptedOrder(0, str(index), attack=str(index ^ 1)) for index in range(flocks)]
    groups.append(Group("reserve", 0, (side - PLOT, side - PLOT), FLOCK))
    roster = load_roster("glest")
    roster = replace(roster, units=tuple(replace(unit, hp=unit.hp * TOUGHNESS) for unit in roster.units))
    game = Game(Scenario(Terrain(tiles), roster, groups=tuple(groups), orders=tuple(orders)))
    game.advance(80)
    app = unseen_app(game, SIZE)
    app.overlays = {"influence"}
    app.view.camera.zoom = app.view.rect.width / (columns * PLOT)
    app.view.camera.look_at((columns * PLOT / 2, rows * PLOT / 2))
    for _ in range(FRAMES_A_SECOND // 2):
        app.frame((), 1 / FRAMES_A_SECOND)
    app.synchronous = False
    keep_frames_even()
    return app


def bare_drawing(app: App) -> Callable[[], object]:
    """One blit of the terrain and one `fblits` of the very sprites on show, from a list made beforehand."""
    batches = []

    class Recorder(pygame.Surface):
        def fblits(self, batch):
            batches.append(list(batch))

    view = app.view
    view.units.draw(Recorder((1, 1)), view.camera, view.crowd, np.zeros(0, int), False)
    screen, ground = app.screen.copy(), pygame.transform.scale(view.ground.picture, SIZE)
    sprites = max(batches, key=len)
    return lambda: (screen.blit(ground), screen.fblits(sprites))


def frames(app: App, events: Iterator[list[pygame.Event]]) -> tuple[list[float], float]:
    """Each frame's time at the window's own pace, and the median time of the bare drawing, which takes turns."""
    bare, pace, ours, theirs = bare_drawing(app), pygame.Clock(), [], []
    for _, heard in zip(range(FRAMES), events, strict=False):
        ours.append(timed(partial(app.frame, heard, 1 / FRAMES_A_SECOND)))
        theirs.append(timed(bare))
        pace.tick(FRAMES_A_SECOND)
    return ours, median(theirs)


def commanding(app: App) -> Iterator[list[pygame.Event]]:
    """The pointer circles the map, and sends the far flock there three times a second."""
    app.session.select(app.session.world.group("reserve"))
    for frame in range(FRAMES):
        at = pygame.Vector2(app.view.rect.height * 0.4, 0).rotate(2 * frame) + app.view.rect.center
        events = [pygame.Event(pygame.MOUSEMOTION, pos=(int(at.x), int(at.y)), rel=(0, 0), buttons=(0, 0, 0))]
        if frame % FRAMES_AN_ORDER == 0:
            events += [
                pygame.Event(kind, pos=events[0].pos, button=3)
                for kind in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP)
            ]
        yield events


def roam() -> None:
    """Order, pan and zoom all over a 2048x2048 map, and print the process's peak memory in bytes."""
    import resource

    app = battle(200, 2048)
    app.session.select(app.session.world.group("reserve"))
    app.view.camera.fit()
    for frame, events in zip(range(FRAMES // 3), commanding(app), strict=False):
        app.view.camera.zoom_about(app.view.rect.center, 1 if frame % 60 < 30 else -1)
        app.view.camera.pan(40, 25)
        app.frame(events, 1 / FRAMES_A_SECOND)
    print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024))


def python(code: str) -> str:
    return subprocess.run([sys.executable, "-c", code], check=True, stdout=subprocess.PIPE, text=True).stdout


def main() -> None:
    os.environ["SDL_VIDEODRIVER"] = "dummy"
    for count in (5000, 20_000):
        ours, bare = frames(battle(count, 512), iter(list, None))
        detail = f"{mean(ours) * 1e3:.1f} and {bare * 1e3:.1f} ms"
        print_row(f"Frame, {count:,} units fighting, beside bare drawing", detail, mean(ours) / bare, most=5)
    app = battle(5000, 512)
    ours, bare = frames(app, commanding(app))
    slow = np.percentile(ours, 99)
    print_row(
        "99th-percentile frame, giving orders on 512²", f"{slow * 1e3:.1f} and {bare * 1e3:.1f} ms", slow / bare, most=8
    )
    launches = [
        [timed(partial(python, code)) for code in (FIRST_FRAME, "import pygame_gui, numpy, numba")] for _ in range(6)
    ]
    ours, bare = np.median(launches[1:], axis=0)
    print_row("Launch to first frame, beside imports (an aim)", f"{ours:.2f} and {bare:.2f} s", ours / bare, most=4)
    peak = int(python(ROAMING).split()[-1])
    print_row("Peak memory, roaming a 2048² map, beside 1 GB", f"{peak / 1e6:.0f} MB", peak / 1e9, most=1)


if __name__ == "__main__":
    main()
