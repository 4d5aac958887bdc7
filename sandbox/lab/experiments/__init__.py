"""The papers' experiments.

Each module here named like `e1` or `p2` is the experiment of that name, and defines `run(bench: Bench) -> Findings`.
"""

import pkgutil
import re
from collections.abc import Iterable, Sequence
from importlib import import_module

from sandbox.lab.findings import Bench, Findings
from sandbox.tactics.errors import unknown

NAMES = [module.name for module in pkgutil.iter_modules(__path__) if re.fullmatch(r"[ep]\d", module.name)]


def chosen(names: Sequence[str]) -> list[str]:
    """The experiments asked for, in the papers' order; all if none is named."""
    wanted = [name.casefold() for name in names]
    for name in wanted:
        if name not in NAMES:
            raise unknown("experiment", name, NAMES)
    return [name for name in NAMES if name in wanted or not wanted]


def command_for(names: Iterable[str], bench: Bench) -> str:
    """The command line that measures the same again."""
    named = [] if (asked := list(names)) == NAMES else asked
    games = [] if bench.games is None else [f"--games {bench.games}"]
    return " ".join(["sandbox reproduce", *named, *games, f"--seed {bench.seed}"])


def run_experiment(name: str, bench: Bench) -> Findings:
    return import_module(f"{__name__}.{name}").run(bench)
