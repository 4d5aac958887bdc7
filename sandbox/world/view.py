"""What one team knows. Planning, advice, forecasts and drawing all go by this, so that none of them can cheat."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

import numpy as np
from numpy.typing import ArrayLike

from sandbox.tactics.arrays import Floats, Integers, Mask, Records
from sandbox.world.records import DEATH, HIT, NEVER, NOBODY, SHOT, TICKS_PER_SECOND

if TYPE_CHECKING:
    from sandbox.world.world import World


@dataclass(frozen=True, eq=False)
class View:
    """A row for each living unit that the team knows of, its own included, in order of id. The arrays are copies.

    Under the `line_of_sight` rule an enemy is as it was last seen, and one that was never seen is left out.
    """

    team: int
    ids: Integers
    teams: Integers
    kinds: Integers
    """Indices into `roster.names`."""
    x: Floats
    y: Floats
    hp: Floats
    shield: Floats
    heading_x: Floats
    heading_y: Floats
    velocity_x: Floats
    """Cells a second at which it is marching; 0 if it is fighting, only dressing its lines, or out of sight."""
    velocity_y: Floats
    visible: Mask
    """Whether it is in sight now."""
    last_seen: Floats
    """The game's time, in seconds, at which it was last in sight."""

    @property
    def hostile(self) -> Mask:
        return self.teams != self.team

    @property
    def positions(self) -> Floats:
        """Rows of (x, y)."""
        return np.column_stack([self.x, self.y])

    def only(self, rows: Mask | Integers) -> Self:
        team, *columns = vars(self).values()
        return type(self)(team, *(column[rows] for column in columns))

    def of(self, ids: ArrayLike) -> Self:
        """The rows of those of these units that the team knows of."""
        return self.only(np.isin(self.ids, ids))


def view_of(world: "World", team: int) -> View:
    units = world.state.units
    known = units["alive"]
    if world.rules.line_of_sight:
        known = known & ((units["team"] == team) | (world.state.sightings[team, : len(units)]["tick"] != NEVER))
    ids = np.flatnonzero(known)
    teams, ticks = units["team"][ids], np.full(len(ids), world.tick)
    columns = [units[name][ids].astype(np.float64) for name in ("x", "y", "hp", "shield", "heading_x", "heading_y")]
    if world.rules.line_of_sight:
        sightings = world.state.sightings[team]
        ticks = np.where(teams == team, ticks, sightings["tick"][ids] + 1)
        unseen = ticks < world.tick
        for column, name in zip(columns, ("x", "y", "hp", "shield", "heading_x", "heading_y"), strict=True):
            column[unseen] = sightings[name][ids[unseen]]
    visible = ticks >= world.tick
    marching = visible & (units["target"][ids] == NOBODY) & world.parties["moving"][units["party"][ids]]
    columns += [(units[name][ids] * marching).astype(np.float64) for name in ("desired_x", "desired_y")]
    return View(team, ids, teams, units["kind"][ids], *columns, visible, ticks / TICKS_PER_SECOND)  # type: ignore[call-arg, arg-type]


def witnessed(world: "World", team: int, events: Records) -> Records:
    """Those of some recent events that a team saw: shots by whom it could see, and hits and deaths likewise."""
    if not world.rules.line_of_sight:
        return events
    public = ~np.isin(events["type"], (SHOT, HIT, DEATH))
    subjects = np.where(public, 0, np.where(events["type"] == SHOT, events["unit"], events["other"]))
    own = world.state.units["team"][subjects] == team
    return events[public | own | (world.state.sightings[team]["tick"][subjects] >= events["tick"])]
