"""What the window tells the player while a game goes on, and when it ends."""

import re
import threading
from dataclasses import replace

import numpy as np
import pygame
import pytest

import sandbox
from sandbox.app.features.counters.model import CounterModel
from sandbox.app.features.files import balance
from sandbox.app.features.results.screen import ResultScreen
from sandbox.app.kit import theme
from sandbox.app.shell import splash
from sandbox.app.view import routes
from sandbox.content.scenario import Rules
from sandbox.world.orders import Attack, Move, Tune


def field(ours=None, theirs=None, gap=60, **keys):
    groups = [
        {"name": "us", "team": 0, "at": [6, 20], "units": ours or {"archer": 4}},
        {"name": "them", "team": 1, "at": [6 + gap, 20], "units": theirs or {"swordman": 1}},
    ]
    return sandbox.load_scenario({"map": sandbox.make_map(np.ones((40, 80), bool)), "group": groups} | keys)


def card(p):
    return [remark.words for remark in p.app.hud.remarks(p.app.hover)]


def test_a_marching_flock_shows_what_is_left_of_its_real_route_and_no_stale_preview(player):
    p = player(field())
    p.key("ctrl+a"), p.click(p.at(40, 5)), p.move(p.at(2, 35)), p.wait(3), p.wait(3)
    session = p.app.session
    (route,) = routes.followed(session)
    assert session.target is None
    assert route[-1] == pytest.approx((40.5, 5.5), abs=1)
    assert route[0] == pytest.approx(session.points_of(session.movers).mean(axis=0), abs=2.5)
    assert p.app.screen.get_at(p.app.view.camera.to_screen(route[-8]))[:3] == pytest.approx(theme.GOOD[:3], abs=60)


def test_an_attack_out_of_view_raises_one_alert_and_j_jumps_there(player):
    p = player(field({"defense_tower": 1}, {"swordman": 16}, gap=4))
    p.move(p.at(70, 5)), p.wheel(10)
    for _ in range(6):
        p.wait(0.7)
    assert "Your defense tower is under attack" in p.app.hud.hint()[0] and len(p.app.hud.pings) == 1
    p.key("j")
    assert p.app.view.camera.centre == pytest.approx((6.5, 20.5), abs=1)
    p.key("home"), p.key("r"), p.wait(4)
    assert not p.app.hud.pings


def test_a_right_click_attacks_that_one_unit_and_the_stance_keys_set_the_stance(player):
    p = player(field(theirs={"swordman": 1, "defense_tower": 1}))
    session = p.app.session
    (tower,) = np.flatnonzero(~session.world.units["mobile"])
    p.key("ctrl+a"), p.move(p.at(66, 20)), p.wheel(10)
    p.click(p.app.view.camera.to_screen(session.positions()[tower] - (0, 0.6)), 3)
    order = session.game.log[-1][1]
    assert (type(order), order.targets) == (Attack, (tower,))
    for key, stance in (("h", "stand"), ("d", "defensive"), ("m", "passive"), ("a", "auto")):
        p.key(key)
        assert session.world.flock_of(0).settings.stance == stance
    p.press("Micro"), p.press("Battle")
    assert (session.world.flock_of(0).settings.micro, session.world.flock_of(0).settings.judgement) == (False, "battle")


def test_a_stance_key_and_a_click_order_part_of_a_flock_in_that_stance(player):
    p = player(field(), left_click_orders=False)
    session = p.app.session
    session.select([0, 1])
    p.key("m"), p.click(p.at(30, 5))
    runners, others = session.world.flock_of(0), session.world.flock_of(3)
    assert (runners.settings.stance, runners.tasks[0].to) == ("passive", (30, 5))
    assert (others.settings.stance, others.tasks) == ("auto", ())
    p.click(p.at(30, 35))
    assert not len(session.selected)


def test_the_hover_card_gives_an_enemy_out_of_sight_as_it_was_last_seen(player):
    p = player(field({"horseman": 1}, {"swordman": 1}, 7, rules={"line_of_sight": True}))
    session = p.app.session
    session.order(Move([0], (6, 0), settings={"stance": "passive"}))
    session.order(Tune([1], {"stance": "passive"}))
    p.wait(12)
    ((x, y),) = session.points_of(np.array([1]))
    session.order(Move([1], (70, 38)))
    p.wait(8), p.move(p.app.view.camera.to_screen((x, y)))
    assert card(p)[0].startswith("Red swordman") and card(p)[1].startswith("Last seen")
    p.move(p.app.view.camera.to_screen(session.points_of(np.array([1]))[0]))
    assert "sword" not in " ".join(card(p))


def test_select_all_leaves_buildings_out_and_restart_keeps_the_side(player):
    p = player(field(theirs={"swordman": 1, "defense_tower": 1}))
    p.key("t"), p.key("r"), p.key("ctrl+a")
    world, (unit,) = p.app.session.world, p.app.session.selected
    assert (p.app.session.team, world.roster.names[world.units["kind"][unit]]) == (1, "swordman")


def test_recruits_go_to_the_rally_point(player):
    p = player("skirmish")
    p.press("Rally point"), p.click(p.at(30, 20)), p.frame(), p.press("Recruit advised")
    order = p.app.session.game.log[-1][1]
    assert (type(order), order.to, order.units[-1]) == (Move, (30, 20), len(p.app.session.world.units) - 1)


def test_the_result_screen_tells_the_game_lists_attempts_and_rewinds(player):
    p = player(field(gap=25, victory={"destroy": ["them"], "star_losses": 0, "star_seconds": 1}))
    result = p.app.part(ResultScreen)

    def fight(sew):
        p.key("ctrl+a"), p.app.session.tune("sew", sew), p.click(p.at(31, 20), 3)
        while not p.app.dialogs and p.app.session.world.seconds < 60:
            p.frame(2)

    fight(2)
    assert "Blue lost 0 of 4" in p.words() and "Red lost 1 of 1" in p.words() and result.record.outcome.stars == 2
    assert result.record.hp[1][[0, -1]].tolist() == [700, 0]
    p.press("Retry")
    assert p.app.session.world.tick == 0
    fight(3)
    assert "SEW 2\n" in p.words() and "SEW 3\n" in p.words()
    p.press("Rewind"), p.frame()
    assert p.app.session.paused and p.app.session.game.outcome is None
    p.press("Resume"), p.wait(60)
    assert result.record and len(result.attempts) == 2


def test_under_fog_the_heatmap_and_the_map_show_only_what_is_known(player):
    p = player(field())
    assert p.app.session.preview.survey.zeta[20, 66] > 0
    p.press("Fog of war"), p.move(p.at(66, 20))
    assert p.app.session.preview.survey.zeta[20, 66] == 0 and p.app.view.crowd.ids.tolist() == [0, 1, 2, 3]
    assert "sword" not in " ".join(card(p))


def test_a_locked_game_allows_no_removing_no_change_of_side_and_no_change_of_rules(player):
    p = player(field(rules={"locked": True}))
    session = p.app.session
    session.select_enemies([4])
    for key in ("delete", "t"):
        p.key(key)
    p.press("Fog of war")
    p.press("Flock"), p.press("In the scenario"), p.press("Edit"), p.press("Balanced"), p.wait(0)
    assert p.app.session is session and not session.game.log and session.team == 0 and "locked" in p.app.hud.hint()[0]


def test_the_hover_card_gives_the_ground_only_if_it_counts_and_has_four_lines_at_most(player):
    scenario, ones = field(), np.ones((40, 80))
    scenario = replace(scenario, terrain=sandbox.make_map(ones > 0, ones * 0.5, ones * 2, ones > 0))
    for effects, title in ((False, "Brush"), (True, "Brush · 50% speed · height 2 · cover, 33% off shots")):
        p = player(replace(scenario, rules=Rules(terrain_effects=effects)))
        p.app.overlays = {"influence", "flocking", "search", "som", "suitability"}
        p.key("ctrl+a"), p.move(p.at(62, 20)), p.wait(0)
        assert card(p)[0] == title and len(card(p)) == 4


def test_under_battle_the_heatmap_and_the_odds_follow_the_selection(player):
    p = player(field({"swordman": 4, "ornithopter": 4}, {"armored_swordman": 9}, gap=30))
    session, heat = p.app.session, {}
    p.press("Battle")
    assert p.app.part(CounterModel).model == "battle"
    for units, verdict in (([0, 1, 2, 3], r"Avoids{}: \d% to win"), ([4, 5, 6, 7], "Fights{}: 99% to win")):
        session.select(units)
        p.move(p.app.view.camera.to_screen(session.positions()[8]))
        assert re.fullmatch(verdict.format(""), card(p)[2])
        p.move(p.at(70, 20))
        assert re.fullmatch(verdict.format(" the armored swordman"), card(p)[2])
        heat[units[0]] = session.preview.survey.zeta[20, 36]
    assert heat[0] > 10 * heat[4]
    p.press("Paper")
    assert p.app.part(CounterModel).model == "paper"


def test_the_preview_gives_the_time_that_the_ground_will_take(player):
    ones, seconds = np.ones((40, 80)), []
    for speed in (1, 0.5):
        terrain = sandbox.make_map(ones > 0, ones * speed)
        p = player(replace(field(), terrain=terrain, rules=Rules(terrain_effects=True)))
        p.key("ctrl+a"), p.move(p.at(36, 5))
        seconds.append(int(re.search(r"in (\d+) s", card(p)[1])[1]))
    assert seconds[1] == pytest.approx(2 * seconds[0], abs=1)


def test_an_attack_that_is_given_up_says_why(player):
    passable = np.ones((40, 80), bool)
    passable[:, 12:30] = False
    p = player(replace(field({"swordman": 2}, gap=30), terrain=sandbox.make_map(passable)))
    p.key("ctrl+a"), p.click(p.app.view.camera.to_screen(p.app.session.positions()[2]), 3)
    while not p.app.hud.pings and p.app.session.world.seconds < 60:
        p.frame(3)
    assert "the target cannot be reached" in p.app.hud.hint()[0]


def test_aoe2s_roster_opens_by_a_drop_and_fights(player, shared):
    p = player(field(gap=20, settings={"judgement": "battle"}))
    p.post(pygame.DROPFILE, file=str(shared / "rosters" / "aoe2.csv"))
    p.wait(0), p.key("ctrl+a")
    world = p.app.session.world
    before, enemy = sum(world.survivors().values()), world.living(1)[0]
    p.click(p.app.view.camera.to_screen(p.app.session.positions()[enemy]), 3), p.frame(120)
    assert "pikeman" in world.roster.names and sum(world.survivors().values()) < before
    assert p.app.session.scenario.settings.judgement == "battle"


def test_under_fog_a_target_that_was_never_seen_is_ringed_where_it_started(player):
    order = {"time": 0, "group": "them", "to": [66, 35]}
    p = player(field(rules={"line_of_sight": True}, victory={"destroy": ["them"]}, order=[order]))
    p.wait(10)
    assert p.app.session.world.units["y"][4] > 33
    ringed = pygame.mask.from_threshold(p.app.screen.subsurface(p.app.view.rect), theme.ACCENT, (3, 3, 3))
    assert np.add(ringed.centroid(), p.app.view.rect.topleft) == pytest.approx(p.at(66, 20), abs=4)


def test_the_chokepoint_overlay_gives_the_gap_the_walk_and_the_symmetry(player):
    passable = np.ones((40, 80), bool)
    passable[:19, 30:32] = passable[21:, 30:32] = False
    p = player(replace(field(), terrain=sandbox.make_map(passable)))
    p.press("Chokepoints"), p.move(p.at(30, 20))
    legend = next(overlay.legend() for overlay in p.app.shown_overlays if overlay.name == "chokepoints")
    assert [words for _, words in legend.keys] == ["1 found · symmetric top to bottom", "starts 60 cells apart"]
    assert "A chokepoint, 2 wide" in card(p)


def test_a_spreadsheet_of_units_opens_by_a_drop_and_plays(player, tmp_path):
    head = "name;hp;speed;sight;notes;attack.type;attack.damage;attack.range;attack.rate"
    (tmp_path / "units.csv").write_text(f"{head}\nLancer;50;1,5;6;new;melee;9;1;1\n")
    p = player(field())
    p.post(pygame.DROPFILE, file=str(tmp_path / "units.csv"))
    p.wait(0), p.key("ctrl+a"), p.click(p.at(40, 20)), p.wait(1)
    assert p.app.session.world.roster.names == ["Lancer"] and p.app.session.world.under_way().any()
    assert "'notes' is not a roster key" in p.app.hud.hint()[0]


def test_while_the_engine_compiles_the_map_can_be_looked_round(player, monkeypatch):
    screen, zoomed, draw = player().app.screen, threading.Event(), splash.draw

    def look(screen, share, doing, backdrop):
        draw(screen, share, doing, backdrop)
        if backdrop and backdrop.camera.zoom > backdrop.camera.whole_zoom:
            zoomed.set()
        pygame.event.post(pygame.Event(pygame.MOUSEWHEEL, x=0, y=1))

    monkeypatch.setattr("sandbox.app.session.loading.warm_up", lambda progress: (progress(0.5), zoomed.wait(20)))
    monkeypatch.setattr(splash, "draw", look)
    game, camera = splash.load(screen, "welcome", "")
    assert camera.size == (game.world.terrain.width, game.world.terrain.height)
    assert screen.get_at(screen.get_rect().center) != theme.VOID


def test_the_balance_picture_shows_the_winner_of_each_pair(player):
    p = player(field(theirs={"horseman": 1}, roster="balanced"))
    p.press("Edit"), p.press("Balance"), p.frame()
    table = next(widget for widget in p.widgets() if hasattr(widget, "balance"))
    row, column = map(table.balance.types.index, ("swordman", "horseman"))
    for cell, wins in (((column, row), True), ((row, column), False)):
        at = pygame.Vector2(cell) * table._side + (theme.px(balance.NAMES) + 2, table._side + 2)
        red, _, blue, _ = p.app.screen.get_at(at + table.element.rect.topleft)
        assert (blue > red, ": +" in table.tip_at((int(at.x), int(at.y)))) == (wins, wins)
