import itertools
import math

import numpy as np
import pytest
from scipy.sparse import coo_array
from scipy.sparse.csgraph import dijkstra

import sandbox
from sandbox.tactics.search import search


def scipy_costs(cost, start):
    """The cost from `start` to every cell, on a graph built straight from the rule."""
    height, width = cost.shape
    edges = [
        (y * width + x, (y + down) * width + x + across, math.hypot(across, down) * cost[y + down, x + across])
        for y, x in np.argwhere(np.isfinite(cost))
        for across, down in itertools.product((-1, 0, 1), repeat=2)
        if (across or down) and 0 <= x + across < width and 0 <= y + down < height
        if np.isfinite([cost[y + down, x + across], cost[y, x + across], cost[y + down, x]]).all()
    ]
    tails, heads, weights = zip(*edges, strict=True)
    graph = coo_array((weights, (tails, heads)), shape=(cost.size, cost.size)).tocsr()
    return dijkstra(graph, indices=start[1] * width + start[0]).reshape(cost.shape)


COSTS = {
    "the paper's": lambda random, shape: np.exp(random.uniform(-1, 1, shape)),
    "even": lambda random, shape: np.ones(shape),
    "twelve orders of magnitude": lambda random, shape: 10 ** random.uniform(-6, 6, shape),
    "some free": lambda random, shape: random.integers(0, 3, shape).astype(float),
    "tiny": lambda random, shape: 1e-12 * random.uniform(1, 5, shape),
}


@pytest.mark.parametrize("kind", COSTS)
@pytest.mark.parametrize("seed", range(6))
def test_a_route_costs_what_scipy_finds(kind, seed):
    random = np.random.default_rng(seed)
    cost = COSTS[kind](random, tuple(random.integers(8, 30, 2)))
    cost[random.random(cost.shape) < 0.07 * seed] = np.inf
    start = tuple(random.choice(np.argwhere(np.isfinite(cost)))[::-1].tolist())
    truth = scipy_costs(cost, start)
    for goal in map(tuple, random.integers(0, cost.shape[::-1], (12, 2)).tolist()):
        route = sandbox.find_route(cost, start, goal)
        end = route.cells[-1]
        assert route.cells[0] == start
        assert route.reached == np.isfinite(truth[goal[::-1]]) == (end == goal)
        assert route.cost == pytest.approx(truth[end[::-1]], rel=1e-9, abs=0)
        assert math.dist(end, goal) == pytest.approx(np.hypot(*(np.argwhere(truth < np.inf) - goal[::-1]).T).min())
        steps = list(itertools.pairwise(route.cells))
        assert all(math.dist(*step) < 1.5 and cost[step[0][1], step[1][0]] < np.inf for step in steps)
        assert all(cost[step[1][1], step[0][0]] < np.inf for step in steps)
        assert sum(math.dist(one, other) * cost[other[::-1]] for one, other in steps) == pytest.approx(route.cost)


def test_routes_have_the_lengths_that_moving_ai_publishes(shared):
    files = sorted((shared / "maps" / "movingai").glob("*.scen"))
    assert files
    for file in files:
        cost = np.where(sandbox.load_map(file.with_suffix("")).passable, 1.0, np.inf)
        rows = [line.split() for line in file.read_text().splitlines()[1:] if line.strip()]
        for row in rows[:: len(rows) // 25] + rows[-1:]:
            x, y, to_x, to_y = map(int, row[4:8])
            assert sandbox.find_route(cost, (x, y), (to_x, to_y)).cost == pytest.approx(float(row[8]), abs=0.01)


def test_a_map_of_what_is_passable_serves_as_costs():
    assert sandbox.find_route([[True, False, True], [True, True, True]], (0, 0), (2, 0)).cost == 4


def test_one_search_serves_many_starts():
    cost = np.exp(np.random.default_rng(0).uniform(-1, 1, (30, 30)))
    starts = np.array([(0, 29), (5, 3), (12, 12), (29, 29)])
    found = search(cost, np.array([(25, 2)]), starts)
    assert found.remaining[starts[:, 1], starts[:, 0]] == pytest.approx([scipy_costs(cost, s)[2, 25] for s in starts])


def test_a_diagonal_wall_is_solid_and_a_blocked_start_goes_nowhere():
    cost = np.where(np.eye(5)[::-1], np.inf, 1.0)
    assert not sandbox.find_route(cost, (0, 0), (4, 4)).reached
    assert sandbox.find_route(cost, (2, 2), (4, 4)).cells == [(2, 2)]


@pytest.mark.parametrize(
    ("cost", "goal", "words"),
    [
        ([[1, -1], [1, 1]], (1, 1), "zero or more"),
        ([[1, math.nan], [1, 1]], (1, 1), "zero or more"),
        ([[1, 1], [1, 1]], (2, 0), "2x2 grid"),
        ([[1, 1], [1, 1]], (-1, 0), "2x2 grid"),
        ([1, 1], (1, 0), "must be a grid"),
    ],
)
def test_bad_input_is_named(cost, goal, words):
    with pytest.raises(sandbox.SandboxError, match=words):
        sandbox.find_route(cost, (0, 0), goal)
