"""The window's frames beside bare pygame-ce drawing: python -m benchmarks.frames [--beside FOLDER]

FOLDER is a checkout of another version, which then takes turns with this one.
"""

import argparse
import math
import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np
import psutil
import pygame
from scipy.ndimage import uniform_filter

from benchmarks.timing import print_row, timed
from sandbox.app.launch import FRAMES_A_SECOND, LONGEST_FRAME, give_back_large_blocks, keep_frames_even
from sandbox.app.shell.window import App
from sandbox.app.shot import unseen_app
from sandbox.content import load_roster
from sandbox.content.scenario import Group, Rules, Scenario, ScriptedOrder
from sandbox.content.terrain import Terrain, Tile
from sandbox.world.game import Game
from sandbox.world.records import TICKS_PER_SECOND

SIZE = (1600, 900)
FLOCK = {"swordman": 40, "archer": 40, "horseman": 20}
PLOT = 18
"""Cells a side of each flock's share of the battlefield."""
TOUGHNESS = 30
"""So that the count holds while it is being timed."""
FRAMES = 900
FRAMES_AN_ORDER = 20
ROUNDS, PLAYING_SECONDS = 3, 15
HERE = Path(__file__).parents[1]
FIGHTING = """
from benchmarks.frames import battle, frames
times, bare = frames(battle({}, 512), iter(list, None))
print(sum(times) / len(times), bare)
"""


def battle(count: int, side: int, hilly: bool = False) -> App:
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
    steps = np.arange(side, dtype=np.int16) // 40 % 3
    terrain = Terrain(tiles).with_layers(elevation=np.minimum(steps, steps[:, None])) if hilly else Terrain(tiles)
    rules = Rules(terrain_effects=hilly)
    game = Game(Scenario(terrain, roster, rules=rules, groups=tuple(groups), orders=tuple(orders)))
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
    view = app.view
    batch = max(view.units.batches, key=lambda batch: len(batch.pictures))
    screen, ground = app.screen.copy(), pygame.transform.scale(view.ground.picture, SIZE)
    sprites = list(zip(batch.pictures, zip(*batch.corners, strict=True), strict=True))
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
    """Order, pan and zoom all over a hilly 2048x2048 map, and print the process's peak memory in bytes."""
    process, sizes = psutil.Process(), []

    def watch() -> None:
        while True:
            sizes.append(process.memory_info().rss)
            time.sleep(0.002)

    threading.Thread(target=watch, daemon=True).start()
    give_back_large_blocks()
    app = battle(200, 2048, hilly=True)
    app.session.select(app.session.world.group("reserve"))
    app.view.camera.fit()
    for frame, events in zip(range(FRAMES // 3), commanding(app), strict=False):
        app.view.camera.zoom_about(app.view.rect.center, 1 if frame % 60 < 30 else -1)
        app.view.camera.pan(40, 25)
        app.frame(events, 1 / FRAMES_A_SECOND)
    print(max(sizes))


def playing(app: App) -> tuple[float, float]:
    """Frames and ticks a second, with the game following the clock as it does in the window."""
    pace, tick, started, count = pygame.Clock(), app.session.world.tick, time.perf_counter(), 0
    while (seconds := time.perf_counter() - started) < PLAYING_SECONDS:
        app.frame((), min(pace.tick(FRAMES_A_SECOND) / 1000, LONGEST_FRAME))
        count += 1
    return count / seconds, (app.session.world.tick - tick) / seconds


def fighting(count: int, checkout: Path) -> list[float]:
    """The mean frame and the bare drawing, in seconds, by that checkout's own copy of this file, in a new process."""
    run = subprocess.run(
        [sys.executable, "-c", FIGHTING.format(count)],
        check=True,
        stdout=subprocess.PIPE,
        text=True,
        cwd=checkout,
        env=os.environ | {"PYTHONPATH": str(checkout)},
    )
    return [float(word) for word in run.stdout.split()[-2:]]


def main(beside: Path | None = None) -> None:
    os.environ["SDL_VIDEODRIVER"] = os.environ["SDL_AUDIODRIVER"] = "dummy"
    checkouts = [HERE, beside] if beside else [HERE]
    for count in (5000, 20_000):
        turns = [[fighting(count, each) for each in checkouts] for _ in range(ROUNDS if beside else 1)]
        (ours, bare), *others = np.median(turns, axis=0)
        work = f"Frame, {count:,} units fighting, beside"
        print_row(f"{work} bare drawing", f"{ours * 1e3:.1f} and {bare * 1e3:.1f} ms", ours / bare, most=5)
        for theirs, their_bare in others:
            detail = f"{ours * 1e3:.1f} and {theirs * 1e3:.1f} ms; that is {theirs / their_bare:.1f}x its bare drawing"
            print_row(f"{work} the other version", detail, ours / theirs, most=1)
    app = battle(5000, 512)
    times, bare = frames(app, commanding(app))
    slow = np.percentile(times, 99)
    print_row(
        "99th-percentile frame, giving orders on 512²", f"{slow * 1e3:.1f} and {bare * 1e3:.1f} ms", slow / bare, most=8
    )
    if not pygame.mixer.get_init():
        raise SystemExit("the frames were timed without sound")
    app = battle(50_000, 640)
    rate, ticks = playing(app)
    detail = f"{ticks:.1f} ticks and {rate:.0f} frames a second"
    print_row("Game speed, 50,000 units fighting, beside full speed", detail, ticks / TICKS_PER_SECOND, least=0.98)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--beside", type=Path, metavar="FOLDER")
    main(parser.parse_args().beside)
