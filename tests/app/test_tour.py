"""The guided tour, taken as a person would take it."""

import numpy as np

from sandbox.app.features.lessons.guide import Tour
from sandbox.app.features.lessons.steps import STEPS
from sandbox.app.features.suitability.nets import Nets


def test_the_tour_is_offered_until_it_is_declined(player):
    p = player(tour_offered=False)
    p.press("No thanks")
    assert p.app.preferences.tour_offered
    assert "tour" not in p.words()


def test_a_step_fought_with_other_settings_is_not_done_and_can_be_skipped(player):
    p = player()
    tour = p.app.part(Tour)
    tour.go_to(2)
    p.wait(0)
    fight(p)
    assert not tour.result
    assert "Flocking is off, but should be on" in p.words()
    p.press("Skip")
    assert (tour.index, tour.under_way) == (3, True)
    p.app.open("canyon")
    p.wait(0)
    assert not tour.under_way


def fight(p):
    p.key("space")
    while not p.app.session.game.outcome:
        p.frame(10)


def switch_and_fight(label):
    return lambda p: (p.press(label), fight(p))


def set_sew_and_fight(sew):
    def act(p):
        slider = next(widget for widget in p.widgets() if getattr(widget, "label", "") == "SEW")
        rect = slider.element.rect
        p.click((rect.x + slider.x_of(sew, rect.width) + 1, rect.centery))
        fight(p)

    return act


def order(p):
    p.drag(p.at(5, 30), p.at(15, 40))
    p.click(p.at(25, 20))


def point_at_a_marcher(p):
    p.click(p.at(18, 35))
    p.wait(1)
    p.key("space")
    p.move(p.app.view.camera.to_screen(p.app.session.positions()[0]))


def counter(p):
    p.drag(p.at(61, 30), p.at(70, 40))
    p.wait(0.5)
    p.press("Place group")
    p.click(p.at(20, 20))


def train(p):
    p.app.synchronous = False
    p.press("Train on this map")
    while not p.app.part(Tour).result and p.app.part(Nets).training:
        p.app.jobs.titled[0].thread.join(0.1)
        p.frame(0.2)
    p.app.jobs.cancel_all()
    p.app.synchronous = True


ACTS = (
    (order, "march as one"),
    (fight, "Red wins"),
    (switch_and_fight("Flocking"), "Blue wins"),
    (switch_and_fight("Influence"), "Blue wins"),
    (set_sew_and_fight(12), "0 of 4 towers fell"),
    (set_sew_and_fight(8), "1 of 4 towers fell"),
    (set_sew_and_fight(4), "3 of 4 towers fell"),
    (lambda p: p.move(p.at(44, 42)), f"{np.e:.2f}"),
    (point_at_a_marcher, "along the route"),
    (counter, "lattice"),
    (train, "kills"),
    (lambda p: p.key("f12"), ".png"),
)


def test_each_step_waits_for_its_action_and_shows_what_it_teaches(player, tmp_path, monkeypatch):
    monkeypatch.setattr("sandbox.app.features.lab.pictures.folder", lambda: tmp_path)
    p = player(size=(960, 600), tour_offered=False)
    tour = p.app.part(Tour)
    p.press("Take the tour")
    for step, (act, said) in zip(STEPS, ACTS, strict=True):
        p.wait(0.5)
        assert (tour.step, tour.result) == (step, "")
        act(p)
        p.wait(0)
        assert said in tour.result, step.title
        p.press("Next" if step is not STEPS[-1] else "Finish")
    assert not tour.under_way
