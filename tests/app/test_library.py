import shutil
from pathlib import Path

import pygame
import pytest
from PIL import Image

from sandbox import load_scenario, load_settings
from sandbox.app.features.editor.editor import Editor
from sandbox.app.kit.controls import Picture
from sandbox.app.shell.recent import recent_files
from sandbox.content import shipped


@pytest.fixture
def files(tmp_path, monkeypatch):
    """The example's Tiled level, roster and settings, in the folder where the program was started."""
    folder = shutil.copytree(Path(__file__).parents[2] / "examples" / "own_game", tmp_path / "mon été")
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def user(player, files):
    return player(files / "level.tmx")


def drop(user, path):
    user.post(pygame.DROPFILE, file=str(path))
    user.wait(0)


def rewrite(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def picture(user):
    return next(widget for widget in user.widgets() if isinstance(widget, Picture)).element.rect


def test_the_gallery_has_a_card_for_every_shipped_scenario_and_opens_it(user):
    user.press("Open")
    cards = {widget.path.stem: widget for widget in user.widgets() if hasattr(widget, "path")}
    assert sorted(cards) == shipped.names("scenario")
    assert all(card.tip_at((0, 0)) for card in cards.values())
    user.click(cards["canyon"].element.rect.center)
    assert (user.app.session.title, bool(user.app.dialogs)) == ("The canyon", False)


def test_the_picker_enters_folders_and_opens_a_file_which_becomes_recent(user, files):
    (files / "a folder").mkdir()
    (files / "a folder" / "pond.TXT").write_text('title = "<b>&"\n' + "..........\n" * 10)
    user.press("Open")
    user.press("Open a file…")
    for _ in range(3):
        user.click(picture(user).move(30, 10).topleft)
        user.wait(0.5)
    assert user.app.session.title == "<b>&"
    assert recent_files() == [files / "a folder" / "pond.TXT", files / "level.tmx"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.toml", "size = [9, 9]\n[[group]]\nteam = 0\nat = [1, 1]\nunits = { archr = 1 }", "did you mean 'archer'?"),
        ("a.toml", "[unit.a]\nhp = nan\nspeed = 1\nsight = 1\narmor_type = 'x'", "unit.a: hp"),
        ("a.toml", "[settings]\nsev = 3", "did you mean 'sew'?"),
        ("a.toml", "[settings", "not valid TOML"),
        ("a.txt", "...\n..\n...", "line 2"),
    ],
)
def test_a_bad_file_gets_a_dialog_and_the_game_is_untouched(user, files, name, content, message):
    game, state = user.app.session.game, user.app.session.world.state_hash()
    (files / name).write_text(content)
    drop(user, files / name)
    assert name in user.words()
    assert message in user.words()
    assert (user.app.session.game, user.app.session.world.state_hash()) == (game, state)


def test_a_tiled_map_is_drawn_with_its_tileset_or_else_with_our_art(player, files):
    def colour():
        user = player(files / "level.tmx")
        return user.app.view.ground.picture.get_at(pygame.Vector2(user.at(12, 21)) - user.app.view.rect.topleft)[:3]

    Image.new("RGB", (96, 16), (200, 10, 150)).save(files / "tiles.png")
    assert colour() == pytest.approx((200, 10, 150), abs=4)
    (files / "tiles.png").unlink()
    red, green, blue = colour()
    assert green > red > blue


def test_walls_are_chosen_by_layer_or_by_clicking_a_tile(user):
    assert "property:collides" in user.app.hud.notice[0]
    user.app.show_tab("Edit")
    user.frame()
    for label in ("Choose walls…", "property:collides", "layer:Trees", "Use these walls"):
        user.press(label)
    terrain = user.app.session.terrain
    assert (terrain.blocked_rule, terrain.passable[14, 20], terrain.passable[15, 13]) == ("layer:Trees", True, False)
    user.press("Choose walls…")
    user.click(picture(user).move(-18, 0).center)
    user.press("Use these walls")
    assert (user.app.session.terrain.blocked_rule, user.app.session.terrain.passable[14, 20]) == (
        "layer:Trees+tiles:4",
        False,
    )


def test_a_dropped_roster_turns_objects_into_units_and_one_key_reloads_it_with_its_sprites(user, files):
    def knight():
        position = pygame.Vector2(user.at(5, 12))
        return user.app.session.world.roster["knight"].hp, user.app.screen.get_at(position - (0, 6))[:3]

    rewrite(files / "units.toml", '"horseman"', '"knight.png"')
    Image.new("RGB", (8, 8), (250, 250, 0)).save(files / "knight.png")
    drop(user, files / "units.toml")
    assert user.app.session.world.survivors() == {0: 16, 1: 5}
    assert knight() == (70, pytest.approx((250, 250, 0), abs=8))
    rewrite(files / "units.toml", "hp = 70", "hp = 75")
    rewrite(files / "level.tmx", 'value="4"', 'value="5"')
    Image.new("RGB", (8, 8), (0, 250, 250)).save(files / "knight.png")
    user.key("f5")
    assert user.app.session.world.survivors() == {0: 17, 1: 6}
    assert knight() == (75, pytest.approx((0, 250, 250), abs=8))


def test_a_roster_that_does_not_fit_a_scenario_is_not_saved_over_it(player, files):
    shutil.copy(shipped.paths("scenario")["canyon"], files / "mine.toml")
    user = player(files / "mine.toml")
    drop(user, files / "units.toml")
    assert user.app.session.world.roster.name == "units"
    assert user.app.part(Editor).document.path is None


def test_tuned_settings_are_saved_loaded_and_kept_in_the_scenario(user, files):
    drop(user, files / "units.toml")
    user.app.session.select(user.app.session.world.group("knight object 1"))
    user.press("Flock")
    user.click(user.control("Cohesion").move(-1, 8).midright)
    user.press("To a file…")
    user.press("Save")
    assert load_settings("settings 2.toml").cohesion_weight == 10
    user.press("Restart")
    assert user.app.session.settings.cohesion_weight != 10
    user.app.session.select(user.app.session.world.group("knight object 1"))
    drop(user, files / "settings 2.toml")
    user.press("In the scenario")
    user.key("ctrl+s")
    user.press("Save")
    groups = load_scenario("Two bridges.toml").groups
    assert [group.name for group in groups if group.settings.get("cohesion_weight") == 10] == ["knight object 1"]


def test_a_large_bare_map_opens_on_its_armies(player, files):
    Image.new("L", (600, 600), 255).save(files / "plain.png")
    user = player(files / "plain.png")
    assert user.app.view.camera.zoom > 3
    assert all(user.app.view.rect.collidepoint(user.at(*group.at)) for group in user.app.session.scenario.groups)
