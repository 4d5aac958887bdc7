"""`sandbox list`."""

from sandbox.cli.options import JsonOption, print_json


def command(as_json: JsonOption = False) -> None:
    """List the shipped scenarios, maps and rosters."""
    from sandbox.content import load_map, load_roster, load_scenario, shipped

    if as_json:
        print_json({f"{kind}s": shipped.names(kind) for kind in ("scenario", "map", "roster")})
        return
    maps = {name: load_map(path) for name, path in shipped.paths("map").items()}
    sections = {
        "Scenarios": {name: load_scenario(path).title for name, path in shipped.paths("scenario").items()},
        "Maps": {name: f"{terrain.width}x{terrain.height}" for name, terrain in maps.items()},
        "Rosters": {name: ", ".join(load_roster(path).names) for name, path in shipped.paths("roster").items()},
    }
    column = max(len(name) for section in sections.values() for name in section)
    for heading, section in sections.items():
        print(heading)
        for name, about in section.items():
            print(f"  {name:{column}}  {about}")
