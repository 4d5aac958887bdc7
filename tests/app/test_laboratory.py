import json

import pygame
import pytest

import sandbox
from sandbox.app.features.lab import pictures
from sandbox.app.features.lab.compare import Compare
from sandbox.app.features.lab.forecast import Forecast
from sandbox.app.features.lab.forecast_chart import ForecastChart
from sandbox.app.features.lab.timeline import Timeline
from sandbox.app.launch import rescue
from sandbox.content.scenario_file import scenario_from_toml
from sandbox.lab.opening import open_game
from sandbox.world.replay import plays_as_recorded

GOAL = (36, 4)
TOWER = """
size = [40, 30]
group = [
    { name = "army", team = 0, at = [3, 4], units = { swordman = 3 } },
    { name = "tower", team = 1, at = [20, 3], units = { defense_tower = 1 } },
]
victory = { reach = [36, 4] }
[roster.unit.swordman]
hp = 700
armor_type = "leather"
speed = 2.2
sight = 9
attack = [{ type = "blade", damage = 100, variance = 50, range = 1, rate = 0.5 }]
[roster.unit.defense_tower]
hp = 4000
armor_type = "stone"
speed = 0
sight = 9
attack = [{ type = "arrow", damage = 120, variance = 50, range = 7, rate = 1 }]
"""


@pytest.fixture
def lab(player):
    """The army is selected, and a tower stands between it and the goal."""
    lab = player(scenario_from_toml(TOWER))
    lab.key("ctrl+a")
    return lab


def state(lab):
    return lab.app.session.world.tick, lab.app.session.world.state_hash()


def play(lab, seconds):
    for _ in range(seconds):
        lab.frame(1.0)


def test_rewinding_and_playing_on_gives_the_same_game_until_an_order_replaces_the_rest(lab):
    play(lab, 2)
    lab.click(lab.at(*GOAL))
    play(lab, 10)
    first, timeline = state(lab), lab.app.part(Timeline)
    lab.click(timeline._track.element.rect.move(2, 0).midleft)
    assert (state(lab)[0], lab.app.session.paused) == (0, True)
    lab.key("space")
    play(lab, 12)
    assert state(lab) == first
    lab.key(",")
    lab.click(lab.at(3, 20))
    assert timeline.history.end == 140
    lab.key("space")
    play(lab, 5)
    assert state(lab)[0] == first[0]
    assert state(lab) != first


def test_a_replay_saved_after_a_rewind_holds_the_whole_timeline(lab, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lab.click(lab.at(*GOAL))
    play(lab, 8)
    end = state(lab)
    lab.key(",")
    lab.key("ctrl+r")
    lab.press("Save")
    [path] = tmp_path.glob("*.replay")
    lab.app.open(path)
    lab.wait(0)
    assert "play out as recorded" in lab.app.hud.notice[0]
    lab.app.part(Timeline).seek(10_000)
    lab.frame()
    assert state(lab) == end
    path.write_text(json.dumps(json.loads(path.read_text()) | {"seed": 5}))
    lab.app.open(path)
    lab.wait(0)
    lab.frame()
    assert "no longer plays out as recorded" in lab.words()


def test_a_crash_leaves_a_replay(lab, tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_state_path", lambda _: tmp_path)
    lab.click(lab.at(*GOAL))
    play(lab, 3)
    assert "game.replay" in rescue(lab.app)
    game = open_game(next(tmp_path.glob("*/game.replay")))
    assert plays_as_recorded(game)
    assert game.world.state_hash() == state(lab)[1]


def test_the_forecast_finds_that_caution_pays_and_one_click_takes_it(lab):
    lab.key("space")
    before = state(lab)
    lab.key("v")
    lab.move(lab.at(*GOAL))
    lab.wait(1)
    lab.wait(1)
    prospects = lab.app.part(Forecast).prospects
    assert prospects[0].losses > prospects[-1].losses == 0
    assert prospects[-1].chance == 1
    assert state(lab) == before
    chart = next(widget for widget in lab.widgets() if isinstance(widget, ForecastChart))
    lab.click(chart.element.rect.move(3, 0).midleft)
    assert lab.app.session.settings.sew == prospects[0].sew
    lab.press(f"Take SEW {lab.app.part(Forecast)._best():g}")
    assert {prospect.sew: prospect.losses for prospect in prospects}[lab.app.session.settings.sew] == 0


def test_compare_repeats_the_orders_under_each_sides_settings_and_leaves_the_game_alone(lab):
    lab.app.session.tune("sew", 40)
    lab.click(lab.at(*GOAL))
    before = state(lab)
    lab.key("b")
    lab.press("Avoid danger")
    play(lab, 15)
    blind, wary = (side.session.world for side in lab.app.part(Compare).sides)
    assert blind.tick == wary.tick == 300
    assert blind.units["hp"][:3].sum() < wary.units["hp"][:3].sum()
    lab.key("escape")
    assert state(lab) == before
    play(lab, 15)
    assert state(lab)[1] == wary.state_hash()


def test_the_search_overlay_shows_the_real_search_and_a_shorter_dearer_route(lab):
    lab.app.session.tune("sew", 40)
    lab.key("x")
    lab.move(lab.at(*GOAL))
    lab.wait(0)
    [overlay] = [overlay for overlay in lab.app.shown_overlays if overlay.name == "search"]
    explanation = overlay._explanation
    assert explanation.chosen.search is lab.app.session.preview.course.search
    (chosen_length, chosen_cost), (length, cost) = (map(int, label.split()[::3]) for label in explanation.labels)
    assert length == pytest.approx(33, abs=1.5)
    assert length < chosen_length
    assert cost > chosen_cost


def test_pictures_taken_in_one_second_all_stay(lab):
    for chord in ("f12", "ctrl+f12"):
        lab.key(chord)
        lab.frame()
    sizes = {pygame.image.load(path).size for path in pictures.folder().iterdir()}
    assert sizes == {(1280, 720), lab.app.view.rect.size}


def test_a_game_of_a_sweep_opens_by_a_drop(lab, tmp_path):
    rows = sandbox.sweep(lab.app.session.scenario, {"sew": [1, 9]}, games=6, output=tmp_path / "s.csv", jobs=1)
    lab.post(pygame.DROPFILE, file=str(tmp_path / "s.csv"))
    lab.frame()
    lab.type("2")
    lab.press("Open")
    lab.wait(0)
    assert (lab.app.session.game.seed, lab.app.session.scenario.settings.sew) == (rows[11]["seed"], rows[11]["sew"])
