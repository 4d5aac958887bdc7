"""Lanes in a kernel, against numpy one float32 at a time."""

import numba
import numpy as np
import pytest

from sandbox.tactics.lanes import LANES, add_to, bits, first_lanes, in_lanes, list_true, load, pick, root, total


def work(numbers, levels, start, end, sums, found):
    count, added = 0, 0.0
    for at in in_lanes(start, end):
        one, other = load(numbers, (0, at)), load(numbers, (1, at))
        chosen = ((one < other) | (load(levels, (at,)) == -2)) & first_lanes(end - at)
        results = pick(chosen, root(one * one + 0.5) / other - 1, 0)
        add_to(sums, (at,), results)
        added += total(results) + bits(chosen)
        count += list_true(found, (count,), chosen, 1 << 40 | at)
    return count, added


@pytest.fixture(scope="module")
def compiled():
    return numba.njit(work)


@pytest.mark.parametrize(("start", "end"), [(0, 0), (3, 4), (5, 13), (2, 11), (0, 200)])
def test_lanes_give_the_bits_of_lone_float32s(compiled, start, end):
    random = np.random.default_rng(end)
    numbers, levels = random.normal(size=(2, 200 + LANES)).astype("f4"), random.integers(-3, 3, 200 + LANES, "i2")
    sums, found = np.ones(200 + LANES, "f4"), np.zeros(200 + LANES, "u8")
    count, added = compiled(numbers, levels, start, end, sums, found)

    (one, other), places = numbers, np.arange(200 + LANES)
    chosen = ((one < other) | (levels == -2)) & (places >= start) & (places < end)
    results = np.where(chosen, np.sqrt(one * one + 0.5) / other - 1, 0)
    assert np.array_equal(sums, 1 + results)
    assert found[:count].tolist() == ((1 << 40) + places[chosen]).tolist()
    assert added == pytest.approx(results.sum(dtype=float) + (2 ** ((places[chosen] - start) % LANES)).sum(), rel=1e-5)


def test_their_python_bodies_agree_with_their_compiled_code(compiled, monkeypatch):
    monkeypatch.setitem(work.__globals__, "in_lanes", getattr(in_lanes, "py_func", in_lanes))
    numbers, levels = np.random.default_rng(0).normal(size=(2, 48)).astype("f4"), np.arange(-4, 44, dtype="i2")
    outputs = [(np.zeros(48, "f4"), np.zeros(48, "u8")) for _ in range(2)]
    plain = work(numbers, levels, 1, 37, *outputs[0])
    monkeypatch.undo()
    assert plain == compiled(numbers, levels, 1, 37, *outputs[1])
    assert np.array_equal(outputs[0][0], outputs[1][0])
    assert np.array_equal(outputs[0][1][: plain[0]], outputs[1][1][: plain[0]])
