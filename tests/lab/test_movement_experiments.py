"""Short runs of experiments 1 and 2. A few games cannot meet the published bands, so these are looser."""

import pytest

from sandbox.content import open_scenario, shipped
from sandbox.lab.experiments import e1, e2
from sandbox.lab.findings import Bench, Plot
from sandbox.lab.plotting import render

BENCH = Bench(games=4, seed=77, jobs=1)


def measured(found):
    assert all(render(plot, "svg") for plot in found.exhibits if isinstance(plot, Plot))
    return {claim.id: claim.measured.value for claim in found.claims}


def test_a_flock_wins_where_stragglers_lose_and_needs_influence_to_pass_the_towers():
    figures = measured(e1.run(BENCH))
    assert min(figures[f"e1.{name}"] for name in ("map1.flock", "map1.flock_im", "map2.flock_im")) >= 0.75
    assert max(figures[f"e1.{name}"] for name in ("map1.plain", "map2.flock", "map2.im")) <= 0.5
    assert 2 <= figures["e1.map1.survivors"] <= 5


def test_sew_decides_which_towers_are_fought(monkeypatch):
    monkeypatch.setattr(e2, "BASELINE_GAMES", 1)
    found = e2.run(BENCH)
    figures = measured(found)
    assert min(figures["e2.sew12"], figures["e2.sew8"]) >= 0.75
    assert all(row["lone"] == 1 for row in found.rows if row["sew"] == 4)
    assert any(row["three"] < 3 for row in found.rows if row["sew"] == 4)
    assert found.claims[0].baseline.measured.value == 0


@pytest.mark.parametrize("name", [name for name in shipped.names("scenario") if name[1].isdigit() or "flag_" in name])
def test_the_papers_scenarios_play_by_the_papers_rules(name):
    scenario = open_scenario(name)
    for settings in (scenario.settings.changed(group.settings) for group in scenario.groups):
        assert (settings.micro, settings.judgement, scenario.rules.terrain_effects) == (False, "paper", False)
