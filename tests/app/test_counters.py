from collections import Counter
from dataclasses import replace

import numpy as np
import pygame
import pytest

from sandbox import Counters
from sandbox.advisers.counters import models
from sandbox.app.features.counters.lattice import Lattice
from sandbox.app.features.counters.model import CounterModel
from sandbox.app.features.counters.opponent import OpponentPage
from sandbox.app.features.counters.question import Question
from sandbox.app.features.play.arena import Arena
from sandbox.app.kit.tiles import Tiles
from sandbox.app.kit.widgets import now
from sandbox.content import load_roster
from sandbox.content.model_files import own_models
from sandbox.content.scenario import Group, Scenario
from sandbox.content.terrain import Terrain
from sandbox.world.orders import Attack

NORTH, SOUTH = {"horseman": 7, "swordman": 3}, {"archer": 7, "horseman": 3}


def field(ours=None, north=NORTH, south=SOUTH, roster="balanced"):
    groups = [
        Group("ours", 0, (6, 24), ours or {"swordman": 10, "horseman": 10}),
        Group("north", 1, (50, 12), north),
        Group("south", 1, (50, 36), south),
    ]
    roster = load_roster(roster) if isinstance(roster, str) else roster
    return Scenario(Terrain(np.zeros((48, 64), np.uint8)), roster, groups=tuple(groups))


def box(p, y):
    p.drag(p.at(44, y - 5), p.at(56, y + 5))
    p.frame()


def click_tile(p, index, button=1, pane="panel"):
    tiles = next(each for each in getattr(p.app.chrome, pane).widgets() if isinstance(each, Tiles))
    p.click(tiles._rect(index, tiles.element.rect.width).move(tiles.element.rect.topleft).center, button)
    p.frame()


def types_of(world, units):
    return sorted(world.roster.names[kind] for kind in world.units["kind"][list(units)])


@pytest.mark.parametrize("model", ["Paper", "Battle"])
def test_boxed_enemies_get_a_counter_that_can_be_placed_and_the_selection_stays(player, model):
    p = player(field())
    p.key("ctrl+a")
    box(p, 12)
    p.press(model)
    p.frame()
    # Archers for their three swordmen save a little more, which only the battle model can know.
    assert p.app.part(Question).group["swordman"] >= {"Paper": 10, "Battle": 6}[model]
    assert p.app.part(CounterModel).model == model.lower()
    box(p, 36)
    group = p.app.part(Question).group
    assert group["horseman"] >= {"Paper": 10, "Battle": 6}[model] and "Send 10" in p.words()
    assert len(p.app.session.selected) == 20
    p.press("Place group")
    p.click(p.at(20, 40))
    placed = p.app.session.world.groups[-1]
    assert (placed.team, placed.at, placed.units) == (0, (20, 40), group)
    assert types_of(p.app.session.world, p.app.session.selected) == sorted(Counter(group).elements())
    p.click(p.at(30, 30))
    assert p.app.session.world.groups[-1] is placed and p.app.session.has_commanded


def test_the_answer_follows_a_box_that_is_still_being_dragged(player):
    p = player(field())
    p.move(p.at(44, 6))
    p.post(pygame.MOUSEBUTTONDOWN, pos=p.at(44, 6), button=1)
    p.move(p.at(56, 18))
    p.frame()
    assert p.app.part(Question).group == {"swordman": 10}
    p.move(p.at(56, 42))
    assert p.app.part(Question).enemy == {"horseman": 10, "archer": 7, "swordman": 3}


def test_a_mix_is_entered_by_clicking_types_and_a_tower_gets_enough_attackers(player):
    p = player(field())
    p.press("Battle")
    p.press("Enter a mix")
    for index, button in ((0, 1), (3, 1), (0, 3)):
        click_tile(p, index, button)
    question = p.app.part(Question)
    assert question.enemy == {"defense_tower": 1}
    p.press("Any cost")
    p.press("Test")
    wins, battles = map(int, p.words().split("Won ")[1].split()[0:3:2])
    assert wins >= 0.9 * battles > 0


def test_units_on_hand_are_selected_or_it_says_that_none_can_hit(player):
    p = player(field({"swordman": 12, "horseman": 3}, {"airship": 2}, {"technician": 3}, "glest"))
    box(p, 12)
    assert "None of yours can hit them" in p.words()
    box(p, 36)
    p.press("Select")
    group = p.app.part(Question).own_group
    assert group and types_of(p.app.session.world, p.app.session.selected) == sorted(Counter(group).elements())


def test_the_tech_level_fits_the_scenario_and_an_answer_in_the_air_has_one_on_the_ground(player):
    p = player(field({"archer": 2}, {"swordman": 4}, {"daemon": 1, "catapult": 1}, "glest"))
    assert p.app.part(CounterModel).level == 2
    box(p, 12)
    p.press("Paper")
    p.press("Counter")
    assert "On the ground" not in p.words()
    p.press("Tech level 3")
    p.frame()
    assert "1 × ornithopter" in p.words() and "On the ground: " in p.words()
    p.press("No air")
    assert "ornithopter" not in p.words()


@pytest.mark.parametrize("by_key", [False, True])
def test_dispatch_sends_each_type_at_what_it_beats(player, by_key):
    p = player(field())
    if by_key:
        p.key("g")
    else:
        p.press("Counter")
        p.press("Plan")
        p.frame()
        p.press("Dispatch")
    p.frame()
    world = p.app.session.world
    sent = {order.targets: types_of(world, order.units) for _, order in p.app.session.game.log if type(order) is Attack}
    assert sent == {tuple(world.group("north")): ["swordman"] * 10, tuple(world.group("south")): ["horseman"] * 10}


def test_a_plan_leaves_alone_an_enemy_that_would_win(player):
    p = player(field({"swordman": 10}, {"horseman": 4}, {"archer": 30}))
    p.press("Battle")
    p.key("g")
    p.frame()
    (order,) = (order for _, order in p.app.session.game.log if type(order) is Attack)
    assert (len(order.units), list(order.targets)) == (10, p.app.session.world.group("north").tolist())


def test_a_watched_battle_is_played_while_the_game_waits(player):
    p = player(field())
    box(p, 12)
    p.press("Counter")
    p.press("Watch")
    p.wait(40)
    assert p.app.part(Arena).view.session.game.outcome.winner == 0
    p.key("escape")
    assert p.app.session.world.tick == 0 and not p.app.tool.covers_map


def test_the_overlay_labels_each_group_with_its_counter(player):
    p = player(field())
    p.key("c")
    p.frame()
    overlay = p.app.shown_overlays[-1]
    assert list(overlay.explain((50, 12))) == [("Counter: swordman", "10")]
    assert list(overlay.explain((50, 36))) == [("Counter: horseman", "10")]
    assert not list(overlay.explain((30, 24)))


def test_a_new_roster_is_trained_on_first_use_and_its_training_can_be_watched(player):
    balanced = load_roster("balanced")
    turned = replace(balanced, damage={"arrow": {"plate": 5}, "sword": {"cloth": 5}, "lance": {"leather": 5}})
    p = player(field(roster=turned))
    assert models.find(turned, "paper") is None
    box(p, 12)
    p.press("Counter")
    assert "10 × archer" in p.words() and models.find(turned, "paper")
    p.app.part(Lattice).enlarge()
    p.frame()
    p.press("Watch it train")
    iteration, lattice = p.app.part(Lattice)._frame
    assert iteration == 1000 and np.array_equal(lattice, p.app.part(CounterModel).counters.lattices[1])


def test_a_roster_with_nothing_to_recruit_is_explained_on_every_page(player):
    balanced = load_roster("balanced")
    p = player(field(roster=replace(balanced, units=tuple(replace(unit, tech_level=0) for unit in balanced.units))))
    box(p, 12)
    p.key("c")
    p.press("Counter")
    for page in ("Answer", "Plan", "Build"):
        p.press(page)
        assert "need a unit type that moves" in p.words()


def test_recruiting_spends_the_funds_and_no_more(player):
    p = player("skirmish")
    p.frame()
    world, before = p.app.session.world, len(p.app.session.world.living(0))
    click_tile(p, 0, pane="bars")
    click_tile(p, 0, button=3, pane="bars")
    click_tile(p, 0, pane="bars")
    assert len(world.living(0)) - before == world.rules.income // world.roster["archer"].cost
    assert f"Funds {world.rules.income % world.roster['archer'].cost:g}" in p.words() and "Save up for" in p.words()
    p.wait(world.rules.income_seconds)
    p.press("Recruit advised")
    assert len(p.app.session.game.log) == 3 and "Funds 1," not in p.words()


def test_the_first_answer_costs_no_more_than_the_enemy(player):
    p = player("welcome")
    p.drag(p.at(62, 31), p.at(70, 39))
    p.frame()
    question = p.app.part(Question)
    assert 0.8 * question.enemy_cost < question.proposal.cost <= question.enemy_cost


def test_the_odds_and_the_test_both_count_the_enemys_wounds(player):
    scenario = field({"swordman": 1}, {"swordman": 10})
    ours, north, _ = scenario.groups
    p = player(replace(scenario, groups=(replace(ours, health=0.2), replace(north, health=0.3))))
    p.press("Battle")
    box(p, 12)
    answer = p.app.part(Question).answer
    assert "they are wounded" in answer.proposal.reason and "it is wounded" in answer.own.reason
    p.press("Counter")
    p.press("Watch")
    units = p.app.part(Arena).view.session.world.units
    assert set(units["hp"][units["team"] == 1]) == {300}


def test_a_stale_model_answers_until_it_is_trained_again(player, monkeypatch):
    roster, recipe = load_roster("balanced"), models.Recipe(side=4, iterations=30, battles=100)
    models.save(models.load(models.find(roster, "battle"), roster, "battle"), own_models(), roster, "battle", recipe)
    monkeypatch.setattr(models, "RULES_VERSION", models.RULES_VERSION + 1)
    p = player(field())
    p.press("Battle")
    box(p, 12)
    assert "older rules" in p.words() and p.app.part(Question).group
    p.press("Train again")
    p.frame()
    assert "older rules" not in p.words() and not Counters(roster, "battle").stale


def test_the_opponents_plans_are_shown_by_a_switch(player):
    p = player("skirmish")
    p.wait(1)
    for label in ("Counter", "Versus"):
        p.press(label)
    assert "Recruited" not in p.words()
    p.press("Show its plans")
    assert "Recruited" in p.words()
    blank = pygame.Surface(p.app.view.rect.bottomright)
    p.app.part(OpponentPage).draw_on_map(blank)
    assert pygame.surfarray.array3d(blank).any()


def test_the_opponent_restarts_with_a_technique_off(player):
    p = player("skirmish")
    for label in ("Counter", "Versus", "SOM", "Restart against it"):
        p.press(label)
    (commander,) = p.app.session.game.commanders
    assert (commander.settings.som, commander.settings.flocking) == (False, True)


def test_every_control_has_a_tooltip_and_the_first_tab_fits(player):
    p = player("welcome")
    p.app.part(CounterModel).level = 3
    p.drag(p.at(62, 31), p.at(70, 39))
    p.frame()
    assert p.app.chrome.panel.rect.contains(p.control("Place group")) and not p.app.chrome.panel.scroll
    p.press("Counter")
    for page in ("Answer", "Plan", "Build", "Versus"):
        p.press(page)
        assert all(now(widget.tip) for widget in p.widgets() if hasattr(widget, "label"))
