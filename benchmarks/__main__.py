"""Every speed and memory figure, each beside its peer, in one run: python -m benchmarks [PART]... [--beside FOLDER]

FOLDER is a checkout of another version, which then takes turns with this one. The peers are in the `peers` dependency
group. The other modules measure how well the tactics work, and each is run by name: python -m benchmarks.movement.
"""

import argparse
import platform
from importlib import import_module
from pathlib import Path

from joblib import cpu_count

PARTS = ("routes", "crowd", "ticks", "strain", "frames", "forecast_frames", "launch")
COMPARED = ("ticks", "frames", "launch")

parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
parser.add_argument("parts", nargs="*", help=f"Any of {', '.join(PARTS)}; by default all")
parser.add_argument("--beside", type=Path, metavar="FOLDER")
given = parser.parse_args()
if unknown := set(given.parts) - set(PARTS):
    parser.error(f"there is no part called {unknown.pop()}")
print(f"Python {platform.python_version()}, {platform.machine()}, {cpu_count()} cores")
for part in given.parts or PARTS:
    import_module(f"benchmarks.{part}").main(*[given.beside.resolve()] if given.beside and part in COMPARED else [])
