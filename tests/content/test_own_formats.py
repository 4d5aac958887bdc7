import errno
import json
import os
from dataclasses import replace

import numpy as np
import pytest

from sandbox import SandboxError, load_map, load_roster, load_scenario, load_settings
from sandbox.content.scenario_file import save_scenario, scenario_from_toml, scenario_to_data
from sandbox.content.settings_file import save_settings
from sandbox.content.terrain import Tile


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


@pytest.mark.parametrize("path", [r"C:\Users\me\a.txt", r"maps\new.txt", r"maps\pond.txt"])
def test_a_backslash_in_double_quotes_is_named_as_the_cause(tmp_path, path):
    with pytest.raises(SandboxError, match="a backslash starts an escape"):
        scenario_from_toml(f'map = "{path}"', tmp_path)


def test_a_windows_path_in_single_quotes_opens_on_any_system(tmp_path):
    (tmp_path / "maps").mkdir()
    (tmp_path / "maps/new.txt").write_text("..#")
    assert scenario_from_toml(r"map = 'maps\new.txt'", tmp_path).terrain.width == 3


def test_files_of_format_1_still_load(saved):
    scenario = load_scenario(saved / "scenario.toml")
    assert (scenario.title, scenario.seconds, scenario.settings.sew) == ("<b>& the mill", 60, 4)
    assert [(group.team, group.at, group.units) for group in scenario.groups] == [
        (0, (1, 1), {"archer": 3}),
        (1, (10, 4), {"keep": 1}),
    ]
    assert scenario.roster.multiplier("arrow", "leather") == 1.5
    assert scenario.roster.units[0].attacks[0].hits == ("land", "air")
    assert (scenario.terrain.width, scenario.terrain.height, scenario.terrain.starts) == (12, 5, ((1, 1), (10, 4)))
    assert (~scenario.terrain.passable).sum() == 12
    assert set(scenario.terrain.tiles.flat) == set(Tile) - {Tile.MARSH, Tile.BRUSH}


@pytest.mark.parametrize(
    "retype",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", " \t \n"),
        lambda text: "\n" + text.replace("\n", "\n\n"),
        lambda text: text.rstrip(),
        lambda text: text.replace("{ archer", "{ ARCHER").replace("TT", "tt").replace('"leather"', '"Leather"'),
        lambda text: text.replace("hp =", "HP =").replace("[[group]]", "[[Group]]").replace('k = "mill', 'k = "Mill'),
    ],
)
def test_files_as_people_type_them_load_the_same(saved, retype):
    clean = scenario_to_data(load_scenario(saved / "scenario.toml"))
    for path in saved.iterdir():
        path.write_bytes(retype(path.read_text()).encode())
    assert scenario_to_data(load_scenario(saved / "scenario.toml")) == clean


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("scenario.toml", "archer", "archr", "group 'raiders': unknown unit 'archr'; did you mean 'archer'?"),
        ("scenario.toml", "seconds", "secnods", "unknown key 'secnods'; did you mean 'seconds'?"),
        ("scenario.toml", "sew", "sow", "settings: unknown setting 'sow'; did you mean 'sew'?"),
        ("scenario.toml", "team = 1", "team = 8", "group 2: team should be less than 8, not 8"),
        ("scenario.toml", "[1, 1]", "[12, 1]", "at = [12, 1] is outside the map; cells run from [0, 0] to [11, 4]"),
        ("scenario.toml", "[1, 1]", "[1]", "group 1: at should be two numbers"),
        ("scenario.toml", "= 3 }", "= 48 }", "group 'mill': no room for 1 units"),
        ("scenario.toml", "= 3 }", "= -3 }", "units.archer should be greater than or equal to 0"),
        ("scenario.toml", "= 3 }", "= 1000000000 }", "the limit is 100,000"),
        ("scenario.toml", 'map = "map.txt"', "size = [99999, 99999]", "limit of 4096"),
        ("scenario.toml", "map.txt", "mop.txt", "mop.txt: no such file"),
        ("scenario.toml", "roster.toml", "glets", "did you mean 'glest'?"),
        ("scenario.toml", '["mill"]', '["mil"]', "victory: unknown group 'mil'; did you mean 'mill'?"),
        ("scenario.toml", "[[order]]", "[order]", "double brackets, [[order]]"),
        ("scenario.toml", "format = 1", "format = 99\nnovel = 1", "format 99 is newer"),
        ("scenario.toml", "seconds = 60", "seconds = ", "line 5"),
        ("roster.toml", 'armor_type = "leather"', 'armor_type = ""', "armor_type should have at least 1 character"),
        ("roster.toml", "hp = 7.5", "hp = nan", "unit.archer: hp should be a finite number"),
        ("roster.toml", "hp = 7.5", "", "unit.archer: 'hp' is missing"),
        ("roster.toml", "range = 10", "range = -1", "unit.archer: attack 1: range should be greater"),
        ("roster.toml", "leather = 1.5", "lether = 1.5", "'lether', but a unit has 'leather'"),
        ("roster.toml", '"air"', '"sea"', "unknown layer 'sea'"),
        ("roster.toml", "sight = 5", 'sight = 5\nsprite = "keep.png"', "keep.png: no such file"),
        ("roster.toml", "format = 1", "format = 9", "format 9 is newer"),
        ("map.txt", "....TT", "...TT", "line 4 has 11 cells, not 12"),
        ("map.txt", "--", "-?", "line 7, column 10: '?' is no terrain"),
        ("map.txt", "format = 1", "format = 99", "format 99 is newer"),
    ],
)
def test_an_error_names_the_file_the_place_and_the_fix(saved, file, old, new, message):
    edit(saved / file, old, new)
    with pytest.raises(SandboxError) as raised:
        load_scenario(saved / "scenario.toml")
    assert file in str(raised.value)
    assert message in str(raised.value)


def test_text_in_another_encoding_is_refused_with_its_line(saved):
    (saved / "map.txt").write_bytes('format = 1\ntitle = "é"\n..'.encode("latin-1"))
    with pytest.raises(SandboxError, match="line 2 is not UTF-8"):
        load_map(saved / "map.txt")


def test_the_stated_sizes_are_accepted():
    scenario = scenario_from_toml("size = [2048, 2048]\n[[group]]\nteam = 0\nat = [9, 9]\nunits = { archer = 50000 }")
    assert scenario.terrain.passable.sum() == 2048**2


def test_a_saved_scenario_names_its_files_until_they_differ(saved, tmp_path):
    scenario = load_scenario(saved / "scenario.toml")
    save_scenario(scenario, tmp_path / "copy.toml")
    assert load_scenario(tmp_path / "copy.toml").terrain.source == saved / "map.txt"
    flattened = replace(scenario.terrain, tiles=np.zeros((5, 12), np.uint8))
    edit(saved / "roster.toml", "7.5", "9")
    save_scenario(replace(scenario, terrain=flattened), tmp_path / "copy.toml")
    copy = load_scenario(tmp_path / "copy.toml")
    assert copy.terrain.passable.all()
    assert copy.roster.units[0].hp == 7.5


def test_a_full_disk_leaves_the_old_file_whole(saved, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    before = {path: path.read_bytes() for path in saved.iterdir()}
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(SandboxError, match="No space left"):
        save_scenario(replace(load_scenario(saved / "scenario.toml"), title="new"), saved / "scenario.toml")
    assert {path: path.read_bytes() for path in saved.iterdir()} == before


@pytest.mark.parametrize("name", ["map.txt", "roster.toml", "missing/new.toml"])
def test_a_scenario_is_not_saved_over_its_map_or_roster_or_nowhere(saved, name):
    with pytest.raises(SandboxError, match="cannot save"):
        save_scenario(load_scenario(saved / "scenario.toml"), saved / name)
    assert load_scenario(saved / "scenario.toml").roster == load_roster(saved / "roster.toml")


def test_the_map_command_describes_and_converts(cli, saved):
    (saved / "room.map").write_text("type octile\nheight 2\nwidth 3\nmap\n.@t\nGSW")
    facts = json.loads(cli("map", saved / "room.map", "-o", saved / "room.txt", "--json").out)
    assert (facts["width"], facts["height"], facts["blocked"]) == (3, 2, 3)
    assert (saved / "room.txt").read_text() == "format = 2\n.#T\n.%~\n"


@pytest.mark.parametrize("output", ["map.txt", "other.tmx"])
def test_the_map_command_never_overwrites_an_original(cli, saved, output):
    result = cli("map", saved / "map.txt", "-o", saved / output)
    assert (result.code, result.out) == (2, "")
    assert "cannot save" in result.err


def test_everything_that_is_listed_loads(cli):
    listed = json.loads(cli("list", "--json").out)
    assert {"glest", "balanced"} <= set(listed["rosters"])
    described = cli("list")
    assert described.code == 0
    assert all(name in described.out for names in listed.values() for name in names)


def test_a_misspelt_command_gets_a_suggestion(cli):
    result = cli("lst")
    assert result.code == 2
    assert "did you mean 'list'?" in result.err


def test_settings_of_format_1_still_load_and_are_saved_equal(saved):
    settings = load_settings(saved / "settings.toml")
    assert (settings.sew, settings.separation_weight, settings.view_angle) == (16, 4.1, 272)
    save_settings(settings.changed({"flocking": False}), saved / "settings.toml")
    assert load_settings(saved / "settings.toml") == replace(settings, flocking=False)


@pytest.mark.parametrize("name", ["roster.toml", "scenario.toml"])
def test_other_files_are_neither_read_as_settings_nor_replaced_by_them(saved, name):
    with pytest.raises(SandboxError, match=r"one table, \[settings\]"):
        load_settings(saved / name)
    with pytest.raises(SandboxError, match="other than settings"):
        save_settings(load_settings(saved / "settings.toml"), saved / name)


@pytest.mark.parametrize(
    ("sprite", "message"),
    [("archr", "did you mean 'archer'"), ("map.txt", "a whole picture")],
)
def test_a_sprite_that_cannot_be_shown_is_an_error(saved, sprite, message):
    edit(saved / "roster.toml", "[unit.archer]", f"[unit.archer]\nsprite = '{sprite}'")
    with pytest.raises(SandboxError, match=f"unit.archer: .*{message}"):
        load_roster(saved / "roster.toml")


def test_a_roster_that_extends_a_shipped_one_changes_only_what_it_names(tmp_path):
    path, glest = tmp_path / "mine.toml", load_roster("glest")
    path.write_text(
        'Extends = "Glest"\n[damage.arrow]\nleather = 9\n[unit.Archer]\nSpeed = 3\n'
        '[[unit.horseman.attack]]\ntype = "arrow"\ndamage = 1\nrange = 2\nrate = 3\n'
    )
    mine = load_roster(path)
    assert mine["archer"] == replace(glest["archer"], speed=3)
    assert (len(mine["horseman"].attacks), mine["horseman"].damage(), mine["horseman"].reach()) == (1, 1, 2)
    assert [unit.name for unit in mine if unit != glest[unit.name]] == ["archer", "horseman"]
    assert mine.damage == glest.damage | {"arrow": glest.damage["arrow"] | {"leather": 9}}
    edit(path, "Glest", "glets")
    with pytest.raises(SandboxError, match=r"extends: .*did you mean 'glest'"):
        load_roster(path)
