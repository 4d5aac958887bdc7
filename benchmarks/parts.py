"""The command line of a benchmark that plays games."""

import argparse
from collections.abc import Callable

from sandbox.lab.findings import Bench


def run_parts(description: str, *functions: Callable[[Bench], object]) -> None:
    parts = {function.__name__: function for function in functions}
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", help=f"Any of {', '.join(parts)}; by default all")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--games", type=int, help="In place of each part's own number")
    parser.add_argument("--jobs", type=int)
    given = parser.parse_args()
    if unknown := set(given.parts) - set(parts):
        parser.error(f"there is no part called {unknown.pop()}")
    for name in given.parts or parts:
        parts[name](Bench(given.games, given.seed, given.jobs))
