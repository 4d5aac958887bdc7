"""`sandbox shot`."""

import re
from pathlib import Path
from typing import Annotated

import typer

from sandbox.tactics.errors import SandboxError

SIDES = range(320, 8193)
MAX_SECONDS = 3600


def command(
    scenario: Annotated[str, typer.Argument(metavar="SCENARIO", help="A scenario or map, by path or shipped name.")],
    output: Annotated[Path, typer.Option("-o", "--output", metavar="F.png", help="The picture to write.")],
    at: Annotated[float, typer.Option(metavar="SECONDS", help="Play this long first.")] = 0,
    overlay: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Show influence, flocking, search, som, suitability or chokepoints."),
    ] = None,
    size: Annotated[str, typer.Option(metavar="WxH", help="The window's size in pixels.")] = "1280x720",
) -> None:
    """Save the window's picture. No display is needed."""
    from sandbox.app.launch import require_pygame_ce

    sides = re.fullmatch(r"\s*(\d{1,9})\s*[xX×]\s*(\d{1,9})\s*", size)
    if not sides or not all(int(side) in SIDES for side in sides.groups()):
        raise SandboxError(f"--size must be like 1280x720, each side from {SIDES[0]} to {SIDES[-1]}, not '{size}'")
    if not 0 <= at <= MAX_SECONDS:
        raise SandboxError(f"--at must be from 0 to {MAX_SECONDS} seconds, not {at:g}")
    if output.suffix.casefold() != ".png":
        raise SandboxError(f"{output}: the picture is a PNG, so end its name with .png")
    require_pygame_ce()
    from sandbox.app.shot import shoot

    shoot(scenario, output, at, overlay or (), (int(sides[1]), int(sides[2])))
