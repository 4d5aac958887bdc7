import shutil
from pathlib import Path

import pytest


@pytest.fixture
def saved(tmp_path):
    """A copy of the format 1 map, roster and scenario, in a folder with an awkward name."""
    return shutil.copytree(Path(__file__).parent / "saved", tmp_path / "mes cartes d'été")
