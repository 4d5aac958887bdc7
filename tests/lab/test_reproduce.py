import json
import math
import re

import pytest

from sandbox.lab import experiments
from sandbox.lab.findings import Claim, Findings, Plot, Table
from sandbox.lab.intervals import Estimate, bootstrap, mean, share
from sandbox.lab.spreadsheet import read_rows


def made_up(name, bench):
    claims = [
        Claim("e6.good", "Wins", 1.0, share([True] * 19 + [False]), low=0.95),
        Claim("e6.near", "Wins", 0.0, Estimate(0.021), high=0.02),
        Claim("e6.weak", "τ", 0.43, Estimate(0.4), 0.3, 0.6, is_share=False, also={"p below 0.05": False}),
        Claim("e6.none", "Kills per death", 2.0, Estimate(math.nan), low=2),
    ]
    exhibits = [Table("Units", ["<b>"], [["<script>"]]), Plot("Line", lambda figure: figure.subplots().plot([1, 2]))]
    return Findings("Title", "Method.", claims, [{"seed": seed, "note": "=1+1"} for seed in bench.seeds(500)], exhibits)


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
    for text in (page, cli("reproduce", "e6").out):
        assert "1 of 4 claims hold" in text
        assert "Not met: at most 2%." in text
        assert "Not met: p below 0.05." in text
    assert "<script>" not in page
    assert set(re.findall(r'(?:src|href)="(#|data:|.)', page)) == {"#", "data:"}


def test_intervals_match_worked_examples():
    assert share([True] * 81 + [False] * 182) == pytest.approx((0.308, 0.2553, 0.3662), abs=1e-4)
    assert mean([1, 2, 3, 4, 5]) == pytest.approx((3, 3 - 2.776 * 0.5**0.5, 3 + 2.776 * 0.5**0.5), abs=1e-3)
    assert bootstrap(lambda values: values.mean(), range(400)) == pytest.approx(mean(range(400)), abs=1.5)
