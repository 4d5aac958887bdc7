"""Selecting, ordering and looking about, with posted events."""

import threading
import time

import numpy as np
import pygame
import pytest

from sandbox.advisers.commanders import start_game
from sandbox.app.features.counters.placing import PlaceGroup
from sandbox.app.view import routes
from sandbox.content import load_roster
from sandbox.content.scenario import Group, Scenario
from sandbox.content.terrain import Terrain, Tile
from sandbox.world.orders import Attack, Move, Stop


def meadow():
    """Archers and swordmen in the west, an enemy far in the east, and an island in a lake."""
    tiles = np.zeros((40, 60), np.uint8)
    tiles[24:35, 24:35] = Tile.WATER
    tiles[28:31, 28:31] = Tile.GROUND
    groups = (
        Group("archers", 0, (6, 8), {"archer": 3}),
        Group("swords", 0, (6, 20), {"swordman": 2}),
        Group("enemy", 1, (54, 20), {"horseman": 2}),
    )
    return Scenario(Terrain(tiles), load_roster("glest"), groups=groups)


ARCHERS, SWORDS, ENEMY = [0, 1, 2], [3, 4], [5, 6]


@pytest.fixture
def p(player):
    return player(meadow())


def box(p, x, y):
    p.drag(p.at(x - 4, y - 4), p.at(x + 4, y + 4))


def on(p, unit):
    return p.app.view.camera.to_screen(p.app.session.positions()[unit])


def selected(p):
    return p.app.session.selected.tolist()


def orders(p):
    return [order for _, order in p.app.session.game.log]


def test_a_box_highlights_while_it_is_dragged_and_selects_on_release(p):
    p.post(pygame.MOUSEBUTTONDOWN, pos=p.at(2, 4), button=1)
    p.move(p.at(10, 12))
    assert (p.app.view.highlighted.tolist(), selected(p)) == (ARCHERS, [])
    p.post(pygame.MOUSEBUTTONUP, pos=p.at(10, 12), button=1)
    p.frame()
    assert (p.app.view.highlighted.tolist(), selected(p)) == ([], ARCHERS)


def test_shift_adds_escape_clears_and_a_digit_recalls(p):
    box(p, 6, 8)
    p.key("ctrl+1")
    p.hold("shift")
    box(p, 6, 20)
    assert selected(p) == ARCHERS + SWORDS
    p.key("escape")
    assert selected(p) == []
    p.key("1")
    assert selected(p) == ARCHERS
    p.key("ctrl+a")
    assert selected(p) == ARCHERS + SWORDS


def test_a_double_click_takes_a_type(p):
    p.click(on(p, 3))
    assert len(selected(p)) == 1
    p.click(on(p, 3))
    assert selected(p) == SWORDS


def test_boxing_enemies_keeps_the_players_selection(p):
    box(p, 6, 8)
    box(p, 54, 20)
    assert (selected(p), p.app.session.enemies.tolist(), orders(p)) == (ARCHERS, ENEMY, [])


@pytest.mark.parametrize("button", [1, 3])
def test_either_button_orders_shift_queues_and_s_stops(p, button):
    box(p, 6, 8)
    p.click(p.at(20, 8), button)
    p.hold("shift")
    p.click(on(p, 5), button)
    p.key("s")
    move, attack, stop = orders(p)
    assert (type(move), move.units, move.to, move.queue) == (Move, tuple(ARCHERS), (20, 8), False)
    assert (type(attack), attack.targets, attack.queue) == (Attack, (5,), True)
    assert isinstance(stop, Stop)


def test_a_preference_leaves_orders_to_the_right_button(player):
    p = player(meadow(), left_click_orders=False)
    box(p, 6, 8)
    p.click(p.at(20, 8))
    assert (selected(p), orders(p)) == ([], [])


@pytest.mark.parametrize("goal", [(25, 25), (29, 29)], ids=["water", "island"])
def test_the_window_says_when_the_goal_cannot_be_reached(p, goal):
    box(p, 6, 8)
    p.click(p.at(20, 8))
    assert not p.app.hud.notice[0]
    p.click(p.at(*goal))
    assert "no way there" in p.app.hud.notice[0]


def test_the_player_can_take_over_the_other_team(p):
    p.key("t")
    p.key("ctrl+a")
    p.click(p.at(40, 5))
    assert orders(p)[0].units == tuple(ENEMY)


def test_units_of_any_team_can_be_placed_and_removed(p):
    p.app.part(PlaceGroup).take_up(2, {"archer": 1})
    p.click(p.at(30, 8))
    assert p.app.session.world.survivors()[2] == 1
    p.click(p.at(30, 8))
    p.key("backspace")
    assert p.app.session.world.survivors()[2] == 0


def test_nothing_that_begins_or_ends_on_the_panel_gives_an_order(p):
    box(p, 6, 8)
    slider, panel = p.control("SEW"), p.app.chrome.panel.rect
    for button in (1, 3):
        p.click(slider.center, button)
        p.click((panel.left + 3, panel.bottom - 3), button)
        p.click((300, 10), button)
        p.drag(slider.center, p.at(30, 8), button)
    assert selected(p) == ARCHERS
    assert not [order for order in orders(p) if isinstance(order, Move | Attack)]
    p.press("Help")
    p.click(p.at(1, 39))
    p.press("Close")
    assert not [order for order in orders(p) if isinstance(order, Move | Attack)]


def test_the_wheel_zooms_about_the_pointer_and_the_minimap_pans(p):
    camera, spot = p.app.view.camera, (300, 250)
    before, zoom = camera.to_map(spot), camera.zoom
    p.move(spot)
    p.wheel(4)
    assert camera.zoom == pytest.approx(2 * zoom)
    assert camera.to_map(spot) == pytest.approx(before, abs=0.05)
    p.click(p.app.hud.minimap.rect.center)
    assert camera.centre == pytest.approx((30, 20), abs=0.5)


def test_pause_step_speed_and_restart(p):
    p.key("space")
    p.wait(1)
    p.press("Step")
    assert p.app.session.world.tick == 1
    p.press("Resume")
    p.press("+")
    p.wait(1)
    assert p.app.session.world.tick == 41
    p.press("Restart")
    assert p.app.session.world.tick == 0


@pytest.mark.parametrize("chord", ["ctrl+=", "ctrl+shift+=", "ctrl+[+]"])
def test_ctrl_and_plus_enlarges_the_text_however_plus_is_typed(p, chord):
    p.key(chord)
    assert p.app.preferences.text_size == 115


def crossing(points):
    """The row at which a route crosses the opening scenario's river."""
    return points[np.abs(points[:, 0] - 38).argmin(), 1]


def test_the_route_bends_with_sew_while_the_target_stays_pinned(player):
    p = player()
    session = p.app.session
    p.key("ctrl+a")
    p.move(p.at(60, 35))
    p.wait(0.5)
    slider = p.control("SEW")
    p.click(slider.move(1, 0).midleft)
    assert (session.target, session.settings.sew) == ((60, 35), 0.5)
    assert crossing(session.preview.course.points) > 35
    p.move(p.at(60, 35))
    p.hold("shift")
    p.wheel(28)
    assert session.settings.sew == 64
    assert crossing(session.preview.course.points) < 12
    assert routes.grades(session.preview.survey, session.preview.course)[0] == routes.SAFE


def test_moving_sew_reroutes_a_flock_under_way(player):
    p = player()
    world = p.app.session.world
    p.key("ctrl+a")
    p.click(p.at(60, 10))
    p.wait(1)
    before = crossing(world.routes(world.flock_of([0]).id)[0])
    p.click(p.control("SEW").move(-1, 0).midright)
    p.click(p.at(60, 30))
    p.wait(1)
    cautious = crossing(world.routes(world.flock_of([0]).id)[0])
    p.click(p.control("SEW").move(1, 0).midleft)
    p.wait(1)
    assert cautious + 10 < min(before, crossing(world.routes(world.flock_of([0]).id)[0]))


def test_a_cell_is_explained_by_the_papers_equation(player):
    p = player()
    p.press("Paper"), p.key("ctrl+a")
    rows = dict(p.app.shown_overlays[0].explain((43, 42)))
    units = [p.app.session.world.roster.units[kind] for kind in p.app.session.world.units["kind"][selected(p)]]
    strength = sum(unit.hp for unit in units) * sum(max(a.damage for a in unit.attacks) for unit in units) / 1200
    assert float(rows["Flock strength c_F"].replace(",", "")) == pytest.approx(strength, abs=1)
    assert float(rows["Influence ζ"].replace(",", "")) > strength + 180
    assert any(value.startswith("2.72") for value in rows.values())


def test_a_fight_on_a_glest_map_is_the_same_with_or_without_drawing(player, shared):
    p = player(str(shared / "maps/glest/four_rivers.gbm"))
    session = p.app.session
    p.drag(p.app.view.rect.move(200, 5).topleft, p.app.view.rect.move(-5, -5).bottomright)
    p.click(p.control("SEW").move(1, 0).midleft)
    p.click(on(p, session.world.living(1)[0]))
    p.key("f")
    while session.world.seconds < 90:
        p.frame(4.03)
    assert not session.world.units["alive"].all()
    assert unseen_hash(session) == session.world.state_hash()


def unseen_hash(session):
    """That of the same game, played again with no window."""
    unseen = start_game(session.scenario, 0)
    unseen.follow(session.game.log)
    unseen.advance(session.world.tick)
    return unseen.world.state_hash()


class Ponderer:
    """A commander that takes for ever, until the test lets it go."""

    team, released = 1, threading.Event()

    def decide(self, world):
        self.released.wait(30)
        return ()


def test_input_stays_live_and_game_time_slows_while_a_tick_is_stuck(p):
    p.app.synchronous = False
    p.app.session.game.commanders.append(Ponderer())
    try:
        for _ in range(20):
            p.frame(0.1)
        box(p, 6, 8)
        p.click(p.at(20, 8))
        assert (p.app.session.world.tick, orders(p)[0].to) == (0, (20, 8))
        assert p.app.session.pace < 0.5
    finally:
        Ponderer.released.set()


def test_ticks_played_ahead_give_the_same_game_as_ticks_played_in_place(player):
    p = player()
    session, random = p.app.session, np.random.default_rng(0)
    session.speed = 16
    p.key("ctrl+a")
    while session.world.seconds < 40:
        session.advance(0.02)
        if random.random() < 0.02:
            session.order(Move(tuple(session.movers.tolist()), (int(random.integers(40, 50)), 42)))
        time.sleep(0.01)
    assert len(session.game.log) > 1
    assert unseen_hash(session) == session.world.state_hash()


@pytest.mark.parametrize("scenario", ["e1_map1", "e2", "welcome"])
def test_a_click_on_a_name_under_the_sew_slider_sets_that_value(player, scenario):
    p = player(scenario)
    slider = next(widget for widget in p.widgets() if getattr(widget, "label", "") == "SEW")
    rect = slider.element.rect
    names = slider._names(rect.width)
    assert {4, 8, 12} <= set(names)
    for value, name in names.items():
        p.click(name.move(rect.topleft).center)
        assert p.app.session.settings.sew == value


def test_the_camera_follows_the_selection_until_the_player_pans(player):
    p = player()
    session, camera = p.app.session, p.app.view.camera
    p.key("ctrl+a")
    p.click(p.at(26, 22))
    camera.zoom_about(p.app.view.rect.center, 8)
    p.key("l")
    p.wait(5)
    assert camera.centre == pytest.approx(session.positions()[session.selected].mean(axis=0), abs=0.5)
    p.key("home")
    p.wait(1)
    assert camera.centre == (session.terrain.width / 2, session.terrain.height / 2)
    camera.zoom_about(p.app.view.rect.center, 8)
    p.wait(1)
    p.drag((400, 300), (450, 300), button=2)
    left_at = camera.centre
    p.wait(2)
    assert camera.centre == left_at


def test_the_heatmap_keeps_its_scale_when_the_strongest_enemies_go(player):
    p = player("e1_map2")
    overlay, session = p.app.shown_overlays[0], p.app.session
    before = overlay.legend().labels
    session.select_enemies(session.world.living(1))
    p.key("delete")
    p.wait(0.5)
    assert not len(session.world.living(1))
    assert overlay.legend().labels == before


def test_with_large_text_the_counter_group_scrolls_into_view(player):
    p = player(text_size=150)
    p.drag(p.at(61, 30), p.at(70, 40))
    p.wait(0.5)
    scrolled = p.app.chrome.panel.scroll
    p.control("Place group")
    assert p.app.chrome.panel.scroll == scrolled > 0


def test_a_chosen_button_still_looks_chosen_after_another_click(player):
    p = player()
    for label in ("Play", "Auto"):
        before = p.app.screen.subsurface(p.control(label)).copy()
        p.press(label)
        p.move((5, 5))
        p.wait(1)
        after = p.app.screen.subsurface(p.control(label))
        assert pygame.image.tobytes(after, "RGB") == pygame.image.tobytes(before, "RGB")


def test_sew_moved_either_way_from_the_start_takes_another_crossing(player):
    p = player()
    p.press("Select all")
    p.move(p.at(66, 35))
    p.wait(0.3)
    rows = []
    for place in (None, p.control("SEW").move(1, 0).midleft, p.control("SEW").move(-1, 0).midright):
        if place:
            p.click(place)
        points = p.app.session.preview.course.points
        rows.append(points[np.abs(points[:, 0] - 37).argmin(), 1])
    middle, south, north = rows
    assert north + 10 < middle < south - 10


def test_units_in_the_minimaps_corner_can_be_seen_and_boxed(player):
    terrain = Terrain(np.zeros((40, 64), np.uint8))
    groups = (Group("us", 0, (4, 36), {"swordman": 3}), Group("them", 1, (60, 4), {"swordman": 1}))
    p = player(Scenario(terrain, load_roster("glest"), groups=groups))
    p.drag(p.at(1, 38), p.at(8, 32))
    assert len(p.app.session.selected) == 3 and not p.app.hud.minimap.rect
    p.move(p.at(30, 20))
    p.wheel(3)
    assert p.app.hud.minimap.rect


def test_a_paused_game_shows_the_route_that_an_order_or_sew_will_give_and_is_left_as_it_was(player):
    p = player()
    session = p.app.session
    p.press("Pause")
    p.press("Select all")
    p.click(p.at(66, 35), 3)
    p.frame()
    (before,) = routes.followed(session)
    p.click(p.control("SEW").move(-1, 0).midright)
    p.frame()
    (shown,) = routes.followed(session)
    assert session.world.tick == 0 and shown[:, 1].min() + 10 < before[:, 1].min()
    p.press("Resume")
    p.wait(1)
    assert np.array_equal(routes.followed(session)[0][-20:], shown[-20:])


def test_the_card_tells_a_retreat_from_an_attack_and_warns_of_a_worse_fight_on_the_way(player):
    groups = (
        Group("us", 0, (20, 10), {"swordman": 4}),
        Group("towers", 1, (33, 10), {"defense_tower": 3}),
        Group("worker", 1, (60, 10), {"technician": 1}),
    )
    p = player(Scenario(Terrain(np.zeros((20, 64), np.uint8)), load_roster("glest"), groups=groups))
    p.press("Battle")
    p.press("Select all")
    p.app.session.tune("sew", 0.01)

    def card(x):
        p.move(p.at(x, 10))
        p.frame()
        return " | ".join(remark[0] for remark in p.app.hud.remarks(p.app.hover))

    assert "Retreats from the defense tower" in card(10)
    assert "Fights the defense tower first: only 1% to win | Fights: 99% to win" in card(60)
    for x, warned in ((10, False), (60, True)):
        p.click(p.at(x, 10))
        p.frame()
        assert ("should lose to the defense tower" in p.app.hud.notice[0]) == warned


def test_a_hand_that_falters_on_its_way_to_the_slider_keeps_its_target(player):
    p = player()
    p.key("ctrl+a")
    for x, seconds in ((60, 1.0), (63, 0.3), (66, 0.3), (69, 0.3)):
        p.move(p.at(x, 35))
        p.wait(seconds)
    p.move(p.control("SEW").center)
    p.frame()
    assert p.app.session.target == (60, 35)


def test_another_tab_puts_down_the_tool_in_hand(player):
    p = player()
    p.press("Select all")
    p.key("p")
    assert not p.app.tool.is_default
    p.press("Flock")
    assert p.app.tool.is_default
