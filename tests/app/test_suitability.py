import numpy as np
import pygame
import pytest

import sandbox
from sandbox.advisers.suitability.nets import own_net_path
from sandbox.app.features.suitability import charts, nets
from sandbox.app.features.suitability.charts import Charts
from sandbox.app.features.suitability.nets import Nets
from sandbox.app.features.suitability.overlay import SuitabilityOverlay
from sandbox.app.features.suitability.sight import cone_edges


def chart_of(p):
    for _ in range(2):
        p.frame()
    return p.app.part(Charts).chart(p.app.session, p.app.view.camera.visible_cells())


def test_the_overlay_is_the_nets_map_with_good_ground_lighter_and_the_card_explains_it(player):
    p = player("river_crossings")
    p.key("i"), p.key("u"), p.press("Ground"), p.press("One unit")
    rated = sandbox.suitability_map(p.app.session.game)
    np.testing.assert_allclose(chart_of(p).whole.suitability, rated.suitability, rtol=1e-5)

    def brightness(cells):
        return np.median([pygame.Color(p.app.screen.get_at(p.at(x, y))).grayscale().r for y, x in cells])

    low, high = np.nanquantile(rated.suitability, (0.02, 0.99))
    assert brightness(np.argwhere(rated.suitability > high)) > brightness(np.argwhere(rated.suitability < low)) + 80
    y, x = np.argwhere(rated.suitability > high)[0]
    rows = list(p.app.part(SuitabilityOverlay).explain((x, y)))
    assert rows[0][1].startswith(f"{rated.suitability[y, x]:.0%}")
    assert sum(len(figures.split()) for _, figures in rows[3:]) == rated.inputs.shape[2]


def test_on_a_large_map_the_part_in_view_is_rated_more_finely(player, monkeypatch):
    monkeypatch.setattr(charts, "MAX_CELLS", 900)
    p = player("river_crossings")
    p.key("u"), p.press("Ground"), p.press("One unit"), p.move(p.at(40, 30)), p.wheel(10)
    chart, exact = chart_of(p), sandbox.suitability_map(p.app.session.game).suitability
    assert chart.whole.columns.step > 1 == chart.near.columns.step
    for rated in (chart.whole, chart.near):
        np.testing.assert_allclose(rated.suitability, exact[np.ix_(rated.rows, rated.columns)], atol=1e-4)


def test_take_up_positions_sends_each_selected_unit_to_its_own_spot_near_the_click(player):
    p = player("welcome")
    p.press("Ground"), p.press("One unit"), p.press("Play")
    p.key("ctrl+a"), p.press("Take up positions"), p.click(p.at(18, 24))
    p.wait(25)
    session = p.app.session
    spots = {order.units[0]: order.to for _, order in session.game.log[:-1]}
    assert session.world.members(session.world.flock_of(0).id).tolist() == session.movers.tolist()
    assert sorted(spots) == session.movers.tolist() and len(set(spots.values())) == len(spots)
    cells, points = np.array(list(spots.values())), session.positions()[list(spots)]
    assert np.abs(cells - (18, 24)).max() <= 7 and np.hypot(*(points - cells - 0.5).T).max() < 1.5


def test_training_changes_the_overlay_and_cancelling_does_not(player, monkeypatch):
    monkeypatch.setattr(nets, "LESSON", {"samples": 100, "nets": 1, "trials": 1})
    p = player("forest")
    p.key("u"), p.press("Ground"), p.press("One unit")
    shipped, part = chart_of(p).whole.suitability, p.app.part(Nets)
    part.train()
    p.app.jobs.titled[0].cancel()
    np.testing.assert_array_equal(chart_of(p).whole.suitability, shipped)
    assert not own_net_path(p.app.session.scenario, "battle").exists()
    p.press("Train on this map")
    assert np.nanmax(np.abs(chart_of(p).whole.suitability - shipped)) > 0.05 and "suitability" in p.app.overlays
    assert own_net_path(p.app.session.scenario, "battle").exists()
    p.press("Shipped")
    np.testing.assert_array_equal(chart_of(p).whole.suitability, shipped)


def test_a_damaged_net_of_ones_own_is_named_and_the_shipped_one_is_used(player):
    path = own_net_path(sandbox.load_scenario("forest"), "battle")
    path.parent.mkdir(parents=True)
    path.write_text("not a net")
    p = player("forest")
    p.key("u"), p.press("Ground"), p.press("One unit")
    assert chart_of(p) and "damaged" in p.words()


def test_a_player_takes_a_side_sees_only_what_it_sees_and_aims_a_soldier(player):
    p = player("flag_gate")
    assert len(p.app.view.crowd.ids) == 16
    p.press("Play Blue"), p.frame()
    assert p.app.view.crowd.ids.tolist() == list(range(8))
    p.app.session.select([0])
    p.key("k"), p.drag(p.at(12, 20), p.at(12, 30)), p.wait(5)
    world = p.app.session.world
    assert world.units[["x", "y", "heading_y"]][0].item() == pytest.approx((12.5, 20.5, 1), abs=0.1)
    assert world.units["x"][1:8].max() < 8
    p.press("Watch"), p.wait(5)
    assert len(p.app.view.crowd.ids) == 16 and world.units["x"][:8].min() >= 8


def test_choosing_a_defence_restarts_with_it_and_marks_follow_the_game(player):
    p = player("flag_gate")
    p.press("Ground"), p.press("Random"), p.wait(28)
    session = p.app.session
    alive = session.world.survivors()
    assert session.game.commanders[0].method == "random"
    assert p.app.part(Charts).tally(session) == (8 - alive[1], 8 - alive[0]) != (0, 0)


def test_a_view_cone_ends_at_a_wall_or_at_weapon_range():
    world = sandbox.start_game(sandbox.load_scenario("flag_gate")).world
    edges = cone_edges(world, np.array([0, 1]), np.array([(18.5, 15.5), (3.5, 25.5)]))
    assert edges[0, :, 0] == pytest.approx(24.8, abs=0.2)
    assert np.hypot(*(edges[1] - (3.5, 25.5)).T) == pytest.approx(15)


def test_while_frames_are_full_the_thumbnail_follows_the_selection_but_not_the_game(player, monkeypatch):
    monkeypatch.setattr(charts, "REST", 0)
    p = player("welcome")
    app, session = p.app, p.app.session
    app.synchronous = False

    def thumbnail(frame_seconds):
        monkeypatch.setattr(app.stopwatch, "mean", lambda: frame_seconds)
        session.game.advance(charts.REFRESH_TICKS)
        app.part(Charts).chart(session, pygame.Rect())
        app.jobs.wait(), app.jobs.deliver()
        return app.part(Charts).chart(session, pygame.Rect())

    session.select(session.army)
    first = thumbnail(0.03)
    assert first and thumbnail(0.03) is first
    assert thumbnail(0.003) is not first
    session.select(session.army[:3])
    assert thumbnail(0.03).defence.matchup.defenders.size == 3
