"""Other keyboards, screens, scripts and paths."""

from dataclasses import replace

import numpy as np
import pygame
import pytest

from sandbox.app.kit import fonts, theme
from sandbox.app.shell.keys import chord
from sandbox.app.shell.picker import Picker
from sandbox.app.shell.preferences import Preferences
from sandbox.content import load_roster
from sandbox.content.scenario import Group, Scenario
from sandbox.content.terrain import Terrain

CTRL, SHIFT = pygame.KMOD_LCTRL, pygame.KMOD_LSHIFT
VOLUME_UP = 0x40000080


def named(name):
    """A game whose only unit type has this name, as do the game itself and its file."""
    glest = load_roster("glest")
    roster = replace(glest, units=(replace(glest["archer"], name=name, sprite=""),))
    groups = tuple(Group(str(team), team, (5 + 30 * team, 9), {name: 2}) for team in (0, 1))
    return Scenario(Terrain(np.zeros((20, 40), np.uint8)), roster, name, groups=groups)


@pytest.mark.parametrize(
    ("key", "scancode", "typed", "mod", "meant"),
    [
        ("ы", pygame.KSCAN_S, "ы", 0, "s"),  # Russian
        ("ы", pygame.KSCAN_S, "", CTRL, "ctrl+s"),
        ("a", pygame.KSCAN_Q, "", CTRL, "ctrl+a"),  # AZERTY
        ("-", pygame.KSCAN_6, "-", 0, "-"),
        ("-", pygame.KSCAN_6, "6", SHIFT, "6"),
        ("&", pygame.KSCAN_1, "&", 0, "1"),
        ("1", pygame.KSCAN_1, "+", SHIFT, "+"),  # Swiss
        ("+", pygame.KSCAN_1, "+", 0, "+"),  # Czech
        ("ě", pygame.KSCAN_2, "ě", 0, "2"),
        ("s", pygame.KSCAN_S, "", pygame.KMOD_LGUI, "ctrl+s"),  # A Mac
    ],
)
def test_a_key_means_the_same_on_other_layouts(key, scancode, typed, mod, meant):
    pygame.display.init()
    assert chord(pygame.Event(pygame.KEYDOWN, key=ord(key), scancode=scancode, unicode=typed, mod=mod)) == meant


def test_a_key_with_no_name_does_nothing_and_every_function_key_has_another_way(player):
    p = player(named("archer"))
    p.key("+")
    for key, scancode in ((ord("ö"), pygame.KSCAN_SEMICOLON), (VOLUME_UP, 128), (0, 0)):
        p.post(pygame.KEYDOWN, key=key, scancode=scancode, unicode="", mod=0)
    p.frame()
    assert p.app.session.speed == 2
    scarce = ("Page Up", "Page Down", "Home", "Delete", *(f"F{number}" for number in range(1, 13)))
    assert all(action.also or action.button for action in p.app.actions if action.key.endswith(scarce))


@pytest.mark.parametrize("way_out", ["escape", "return", "Cancel"])
def test_keys_do_not_repeat_after_a_dialog_with_a_text_box(player, way_out):
    p = player(named("archer"))
    p.press("Seed 0")
    p.frame()
    assert pygame.key.get_repeat() != (0, 0)
    p.press(way_out) if way_out.istitle() else p.key(way_out)
    p.frame()
    assert not p.app.dialogs and pygame.key.get_repeat() == (0, 0)


def test_enter_leaves_a_text_field(player):
    p = player(named("archer"))
    p.key("b")
    p.click(next(widget for widget in p.widgets() if hasattr(widget, "typed")).element.rect.center)
    assert p.app.chrome.gui.typing
    p.key("return")
    assert not p.app.chrome.gui.typing


def test_shift_and_wheel_turn_sew_the_same_way_on_a_mac(player):
    p = player(named("archer"))
    p.key("ctrl+a"), p.move(p.at(20, 9)), p.hold("shift")
    before = p.app.session.settings.sew
    p.post(pygame.MOUSEWHEEL, x=-4, y=0)
    p.frame()
    assert p.app.session.settings.sew == 2 * before


@pytest.mark.parametrize("size", [(159, 600), (800, 39), (1, 1)])
def test_a_tiny_window_can_be_made_large_again(player, size):
    p = player(named("archer"))
    for each in (size, (1280, 720)):
        p.app.screen = pygame.display.set_mode(each)
        p.key("f1"), p.key("escape"), p.key("ctrl+a"), p.move((0, 0))
    assert p.app.screen.get_rect().contains(p.control("SEW"))


def test_a_fine_screen_gets_a_larger_window_until_a_size_is_chosen():
    assert [Preferences().size_on(each) for each in ((1024, 600), (1920, 1080), (3840, 2160))] == [
        (1024, 600),
        (1280, 720),
        (2560, 1440),
    ]
    assert Preferences(width=1000).size_on((3840, 2160)) == (1000, 720)


@pytest.mark.parametrize("name", ["\u200b", "弓兵", "رامي السهام"])
def test_any_name_can_be_shown(player, name):
    p = player(named(name))
    p.key("ctrl+a"), p.move(p.at(35, 9)), p.key("e")
    p.app.say(name)
    p.app.dialogs.ask(name, name * 40, {name: None})
    p.frame()
    assert p.control(name).width


@pytest.mark.parametrize("letters", ["弓兵", "あア", "بس"])
def test_letters_that_our_font_lacks_are_not_all_the_same_box(letters):
    pygame.font.init()
    if not pygame.font.match_font(["droidsansfallback", "microsoftyahei", "pingfangsc", "notosanscjksc"]):
        pytest.skip("this system has no font for them")
    assert all(map(fonts.lender_of, letters))
    one, other = (pygame.image.tobytes(theme.text(f"Red {letter}"), "RGBA") for letter in letters)
    assert one != other
    assert theme.text(f"{letters} " * 60, wrap=200).width <= 200 + theme.font().size(" ")[0]


def test_a_quoted_path_is_taken_and_one_in_no_folder_is_asked_for_again(player, tmp_path):
    p, chosen = player(named("archer")), []
    picker = Picker(p.app, "Save", (".toml",), chosen.append, tmp_path / "a.toml")
    picker.show()
    for name in ("Q:/nowhere/b", f'"{tmp_path / "my file"}" '):
        picker.name = name
        p.frame(), p.press("Save")
        if p.app.dialogs:
            assert "There is no folder" in p.words()
            p.press("OK")
    assert chosen == [tmp_path / "my file.toml"]
