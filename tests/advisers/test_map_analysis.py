import numpy as np
import pytest

import sandbox
from sandbox.advisers.map_analysis import symmetry_of, walks_between

NOISE = np.random.default_rng(0).random((40, 40)) > 0.1


@pytest.mark.parametrize(
    ("passable", "words"),
    [
        (np.hstack([NOISE, NOISE[:, ::-1]]), "symmetric left to right"),
        (np.vstack([NOISE[:1], NOISE, NOISE[::-1]]), "symmetric top to bottom"),
        (NOISE & NOISE[::-1, ::-1], "symmetric by a half turn"),
        (NOISE & NOISE.T, "symmetric about the falling diagonal"),
        (NOISE & NOISE[::-1, ::-1].T, "symmetric about the rising diagonal"),
        (NOISE, "not symmetric"),
    ],
)
def test_each_symmetry_is_named(passable, words):
    assert symmetry_of(sandbox.make_map(passable)).words == words


def test_a_hill_on_one_side_spoils_the_symmetry():
    passable, elevation = np.hstack([NOISE, NOISE[:, ::-1]]), np.zeros((40, 80), int)
    elevation[5:8, 5:8] = 1
    symmetry = symmetry_of(sandbox.make_map(passable, elevation=elevation))
    assert not symmetry.symmetric and symmetry.words.endswith("% symmetric left to right")


def test_walks_go_round_walls_and_say_when_there_is_no_way():
    passable = np.ones((5, 7), bool)
    passable[:4, 1] = passable[:, 4] = False
    walks = walks_between(sandbox.make_map(passable), [(0, 0), (2, 0), (6, 0)])
    assert [(walk.one, walk.other, walk.reached) for walk in walks] == [(0, 1, True), (0, 2, False), (1, 2, False)]
    assert walks[0].length == 10
