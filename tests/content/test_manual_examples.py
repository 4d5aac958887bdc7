"""The files and colours that docs/files.md shows are read as it says."""

import re
from pathlib import Path

import pytest
from PIL import Image

from sandbox import load_map, load_roster, load_scenario, load_settings
from sandbox.content.formats.text import CHARACTERS
from sandbox.content.settings_file import toml_kind
from sandbox.content.terrain import Tile

PAGE = (Path(__file__).parents[2] / "docs/files.md").read_text(encoding="utf-8")
READERS = {"text": load_map, "csv": load_roster, "roster": load_roster, "scenario": load_scenario}
READERS |= {"settings": load_settings}


@pytest.mark.parametrize(("kind", "text"), re.findall(r"```(toml|text|csv)\n(.*?)```", PAGE, re.S), ids=lambda v: v[:4])
def test_each_example_opens_without_a_notice(tmp_path, kind, text):
    path = tmp_path / f"example.{'txt' if kind == 'text' else kind}"
    path.write_text(text, encoding="utf-8")
    assert not getattr(READERS[toml_kind(path) if kind == "toml" else kind](path), "notices", ())


def test_each_colour_is_the_ground_that_its_row_says(tmp_path):
    tiles = re.findall(r"^\|[^|]+\|[^|]+\| `(.)` \|[^|]+`(#\w{6})`", PAGE, re.M)
    hills = re.findall(r"`(#\w{6})`(?: is)? (\d)", PAGE)
    colours = ["#ffffff", *(colour for _, colour in tiles), *(colour for colour, _ in hills)]
    Image.frombytes("RGB", (len(colours), 1), bytes.fromhex("".join(colours).replace("#", ""))).save(tmp_path / "a.png")
    ground = load_map(tmp_path / "a.png")
    assert (len(tiles), len(hills)) == (7, 3)
    assert ground.tiles[0, :-3].tolist() == [Tile.GROUND, *(CHARACTERS[character] for character, _ in tiles)]
    assert ground.elevation[0, -3:].tolist() == [int(level) for _, level in hills]
