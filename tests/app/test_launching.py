"""Starting, remembering, crashing, and taking a picture."""

import os
import random
import subprocess
import sys

import pygame
import pytest
from PIL import Image, ImageChops
from platformdirs import user_config_path, user_state_path

from sandbox.app import launch
from sandbox.app.features.editor.editor import Editor
from sandbox.app.features.editor.saving import Saving
from sandbox.app.registry import PARTS
from sandbox.app.shell.parts import TABS, in_start_order
from sandbox.app.shell.preferences import Preferences, load_preferences
from sandbox.world.warm_up import warm_up


def test_with_no_display_the_command_says_what_to_do():
    unset = ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER")
    environment = {name: value for name, value in os.environ.items() if name not in unset}
    if sys.platform != "linux":
        pytest.skip("only Linux can be without a display")
    ended = subprocess.run([sys.executable, "-m", "sandbox"], env=environment, capture_output=True, text=True)
    assert ended.returncode == 2
    assert "sandbox shot" in ended.stderr
    assert "Traceback" not in ended.stderr


@pytest.mark.parametrize("command", [(), ("shot", "welcome", "-o", "unwritten.png")])
def test_with_plain_pygame_the_command_says_how_to_repair_it(cli, monkeypatch, command):
    monkeypatch.delattr(pygame, "IS_CE")
    ended = cli(*command)
    assert ended.code == 2
    assert "pip uninstall -y pygame pygame-ce" in ended.err


def test_a_bad_file_ends_the_launch_with_a_message(cli):
    ended = cli("no such file.toml")
    assert ended.code == 2
    assert "no such file" in ended.err


FIRST_ORDER = """
import gc, os, sys, sandbox, sandbox.app.launch, sandbox.cli
from sandbox.world import warm_up

def ready():
    return {each.py_func for each in gc.get_objects() if type(each) is type(warm_up.tick.run_ticks) and each.overloads}

def play(app):
    app.frame((), 0)
    slow = {"scipy.ndimage", "scipy.special", "scipy.stats"} & set(sys.modules)
    app.session.game.order(sandbox.Move(tuple(range(12)), (66, 35)))
    app.session.game.advance(40)
    print(sorted(each.__name__ for each in ready() - before), slow, len(before) > 10, flush=True)
    os._exit(0)

warm_up.warm_up()
before, sandbox.app.launch.run = ready(), play
sandbox.cli.main([])
"""


def test_the_launch_readies_every_kernel_of_a_first_order_and_waits_for_no_part_of_scipy():
    warm_up()
    printed = subprocess.check_output([sys.executable, "-c", FIRST_ORDER], text=True)
    assert printed.splitlines()[-1] == "[] set() True"


def test_size_and_preferences_are_remembered(cli, monkeypatch):
    def use(app):
        app.prefer(text_size=130)
        app.screen = pygame.Surface((1000, 700))

    monkeypatch.setattr(launch, "run", use)
    assert cli().code == 0
    assert (load_preferences().text_size, load_preferences().width, load_preferences().height) == (130, 1000, 700)


@pytest.mark.parametrize(
    ("saved", "expected"),
    [
        (b"format = 1\ntext_size = 115\nhealth_bars = true\n", Preferences(text_size=115, health_bars=True)),
        (b"\xef\xbb\xbftext_size = 115\r\nwidth = -3\r\nfuture = [1]\r\n", Preferences(text_size=115)),
        (b"\xff\x00 = =", Preferences()),
    ],
)
def test_damaged_preferences_never_stop_a_launch(saved, expected):
    (user_config_path("rts-sandbox", ensure_exists=True) / "preferences.toml").write_bytes(saved)
    assert load_preferences() == expected


def test_a_crash_saves_what_it_can_and_says_where(player, monkeypatch, capsys):
    app = player().app
    monkeypatch.setattr(app.parts[0], "update", lambda: 1 / 0)
    monkeypatch.setattr(app.parts[0], "rescue", lambda folder: [][0])
    monkeypatch.setattr(app.parts[1], "rescue", lambda folder: (folder / "work.txt").touch())
    with pytest.raises(SystemExit):
        launch.run(app)
    (folder,) = user_state_path("rts-sandbox").glob("crash-*")
    assert "ZeroDivisionError" in (folder / "error.txt").read_text()
    assert (folder / "work.txt").exists()
    assert str(folder) in capsys.readouterr().err


def test_a_shot_has_the_size_and_overlay_asked_for(cli, tmp_path):
    assert cli("shot", "welcome", "-o", tmp_path / "a.png", "--size", "1000x600", "--at", 1).code == 0
    cli("shot", "welcome", "-o", tmp_path / "b.png", "--size", "1000x600", "--at", 1, "--overlay", "influence")
    plain, heated = (Image.open(tmp_path / name).convert("RGB") for name in ("a.png", "b.png"))
    assert plain.size == (1000, 600)
    assert ImageChops.difference(plain, heated).crop((200, 200, 600, 500)).getbbox()


@pytest.mark.parametrize(
    ("option", "value", "said"),
    [("--overlay", "influnce", "influence"), ("--size", "0x0", "1280x720"), ("--at", "nan", "--at")],
)
def test_a_shot_refuses_bad_options(cli, tmp_path, option, value, said):
    ended = cli("shot", "welcome", "-o", tmp_path / "a.png", option, value)
    assert (ended.code, said in ended.err, list(tmp_path.iterdir())) == (2, True, [])


def test_the_window_loads_nothing_that_only_studies_need():
    slow = {"scipy.stats", "scipy.optimize", "sklearn", "matplotlib"}
    code = f"import sys, sandbox.app.registry; print(*{slow} & set(sys.modules), end='.')"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).splitlines()[-1] == "."


@pytest.mark.parametrize("seed", range(3))
def test_any_order_of_the_registry_launches_and_shows_every_tab(player, seed):
    parts = random.Random(seed).sample(PARTS, len(PARTS)) if seed else PARTS[::-1]
    user = player(parts=parts)
    assert user.app.tabs == list(TABS)
    for tab in TABS:
        user.press(tab)
        assert user.app.tab == tab and not user.app.dialogs


def test_a_part_starts_after_those_that_it_needs_even_if_they_are_not_listed():
    started = in_start_order(PARTS[::-1])
    assert all(started.index(need) < started.index(kind) for kind in started for need in kind.needs)
    assert in_start_order([Saving]) == [Editor, Saving]
