import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
from scipy.spatial.distance import pdist

import sandbox

EXAMPLE = Path(__file__).parents[1] / "examples" / "own_game.py"


def test_the_example_counters_knights_with_pikes_and_walks_round_the_tower(monkeypatch):
    monkeypatch.setattr("sandbox.world.world.World.__init__", None)  # so that making a world fails
    game = runpy.run_path(EXAMPLE)
    assert game["proposal"].group == {"pikeman": 6}
    for sew, safe in ((1, False), (game["settings"].sew, True)):
        trail = game["march"](game["costs"](sew))
        x, y = trail.astype(int).T
        assert game["level"].passable[y, x].all()
        assert np.linalg.norm(trail[-1] - game["goal"], axis=1).max() < 6
        assert (np.linalg.norm(trail - game["tower"] - 0.5, axis=2).min() > 7) == safe
        assert np.median([pdist(frame).min() for frame in trail]) > 0.3


def test_the_example_is_short_and_loads_no_pygame():
    assert len(EXAMPLE.read_text().splitlines()) < 80
    program = f"import runpy, sys; runpy.run_path({str(EXAMPLE)!r}); print(*sys.modules)"
    output = subprocess.check_output([sys.executable, "-c", program], cwd=EXAMPLE.parents[1], text=True)
    assert {"pygame", "sandbox.tactics"} & set(output.split()) == {"sandbox.tactics"}


def test_following_a_flow_field_costs_what_the_cheapest_route_does():
    generator = np.random.default_rng(0)
    cost = np.where(generator.random((14, 17)) < 0.3, np.inf, generator.uniform(0.4, 2.7, (14, 17)))
    cost[7, 8] = 1
    flow = sandbox.flow_field(cost, (8, 7))
    for y, x in np.ndindex(cost.shape):
        route, paid = sandbox.find_route(cost, (x, y), (8, 7)), 0.0
        while (step := np.sign(flow[y, x]).astype(int)).any():
            x, y = x + step[0], y + step[1]
            paid += np.hypot(*step) * cost[y, x]
        assert np.isclose(paid, route.cost if route.reached else 0)
