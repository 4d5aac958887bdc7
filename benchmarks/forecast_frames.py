"""The window's frame rate while a forecast is being played, beside the same game without one."""

import time

import pygame

from benchmarks.timing import print_row
from sandbox.app.lab.forecast import Forecast
from sandbox.app.launch import FRAMES_A_SECOND, keep_frames_even
from sandbox.app.shot import unseen_app
from sandbox.app.window import App
from sandbox.lab.opening import open_game

FRAMES, ROUNDS = 240, 3
GOAL = (66, 30)


def frame_rate(app: App, forecasting: bool) -> float:
    app.part(Forecast).on = forecasting
    pace, started = pygame.Clock(), time.perf_counter()
    for _ in range(FRAMES):
        app.frame((), pace.tick(FRAMES_A_SECOND) / 1000)
    if forecasting and not app.part(Forecast).prospects:
        raise SystemExit("no forecast was made")
    return FRAMES / (time.perf_counter() - started)


def main() -> None:
    app = unseen_app(open_game("welcome"), (1280, 720))
    app.press_key("ctrl+a")
    app.session.target = GOAL
    frame_rate(app, True)
    app.patient = False
    keep_frames_even()
    rates = [(frame_rate(app, False), frame_rate(app, True)) for _ in range(ROUNDS)]
    without, with_one = (sum(column) / ROUNDS for column in zip(*rates, strict=True))
    detail = f"{with_one:.0f} and {without:.0f} frames a second"
    print_row("Frame rate with a forecast, beside none", detail, with_one / without, least=0.9)
