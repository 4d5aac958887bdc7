import os
import subprocess
import sys
from pathlib import Path

import pytest

from sandbox.lab import plugins

ROOT = Path(__file__).parents[2]
DUEL = '''
format = 1
title = "Duel"
roster = "balanced"
terrain = """
......................
..........#...........
..........#...........
......................
......................
......................
"""
seconds = 90

[[group]]
name = "blue"
team = 0
at = [2, 3]
units = { archer = 2, swordman = 1 }

[[group]]
name = "red"
team = 1
at = [19, 3]
units = { archer = 2, swordman = 1 }

[[order]]
time = 0
group = "blue"
attack = "red"
'''
PLUGIN = """
import numpy as np
import sandbox
from sandbox.world.orders import Move


class Wanderer:
    def __init__(self, spec, scenario, seed):
        self.team, self.random = spec.team, np.random.default_rng(seed)

    def decide(self, world):
        if world.tick % 100 == 0:
            yield Move(tuple(world.living(self.team)), (self.random.integers(12, 22), self.random.integers(6)))


sandbox.register_commander("wanderer", Wanderer)
sandbox.register_falloff("bell", lambda distance, weapon_range, sight: np.exp(-((distance / sight) ** 2)))
"""


@pytest.fixture
def duel(tmp_path):
    """A short, even fight, whose end depends on the seed."""
    (path := tmp_path / "duel.toml").write_text(DUEL)
    return path


@pytest.fixture
def plugin(tmp_path):
    """A file that registers the commander `wanderer` and the falloff `bell`."""
    (path := tmp_path / "mine.py").write_text(PLUGIN)
    return path


@pytest.fixture(autouse=True)
def forget_plugins():
    """Plug-ins are forgotten after each test, and whenever it calls this."""

    def forget():
        for registry, name in plugins.additions():
            del plugins.REGISTRIES[registry][name]

    yield forget
    forget()


@pytest.fixture
def spawn():
    """Start `python ARGUMENTS...` in a new process, which is ended with the test."""
    started = []

    def start(*arguments, **options):
        environment = os.environ | {"PYTHONPATH": str(ROOT)}
        command = [sys.executable, *map(str, arguments)]
        started.append(subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True, **options))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.communicate()
