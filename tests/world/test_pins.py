import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from numpy._core._multiarray_umath import __cpu_dispatch__

from tests.world import pins

PINNED = json.loads(pins.FILE.read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", pins.GAMES)
def test_games_play_as_pinned(name):
    assert pins.hash_of(name) == PINNED[name], "if the change is meant, run: python -m tests.world.pins"


def test_games_play_the_same_without_the_processors_vector_instructions():
    older = {"NPY_DISABLE_CPU_FEATURES": " ".join(__cpu_dispatch__), "GLIBC_TUNABLES": "glibc.cpu.hwcaps=-AVX2,-FMA"}
    program = "import json; from tests.world import pins; print(json.dumps(pins.hashes()))"
    printed = subprocess.check_output(
        [sys.executable, "-c", program], env=os.environ | older, cwd=Path(__file__).parents[2]
    )
    assert json.loads(printed) == PINNED
