"""The window's frame rate while a forecast is being played, beside the same game without one."""

import time

import numpy as np
import pygame

from benchmarks.timing import print_row
from sandbox.app.features.lab.forecast import Forecast
from sandbox.app.launch import FRAMES_A_SECOND, keep_frames_even
from sandbox.app.shell.window import App
from sandbox.app.shot import unseen_app
from sandbox.lab.opening import open_game

FRAMES, ROUNDS = 240, 3
LONGEST_WAIT = 60
GOAL = (66, 30)


def frame_rate(app: App, forecasting: bool) -> tuple[float, float]:
    """Frames a second, over `FRAMES` or more; and the seconds until there was a chart."""
    forecast = app.part(Forecast)
    forecast.on = forecasting
    pace, started, frames, waited = pygame.Clock(), time.perf_counter(), 0, 0.0
    while (waiting := forecasting and not forecast.prospects) or frames < FRAMES:
        app.frame((), pace.tick(FRAMES_A_SECOND) / 1000)
        frames += 1
        if waiting and (waited := time.perf_counter() - started) > LONGEST_WAIT:
            raise SystemExit("no forecast was made")
    return frames / (time.perf_counter() - started), waited


def main() -> None:
    app = unseen_app(open_game("welcome"), (1280, 720))
    app.press_key("ctrl+a")
    app.session.target = GOAL
    frame_rate(app, True)
    app.synchronous = False
    keep_frames_even()
    rates = [(frame_rate(app, False), frame_rate(app, True)) for _ in range(ROUNDS)]
    (without, _), (with_one, waited) = np.mean(rates, axis=0)
    detail = f"{with_one:.0f} and {without:.0f} frames a second; the first chart after {waited:.1f} s"
    print_row("Frame rate with a forecast, beside none", detail, with_one / without, least=0.9)
