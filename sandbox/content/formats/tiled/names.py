"""What the names that people give to layers and properties usually mean."""

import re

COLLISION = re.compile(
    r"(?<!no.)(?<!no)(?<!non.)(colli[ds]|(?<![a-z])(blocked|blocking|blockers?|impassable|unwalkable))", re.I
)
"""A layer or property that is there to mark collision and nothing else."""
WALL = re.compile(r"(?<![a-z])(is)?(walls?|obstacles?|solids?|blocks?)(?![a-z])", re.I)
OPEN = re.compile(r"(is_?)?(walkable|passable)", re.I)
START = re.compile(r"(player[ _-]?)?(start|spawn)([ _-]?(point|\d+))?", re.I)
SWITCH = re.compile(r"(is_?)?(enabled|active|on|value)", re.I)
"""The member of a class property that turns the whole on."""


def is_true(value: str) -> bool:
    return value.casefold() not in ("", "false", "0", "no", "none")
