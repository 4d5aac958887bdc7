"""Every screen, from a projector with large text to 4K."""

from itertools import combinations

import pytest

from docs.rebuild import DOCS, with_keys
from sandbox.app.kit import theme
from sandbox.app.kit.controls import Slider, Switch
from sandbox.app.kit.widgets import Button, Entry, now


def screens(p):
    """Opens each in turn, with units of both sides selected so that the panels are full."""
    p.key("ctrl+a")
    p.app.session.select_enemies(p.app.session.world.living(1))
    p.frame()
    for tab in p.app.tabs:
        p.app.show_tab(tab)
        p.frame()
        yield tab
    for button in ("Seed 0", "Save", "Options", "Notes", "Help", "Open"):
        p.press(button)
        yield button
        p.key("escape")
    p.key("e")
    yield "the editor"


def faults(app):
    panes = [pane for pane in app.dialogs.panes or app.chrome.panes if pane.rect.height]
    yield from (
        f"a pane at {pane.rect} leaves the window" for pane in panes if not app.screen.get_rect().contains(pane.rect)
    )
    for pane in panes:
        for one, other in combinations(pane.widgets(), 2):
            if one.element.rect.colliderect(other.element.rect):
                yield f"{one} overlaps {other}"
        for widget in pane.widgets():
            rect, label = widget.element.rect, now(getattr(widget, "label", ""))
            if rect.left < pane.rect.left or rect.right > pane.rect.right:
                yield f"{label or widget} sticks out"
            if isinstance(widget, Button | Switch | Slider | Entry) and not now(widget.tip):
                yield f"{label or widget} has no tooltip"
            if isinstance(widget, Button) and widget.element.text != label:
                yield f"{label} is cut to {widget.element.text}"
            if isinstance(widget, Switch) and theme.font().size(label)[0] + theme.px(35) > rect.width:
                yield f"{label} is cut"


@pytest.mark.parametrize(("size", "text_size"), [((1280, 720), 100), ((1280, 720), 150), ((3840, 2160), 85)])
def test_nothing_is_clipped_or_overlaps_and_every_control_has_a_tooltip(player, monkeypatch, size, text_size):
    monkeypatch.setattr("sandbox.app.shell.window.App._draw", lambda app: None)
    monkeypatch.setattr("sandbox.app.features.files.gallery.Gallery._prepare", lambda gallery, job: None)
    p = player(size=size, text_size=text_size)
    assert [(screen, fault) for screen in screens(p) for fault in faults(p.app)] == []


def test_a_newcomer_sees_the_main_controls_without_scrolling(player):
    p = player()
    p.key("ctrl+a")
    p.app.session.select_enemies(p.app.session.world.group("camp"))
    p.wait(0.5)
    for label in ("SEW", "Defensive", "Battle", "Influence", "Steering", "Place group", "Take up positions"):
        p.control(label)
    assert p.app.chrome.panel.scroll == 0


def test_no_key_has_two_meanings_and_the_manual_lists_them_all(player):
    app = player().app
    keys = [chord for action in app.actions if action.run for chord in action.chords]
    assert len(keys) == len(set(keys))
    page = (DOCS / "controls.md").read_text(encoding="utf-8")
    assert page == with_keys(page, app), "run `python -m docs.rebuild`"
