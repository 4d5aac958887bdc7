"""What each picture shows is what the mechanism did, and what its words promise happens."""

import math
from dataclasses import replace

import numpy as np
import pytest

from sandbox import load_scenario
from sandbox.app.features.lessons.course import MEADOW, TOWERS
from sandbox.app.features.lessons.mechanisms import flocking, influence, search, som
from sandbox.app.features.lessons.mechanisms.expansion import Expansion
from sandbox.tactics.influence_maps import influence_map

FIRST_TOWER = next(group.at for group in load_scenario(TOWERS).groups if group.name == "first tower")


def on_paper(path):
    """As the lessons open their pictures."""
    scenario = load_scenario(path)
    return replace(scenario, settings=scenario.settings.changed({"judgement": "paper"}))


def opened(player, scenario, kind, page):
    picture = player(scenario, size=(960, 600)).app.part(kind)
    picture.open(page)
    return picture


@pytest.mark.parametrize(("seed", "dearest"), [(0, 1), (1, 1), (2, 3), (3, 7)])
def test_each_step_of_the_search_is_one_that_a_textbook_a_star_could_take(seed, dearest):
    random = np.random.default_rng(seed)
    cost = random.uniform(1, dearest, (12, 16))
    cost[1:, :-1][random.random((11, 15)) < 0.2] = np.inf
    shown, frontier, taken = Expansion(cost, (0, 0), (15, 11)), {(15, 11): 0.0}, set()

    def total(cell):
        return frontier[cell] + cost.min() * (max(cell) + (math.sqrt(2) - 1) * min(cell))

    def is_open(x, y):
        return 0 <= x < 16 and 0 <= y < 12 and cost[y, x] < math.inf

    for step, (x, y) in enumerate(shown.cells.tolist()):
        assert total((x, y)) == pytest.approx(min(map(total, frontier)))
        taken.add((x, y))
        so_far = frontier.pop((x, y))
        for near in [(x + right, y + down) for right in (-1, 0, 1) for down in (-1, 0, 1)]:
            if near not in taken and is_open(*near) and is_open(x, near[1]) and is_open(near[0], y):
                frontier[near] = min(frontier.get(near, math.inf), so_far + cost[y, x] * math.dist((x, y), near))
        drawn = np.argwhere((shown.met <= step) & (shown.taken > step)).tolist()
        assert {(x, y): shown.cost_so_far(x, y, step) for y, x in drawn} == pytest.approx(frontier)
    assert (x, y) == (0, 0)


def test_danger_bends_the_search_and_a_low_sew_straightens_it(player):
    picture = opened(player, on_paper(TOWERS), search.Search, search.WARY)

    def nearest_to_the_tower():
        return np.hypot(*(picture.expansion.way_from(-1) - FIRST_TOWER).T).min()

    assert nearest_to_the_tower() > 13
    picture.set_sew(1)
    assert nearest_to_the_tower() < 10


def test_one_field_is_the_papers_and_the_fields_add_up_to_the_games_own_map(player):
    picture = opened(player, on_paper(TOWERS), influence.Influence, influence.ALONE)
    assert picture.survey.zeta == pytest.approx(
        influence_map(picture.survey.shape, [FIRST_TOWER], 120 * 7000 / 100, 12, 16)
    )
    fields = []
    for position in range(picture.last + 1):
        picture.go_to(position)
        fields.append(picture.survey.zeta)
    picture.open(influence.ADDED)
    picture.go_to(picture.last)
    whole = picture.session.world.survey(picture.members).zeta
    assert picture.survey.zeta == pytest.approx(whole, abs=0.01)
    assert sum(fields) == pytest.approx(whole, abs=0.01)


def test_each_weight_and_the_view_angle_change_the_flocks_shape_as_the_words_say(player):
    picture = opened(player, MEADOW, flocking.Flocking, flocking.SHAPE)

    def shape(preset="Usual", **changes):
        picture.prepare()
        picture.take_shape(preset)
        for name, value in changes.items():
            picture.tune(name, value)
        picture.play(14)
        return np.array(picture.extent())

    usual = shape()
    assert shape(separation_weight=0).prod() < 0.7 * usual.prod()
    assert shape(cohesion_weight=0).prod() > 1.3 * usual.prod()
    assert shape(view_angle=15)[1] < 0.8 * usual[1] < usual[1] < 0.8 * shape(view_angle=360)[1]
    snake, cloud = shape("Snake"), shape("Cloud")
    assert snake[0] > 3 * snake[1]
    assert cloud.prod() > 4 * shape("Huddle").prod()


def test_a_dart_that_is_dragged_from_the_flock_is_pulled_back_and_hardly_pushed(player):
    p = player(MEADOW, size=(960, 600))
    picture, camera = p.app.part(flocking.Flocking), p.app.view.camera
    picture.open(flocking.TOGETHER)
    p.frame()
    unit, pulls = picture.followed, picture.pulls(picture.followed)
    assert min(pull.length() for pull in pulls.values()) > 0.5, "the page opens on three arrows that can be seen"
    points, aside = picture.roamers.positions(), pulls["route"].normalize().rotate(90)
    p.drag(camera.to_screen(points[unit]), camera.to_screen(points.mean(axis=0) + np.array(aside) * 5.5))
    assert picture.followed == unit
    assert picture.pulls(unit)["cohesion"].dot(aside) < -pulls["cohesion"].length()
    assert picture.pulls(unit)["separation"].length() < 0.2 * pulls["separation"].length()
    p.press("Start again")
    assert picture.pulls(unit) == pulls


def test_only_the_winners_neighbourhood_changes_and_the_map_learns_what_beats_what(player):
    picture = opened(player, "e3_balanced", som.Som, som.ASKING)
    for before, now, after in zip(picture.lattices, picture.rounds, picture.lattices[1:], strict=False):
        assert now.steps.flat[now.scores.argmin()] == now.steps.max() == 10
        assert not (before != after).any(axis=-1)[now.steps == 0].any()
    for position, answer in enumerate(("horseman", "archer", "swordman")):
        picture.go_to(position)
        assert " ".join(picture.reading().split()).endswith(f"answers 10 × {answer}.")
