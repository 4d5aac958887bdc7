"""The lessons, taken as a person would take them."""

import re

import pytest

from sandbox.app.features.lessons.course import LESSONS
from sandbox.app.features.lessons.guide import Tour


def start(p, title):
    p.press("Lessons"), p.press(title)
    p.wait(0)
    return p.app.part(Tour)


def test_the_lessons_are_offered_until_they_are_declined(player):
    p = player(tour_offered=False)
    p.press("No thanks")
    assert p.app.preferences.tour_offered
    assert "lessons" not in p.words()


def test_a_step_fought_with_other_settings_is_not_done_and_can_be_skipped(player):
    p = player()
    tour = start(p, "Caution")
    p.press("Resume")
    assert "SEW is 24, but should be 12" in p.words()
    p.press("Skip")
    p.wait(0)
    assert (tour.lesson.title, tour.index) == ("Caution", 1)
    p.app.open("canyon")
    p.wait(0)
    assert not tour.lesson


def test_a_lesson_that_is_left_by_mistake_goes_on_from_the_same_step(player):
    p = player()
    tour = start(p, "A* search")
    p.press("Next"), p.press("Play"), p.wait(0)
    assert not tour.lesson
    start(p, "A* search")
    assert (tour.lesson.title, tour.index) == ("A* search", 1)


def test_pictures_of_the_game_in_hand_leave_it_as_it_was(player):
    p = player()
    p.wait(1)
    before = p.app.session.world.state_hash(), p.app.view.camera.state, p.app.session.game.log[:]
    for lesson in LESSONS:
        for index in range(len((own := lesson.on_game_in_hand()).steps)):
            p.app.part(Tour).go_to(own, index)
            p.key("."), p.frame(0.3)
    p.press("Leave")
    p.app.view.camera.fit()
    assert (p.app.session.world.state_hash(), p.app.view.camera.state, p.app.session.game.log) == before
    assert not p.app.session.paused


def test_a_picture_that_the_game_cannot_give_says_why(player):
    p = player()
    p.press("Open"), p.press("New map…"), p.press("Create"), p.press("Play from here")
    p.press("Lessons"), p.press("On this game")
    assert "Open a game in which you have one" in p.words()
    assert not p.app.part(Tour).lesson


def fight(p):
    p.press("Run")
    for _ in range(20):
        if not p.app.part(Tour).result:
            p.frame(10)


def set_sew(p, sew):
    slider = next(widget for widget in p.widgets() if getattr(widget, "label", "") == "SEW")
    p.click((slider.element.rect.x + slider.x_of(sew, slider.element.rect.width) + 1, slider.element.rect.centery))


def counter(p):
    p.drag(p.at(35, 5), p.at(45, 15))
    p.wait(0.5)
    p.press("Place group")
    p.click(p.at(20, 10))


ACTS = {
    "First orders": [
        (lambda p: p.drag(p.at(2, 21), p.at(11, 30)), "10 units are selected"),
        (lambda p: p.click(p.at(64, 12)), "march as one"),
        (lambda p: (p.click(p.at(64, 12)), set_sew(p, 4)), "The lower SEW is"),
    ],
    "Flocking": [(fight, "In A, 0 of 6 are left")],
    "Influence": [(fight, "In A, 0 of 7 are left")],
    "Caution": [
        (lambda p: (set_sew(p, 12), fight(p)), "0 of 4 towers fell"),
        (lambda p: (set_sew(p, 8), fight(p)), "1 of 4 towers fell"),
        # In the paper too, this battle is lost in about two games of five.
        (lambda p: (set_sew(p, 4), fight(p)), "[23] of 4 towers fell"),
    ],
    "Counter-groups": [(counter, "larger SOM")],
    "Suitability": [(lambda p: (p.frame(), p.press("Go and hold it")), "safe route")],
}


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.title)
def test_each_step_shows_its_picture_or_waits_for_its_action(player, lesson):
    p = player(size=(960, 600))
    tour, acts = start(p, lesson.title), list(ACTS.get(lesson.title, ()))
    for step in lesson.steps:
        p.wait(0)
        assert (tour.step, tour.result) == (step, "")
        if step.picture:
            before = p.app.screen.subsurface(p.app.view.rect).copy().get_buffer().raw
            p.key(".")
            assert p.app.screen.subsurface(p.app.view.rect).copy().get_buffer().raw != before, step.title
        else:
            act, said = acts.pop(0)
            act(p)
            p.wait(0)
            assert re.search(said, tour.result), step.title
        p.press("Next" if step is not lesson.steps[-1] else "Finish")
    assert not (tour.lesson or acts)
    assert "Done." in p.words()
