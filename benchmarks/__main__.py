"""Every speed and memory figure, each beside its peer, in one run: python -m benchmarks [PART]...

The peers are in the `peers` dependency group. `movement`, `counters`, `suitability` and `forecasts` measure how well
the tactics work, and each is run by its own name: python -m benchmarks.movement.
"""

import argparse
import platform
from importlib import import_module

from joblib import cpu_count

PARTS = ("routes", "crowd", "ticks", "strain", "frames", "forecast_frames")

parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
parser.add_argument("parts", nargs="*", help=f"Any of {', '.join(PARTS)}; by default all")
parts = parser.parse_args().parts or PARTS
if unknown := set(parts) - set(PARTS):
    parser.error(f"there is no part called {unknown.pop()}")
print(f"Python {platform.python_version()}, {platform.machine()}, {cpu_count()} cores")
for part in parts:
    import_module(f"benchmarks.{part}").main()
