"""Timing things side by side."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from statistics import median

import psutil


@contextmanager
def one_core() -> Iterator[None]:
    """Hold this process, and those that it starts, to one core, where the system allows it.

    A virtual machine's cores speed up and slow down apart, so two processes are only comparable on the same one.
    """
    process = psutil.Process()
    if not hasattr(process, "cpu_affinity"):
        yield
        return
    cores = process.cpu_affinity()
    process.cpu_affinity(cores[:1])
    try:
        yield
    finally:
        process.cpu_affinity(cores)


def seconds(work: Callable[[], object]) -> float:
    """Processor time, so that other programs on the machine count for less."""
    started = time.process_time()
    work()
    return time.process_time() - started


def timed(work: Callable[[], object]) -> float:
    """Time on the wall, since a frame that waits for another thread is late all the same."""
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def medians(*works: Callable[[], object], rounds: int = 7) -> list[float]:
    """Each one's median time. They take turns, after one turn each to warm up."""
    times = [[seconds(work) for work in works] for _ in range(rounds + 1)][1:]
    return [median(column) for column in zip(*times, strict=True)]


def print_row(work: str, detail: str, ratio: float, least: float | None = None, most: float | None = None) -> None:
    met = ratio >= least if least is not None else ratio <= most
    bound = f"at least {least:g}x" if least is not None else f"at most {most:g}x"
    print(f"{work:58} {ratio:7.2f}x  {bound:15} {'met' if met else 'MISSED':7} {detail}", flush=True)
