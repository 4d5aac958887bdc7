"""`sandbox map`."""

from pathlib import Path
from typing import Annotated

import typer

from sandbox.cli.options import BlockedOption, JsonOption, print_json
from sandbox.tactics.errors import SandboxError

_UNMARKED = "none: nothing in this map marks collision; say what blocks with --blocked"


def command(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A map file, or a shipped map's name.")],
    output: Annotated[Path | None, typer.Option("-o", "--output", metavar="OUT", help="Save as a text map.")] = None,
    blocked: BlockedOption = "",
    as_json: JsonOption = False,
) -> None:
    """Describe a map, or convert it to the text format."""
    from sandbox.content.map_file import load_map, save_map
    from sandbox.tactics.regions import label_regions

    terrain = load_map(file, blocked)
    if output:
        if output.exists() and terrain.source and output.samefile(terrain.source):
            raise SandboxError(f"cannot save {output}: it is the original; choose another name")
        save_map(terrain, output)
    walls, pieces = int((~terrain.passable).sum()), int(label_regions(terrain.passable).max())
    if as_json:
        facts = {"width": terrain.width, "height": terrain.height, "blocked": walls, "regions": pieces}
        rules = {"rule": terrain.blocked_rule, "rules": terrain.blocked_choices}
        print_json(facts | {"title": terrain.title, "starts": terrain.starts} | rules)
        return
    lines = {
        "Title": terrain.title,
        "Size": f"{terrain.width}x{terrain.height} cells",
        "Blocked": f"{walls} cells ({walls / terrain.tiles.size:.0%})",
        "Regions": f"{pieces} of connected ground",
        "Starts": " ".join(f"({x}, {y})" for x, y in terrain.starts),
        "Rule": _UNMARKED if terrain.blocked_rule == "none" and not blocked else terrain.blocked_rule,
        "Other rules": ", ".join(rule for rule in terrain.blocked_choices if rule != terrain.blocked_rule),
        "Saved": output,
    }
    for label, value in lines.items():
        if value:
            print(f"{label:12} {value}")
