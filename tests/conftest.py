import os
from pathlib import Path
from types import SimpleNamespace

import pytest

os.environ["SDL_VIDEODRIVER"] = "dummy"
os.environ["SDL_AUDIODRIVER"] = "dummy"
os.environ["OPENBLAS_NUM_THREADS"] = "1"  # As the command does.


@pytest.fixture(scope="session")
def shared():
    """The folder of other people's maps and papers, which is no part of the repository."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not (folder / "maps").is_dir():
        pytest.skip("other people's maps are not in ../shared")
    return folder


@pytest.fixture(autouse=True)
def private_folders(tmp_path_factory, monkeypatch):
    """Keep tests away from the user's preferences and data. The cache stays, as it holds the compiled kernels."""
    home = tmp_path_factory.mktemp("home")
    for kind in ("CONFIG", "DATA", "STATE"):
        monkeypatch.setenv(f"XDG_{kind}_HOME", str(home / kind.lower()))
    monkeypatch.setenv("XDG_PICTURES_DIR", str(home / "pictures"))


@pytest.fixture
def cli(capsys):
    """Run `sandbox ARGUMENTS...` in this process, and give its `code`, `out` and `err`."""
    from sandbox.cli import main

    def run(*arguments):
        with pytest.raises(SystemExit) as stopped:
            main([str(argument) for argument in arguments])
        out, err = capsys.readouterr()
        return SimpleNamespace(code=stopped.value.code or 0, out=out, err=err)

    return run
