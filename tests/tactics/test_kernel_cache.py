"""Trouble with the cache of compiled kernels only ever costs a compilation."""

import math
import os
import time

import pytest

from sandbox.tactics.compiling import inner, kernel, step
from sandbox.tactics.kernel_cache import cache_folder


def doubled(number):
    return 2 * number


def launch():
    """Use a kernel as a new process would, and say whether its code came from the cache."""
    compiled = kernel(doubled)
    assert compiled(21) == 42
    return bool(compiled.stats.cache_hits)


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("RTS_SANDBOX_CACHE", str(tmp_path / "cache"))


@pytest.mark.parametrize("pattern", ["*.nbi", "*.nbc"])
@pytest.mark.parametrize("kept", [0, 0.5])
def test_an_empty_or_cut_file_is_compiled_again_and_mended(pattern, kept):
    assert not launch()
    [file] = cache_folder().rglob(pattern)
    os.truncate(file, int(kept * file.stat().st_size))
    assert [launch(), launch()] == [False, True]


def test_a_cache_that_cannot_be_written_is_done_without(tmp_path):
    (tmp_path / "cache").write_text("A file is in the folder's way, which stops even an administrator.")
    assert [launch(), launch()] == [False, False]


def test_only_what_has_not_been_used_for_30_days_is_cleared_out():
    for days in (29, 31):
        (folder := cache_folder() / str(days)).mkdir(parents=True)
        os.utime(folder, (time.time() - days * 24 * 3600,) * 2)
    launch()
    assert [(cache_folder() / name).exists() for name in ("29", "31")] == [True, False]


def test_calling_an_inner_function_from_python_is_an_error_and_no_crash():
    with pytest.raises(KeyError, match="Only kernels can call doubled"):
        inner(doubled)(21)


def test_a_kernel_does_not_get_a_steps_trimmed_copy_of_a_function_that_they_share():
    @inner
    def series(scale, number):
        for _ in range(8):  # Unrolled, this is too long to be inlined twice.
            number = math.sin(math.cos(math.atan(math.tanh(math.exp(math.sin(math.cos(number + 1) + 2) + 3) + 4))))
            number = math.cos(math.sin(math.tanh(math.atan(math.exp(math.cos(math.sin(number + 5) + 6) + 7) + 8))))
        return scale * number

    def in_a_step(number):
        return series(2.0, number) + series(2.0, -number)  # Its copy loses the argument that never changes.

    def in_a_kernel(number):
        return series(3.0, number) + series(5.0, -number)

    assert step(in_a_step)(0.5) == pytest.approx(4 * series.py_func(1.0, 0.5))
    assert kernel(in_a_kernel)(0.5) == pytest.approx(8 * series.py_func(1.0, 0.5))
