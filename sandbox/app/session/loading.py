"""Getting a game ready to show. This is the slow part, so it runs off the frame loop."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from sandbox.content.scenario import Scenario
from sandbox.lab.opening import open_game
from sandbox.world.game import Game
from sandbox.world.warm_up import warm_up


def load_game(
    name: str | Path,
    blocked: str = "",
    compiling: Callable[[float], object] | None = None,
    read: Callable[[Scenario], object] = lambda _: None,
    **choices: Any,
) -> Game:
    """`read` gets the scenario once the file is known to be good. Then `compiling` hears the engine being compiled.

    The `choices` are `open_game`'s seed, settings, row and watch.
    """

    def ready(scenario: Scenario) -> None:
        read(scenario)
        if compiling:
            warm_up(compiling)

    return open_game(name, blocked, ready=ready, **choices)
