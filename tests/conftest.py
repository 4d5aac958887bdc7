import os
from pathlib import Path
from types import SimpleNamespace

import pytest
from platformdirs import user_cache_dir

os.environ["SDL_VIDEODRIVER"] = "dummy"
os.environ["SDL_AUDIODRIVER"] = "dummy"
os.environ["OPENBLAS_NUM_THREADS"] = "1"  # As the command does.
# The compiled kernels stay shared. On Windows the cache would otherwise move with the user's other folders.
os.environ.setdefault("RTS_SANDBOX_CACHE", user_cache_dir("rts-sandbox"))

USER_FOLDERS = {
    "XDG_CONFIG_HOME": "config",
    "XDG_DATA_HOME": "data",
    "XDG_STATE_HOME": "state",
    "XDG_PICTURES_DIR": "pictures",
    "WIN_PD_OVERRIDE_APPDATA": "roaming",
    "WIN_PD_OVERRIDE_LOCAL_APPDATA": "local",
    "WIN_PD_OVERRIDE_MYPICTURES": "pictures",
}
"""The variables by which platformdirs is redirected: those of XDG on Linux and macOS, and the others on Windows."""


@pytest.fixture(scope="session")
def shared():
    """The folder of other people's maps and papers, which is no part of the repository."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not (folder / "maps").is_dir():
        pytest.skip("other people's maps are not in ../shared")
    return folder


def _move_home(monkeypatch, home):
    for variable, folder in USER_FOLDERS.items():
        monkeypatch.setenv(variable, str(home / folder))
    return home


@pytest.fixture(scope="session", autouse=True)
def private_folders_for_the_session(tmp_path_factory):
    """Fixtures that several tests share are made before any test has folders of its own."""
    with pytest.MonkeyPatch.context() as monkeypatch:
        yield _move_home(monkeypatch, tmp_path_factory.mktemp("home"))


@pytest.fixture(autouse=True)
def private_folders(tmp_path_factory, monkeypatch):
    """Keep each test, and the processes that it starts, away from the user's preferences, data and pictures."""
    return _move_home(monkeypatch, tmp_path_factory.mktemp("home"))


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
