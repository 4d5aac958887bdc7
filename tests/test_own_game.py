import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np

import sandbox

EXAMPLE = Path(__file__).parents[1] / "examples" / "own_game.py"


def test_the_examples_caravan_loses_few_when_cautious():
    example, lost = runpy.run_path(EXAMPLE), {}
    for name in ("bold", "cautious"):
        game = example["Caravan"](cautious=name == "cautious")
        for _ in range(1200):
            game.update(0.1)
        assert not len(game.crowd.ids)
        lost[name] = example["CARAVAN"] - game.saved
    assert lost["cautious"] <= 2 < 20 < lost["bold"]


def test_the_example_draws_its_frames_until_it_is_closed():
    program = f"""
import runpy, pygame
frames = []
def flip():
    frames.append(pygame.surfarray.array3d(pygame.display.get_surface()))
    pygame.event.post(pygame.Event(pygame.QUIT if len(frames) > 9 else pygame.KEYDOWN, key=pygame.K_c))
pygame.display.flip = flip
runpy.run_path({str(EXAMPLE)!r}, run_name="__main__")
print(len(frames), (frames[1] != frames[-1]).any())
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True).split()[-2:] == ["10", "True"]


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
