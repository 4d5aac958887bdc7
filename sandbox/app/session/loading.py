"""Getting a game ready to show. This is the slow part, so it runs off the frame loop."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from sandbox.lab.opening import open_game
from sandbox.world.game import Game
from sandbox.world.warm_up import warm_up


def load_game(
    name: str | Path, blocked: str = "", compiling: Callable[[float], object] | None = None, **choices: Any
) -> Game:
    """If `compiling` is given, the engine is compiled too, once the file is known to be good, and it hears how far.

    The `choices` are `open_game`'s seed, settings, row and watch.
    """
    return open_game(name, blocked, ready=partial(warm_up, compiling) if compiling else lambda: None, **choices)
