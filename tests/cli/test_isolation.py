"""No test can touch the user's own folders, on any system."""

from pathlib import Path

import platformdirs.windows
import pytest
from platformdirs.macos import MacOS
from platformdirs.unix import Unix

from sandbox.tactics.kernel_cache import cache_folder


@pytest.mark.parametrize("system", [Unix, MacOS, platformdirs.windows.Windows])
@pytest.mark.parametrize("kind", ["config", "data", "state", "pictures"])
def test_the_users_folders_are_replaced(system, kind, private_folders, monkeypatch):
    if system is not platformdirs.PlatformDirs:
        if private_folders.drive:
            pytest.skip("the other systems' rules do not take a path with a drive")
        # The rules for Windows want a drive, which no path has here.
        monkeypatch.setattr(platformdirs.windows, "_is_fully_qualified", bool, raising=False)
    assert Path(getattr(system("rts-sandbox"), f"user_{kind}_dir")).is_relative_to(private_folders)


def test_the_compiled_kernels_stay_shared(tmp_path_factory):
    assert not cache_folder().is_relative_to(tmp_path_factory.getbasetemp())
