import itertools
import math
import subprocess
import sys

import numpy as np
import pytest
from scipy.sparse import coo_array
from scipy.sparse.csgraph import dijkstra

import sandbox
from sandbox.tactics.jump_points import jump_route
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
    graph = coo_array((weights, np.int32([tails, heads])), shape=(cost.size, cost.size)).tocsr()
    return dijkstra(graph, indices=start[1] * width + start[0]).reshape(cost.shape)


COSTS = {
    "the paper's": lambda random, shape: np.exp(random.uniform(-1, 1, shape)),
    "even": lambda random, shape: np.ones(shape),
    "twelve orders of magnitude": lambda random, shape: 10 ** random.uniform(-6, 6, shape),
    "some free": lambda random, shape: random.integers(0, 3, shape).astype(float),
    "walls that are only dear": lambda random, shape: np.where(random.random(shape) < 0.4, 1e9, 1.0),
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


@pytest.mark.parametrize("seed", range(8))
def test_jump_point_search_finds_a_shortest_route_among_buildings(seed):
    random = np.random.default_rng(seed)
    cost = np.full((30, 44), 2.5)
    for x, y, width, height in random.integers((0, 0, 1, 1), (44, 30, 9, 14), (7 + seed // 2, 4)):
        cost[y : y + height, x : x + width] = np.inf
    start, *goals = random.permutation(np.argwhere(cost < np.inf)[:, ::-1]).tolist()
    truth = scipy_costs(cost, start)
    for x, y in (start, *goals[:200]):
        length, cells = jump_route(cost, *start, x, y)
        assert 2.5 * length == pytest.approx(truth[y, x])
        if length < np.inf:
            (xs, ys), steps = cells.T, np.diff(cells, axis=0)
            assert cells[[0, -1]].tolist() == [start, [x, y]]
            assert np.abs(steps).max(initial=0) <= 1
            assert np.hypot(*steps.T).sum() == pytest.approx(length)
            assert np.isfinite([cost[ys[1:], xs[1:]], cost[ys[1:], xs[:-1]], cost[ys[:-1], xs[1:]]]).all()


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
        ([[1e307, 1e307], [1e307, 1e307]], (1, 1), "at most 1e\\+290"),
        ([[-1, -1], [-1, -1]], (1, 1), "zero or more"),
        ([[1, math.nan], [1, 1]], (1, 1), "zero or more"),
        ([[1, 1], [1, 1]], (2, 0), "2x2 grid"),
        ([[1, 1], [1, 1]], (-1, 0), "2x2 grid"),
        ([1, 1], (1, 0), "must be a grid"),
    ],
)
def test_bad_input_is_named(cost, goal, words):
    with pytest.raises(sandbox.SandboxError, match=words):
        sandbox.find_route(cost, (0, 0), goal)


def rough_ground(seed, shape=(14, 17)):
    random = np.random.default_rng(seed)
    cost = np.where(random.random(shape) < 0.25, np.inf, np.exp(random.uniform(-1, 1, shape)))
    return random, cost, random.permutation(np.argwhere(cost < np.inf)[:, ::-1])


@pytest.mark.parametrize("seed", range(4))
def test_a_short_route_on_a_large_map_is_exact_though_a_far_road_is_cheaper(seed):
    _, cost, cells = rough_ground(seed, (60, 70))
    cost[20 + 2 * seed] = cost[:, 28] = cost[:, 33] = 0.01
    cost[22 + 2 * seed : 45, 30] = np.inf
    cost[30, 29] = 1
    truth = scipy_costs(cost, (29, 30))
    for x, y in [cell for cell in cells.tolist() if math.dist(cell, (29, 30)) < 7 and truth[cell[1], cell[0]] < np.inf]:
        assert sandbox.find_route(cost, (29, 30), (x, y)).cost == pytest.approx(truth[y, x])
        assert sandbox.find_route(cost, (29, 30), [(x, y), (28, 0)]).cost == pytest.approx(truth[[y, 0], [x, 28]].min())


@pytest.mark.parametrize("seed", range(3))
def test_several_goals_lead_to_the_cheapest(seed):
    _, cost, cells = rough_ground(seed)
    goals = cells[:4]
    field, flow = sandbox.distance_field(cost, goals), sandbox.flow_field(cost, goals)
    assert np.isinf(field[np.isinf(cost)]).all()
    for x, y in cells[::9]:
        cheapest = scipy_costs(cost, (x, y))[goals[:, 1], goals[:, 0]].min()
        route = sandbox.find_route(cost, (x, y), goals)
        assert field[y, x] == pytest.approx(cheapest)
        assert (route.cost if route.reached else np.inf) == pytest.approx(cheapest)
        paid = 0.0
        while (step := np.sign(flow[y, x]).astype(int)).any():
            x, y = x + step[0], y + step[1]
            paid += np.hypot(*step) * cost[y, x]
        assert paid == pytest.approx(cheapest if route.reached else 0)


@pytest.mark.parametrize("seed", range(3))
def test_the_nearest_safe_cell_is_the_cheapest_to_reach(seed):
    random, cost, cells = rough_ground(seed)
    zeta = random.uniform(0, 100, cost.shape)
    for start, limit in zip(cells, (-1, 1, 3, 10, 50, 100), strict=False):
        truth = np.where(zeta <= limit, scipy_costs(cost, start), np.inf)
        cell = sandbox.nearest_safe(cost, zeta, start, limit)
        assert cell is None if truth.min() == np.inf else truth[cell[::-1]] == pytest.approx(truth.min())


def test_a_straightened_route_cuts_across_open_ground_but_through_no_wall():
    assert sandbox.find_route(np.ones((30, 50)), (2, 3), (45, 20)).points == [(2.5, 3.5), (45.5, 20.5)]
    for seed in range(20):
        _, cost, cells = rough_ground(seed, (40, 40))
        route = sandbox.find_route(cost < np.inf, cells[0], cells[1])
        assert np.floor(route.points)[[0, -1]].tolist() == [list(route.cells[0]), list(route.cells[-1])]
        assert sum(itertools.starmap(math.dist, itertools.pairwise(route.points))) <= route.cost + 1e-9
        for one, other in itertools.pairwise(route.points):
            x, y = np.linspace(one, other, 1000).astype(int).T
            assert (cost[y, x] < np.inf).all()


def test_a_start_inside_a_building_can_give_way_to_the_nearest_open_cell():
    passable = np.ones((9, 9), bool)
    passable[2:7, 2:7] = False
    route = sandbox.find_route(passable, (5, 4), (8, 4), nearest_open=True)
    assert (route.cells, route.reached) == ([(7, 4), (8, 4)], True)


def test_a_grid_of_zeros_and_ones_is_read_as_costs_with_a_warning():
    pathing = np.array([[1, 0, 1], [1, 1, 1]], np.uint8)
    with pytest.warns(UserWarning, match=r"astype\(bool\)"):
        assert sandbox.find_route(pathing, (0, 0), (2, 0)).cost == 1
    with pytest.warns(UserWarning, match=r"astype\(bool\)"):
        assert sandbox.flow_field(pathing, (2, 0))[0, 0].tolist() == [1, 0]


def test_walls_that_are_only_dear_take_no_more_searching_than_solid_ones():
    walls = np.random.default_rng(0).random((300, 300)) < 0.2
    walls[:3, :3] = walls[-3:, -3:] = False
    dear, solid = (search(np.where(walls, wall, 1.0), [(0, 0)], [(299, 299)]).effort for wall in (1e9, np.inf))
    assert dear < 1.2 * solid


def test_the_queries_load_no_files_engine_or_window():
    program = "import sandbox, sys; sandbox.find_route, sandbox.chokepoints, sandbox.influence_map; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", program], text=True).split())
    assert "sandbox.tactics.search" in loaded
    assert not loaded & {"sandbox.content", "sandbox.world", "pydantic", "pygame", "scipy.ndimage", "sklearn"}
