"""Opening any scenario or map as something to play."""

from pathlib import Path

from sandbox.content import shipped
from sandbox.content.map_file import load_map
from sandbox.content.roster_file import load_roster
from sandbox.content.scenario import Scenario
from sandbox.content.scenario_file import DEFAULT_ROSTER, load_scenario


def open_scenario(name: str | Path, blocked: str = "") -> Scenario:
    """A scenario or a map, by path or shipped name. A bare map gets two armies and some towers."""
    path = shipped.resolve(name, "scenario", "map")
    if path.suffix.lower() == ".toml":
        return load_scenario(path)
    return Scenario(load_map(path, blocked), load_roster(DEFAULT_ROSTER))
