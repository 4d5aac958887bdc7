"""`sandbox map`."""

from pathlib import Path
from typing import Annotated

import typer

from sandbox.cli.options import BlockedOption, JsonOption, print_json
from sandbox.cli.printing import print_notices
from sandbox.tactics.errors import SandboxError

_MAX_LISTED = 12
_UNMARKED = "none: nothing in this map marks collision; say what blocks with --blocked"


def command(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A map file, or a shipped map's name.")],
    output: Annotated[Path | None, typer.Option("-o", "--output", metavar="OUT", help="Save as a text map.")] = None,
    blocked: BlockedOption = "",
    as_json: JsonOption = False,
) -> None:
    """Describe a map: its chokepoints, walks and symmetry. Or convert it to the text format."""
    from sandbox.advisers.map_analysis import symmetry_of, walks_between
    from sandbox.content.map_file import load_map, save_map
    from sandbox.tactics.chokes import chokepoints
    from sandbox.tactics.regions import label_regions

    terrain = load_map(file, blocked)
    if output:
        if output.exists() and terrain.source and output.samefile(terrain.source):
            raise SandboxError(f"cannot save {output}: it is the original; choose another name")
        save_map(terrain, output)
    walls, pieces = int((~terrain.passable).sum()), int(label_regions(terrain.passable).max())
    gaps, symmetry = chokepoints(terrain.passable), symmetry_of(terrain)
    walks = [
        (terrain.starts[walk.one], terrain.starts[walk.other], round(walk.length, 1) if walk.reached else None)
        for walk in walks_between(terrain, terrain.starts)
    ]
    print_notices(terrain.notices)
    if as_json:
        facts = {"width": terrain.width, "height": terrain.height, "blocked": walls, "regions": pieces}
        rules = {"rule": terrain.blocked_rule, "rules": terrain.blocked_choices}
        analysis = {
            "chokepoints": [{"at": gap.at, "width": round(gap.width, 1)} for gap in gaps],
            "walks": [{"from": one, "to": other, "length": length} for one, other, length in walks],
            "symmetric": symmetry.symmetric,
            "symmetry": symmetry._asdict(),
        }
        print_json(facts | {"title": terrain.title, "starts": terrain.starts} | rules | analysis)
        return
    ways = [f"{one} to {other}: {'no way on foot' if far is None else f'{far:g} cells'}" for one, other, far in walks]
    lines = {
        "Title": terrain.title,
        "Size": f"{terrain.width}x{terrain.height} cells",
        "Blocked": f"{walls} cells ({walls / terrain.tiles.size:.0%})",
        "Regions": f"{pieces} of connected ground",
        "Starts": " ".join(f"({x}, {y})" for x, y in terrain.starts),
        "Walks": _listed(ways),
        "Symmetry": symmetry.words,
        "Chokepoints": _listed([f"{gap.at}: {round(gap.width, 1):g} wide" for gap in gaps]) or "none",
        "Rule": _UNMARKED if terrain.blocked_rule == "none" and not blocked else terrain.blocked_rule,
        "Other rules": ", ".join(rule for rule in terrain.blocked_choices if rule != terrain.blocked_rule),
        "Saved": output,
    }
    for label, value in lines.items():
        if value:
            print(f"{label:12} {value}")


def _listed(items: list[str]) -> str:
    """One to a line, under the first."""
    more = [f"and {len(items) - _MAX_LISTED:,} more; --json lists all"] * (len(items) > _MAX_LISTED)
    return f"\n{'':13}".join(items[:_MAX_LISTED] + more)
