"""Figures, fog and sound."""

from unittest.mock import Mock

import numpy as np
import pygame
import pytest
from scipy.spatial.distance import cdist, pdist

import sandbox
from sandbox.app.features.play.sounds import Sounds
from sandbox.app.view import effects, missiles, painter, sheets, sound, units
from sandbox.app.view.animation import Animator
from sandbox.app.view.callouts import Callouts
from sandbox.app.view.casting import cast, figure_for
from sandbox.app.view.crowd import Crowd
from sandbox.content.shipped import ASSETS
from sandbox.world.orders import Place

BOW = {"type": "pierce", "damage": 10, "range": 6, "rate": 1}
TYPES = {
    "bowman": {"hp": 100, "speed": 3, "sight": 8, "attack": [BOW]},
    "post": {"hp": 25, "speed": 0, "sight": 8},
}


def scenario(*groups, passable=None, types=TYPES, **rules):
    """Each group is a team, a cell and a type."""
    return sandbox.load_scenario(
        {
            "map": sandbox.make_map(np.ones((30, 60), bool) if passable is None else passable),
            "roster": sandbox.load_roster({"unit": types}),
            "rules": rules,
            "group": [{"team": team, "at": list(at), "units": {kind: 1}} for team, at, kind in groups],
        }
    )


def play(p, seconds):
    """Yields after each tick."""
    for _ in range(round(seconds * 20)):
        p.app.session.advance(0.05, synchronous=True)
        p.app.view.draw(p.app.screen, synchronous=True)
        yield


@pytest.mark.parametrize(
    ("name", "figures", "wanted"),
    [
        ("elite_skirmisher", {}, {"skirmisher"}),
        ("CavalryArcher", {}, {"horse_archer"}),
        ("camel_rider", {"attack": [BOW | {"range": 1}]}, {"camel_rider"}),
        ("x", {"attack": [BOW | {"range": 1}], "tags": ["cavalry"]}, {"scout"}),
        ("投石機", {"attack": [BOW | {"splash": 2}], "speed": 1}, {"catapult", "cannon"}),
        ("x", {"speed": 0}, {"defense_tower"}),
    ],
)
def test_a_type_without_a_sprite_gets_a_fitting_figure(name, figures, wanted):
    assert figure_for(sandbox.load_roster({"unit": {name: TYPES["bowman"] | figures}}).units[0]) in wanted


def test_like_types_of_one_roster_look_different_and_a_named_one_keeps_its_figure():
    roster = sandbox.load_roster({"unit": dict.fromkeys(["a", "b", "Archer"], TYPES["bowman"])})
    assert [unit.sprite for unit in cast(roster)] == ["crossbowman", "skirmisher", "archer"]


def test_callouts_keep_clear_of_the_crowd_and_each_other_and_stay_put():
    rng, callouts, room = np.random.default_rng(0), Callouts(), pygame.Rect(0, 0, 900, 600)
    points = rng.normal((60, 300), 15, (12, 2))
    rows, places = callouts.place(np.arange(12), points, 40, room)
    assert len(rows) == 12 and pdist(places).min() > 39.9 and cdist(points, places).min() > 30 and places.min() >= 20
    _, later = callouts.place(np.arange(12), points + rng.normal(0, 2, points.shape), 40, room)
    assert np.abs(later - places).max() < 3


@pytest.mark.parametrize("zoom", [11, 24, 60])
def test_most_of_each_member_of_a_standing_crowd_is_in_sight(player, zoom):
    p = player(scenario((0, (30, 15), "bowman"), (1, (2, 2), "post")))
    p.app.session.order(Place(0, (30, 15), {"bowman": 29}))
    p.app.view.camera.zoom = zoom
    p.app.view.camera.look_at((30, 15))
    p.frame()
    figures, covered, shares = p.app.view.units.batches[-2], pygame.Mask(p.app.screen.size), []
    for picture, *corner in reversed([*zip(figures.pictures, *figures.corners, strict=True)]):
        body = pygame.mask.from_surface(picture, 220)
        shares.append(1 - covered.overlap_area(body, corner) / body.count())
        covered.draw(body, corner)
    assert len(shares) >= 30 and min(shares) > 0.5


def test_a_host_that_is_drawn_once_a_tick_looks_the_same(player, monkeypatch):
    p, pictures = player(scenario((0, (30, 15), "bowman"), (1, (34, 15), "post"))), []
    p.app.view.camera.zoom = 8
    for host in (100, 0):
        monkeypatch.setattr(units, "HOST", host)
        p.app.view.units = units.UnitPainter(p.app.session.world.roster)
        for _ in range(2):
            p.app.view.draw(p.app.screen, synchronous=True)
        pictures.append(pygame.surfarray.array3d(p.app.screen).astype(int))
    assert np.abs(pictures[0] - pictures[1]).max() < 8


def test_a_host_is_at_most_one_frame_behind_the_game(player, monkeypatch):
    monkeypatch.setattr(units, "HOST", 0)
    p = player(scenario((0, (30, 15), "bowman"), (1, (50, 15), "post")))
    view, session = p.app.view, p.app.session
    view.camera.zoom = 8
    session.order(sandbox.Move(session.army, (10, 15)))

    def picture():
        screen = pygame.Surface(p.app.screen.size)
        view.crowd = Crowd(session) if view.crowd.moment[0] != session.world.tick else view.crowd
        view.units.draw(screen, view.camera, view.crowd, session.selected, False, synchronous=False)
        return pygame.image.tobytes(screen, "RGB")

    before = [picture(), picture()][-1]
    session.game.advance(20)
    late, caught_up = picture(), picture()
    view.units = units.UnitPainter(session.world.roster)
    assert before == late != caught_up == picture()


def test_a_heat_layer_keeps_the_ink_of_banks_and_brush_and_leaves_plain_ground_alone():
    elevation, cover = np.zeros((2, 20, 40), int)
    elevation[:, :10], cover[:, 20:25] = 1, 1
    terrain = sandbox.make_map(np.ones((20, 40), bool), elevation=elevation, cover=cover > 0)
    pygame.display.init()
    pygame.display.set_mode((8, 8))
    darkest = pygame.surfarray.array_blue(painter.ink(terrain, 10, pygame.Rect(0, 0, 400, 200))).min(axis=1)
    assert max(darkest[95:105].min(), darkest[210:240].min()) < 190
    assert min(darkest[:60].min(), darkest[140:180].min(), darkest[280:].min()) > 250


def test_a_unit_walks_facing_its_way_and_shoots_facing_its_target(player):
    p, animator = player(scenario((0, (30, 15), "bowman"), (1, (16, 15), "post"))), Animator()
    p.app.session.order(sandbox.Attack([0], [1]))
    frames = np.array([animator.frames(p.app.view.crowd, np.array([0])) for _ in play(p, 5)])[10:, :, 0]
    assert {*range(sheets.WALKING, sheets.ATTACKING), sheets.POISED, sheets.STRIKING} <= set(frames[:, 0])
    assert {sheets.HEADINGS[facing] for facing in frames[:, 1]} == {180}


def test_fog_lifts_where_units_look_and_explored_ground_is_remembered(player):
    passable = np.ones((30, 60), bool)
    passable[12, :20] = False
    p = player(scenario((0, (10, 15), "bowman"), (1, (55, 5), "post"), passable=passable, line_of_sight=True))
    fog, points = p.app.view.fog, np.array([(5.5, 15.5), (10.5, 9.5), (24.5, 15.5)])
    start = p.app.session.game.copy()
    assert fog.shows(points).tolist() == [True, False, False]
    p.app.session.order(sandbox.Move([0], (22, 15)))
    for _ in range(6):
        p.frame(1)
    assert fog.shows(points).tolist() == [False, False, True]
    assert fog.explored(points).tolist() == [True, False, True]
    p.app.session.replace(start)
    p.frame()
    assert fog.explored(points).tolist() == [True, False, False]


@pytest.mark.parametrize(("fog", "projectile_speed"), [(True, 0), (True, 10), (False, 10)])
def test_a_fight_in_the_fog_is_neither_seen_nor_heard(player, fog, projectile_speed):
    types = TYPES | {"bowman": TYPES["bowman"] | {"attack": [BOW | {"projectile_speed": projectile_speed}]}}
    groups = (0, (5, 15), "bowman"), (1, (45, 15), "bowman"), (2, (50, 15), "post")
    p = player(scenario(*groups, types=types, line_of_sight=fog))
    session, camera = p.app.session, p.app.view.camera
    pictures, sounds = set(), set()
    for _ in play(p, 4):
        pictures.add(pygame.image.tobytes(p.app.screen.subsurface(camera.area(pygame.Rect(42, 12, 12, 6))), "RGB"))
        sounds |= {(name, bool(right > 2 * left)) for name, left, right in sound.heard(session, camera)}
    assert not session.world.units["alive"][2]
    assert (len(pictures) == 1) == fog
    assert sounds == (set() if fog else {("arrow", True), ("wreck", True)})


def test_a_slow_stone_is_drawn_all_along_its_way_and_its_blast_only_when_it_lands(player, monkeypatch):
    stone = BOW | {"range": 12, "rate": 0.1, "splash": 2, "projectile_speed": 4}
    types = TYPES | {"catapult": {"hp": 100, "speed": 1, "sight": 14, "attack": [stone]}}
    p = player(scenario((0, (20, 15), "catapult"), (1, (30, 15), "post"), types=types))
    world, flights, blasts = p.app.session.world, [], []
    stamps = Mock(draw=lambda surface, places, *index: flights.extend(places.tolist()))
    monkeypatch.setattr(effects, "_stamps", lambda scale: (stamps, Mock()))
    monkeypatch.setattr(missiles, "blast", lambda *how: blasts.append(world.units["hp"][1]) or pygame.Surface((1, 1)))
    list(play(p, 4))
    across = [p.app.view.camera.to_map(place)[0] for place in flights]
    assert len(across) > 40 and across == sorted(across) and across[0] < 21 and across[-1] > 29
    assert set(blasts) == {15}


def test_every_sound_has_its_recordings():
    takes = {f"{name}_{take}" for name in sound.FIGHT_SOUNDS for take in range(sound.TAKES)}
    wanted = takes | {"select", "order", "attack", "alert", "victory", "defeat"}
    assert {path.stem for path in (ASSETS / "sounds").iterdir()} == wanted


def test_selecting_and_ordering_are_heard_until_muted(player, monkeypatch):
    started = []
    monkeypatch.setattr(sound.Speaker, "_start", lambda self, channel, name, *gains: started.append(name))
    monkeypatch.setattr(sound, "MIN_GAP", 0)
    p = player(scenario((0, (5, 15), "bowman"), (1, (50, 15), "post")))
    p.key("ctrl+a")
    p.click(p.at(20, 20), 3)
    p.click(p.at(50, 15), 3)
    p.key("ctrl+m")
    p.click(p.at(20, 10), 3)
    assert started == ["select", "order", "attack"]


def test_with_no_audio_device_the_window_is_silent_and_works(player, monkeypatch):
    pygame.mixer.quit()
    monkeypatch.setenv("SDL_AUDIODRIVER", "none at all")
    p = player(scenario((0, (45, 15), "bowman"), (1, (50, 15), "post")))
    p.key("ctrl+a")
    p.wait(4)
    assert p.app.part(Sounds).speaker.volume and not pygame.mixer.get_init() and p.app.session.game.outcome
