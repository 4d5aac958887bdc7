"""Maps saved with `np.save`: one grid of open cells, or a stack of the grids that `make_map` takes."""

from pathlib import Path
from tokenize import TokenError

import numpy as np

from sandbox.content.terrain import Terrain, check_size, make_map
from sandbox.tactics.errors import SandboxError

_LAYERS = ("passable", "speed", "elevation", "cover")


def read(path: Path) -> Terrain:
    try:
        # Mapping the file unpickles nothing, and makes no room for a size that its header only claims.
        stored = np.lib.format.open_memmap(path, "r")
    except (ValueError, TypeError, OverflowError, SyntaxError, TokenError) as error:
        raise SandboxError(f"this is not a whole array of numbers ({error!s:.80}); write it with np.save") from None
    if stored.dtype.kind not in "biuf":
        raise SandboxError(f"the array should hold numbers or true and false, not {stored.dtype}")
    if stored.ndim != 2 and not (stored.ndim == 3 and 1 <= len(stored) <= len(_LAYERS)):
        raise SandboxError(
            f"the array has shape {stored.shape}; save one grid [y, x], or np.stack([{', '.join(_LAYERS)}])"
        )
    check_size(stored.shape[-1], stored.shape[-2])
    passable, *layers = np.array(stored, ndmin=3)
    if not (np.isfinite(passable).all() and np.isin(passable, (0, 1 if passable.all() else passable.max())).all()):
        raise SandboxError("open cells should all have one value and blocked ones 0; save, say, `grid > 0`")
    return make_map(passable != 0, *layers)
