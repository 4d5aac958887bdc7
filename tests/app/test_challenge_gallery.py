"""The gallery keeps each challenge's best stars, and the window shows the goal."""

from dataclasses import replace

from sandbox import load_scenario
from sandbox.app.features.files.gallery import Gallery, challenges
from sandbox.app.features.files.stars import best_stars
from sandbox.app.features.play.goal import standing

NAME = "challenge_2_go_round"


def go(p, sew, wait=0):
    p.wait(3)
    assert p.app.session.world.tick == 0, "the clock waits for the first order"
    if wait:
        p.press("Resume"), p.wait(wait)
    p.key("ctrl+a")
    p.app.session.tune("sew", sew)
    p.click(p.at(*p.app.session.scenario.victory.reach))
    while not p.app.session.game.outcome:
        p.wait(30)
    return p.app.session.game.outcome.stars


def test_only_the_best_stars_of_the_challenge_as_shipped_are_kept(player, tmp_path, monkeypatch):
    monkeypatch.setattr("sandbox.app.features.files.stars._store", lambda: tmp_path / "stars.json")
    (tmp_path / "stars.json").write_text('{"stars": [')
    scenario = load_scenario(NAME)
    assert go(player(replace(scenario, groups=scenario.groups[:1])), 24) == 3
    assert best_stars() == {}
    p = player(NAME)
    assert go(p, 24, wait=scenario.victory.star_seconds - 20) == 2
    assert [within for _, within in standing(p.app.session.game)[1]] == [True, False]
    p.press("Restart"), p.wait(0)
    assert go(p, 1) == 0
    assert best_stars() == {NAME: 2}
    assert p.app.part(Gallery).next_challenge() == challenges()[2]
    assert [path.stem.split("_")[1] for path in challenges()] == list("12345678")
