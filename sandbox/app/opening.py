"""Getting a game ready to show. This is the slow part, so it runs off the frame loop."""

from collections.abc import Callable
from pathlib import Path

from sandbox.advisers.commanders import start_game
from sandbox.content import open_scenario
from sandbox.world.game import Game
from sandbox.world.warm_up import warm_up


def load_game(name: str | Path, blocked: str = "", compiling: Callable[[float], object] | None = None) -> Game:
    """If `compiling` is given, the engine is compiled too, once the file is known to be good, and it hears how far."""
    scenario = open_scenario(name, blocked)
    if compiling:
        warm_up(compiling)
    return start_game(scenario, 0)
