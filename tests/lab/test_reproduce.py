import json
import math
import re

import pytest

from sandbox.lab import experiments, markdown
from sandbox.lab.findings import Baseline, Claim, Findings, Plot, Table
from sandbox.lab.intervals import Estimate, bootstrap, mean, share
from sandbox.lab.spreadsheet import read_rows


def made_up(name, bench):
    base = Baseline("do nothing", Estimate(0.5))
    claims = [
        Claim("e6.good", "Wins", 1.0, share([True] * 19 + [False]), base, low=0.95),
        Claim("e6.near", "Wins", 0.0, Estimate(0.021, 0.01, 0.03), base, high=0.02),
        Claim("e6.weak", "τ", 0.43, Estimate(0.4), base, 0.3, 0.6, is_share=False, also={"p below 0.05": False}),
        Claim("e6.none", "Kills per death", 2.0, Estimate(math.nan), base, low=2),
    ]
    exhibits = [Table("Units", ["<b>"], [["<script>"]]), Plot("Line", lambda figure: figure.subplots().plot([1, 2]))]
    rows = [{"seed": seed, "note": "=1+1"} for seed in bench.seeds(500)]
    return Findings("Title", "Method.", claims, rows, exhibits, ["Only on Sundays."])


def test_a_miss_is_shown_as_a_miss_in_every_output(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(experiments, "run_experiment", made_up)
    claims = json.loads(cli("reproduce", "E6", "--games", 2, "--seed", 7, "-o", tmp_path, "--json").out)["claims"]
    assert [(claim["measured"], claim["holds"]) for claim in claims] == [
        (0.95, True),
        (0.021, False),
        (0.4, False),
        (None, False),
    ]
    assert read_rows(tmp_path / "e6.csv", "seed")[1] == [{"seed": seed, "note": "'=1+1"} for seed in "78"]
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    printed = cli("reproduce", "e6", "--markdown", tmp_path / "new.md").out
    for text in (page, printed, (tmp_path / "new.md").read_text(encoding="utf-8").replace("`", "")):
        assert "50%: do nothing" in text and "e6: Only on Sundays." in text
        assert "In 2 of 4 claims the published figure lies outside our interval: e6.good, e6.near." in text
        assert "In 1 of 4 claims the baseline is within the band too: e6.weak." in text
        assert "1 of 4 claims hold" in text
        assert "Not met: at most 2%." in text
        assert "Not met: p below 0.05." in text
    assert "<script>" not in page
    assert set(re.findall(r'(?:src|href)="(#|data:|.)', page)) == {"#", "data:"}


def test_only_the_marked_part_of_a_page_is_written(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(experiments, "run_experiment", made_up)
    (page := tmp_path / "page.md").write_text("Mine.\n")
    assert (cli("reproduce", "e6", "--markdown", page).code, page.read_text()) == (2, "Mine.\n")
    page.write_text(f"Above.\n{markdown.BEGIN}\nStale.\n{markdown.END}\nBelow.\n")
    cli("reproduce", "e6", "--games", 3, "--markdown", page)
    lines = page.read_text(encoding="utf-8").splitlines()
    assert lines[:2] + lines[-2:] == ["Above.", markdown.BEGIN, markdown.END, "Below."] and "Stale." not in lines
    assert "`sandbox reproduce e6 --games 3 --seed 5000`" in lines[2]


def test_intervals_match_worked_examples():
    assert share([True] * 81 + [False] * 182) == pytest.approx((0.308, 0.2553, 0.3662), abs=1e-4)
    assert mean([1, 2, 3, 4, 5]) == pytest.approx((3, 3 - 2.776 * 0.5**0.5, 3 + 2.776 * 0.5**0.5), abs=1e-3)
    assert bootstrap(lambda values: values.mean(), range(400)) == pytest.approx(mean(range(400)), abs=1.5)
