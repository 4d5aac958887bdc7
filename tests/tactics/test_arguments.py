from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

from sandbox import SandboxError
from sandbox.tactics import arguments as check


@pytest.mark.parametrize(
    ("call", "given", "more", "expected"),
    [
        (check.whole, np.int64(3), (), 3),
        (check.whole, np.float32(20), (), 20),
        (check.whole, np.array(7, "u1"), (), 7),
        (check.number, Fraction(1, 4), (), 0.25),
        (check.switch, np.True_, (), True),
        (check.choice, "LINEAR", (["linear"],), "linear"),
        (check.path, "a b", (), Path("a b")),
        (check.counts, {"archer": np.int16(5)}, (), {"archer": 5}),
        (check.several, "48", (), ["48"]),
        (check.several, np.arange(2), (), [0, 1]),
        (check.cell, np.array([3.9, 0.0]), ((1, 4),), (3, 0)),
    ],
)
def test_values_become_pythons_own(call, given, more, expected):
    assert repr(call("it", given, *more)) == repr(expected)


@pytest.mark.parametrize(
    ("call", "given", "more", "expected"),
    [
        (check.ids, np.array([False, False, True]), (3,), [2]),
        (check.ids, {4, 1}, (), [1, 4]),
        (check.ids, (each for each in (2, 0)), (), [2, 0]),
        (check.ids, [], (), []),
        (check.points, (1, 2), (2,), [[1, 2], [1, 2]]),
        (check.points, [], (), []),
        (check.cells, np.array([[0, 0, 1], [0, 0, 0]], bool), ((2, 3),), [[2, 0]]),
        (check.amounts, 2, (3,), [2, 2, 2]),
        (check.mask, [[0, 1]], (), [[False, True]]),
    ],
)
def test_arrays_are_converted(call, given, more, expected):
    assert call("it", given, *more).tolist() == expected


@pytest.mark.parametrize(
    ("call", "given", "more"),
    [
        *((check.whole, each, (0,)) for each in (2.5, "3", True, None, -1, np.nan, np.inf, 10**400, [1])),
        *((check.number, each, ()) for each in ("1", np.nan, np.inf, 10**400, 1j)),
        *((check.cell, each, ((4, 4),)) for each in ("ab", (4, 0), (-0.5, 0), (1, np.nan), (1, 2, 3), 1, {1, 2})),
        *((check.points, each, ()) for each in (np.zeros((2, 3)), [(1, 2), (3,)], [(1, np.nan)], [(1e300, 0)], None)),
        *((check.ids, each, (3,)) for each in ([3], [-1], [0.5], [[0]], [True, False], True, "0")),
        *((check.mask, each, ()) for each in ([[0, 2]], [1, 0], [[]], [[np.nan]], np.ma.masked_all((2, 2)))),
        (check.amounts, [1, 2], (3,)),
        (check.mapping, {1: 2}, ()),
        (check.text, b"a", ()),
    ],
    ids=lambda _: "",
)
def test_a_refusal_names_the_argument(call, given, more):
    with pytest.raises(SandboxError, match=r"^the_argument "):
        call("the_argument", given, *more)
