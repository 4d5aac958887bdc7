"""The window's advice on where a group should stand, and the lesson on it."""

import math
from dataclasses import replace

import numpy as np
import pygame
import pytest

import sandbox
from sandbox.advisers.suitability.nets import own_net_path, shipped_net
from sandbox.app.features.lessons.course import HILLS
from sandbox.app.features.lessons.mechanisms.suitability import DRILL, LEARNING, Suitability
from sandbox.app.features.play.arena import Arena
from sandbox.app.features.suitability import nets
from sandbox.app.features.suitability.nets import Nets
from sandbox.app.features.suitability.overlay import SuitabilityOverlay
from sandbox.app.features.suitability.spots import Spots
from sandbox.world.orders import Remove


@pytest.fixture
def p(player):
    p = player(sandbox.load_scenario(HILLS))
    p.key("u"), p.press("Ground"), p.frame(), p.frame()
    return p


def test_the_overlay_is_the_groups_map_on_a_fixed_scale(p):
    game, chart = p.app.session.game, p.app.part(Spots).chart
    rated = sandbox.suitability_map(game, units=game.world.group("army"))
    np.testing.assert_array_equal(chart.whole.suitability, rated.suitability)
    assert (chart.low, chart.high) == (0, 1) and all(spot.reason in p.words() for spot in rated.spots)
    hill, plain = (pygame.Color(p.app.screen.get_at(p.at(*cell))).grayscale().r for cell in ((35, 26), (22, 30)))
    assert hill > plain + 40
    overlay = p.app.part(SuitabilityOverlay)
    assert next(overlay.explain((35, 26)))[1] == f"{rated.suitability[26, 35]:.0%}"
    assert "cannot tell" in next(overlay.explain((59, 15)))[1]


def test_selecting_some_enemies_asks_about_those_alone(p):
    p.app.session.select_enemies(p.app.session.world.group("raiders")[:3])
    p.frame(), p.frame()
    assert "3 selected attackers" in p.words() and p.app.part(Spots).chart.whole.suitability[30, 22] > 0.9


def test_selected_towers_cannot_attack_so_the_known_army_does(player):
    p = player(sandbox.load_scenario("welcome"))
    p.app.session.select_enemies(p.app.session.world.group("north tower"))
    p.press("Ground"), p.frame(), p.frame()
    assert "5 known attackers" in p.words() and "win on most ground" in p.words() and p.app.part(Spots).spots


def test_with_no_enemy_it_says_so_and_marks_nothing(p):
    p.app.session.order(Remove(p.app.session.world.group("raiders")))
    p.frame(), p.frame()
    assert "No enemy is known" in p.words() and not p.app.part(Spots).spots


def test_a_group_sent_to_a_spot_holds_it_and_gets_its_sew_back(p):
    session, spot = p.app.session, p.app.part(Spots).spot
    sew = session.settings.sew
    p.key("ctrl+a"), p.key("p"), p.frame(), p.click(p.at(spot.at[0] - 2, spot.at[1])), p.wait(30)
    assert math.dist(session.points_of(session.movers).mean(axis=0), np.add(spot.at, 0.5)) < 1.5
    assert (session.settings.stance, session.settings.sew) == ("defensive", sew)


def test_a_route_is_called_safe_only_if_it_is(p):
    for cell, words in (((22, 30), "by a safe route"), ((57, 16), "may come under fire")):
        p.key("ctrl+a"), p.key("p"), p.frame(), p.click(p.at(*cell)), p.frame()
        assert words in p.app.hud.notice[0]


def test_a_spot_is_tested_and_watched_while_the_game_waits(p):
    p.press("Test"), p.frame()
    held = int(p.words().partition("Spot 1 held in ")[2].split()[0])
    assert abs(held / 40 - p.app.part(Spots).spot.chance) < 0.3
    p.press("Watch"), p.wait(60)
    assert p.app.part(Arena).view.session.game.outcome and p.app.session.world.tick == 0


def test_a_net_trained_here_is_kept_but_not_used_if_the_shipped_one_did_better(p, monkeypatch):
    monkeypatch.setattr(nets, "GROUP_LESSON", {"samples": 100, "nets": 1})
    p.press("Train on this map"), p.frame()
    part = p.app.part(Nets)
    assert part.trained.recipe["shipped"]["log_loss"] < part.trained.recipe["validation"]["log_loss"]
    assert part.net is shipped_net("group") and own_net_path(p.app.session.scenario, "group").exists()
    p.press("Trained here")
    assert part.net is part.trained


def test_a_net_from_older_rules_opens_and_training_is_offered(player):
    scenario = sandbox.load_scenario(HILLS)
    replace(shipped_net("group"), recipe={}).save(own_net_path(scenario, "group"))
    p = player(scenario)
    p.press("Ground"), p.frame(), p.frame()
    assert "older rules" in p.words() and p.app.part(Spots).spots


def test_the_lessons_drill_ends_on_screen_as_it_is_reported(p):
    lesson = p.app.part(Suitability)
    lesson.open(DRILL)
    for cell, word in (((22, 30), "Lost"), ((36, 24), "Held")):
        p.frame(), p.click(lesson.view.camera.to_screen(cell))
        lesson.scrub(lesson.last)
        assert lesson.reading().startswith(word)
        assert lesson.view.session.world.survivors()[word == "Held"] == 0


def test_the_lessons_map_forms_from_its_drills(p):
    lesson = p.app.part(Suitability)
    lesson.open(LEARNING), p.frame()
    assert lesson.fitted[1] is None
    lesson.scrub(40)
    for _ in range(8):
        p.frame()
    (count, rated), levels = lesson.fitted, p.app.session.terrain.elevation
    assert count == len(lesson.drills) == 40
    assert np.nanmean(rated.suitability[levels > 1]) > np.nanmean(rated.suitability[levels == 0]) + 0.3
