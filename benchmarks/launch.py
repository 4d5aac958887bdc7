"""How long the window takes to open, and its memory on a huge map: python -m benchmarks.launch [--beside FOLDER]

FOLDER is a checkout of another version, which then takes turns with this one.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.timing import print_row, timed

HERE = Path(__file__).parents[1]
BARE = "import pygame_gui, numpy, numba"
FIRST_FRAME = """
import os, sandbox.app.launch, sandbox.cli
sandbox.app.launch.run = lambda app: (app.frame((), 0), os._exit(0))
sandbox.cli.main([])
"""
ROAMING = "from benchmarks.frames import roam; roam()"
FIRST_ROUNDS, ROUNDS = 3, 9


def python(code: str, checkout: Path, home: Path) -> str:
    """Run in a new process, with all caches under `home`, so that the first run there compiles."""
    folders = dict.fromkeys(("RTS_SANDBOX_CACHE", "XDG_CACHE_HOME"), str(home / "cache"))
    folders |= dict.fromkeys(("XDG_CONFIG_HOME", "XDG_STATE_HOME"), str(home))
    environment = os.environ | folders | {"PYTHONPATH": str(checkout)}
    environment |= dict.fromkeys(("SDL_VIDEODRIVER", "SDL_AUDIODRIVER"), "dummy")
    environment |= {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(home / "bytecode")}
    command = [sys.executable, "-c", code]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, cwd=checkout, env=environment).stdout


def first_launch(run: partial[str]) -> float:
    shutil.rmtree(run.keywords["home"] / "cache", ignore_errors=True)
    return timed(partial(run, FIRST_FRAME))


def main(beside: Path | None = None) -> None:
    with tempfile.TemporaryDirectory() as folder:
        checkouts = [HERE, beside] if beside else [HERE]
        runs = [partial(python, checkout=each, home=Path(folder) / str(index)) for index, each in enumerate(checkouts)]
        for run in runs:  # An installer leaves bytecode, so making it is no part of the first launch.
            run("import sandbox.app.registry, sandbox.cli, scipy.ndimage, scipy.linalg, numba.np.arraymath")
        first = np.median([[first_launch(run) for run in runs] for _ in range(FIRST_ROUNDS)], axis=0)
        launches = [partial(runs[0], BARE), *(partial(run, FIRST_FRAME) for run in runs)]
        bare, *later = np.median([[timed(launch) for launch in launches] for _ in range(ROUNDS)], axis=0)
        peaks = [int(run(ROAMING).split()[-1]) / 1e6 for run in runs]
    print_row("Launch to first frame, beside bare imports", f"{later[0]:.2f} and {bare:.2f} s", later[0] / bare, most=3)
    print_row("Peak memory, roaming a 2048² map, beside 500 MB", f"{peaks[0]:.0f} MB", peaks[0] / 500, most=1)
    if beside:
        detail = f"{first[0]:.1f} and {first[1]:.1f} s"
        print_row("First launch, beside the other version", detail, first[0] / first[1], most=0.75)
        print(f"The other version: later launches {later[1]:.2f} s, peak memory {peaks[1]:.0f} MB")
    else:
        print(f"First launch, with compiling: {first[0]:.1f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--beside", type=Path, metavar="FOLDER")
    main(parser.parse_args().beside)
