"""`Crowd` beside pyrvo: 2,000 agents cross a map at 60 steps a second. python -m benchmarks.crowd [MAP]...

They go in flocks of 200 between two far places, half of them each way. After a while a wall is put across the
shortest way. pyrvo is timed on the same agents at the same moments, with no walls or routes of its own to mind.
"""

import sys
import time

import numpy as np
import pyrvo

import sandbox
from benchmarks.timing import print_row, seconds
from sandbox.tactics.regions import label_regions

AGENTS, FLOCK, SPEED, RADIUS, FRAME = 2000, 200, 2.0, 0.4, 1 / 60
WALL_SECONDS, SAMPLE_SECONDS = 20, 20


def far_apart(passable: np.ndarray) -> list[np.ndarray]:
    """Two cells (x, y) on the largest stretch of ground, each with room about it and far from the other."""
    from scipy.ndimage import distance_transform_edt

    regions = label_regions(passable)
    room = distance_transform_edt(np.pad(regions == np.bincount(regions[passable]).argmax(), 1))[1:-1, 1:-1]
    roomy, ends = np.argwhere(room >= room.max() / 2)[:, ::-1], []
    for _ in range(3):
        walk = sandbox.distance_field(passable, ends[-1] if ends else roomy[0])
        ends.append(roomy[walk[roomy[:, 1], roomy[:, 0]].argmax()])
    return ends[1:]


def walled(passable: np.ndarray, ends: list[np.ndarray]) -> np.ndarray:
    """The map with a block across the middle of the shortest way, or as near to there as leaves another way."""
    cells = sandbox.find_route(passable, *ends).cells
    for x, y in cells[len(cells) // 2 :: 5]:
        changed = passable.copy()
        changed[max(y - 8, 0) : y + 9, max(x - 8, 0) : x + 9] = False
        if sandbox.find_route(changed, *ends).reached:
            return changed
    raise SystemExit("this map has no second way")


def peer_step(crowd: sandbox.Crowd) -> float:
    peer = pyrvo.RVOSimulator()
    peer.set_time_step(FRAME)
    peer.set_agent_defaults(4.0, 10, 2.0, 2.0, RADIUS, SPEED)
    for position, velocity in zip(crowd.positions.tolist(), crowd.velocities.tolist(), strict=True):
        peer.set_agent_pref_velocity(peer.add_agent(position), velocity)
    peer.do_step()
    return seconds(lambda: [peer.do_step() for _ in range(3)]) / 3


def cross(name: str) -> None:
    passable = sandbox.load_map(name).passable
    ends, crowd = far_apart(passable), sandbox.Crowd(passable)
    walks, changed = [sandbox.distance_field(passable, end) for end in ends], walled(passable, ends)
    for walk, goal in zip(walks, ends[::-1], strict=True):
        nearest = np.argsort(walk, axis=None)[: AGENTS // 2]
        ids = crowd.add(np.column_stack(np.unravel_index(nearest, walk.shape)[::-1]) + 0.5, SPEED, RADIUS)
        for flock in ids.reshape(-1, FLOCK):
            crowd.move(flock, goal)
    crowd.step(FRAME)
    limit = 2 * sandbox.find_route(changed, *ends).cost / SPEED + AGENTS / 2
    spent, peers, in_walls = 0.0, [], 0
    for frame in range(1, int(limit / FRAME)):
        started = time.process_time()
        if frame == WALL_SECONDS * 60:
            crowd.set_passable(passable := changed)
        crowd.step(FRAME)
        positions = crowd.positions
        spent += time.process_time() - started
        in_walls += (~passable[tuple(positions.astype(int).T[::-1])]).sum()
        if frame % (SAMPLE_SECONDS * 60) == 1:
            peers.append(peer_step(crowd))
        if frame % 60 == 0 and crowd.arrived.all() and not crowd.velocities.any():
            break
    resting = (crowd.arrived & ~crowd.velocities.any(axis=1)).sum()
    x, y = crowd.positions.astype(int).T
    left = [sandbox.distance_field(passable, end)[y, x] for end in ends[::-1]]
    farthest = max(left[0][: AGENTS // 2].max(), left[1][AGENTS // 2 :].max())
    ours, theirs = spent / frame, float(np.mean(peers))
    detail = f"{ours * 1e3:.2f} and {theirs * 1e3:.1f} ms"
    print_row(f"Crowd, {AGENTS:,} agents at 60 steps a second, beside pyrvo", detail, theirs / ours, 5)
    print(
        f"  {name}: {resting:,} rest at their goal after {frame * FRAME:.0f} s, within a walk of {farthest:.0f} cells"
    )
    print(f"  times that an agent was in a wall: {in_walls}")


def main(*names: str) -> None:
    for name in names or ["river_crossings"]:
        cross(name)


if __name__ == "__main__":
    main(*sys.argv[1:])
