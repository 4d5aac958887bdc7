"""Terrain, rosters, scenarios and settings as values, with one reader per file format."""

from sandbox.content.map_file import load_map
from sandbox.content.playable import open_scenario
from sandbox.content.roster_file import load_roster
from sandbox.content.scenario_file import load_scenario

__all__ = ["load_map", "load_roster", "load_scenario", "open_scenario"]
