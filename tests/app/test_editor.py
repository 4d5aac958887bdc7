import csv
import errno
import os
import random

import numpy as np
import pygame
import pytest

from sandbox import load_map, load_scenario
from sandbox.app.features.editor.editor import Editor
from sandbox.app.features.editor.inks import LAYERS
from sandbox.app.features.editor.modes import MODES
from sandbox.app.kit.tiles import Tiles
from sandbox.app.launch import rescue
from sandbox.content.scenario import ScriptedOrder, Victory
from sandbox.content.scenario_file import scenario_from_toml, scenario_to_data
from sandbox.content.terrain import Tile

FIELD = """
title = "Field"
size = [48, 32]
[[group]]
name = "ours"
team = 0
at = [4, 16]
units = { archer = 3 }
[[group]]
name = "theirs"
team = 1
at = [44, 16]
units = { daemon = 1 }
"""


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def editing(player):
    user = player(scenario_from_toml(FIELD))
    user.press("Edit"), user.press("Edit this map")
    return user


def edited(user):
    return user.app.part(Editor).document.scenario


def take_swatch(user, index):
    tiles = next(widget for widget in user.widgets() if isinstance(widget, Tiles))
    user.click(tiles._rect(index, tiles.element.rect.width).move(tiles.element.rect.topleft).center)


def test_a_map_is_drawn_saved_opened_again_and_played_with_the_mouse_alone(player, tmp_path):
    user = player(scenario_from_toml(FIELD))
    for label in ("Open", "New map…", "Create", "Rectangle"):
        user.press(label)
    take_swatch(user, Tile.WATER)
    user.drag(user.at(20, 0), user.at(22, 40))
    user.press("Armies")
    user.click(user.at(8, 30))
    user.press("Red")
    take_swatch(user, edited(user).roster.kind("defense_tower"))
    user.click(user.at(70, 10))
    user.press("Save")
    user.press("Save")
    saved = load_scenario(tmp_path / "New map.toml")
    assert np.argwhere(saved.terrain.tiles == Tile.WATER)[[0, -1]].tolist() == [[0, 20], [40, 22]]
    assert [(group.team, group.at, group.units) for group in saved.groups] == [
        (0, (8, 30), {"archer": 6}),
        (1, (70, 10), {"defense_tower": 1}),
    ]

    user = player(scenario_from_toml(FIELD))
    user.press("Open")
    user.press("New map.toml")
    user.drag(user.at(3, 25), user.at(13, 35))
    user.click(user.at(30, 44))
    user.wait(25)
    assert user.app.session.world.units["x"][:6].min() > 23


def test_the_route_and_the_heatmap_follow_each_stroke(editing):
    preview = editing.app.part(Editor).preview

    def seen():
        editing.frame()
        return preview.session.preview.survey.course((44, 16)).points[:, 1].max(), preview.session.preview.survey.zeta

    assert seen()[0] < 20
    editing.press("Line")
    editing.drag(editing.at(20, 0), editing.at(20, 26))
    assert seen()[0] > 27
    editing.press("Armies"), editing.press("Move")
    editing.drag(editing.at(44, 16), editing.at(44, 2))
    assert seen()[1][2, 44] > seen()[1][16, 44] == 0


def test_playing_and_coming_back_finds_the_edits_and_their_history(editing):
    before = scenario_to_data(edited(editing))
    editing.click(editing.at(20, 5))
    editing.press("Play from here")
    assert (~editing.app.session.terrain.passable).sum() == 9
    editing.wait(1)
    editing.press("Restart")
    editing.key("e")
    editing.press("Undo")
    assert scenario_to_data(edited(editing)) == before
    editing.key("ctrl+y")
    assert edited(editing).terrain.tiles[5, 20] == Tile.WALL


def test_flags_and_groups_are_placed_moved_and_deleted(editing):
    editing.press("Armies"), editing.press("Flag")
    editing.click(editing.at(10, 5))
    editing.press("Move")
    editing.drag(editing.at(10, 5), editing.at(12, 7))
    assert [(flag.team, flag.at) for flag in edited(editing).flags] == [(0, (12, 7))]
    editing.click(editing.at(12, 7), button=3)
    editing.press("Delete")
    editing.click(editing.at(44, 16))
    assert (edited(editing).flags, [group.name for group in edited(editing).groups]) == ((), ["ours"])


@pytest.mark.parametrize("leave", [{"kind": pygame.QUIT}, {"kind": pygame.DROPFILE, "file": "canyon"}])
def test_leaving_with_unsaved_edits_asks_first(editing, leave):
    editing.click(editing.at(20, 5))
    for answer, stays in (("Cancel", True), ("Discard", False)):
        editing.post(**leave)
        editing.frame()
        assert "Field has edits that are not saved" in editing.words()
        editing.press(answer)
        assert (editing.app.running and edited(editing).title == "Field") == stays
        assert not editing.app.dialogs


def test_a_full_disk_loses_neither_the_old_file_nor_the_edit(player, tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    path = tmp_path / "field.toml"
    path.write_text(FIELD)
    user = player(path)
    user.key("e")
    user.click(user.at(20, 5))
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        user.key("ctrl+s")
    assert os.strerror(errno.ENOSPC) in user.words()
    assert (path.read_text(), list(tmp_path.iterdir())) == (FIELD, [path])
    user.press("Cancel")
    user.key("ctrl+s")
    assert load_scenario(path).terrain.tiles[5, 20] == Tile.WALL


def test_saving_an_imported_map_leaves_the_original_alone(player, tmp_path):
    original = "type octile\nheight 16\nwidth 16\nmap\n" + "................\n" * 16
    (tmp_path / "arena.map").write_text(original)
    user = player(tmp_path / "arena.map")
    user.key("e")
    user.click(user.at(8, 3))
    for label in ("Save", "Save", "Map only…", "Save"):
        user.press(label)
    assert (tmp_path / "arena.map").read_text() == original
    assert load_scenario("arena.toml").terrain.tiles[3, 8] == load_map("arena.txt").tiles[3, 8] == Tile.WALL


def test_a_map_with_no_room_for_its_armies_says_so_and_keeps_the_edit(editing):
    editing.press("Fill")
    editing.click(editing.at(20, 5))
    editing.press("Play from here")
    assert "group 'ours': no room for 3 units" in editing.words()
    assert not edited(editing).terrain.passable.any()


def test_a_crash_saves_the_unsaved_edits(editing):
    editing.click(editing.at(20, 5))
    folder = rescue(editing.app).removeprefix("Saved in ").rpartition(": ")[0]
    assert load_scenario(f"{folder}/unsaved edits.toml").terrain.tiles[5, 20] == Tile.WALL


def test_any_run_of_strokes_is_undone_exactly(editing):
    chance, editor = random.Random(0), editing.app.part(Editor)
    before = scenario_to_data(edited(editing))
    for kind in chance.sample(MODES * 3, 3 * len(MODES)):
        editor.mode, editor.palette.layer = editor.modes[kind], chance.choice(list(LAYERS))
        editor.palette.values["tiles"] = chance.choice(list(Tile))
        ends = [editing.at(chance.randrange(48), chance.randrange(32)) for _ in range(2)]
        editing.drag(*ends, button=chance.choice((1, 1, 3)))
    assert scenario_to_data(edited(editing)) != before
    while editor.document.can_undo:
        editing.key("ctrl+z")
    assert scenario_to_data(edited(editing)) == before


def slide(user, label, value):
    slider = next(widget for widget in user.widgets() if getattr(widget, "label", "") == label)
    user.click(slider.element.rect.move(slider.x_of(value, slider.element.rect.width), 26).topleft)


def test_height_speed_and_cover_are_painted_saved_and_erased_each_by_itself(editing, tmp_path):
    editing.press("Rectangle")
    for layer, left in (("Height", 10), ("Speed", 12), ("Cover", 14)):
        editing.press(layer)
        editing.drag(editing.at(left, 2), editing.at(left + 5, 4))
    editing.press("Save"), editing.press("Save")
    saved = load_scenario(tmp_path / "Field.toml")
    assert saved.rules.terrain_effects
    assert saved.terrain.elevation[3, 9:21].tolist() == [0] + [1] * 6 + [0] * 5
    assert saved.terrain.speed[3, 9:21].tolist() == [1] * 3 + [0.5] * 6 + [1] * 3
    assert saved.terrain.cover[3, 9:21].tolist() == [False] * 5 + [True] * 6 + [False]
    editing.drag(editing.at(0, 0), editing.at(30, 9), button=3)
    terrain = edited(editing).terrain
    assert not terrain.cover.any()
    assert (terrain.speed == saved.terrain.speed).all()
    assert (terrain.elevation == saved.terrain.elevation).all()


def test_a_stroke_of_height_goes_one_level_from_the_ground_under_it(editing):
    editing.press("Height")
    for left, right, button in ((10, 16, 1), (14, 20, 1), (19, 24, 3)):
        editing.drag(editing.at(left, 3), editing.at(right, 3), button)
    assert edited(editing).terrain.elevation[3, 8:27].tolist() == [0] + [1] * 4 + [2] * 5 + [0] * 4 + [-1] * 4 + [0]
    editing.press("Set a level")
    editing.drag(editing.at(9, 3), editing.at(25, 3))
    assert (edited(editing).terrain.elevation[3, 8:27] == 1).all()


def test_a_task_is_set_with_the_mouse_and_opens_locked(editing, player, tmp_path):
    editing.press("Armies"), editing.press("Orders")
    for cell in ((44, 16), (30, 3), (4, 16)):
        editing.click(editing.at(*cell))
    editing.press("Passive")
    slide(editing, "Sets off after", 30)
    editing.press("Task"), editing.press("Destroy")
    assert edited(editing).victory == Victory(destroy=("theirs",))
    editing.press("Word them for me"), editing.press("Limit losses"), editing.press("Reach")
    editing.click(editing.at(20, 28))
    slide(editing, "Time limit", 60)
    for label in ("Star for losses", "Star for time", "Locked", "Save", "Save"):
        editing.press(label)
    saved = load_scenario(tmp_path / "Field.toml")
    assert saved.victory == Victory(reach=(20, 28), max_losses=1, star_losses=0, star_seconds=30)
    assert saved.orders == (
        ScriptedOrder(30, "theirs", to=(30, 3)),
        ScriptedOrder(30, "theirs", attack="ours", queue=True),
    )
    assert saved.groups[1].settings == {"stance": "passive"}
    assert saved.hint == "Reach the green ring within 1:00, losing at most 1."
    editing.press("Play from here"), editing.key("e")
    assert editing.app.part(Editor).in_hand, "its author can come back"

    pupil = player(tmp_path / "Field.toml")
    pupil.key("e")
    assert not pupil.app.part(Editor).in_hand
    pupil.key("ctrl+a")
    pupil.click(pupil.at(20, 28))
    pupil.wait(20)
    assert pupil.app.session.game.outcome.stars == 3
    pupil.key("ctrl+r"), pupil.press("Save"), pupil.wait(0)
    (tmp_path / "torn.replay").write_text("{")
    pupil.press("Edit"), pupil.press("Mark replays…"), pupil.type("torn.replay"), pupil.press("Open"), pupil.wait(0)
    assert "Of 2: won 1, damaged 1." in pupil.words()
    pupil.press("Save as CSV…"), pupil.press("Save")
    marks = list(csv.DictReader((tmp_path / "marks.csv").read_text().splitlines()))
    assert [(mark["outcome"], mark["stars"]) for mark in marks] == [("won", "3"), ("damaged", "")]
    pupil.press("Edit an unlocked copy")
    assert pupil.app.part(Editor).document.path is None
    assert not edited(pupil).rules.locked
