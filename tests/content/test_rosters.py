"""Rosters from spreadsheets, rosters that extend others, and changes to single figures."""

import csv
import io
from pathlib import Path

import pytest

from sandbox import SandboxError, load_roster
from sandbox.content import shipped
from sandbox.content.roster_changes import changed_roster
from sandbox.content.roster_file import is_roster_sheet

AOE2 = Path(__file__).parents[3] / "shared/rosters/aoe2.csv"
SHEET = """\
name,hp,speed,sight,armor.melee,tags,flying,attack.type,attack.damage,attack.range,attack.rate,attack.bonus.big
Ogre,1200,0.75,6,2,big slow,,melee,30,1,0.5,
Ogre,,,,,,,rock,12.5,7,0.25,
hawk,40,4.5,9,,,TRUE,melee,3,1,1,8
"""
TABLES = {
    "Ogre": {
        **{"hp": 1200, "speed": 0.75, "sight": 6, "armor": {"melee": 2}, "tags": ["big", "slow"]},
        "attack": [
            {"type": "melee", "damage": 30, "range": 1, "rate": 0.5},
            {"type": "rock", "damage": 12.5, "range": 7, "rate": 0.25},
        ],
    },
    "hawk": {
        **{"hp": 40, "speed": 4.5, "sight": 9, "flying": True},
        "attack": [{"type": "melee", "damage": 3, "range": 1, "rate": 1, "bonus": {"big": 8}}],
    },
}


def written(tmp_path, text, name="units.csv"):
    (tmp_path / name).write_bytes(text.encode())
    return tmp_path / name


def european(delimiter):
    head, *rows = csv.reader(io.StringIO(SHEET))
    text = io.StringIO()
    rows = [[cell.replace(".", ",").replace("1200", "1.200") for cell in row] for row in rows]
    csv.writer(text, delimiter=delimiter).writerows([head, *rows])
    return text.getvalue()


@pytest.mark.parametrize(
    "text",
    [
        SHEET,
        european(";"),
        european("\t"),
        european(","),
        "\ufeffUnits, by name; draft 2\n,,,\n" + SHEET.replace("\n", "\n,,,\n"),
        SHEET.replace("\n", "\r"),
        SHEET.replace("1200", '"1,200"').replace("Ogre,,", ",,"),
        SHEET.replace("Ogre,,,", "ogre,1200,-,").replace("name,hp", " Name , HP "),
        SHEET.replace("armor.melee", '"armor.\nmelee"').replace("big slow", '"big\nslow"'),
    ],
    ids=["plain", "semicolons", "tabs", "quoted", "title", "cr", "merged", "repeats", "wrapped"],
)
def test_a_spreadsheet_gives_the_units_of_its_tables_however_it_was_saved(tmp_path, text):
    roster = load_roster(written(tmp_path, text))
    assert (roster.units, roster.notices) == (load_roster({"unit": TABLES}).units, ())
    assert is_roster_sheet(roster.source)


def test_what_a_spreadsheet_has_besides_units_is_left_out_with_a_notice(tmp_path):
    text = "name,hp,speed,sight,Notes,least_damage\nInfantry\nman,5,1,3,too weak?,2\nTotal,5,1,3\n"
    roster = load_roster(written(tmp_path, text))
    assert (roster.names, roster.least_damage) == (["man"], 2)
    assert [notice[:18] for notice in roster.notices] == [
        "The column 'notes'",
        "Line 2 is not a un",
        "Line 4 is not a un",
    ]
    assert not is_roster_sheet(written(tmp_path, "game,seed,state_hash,name\n1,0,0,odd\n"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name;hp;speed;sight\nman;1.200;1;3", "line 2: hp: '1.200' may be 1.2 or 1200"),
        (SHEET.replace("name", "unit"), "no line has a column named 'name'"),
        (SHEET.splitlines()[0], "add a row for each"),
        (SHEET.replace("4.5", "fast"), "line 4: speed: should be a number"),
        (SHEET.replace("4.5", "4,5"), "line 4"),
        (SHEET.replace("Ogre,,", "Ogre,90,"), "line 3: hp is 90, but 1200"),
        (SHEET.replace("hawk", ""), "line 4: this row has figures but no name"),
        (SHEET.replace("armor.", "armour."), "did you mean 'armor.melee'"),
        (SHEET.replace("attack.range", "range"), "did you mean 'attack.range'"),
        (SHEET.replace("bonus.big", "bonus.bigg"), "the tag 'bigg', but a unit has 'big'"),
        (SHEET.replace("armor.melee", "armor.mellee"), "'mellee', but a unit has 'melee'"),
        (SHEET.replace("TRUE,melee", "TRUE,melee."), "type 'melee.'; spell it 'melee'"),
        (SHEET.replace("4.5", "500"), "speed is in cells a second, and should be at most 60"),
        ("", "no line has a column named 'name'"),
    ],
    ids=lambda value: value[-12:],
)
def test_a_doubtful_spreadsheet_is_refused_with_its_cause(tmp_path, text, message):
    with pytest.raises(SandboxError, match=message):
        load_roster(written(tmp_path, text))


@pytest.mark.skipif(not AOE2.exists(), reason="../shared is absent")
def test_another_games_spreadsheet_opens():
    roster = load_roster(AOE2)
    pike, knight = roster["pikeman"].attacks[0], roster["knight"]
    assert (len(roster.units), roster.notices) == (12, ())
    assert pike.damage - knight.armor_against(pike.type) + pike.bonus_against(knight) == 24
    assert roster["mangonel"].attacks[0].min_range == 3


def test_a_roster_extends_a_file_beside_it_but_not_itself(tmp_path):
    (tmp_path / "base").mkdir()
    written(tmp_path, SHEET, "base/units.csv")
    text = "extends = 'base/units.csv'\nleast_damage = 1\n[unit.ogre]\narmor.rock = 5"
    roster = load_roster(written(tmp_path, text, "mine.toml"))
    assert (roster.names, roster.least_damage) == (["Ogre", "hawk"], 1)
    assert dict(roster["ogre"].armor) == {"melee": 2, "rock": 5}
    written(tmp_path, "extends = 'b.toml'", "a.toml")
    with pytest.raises(SandboxError, match="cannot extend itself"):
        load_roster(written(tmp_path, "extends = 'a.toml'", "b.toml"))


def test_a_radius_that_is_held_gets_a_notice():
    roster = load_roster({"extends": "glest", "unit": {"archer": {"radius": 2}, "defense_tower": {"radius": 2}}})
    assert (roster["archer"].radius, roster["defense_tower"].radius) == (0.5, 2)
    assert roster.notices == ("The radius of archer is held to 0.5, to fit through a gap of one cell",)
    assert not any(load_roster(name).notices for name in shipped.names("roster"))


def test_single_figures_are_changed_by_their_dotted_keys():
    before = load_roster({"unit": TABLES | {"mk.2": {"hp": 1, "speed": 1, "sight": 1, "armor": 3}}})
    changes = {"hp": "80", "attack.rate": 2, "attack.2.bonus.big": "4", "flying": "true"}
    after = changed_roster(before, {f"unit.OGRE.{key}": each for key, each in changes.items()})
    ogre = after["ogre"]
    assert (ogre.hp, ogre.flying, after.units[1:]) == (80, True, before.units[1:])
    assert [(attack.rate, attack.bonus_against(ogre)) for attack in ogre.attacks] == [(2, 0), (2, 4)]
    assert dict(changed_roster(before, {"unit.mk.2.armor.rock": 9})["mk.2"].armor) == {"melee": 3, "rock": 9}


@pytest.mark.parametrize(
    ("key", "message"),
    [
        ("unit.troll.hp", "unknown unit 'troll'"),
        ("unit.ogre.sped", "did you mean 'speed'"),
        ("unit.ogre.attack.3.damage", "no such attack"),
        ("unit.ogre.armor.fire", "unknown attack type"),
        ("unit.ogre.hp", "greater than 0"),
        ("unit.ogre", "write unit.NAME.KEY"),
    ],
)
def test_a_wrong_change_is_refused(key, message):
    with pytest.raises(SandboxError, match=message):
        changed_roster(load_roster({"unit": TABLES}), {key: -1})
