"""Objects placed in a map editor, as groups of units."""

import re
from collections import Counter

from sandbox.content.files import within
from sandbox.content.roster import Roster
from sandbox.content.scenario import Group
from sandbox.content.terrain import Terrain
from sandbox.content.validation import checked, to_record


def _plain(name: str) -> str:
    return re.sub(r"[\s_-]+", "", name.casefold())


def marked_groups(terrain: Terrain, roster: Roster) -> tuple[Group, ...]:
    """A group for each object whose name or class is a unit type. Its `team` and `count` are properties."""
    kinds = {_plain(name): name for name in roster.names}
    groups = []
    seen: Counter[str] = Counter()
    for marker in terrain.markers:
        if kind := next((kinds[_plain(name)] for name in marker.names if _plain(name) in kinds), None):
            seen[kind] += 1
            with within(f"object '{marker.name}' at {list(marker.at)}"):
                team = checked(int, marker.properties.get("team", 0), "team")
                count = checked(int, marker.properties.get("count", 1), "count")
                name = f"{kind} object {seen[kind]}"
                groups.append(to_record(Group, {"team": team, "units": {kind: count}}, name=name, at=marker.at))
    return tuple(groups)
