"""The faults of movement that players of RTS games report. Each is a scenario in `cases/`."""

import math

import numpy as np
import pytest
from scipy.spatial.distance import pdist

from sandbox import find_route
from sandbox.content import load_roster
from sandbox.content.terrain import Terrain
from sandbox.world.orders import Move
from sandbox.world.records import HIT, SHOT, TICKS_PER_SECOND
from sandbox.world.world import World
from tests.world.helpers import case, film, open_world, put

both_ways = pytest.mark.parametrize("flocking", [True, False], ids=["flocking", "alone"])


def walk(world, start, goal):
    route = find_route(np.where(world.terrain.passable, 1.0, np.inf), np.floor(start).astype(int), goal)
    return route.cost if route.reached else math.inf


def places(world, units):
    return np.column_stack([world.units["x"][units], world.units["y"][units]])


def watch_arrival(game, journeys=None):
    """Film a game, and check that each (units, goal) comes to rest about its goal in the time allowed."""
    world = getattr(game, "world", game)
    journeys = journeys or [(world.group(order.group), order.to) for order in game.scenario.orders]
    allowed = [
        2 * max(walk(world, place, goal) for place in places(world, units)) / world.units["top_speed"][units].min()
        + len(units)
        for units, goal in journeys
    ]
    seen = film(game, max(allowed) + 6)
    for (units, goal), seconds in zip(journeys, allowed, strict=True):
        assert world.units["alive"][units].all()
        assert seen.rest_times[units].max() <= seconds
        assert max(walk(world, place, goal) for place in places(world, units)) <= 2 + 1.5 * math.sqrt(len(units))
    assert_lawful(world, seen)
    return seen


def assert_lawful(world, seen):
    walkers = np.flatnonzero(~world.units["flying"] & world.units["alive"])
    x, y = seen.places[:, walkers].astype(int).T
    assert world.terrain.passable[y, x].all()
    assert (seen.speeds <= 1.5 * world.units["top_speed"] + 1e-9).all()
    radii = world.units["radius"][walkers]
    one, other = np.triu_indices(len(walkers), 1)
    overlaps = radii[one] + radii[other] - pdist(places(world, walkers))
    assert (overlaps <= 0.2 * np.minimum(radii[one], radii[other])).all()


def length_over_width(points):
    """Of a flock that marches east."""
    return (np.ptp(points[:, 0]) + 1) / (np.ptp(points[:, 1]) + 1)


@both_ways
@pytest.mark.parametrize("name", ["crossing", "head_on", "corridor", "doorway", "u_shape", "bridge"])
def test_every_unit_arrives(name, flocking):
    watch_arrival(case(name, flocking=flocking))


@both_ways
def test_all_queue_for_the_near_gap(flocking):
    seen = watch_arrival(case("two_gaps", flocking=flocking))
    assert seen.places[..., 1].max() < 25


@both_ways
@pytest.mark.parametrize("name", ["one_cell", "bridge_of_sixty"])
def test_a_crowd_settles_without_jitter(name, flocking):
    game = case(name, flocking=flocking)
    watch_arrival(game)
    before = places(game.world, game.world.living())
    game.advance(10 * TICKS_PER_SECOND)
    assert np.array_equal(places(game.world, game.world.living()), before)


@both_ways
def test_all_start_at_once_and_march_in_a_body(flocking):
    seen = watch_arrival(case("open_march", flocking=flocking))
    assert (seen.speeds[TICKS_PER_SECOND // 2 - 1] > 0.3).all()
    if flocking:
        assert max(length_over_width(points) for points in seen.places) < 3


def test_a_flock_keeps_nearly_the_pace_of_its_slowest_member():
    game = case("open_march")
    centres = film(game, 30).places.mean(axis=1)
    assert centres[-1, 0] - centres[0, 0] > 0.85 * 30 * game.world.units["top_speed"].min()


def test_a_narrow_view_gives_a_snake_and_a_wide_one_a_spread():
    narrow, usual, wide = (
        length_over_width(film(case("open_march", view_angle=angle), 32).places[-1]) for angle in (15, 90, 270)
    )
    assert narrow > 3 > usual > wide


def test_three_who_are_jammed_into_a_dead_end_wriggle_free():
    tiles = np.ones((4, 10), np.uint8)
    tiles[1, 1:] = tiles[2, 1] = 0
    world = World(Terrain(tiles), load_roster("glest"))
    put(world, 0, (1, 1), swordman=4)
    world.state.units["x"] = world.state.units["spot_x"] = 1.35, 1.65, 1.35, 2.2
    world.state.units["y"] = world.state.units["spot_y"] = 1.35, 2.0, 2.65, 1.4
    seen = film(world, 20)
    assert_lawful(world, seen)
    assert seen.rest_times.max() < 10


def test_slow_and_fast_and_land_and_air_arrive_together():
    game = case("mixed_speeds")
    assert game.world.units["top_speed"].min() <= 1.5 and game.world.units["top_speed"].max() >= 5.4
    assert np.ptp(watch_arrival(game).rest_times) <= 5


@both_ways
def test_a_selection_split_by_a_wall_gathers(flocking):
    game = case("split", flocking=flocking)
    game.order(Move(tuple(range(16)), (52, 8)))
    watch_arrival(game, [(np.arange(16), (52, 8))])


@both_ways
def test_nobody_is_pressed_through_the_slanted_wall_of_a_pen(flocking):
    game = case("pen", flocking=flocking)
    regions, (x, y) = game.world.ground.regions, game.scenario.groups[0].at
    seen = film(game, 60)
    assert_lawful(game.world, seen)
    columns, rows = seen.places.astype(int).T
    assert (regions[rows, columns] == regions[y, x]).all()
    assert not any(flock.reached for flock in game.world.flocks.values())


@both_ways
@pytest.mark.parametrize("name", ["water", "island"])
def test_a_flock_stops_on_the_nearest_ground_and_searches_no_more(name, flocking):
    game = case(name, flocking=flocking)
    world, goal = game.world, game.scenario.orders[0].to
    regions = world.ground.regions
    shore = np.argwhere(regions == regions[12, 6])[:, ::-1]
    game.advance()
    flock = world.flock_of(0)
    assert not flock.reached
    assert math.dist(flock.end, goal) == pytest.approx(np.linalg.norm(shore - goal, axis=1).min())
    watch_arrival(game, [(world.living(), flock.end)])
    assert not world.flock_of(0).tasks
    assert world.parties["planned"][list(flock.parties)].max() == 0


@both_ways
def test_danger_across_the_whole_map_is_crossed_where_it_is_thinnest(flocking):
    game = case("thin_place", flocking=flocking)
    seen = film(game, 90)
    x, y = seen.places[:, game.world.group("a")].T
    assert len(x) >= 6
    assert (x[:, -1] > 65).all()
    # The widest gap is between the towers of rows 27 and 51.
    assert (np.abs(y[np.abs(x - 40.5) < 0.5] - 39.5) < 4).all()


@both_ways
def test_a_flock_gives_way_to_a_crossing_army_without_dithering(flocking):
    game = case("crossing_army", flocking=flocking)
    own = game.world.group("a")
    seen = watch_arrival(game, [(own, game.scenario.orders[0].to)])
    assert not (seen.events["type"] == HIT).any()
    steps = np.diff(seen.places[::TICKS_PER_SECOND, own].mean(axis=1), axis=0)
    steps = steps[np.linalg.norm(steps, axis=1) > 0.3]
    turning = np.abs(np.diff(np.unwrap(np.arctan2(steps[:, 1], steps[:, 0])))).sum()
    assert turning < 2 * math.pi


@both_ways
def test_a_moving_target_is_run_down_on_a_smooth_course(flocking):
    game = case("moving_target", flocking=flocking)
    own = game.world.group("a")
    seen = film(game, 40, until=lambda: not len(game.world.group("prey")))
    assert not len(game.world.group("prey"))
    centres = seen.places[:, own].mean(axis=1)
    assert np.linalg.norm(np.diff(centres, axis=0), axis=1).sum() < 1.25 * math.dist(centres[0], centres[-1])


@both_ways
def test_swordmen_surround_a_tower(flocking):
    game = case("surround", flocking=flocking)
    game.world.state.units["hp"][30] *= 5  # So that the siege lasts long enough to be looked at.
    game.advance(26 * TICKS_PER_SECOND)
    shots = film(game, 2).events
    shots = shots[(shots["type"] == SHOT) & (shots["other"] == 30)]
    bearings = np.sort(np.arctan2(shots["y"] - shots["other_y"], shots["x"] - shots["other_x"]))
    assert len(set(shots["unit"])) >= 10
    assert np.diff(bearings, append=bearings[0] + 2 * math.pi).max() < math.radians(60)


@both_ways
def test_every_archer_finds_a_place_to_shoot_from(flocking):
    game = case("firing_line", flocking=flocking)
    game.world.state.units["hp"][game.world.group("tower")] *= 5
    game.advance(24 * TICKS_PER_SECOND)
    events = film(game, 4).events
    assert set(game.world.group("a")) <= set(events["unit"][events["type"] == SHOT])


@both_ways
def test_of_a_new_order_every_tick_the_last_is_carried_out(flocking):
    world, random = open_world(flocking=flocking), np.random.default_rng(0)
    units = put(world, 0, (10, 32), swordman=20)
    start = places(world, list(units)).mean(axis=0)
    for _ in range(2 * TICKS_PER_SECOND):
        goal = int(random.integers(45, 58)), int(random.integers(20, 44))
        world.apply(Move(units, goal))
        world.advance()
    assert places(world, list(units)).mean(axis=0)[0] - start[0] > 0.6 * 2 * world.units["top_speed"].min()
    watch_arrival(world, [(np.array(units), goal)])
