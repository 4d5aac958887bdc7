import math

import numpy as np
import pytest
from PIL import Image, ImageDraw

import sandbox

SIDE = 128
GAPS = [  # From, to, and width. Each has a twin, half a turn round the map.
    ((27, 27), (35, 35), 4 / math.sqrt(2)),  # The main base's ramp, between the corners of its stepped edges.
    ((40, 47), (40, 57), 7),  # The natural expansion's way out.
    ((88, 24), (88, 34), 3),  # The ramp of a third base.
    ((24, 58), (24, 70), 5),  # A bridge at the side.
    ((52, 58), (52, 70), 4),  # One of the two bridges in the middle.
]


def starcraft_map():
    """Two bases on cliffs, their expansions, a river with four bridges, mineral lines, and rocks."""
    picture = Image.new("1", (SIDE, SIDE))
    draw = ImageDraw.Draw(picture)
    draw.polygon([(3, 4), (30, 2), (36, 10), (35, 22), (22, 35), (8, 33), (2, 20)], 1)
    draw.polygon([(40, 26), (50, 22), (56, 30), (54, 42), (46, 45), (30, 45), (26, 40)], 1)
    draw.ellipse((74, 3, 104, 26), 1)
    draw.polygon([(4, 46), (18, 42), (26, 50), (58, 49), (66, 33), (110, 31), (124, 40), (124, 60), (3, 60)], 1)
    draw.rectangle((27, 46, 57, 48), 0)
    draw.polygon([(4, 50), (60, 50), (60, 60), (3, 60)], 1)
    for start, end, width in GAPS:
        if start[0] == end[0]:
            draw.line([(start[0], start[1] - 3), end], 1, width)
    for y in range(27, 36):
        draw.line([(y - 2, y), (y + 2, y)], 1)
    draw.line([(7, 10), (7, 17)], 0)
    draw.line([(84, 7), (91, 7)], 0, 2)
    for x, y in [(72, 44), (80, 50), (100, 42), (106, 48), (112, 44), (12, 53), (18, 18)]:
        draw.rectangle((x, y, x + 1, y + 2), 0)
    draw.ellipse((88, 44, 94, 49), 0)
    half = np.array(picture)
    return half | half[::-1, ::-1]


@pytest.mark.parametrize("turned", [False, True])
def test_every_ramp_and_bridge_is_found_and_little_else(turned):
    passable = starcraft_map()
    found = sandbox.chokepoints(passable.T if turned else passable)
    wanted = [(np.add(start, end) / 2, width) for start, end, width in GAPS]
    wanted += [(SIDE - 1 - middle, width) for middle, width in wanted]
    for middle, width in wanted:
        [gap] = [gap for gap in found if math.dist(gap.at[::-1] if turned else gap.at, middle) < 6]
        assert gap.width == pytest.approx(width)
    assert len(found) <= len(wanted) + 2


@pytest.mark.parametrize("width", [1, 2, 3, 6])
def test_a_long_passage_is_one_chokepoint_in_its_middle(width):
    passable = np.ones((30, 80), bool)
    passable[:12, 30:51] = passable[12 + width :, 30:51] = False
    [gap] = sandbox.chokepoints(passable)
    assert (gap.at, gap.width) == ((40, 12 + (width - 1) // 2), width)


def test_a_bridge_counts_though_the_river_can_be_walked_round():
    passable = np.ones((100, 60), bool)
    passable[:20, 28:32] = passable[24:60, 28:32] = False
    assert [(gap.at[1], gap.width) for gap in sandbox.chokepoints(passable)] == [(21, 4)]


@pytest.mark.parametrize("gates", [2, 3])
def test_gates_side_by_side_count_though_each_is_a_short_way_round_the_next(gates):
    passable = np.ones((50, 60), bool)
    passable[:, 28:32] = False
    for gate in range(gates):
        passable[15 + 8 * gate : 18 + 8 * gate] = True
    assert sorted(gap.at[1] for gap in sandbox.chokepoints(passable)) == [16, 24, 32][:gates]


def test_open_ground_solid_rock_and_scattered_trees_have_none():
    trees = np.random.default_rng(0).random((60, 60)) > 0.03
    for passable in (np.ones((40, 90), bool), np.zeros((5, 5), bool), [[True]], trees):
        assert sandbox.chokepoints(passable) == []
