"""Counter-groups, influence, routes and steering in a game loop of your own, on plain arrays.

    python examples/own_game.py

To tune it: `sandbox examples/own_game/level.tmx`, drop units.toml on the window, and save from the Flock tab.
"""

from pathlib import Path

import numpy as np

import sandbox

FILES = Path(__file__).parent / "own_game"
FRAME = 0.05  # seconds

level = sandbox.load_map(FILES / "level.tmx")
roster = sandbox.load_roster(FILES / "units.toml")
settings = sandbox.load_settings(FILES / "settings.toml")

# The objects placed in Tiled say who stands where.
ours, theirs = ([thing for thing in level.markers if thing.properties["team"] == team] for team in ("0", "1"))
garrison = {thing.name: int(thing.properties["count"]) for thing in ours}
enemies = [(roster[thing.name], thing.at) for thing in theirs for _ in range(int(thing.properties.get("count", 1)))]
home, goal, tower = ours[0].at, theirs[-1].at, theirs[0].at

# Counter-groups: which of our units should go against their knights?
proposal = sandbox.Counters(roster).propose({"knight": 4}, size=6, have=garrison)
flock = [roster[name] for name, count in proposal.group.items() for _ in range(count)]
print(f"Sending {proposal.group}. {proposal.reason}")


def costs(sew: float) -> np.ndarray:
    """Influence: what each cell costs this flock. In a game, call it again as units move and die."""
    zeta = sandbox.influence_map(
        level.passable.shape,
        positions=[at for _, at in enemies],
        strengths=[sandbox.unit_strength(unit.hp, unit.damage()) for unit, _ in enemies],
        ranges=[unit.reach() for unit, _ in enemies],
        sights=[unit.sight for unit, _ in enemies],
        falloff=settings.falloff,
    )
    strength = sandbox.flock_strength([unit.hp for unit in flock], [unit.damage() for unit in flock], sew)
    return np.where(level.passable, sandbox.cell_costs(zeta, strength, roster.scale), np.inf)


def march(cost: np.ndarray) -> np.ndarray:
    """Routes and steering: walk the flock to the goal. Gives every position, as [frame, unit, (x, y)]."""
    flow = sandbox.flow_field(cost, goal)
    positions = np.add(home, np.random.default_rng(0).uniform(-1, 2, (len(flock), 2)))
    headings, pace, frames = np.zeros_like(positions), min(unit.speed for unit in flock), []
    while np.hypot(*(positions.mean(axis=0) - goal)) > 2 and len(frames) * FRAME < 60:
        x, y = positions.astype(int).T
        headings = sandbox.steer(positions, headings, flow[y, x], settings)
        # Walls are the game's business. The flow never leads into one, so a unit about to hit one follows it.
        ahead_x, ahead_y = (positions + headings * pace * FRAME).astype(int).T
        blocked = ~level.passable[ahead_y, ahead_x]
        headings[blocked] = flow[y, x][blocked]
        positions = positions + headings * pace * FRAME
        frames.append(positions)
    return np.array(frames)


for sew in (1, settings.sew):
    cost = costs(sew)
    route, trail = sandbox.find_route(cost, home, goal), march(cost)
    nearest = np.linalg.norm(trail - tower - 0.5, axis=2).min()
    print(f"SEW {sew:g}: {len(route.cells)} cells in {len(trail) * FRAME:.0f} s, {nearest:.1f} cells from the tower")
