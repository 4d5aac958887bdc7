from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sandbox import SandboxError, load_scenario
from sandbox.app.features.editor import strokes
from sandbox.app.features.editor.document import Document
from sandbox.app.features.editor.inks import Ink
from sandbox.content.formats.text import parse
from sandbox.content.scenario import Victory
from sandbox.content.scenario_checks import checked_scenario
from sandbox.content.scenario_file import scenario_to_data
from sandbox.content.terrain import Tile
from sandbox.tactics.regions import label_regions

cells = st.tuples(st.integers(0, 11), st.integers(0, 4))
edits = st.tuples(st.integers(0, 6), cells, cells, st.integers(0, 7))


def apply(document, way, start, end, number):
    scenario = document.scenario
    tiles, pieces = scenario.terrain.tiles, scenario.groups + scenario.flags
    masks = strokes.line(tiles.shape, start, end, number + 1), strokes.rectangle(tiles.shape, start, end)
    if way < 3:
        document.paint((*masks, strokes.flood(tiles, start))[way], Ink("tiles", Tile(number)))
    elif way == 3 or not pieces:
        document.add_group("archer", 1, number, start)
    elif way == 4:
        document.put_flag(number, start)
    elif way == 5:
        document.move(pieces[number % len(pieces)], end)
    else:
        document.remove(pieces[number % len(pieces)])


@settings(derandomize=True, deadline=None, database=None, max_examples=50)
@given(st.lists(edits, min_size=1, max_size=10))
def test_undo_and_redo_restore_exactly(steps):
    document = Document(load_scenario(Path(__file__).parent / "saved" / "scenario.toml"))
    states = [scenario_to_data(document.scenario)]
    for step in steps:
        apply(document, *step)
        if document.scenario is not document.committed:
            states.append(scenario_to_data(document.scenario))
        document.commit()
    for state in states[-2::-1]:
        document.undo()
        assert scenario_to_data(document.scenario) == state
    assert not document.unsaved
    assert not document.can_undo
    for state in states[1:]:
        document.redo()
        assert scenario_to_data(document.scenario) == state


@settings(derandomize=True, database=None, max_examples=40)
@given(cells, cells)
def test_the_thinnest_line_can_be_walked_from_end_to_end(start, end):
    labels = label_regions(strokes.line((5, 12), start, end, 1))
    assert labels.max() == labels[start[::-1]] == labels[end[::-1]] == 1


def test_a_fill_stops_at_other_tiles():
    assert strokes.flood(parse("..#.\n.#..").tiles, (0, 0)).astype(int).tolist() == [[1, 1, 0, 0], [1, 0, 0, 0]]


def test_a_removed_group_takes_its_orders_and_aim_along(saved):
    document = Document(load_scenario(saved / "scenario.toml"))
    document.remove(document.scenario.groups[1])
    scenario = checked_scenario(document.scenario)
    assert (len(scenario.groups), scenario.orders, scenario.victory) == (1, (), None)


def test_a_removed_flag_takes_the_score_to_reach_along():
    document = Document(load_scenario("flag_gate"))
    document.change(victory=Victory(score=3))
    document.remove(document.scenario.flags[0])
    assert checked_scenario(document.scenario).victory is None


def test_a_failed_save_keeps_the_edit(saved):
    document = Document(load_scenario(saved / "scenario.toml"))
    document.paint(np.ones((5, 12), bool), Ink("tiles", Tile.SAND))
    with pytest.raises(SandboxError, match="cannot save"):
        document.save(saved / "nowhere" / "new.toml")
    assert (document.unsaved, document.path) == (True, saved / "scenario.toml")
    document.save(saved / "new.toml")
    assert not document.unsaved
    assert (load_scenario(saved / "new.toml").terrain.tiles == Tile.SAND).all()


def test_a_shipped_scenario_is_never_where_save_writes():
    assert Document(load_scenario("canyon")).path is None
