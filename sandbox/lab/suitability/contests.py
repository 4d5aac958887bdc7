"""Several ways of defending, on several maps, with the same seeds."""

from collections.abc import Callable, Mapping, Sequence

from sandbox.content.scenario import Scenario
from sandbox.lab.findings import Bench, Table
from sandbox.lab.intervals import Estimate, bootstrap
from sandbox.lab.suitability.games import Tally, defend, kills_per_death

Results = dict[str, dict[str, list[Tally]]]
"""[map][method]: a tally for each seed."""


def contest(
    bench: Bench,
    scenarios: Mapping[str, Scenario],
    methods: Sequence[str],
    seeds: range,
    play: Callable[[Scenario, int, str], Tally] = defend,
) -> Results:
    results = {}
    for name, scenario in scenarios.items():
        calls = [(scenario, seed, method) for method in methods for seed in seeds]
        tallies = iter(bench.each(f"Defending {name}", play, calls))
        results[name] = {method: [next(tallies) for _ in seeds] for method in methods}
    return results


def ratio(tallies: Sequence[Tally]) -> Estimate:
    """Pooled kills per death, with an interval from resampling whole games."""
    return bootstrap(lambda rows: kills_per_death(rows.tolist()), tallies)


def contest_table(title: str, results: Results) -> Table:
    def cell(tallies: Sequence[Tally]) -> str:
        if not any(tally.deaths for tally in tallies):
            return f"{sum(tally.kills for tally in tallies)} kills, no deaths"
        value, low, high = ratio(tallies)
        return f"{value:.2f}" + f" ({low:.2f} to {high:.2f})" * (len(tallies) > 1)

    methods = list(next(iter(results.values())))
    rows = [(name, len(row[methods[0]]), *map(cell, row.values())) for name, row in results.items()]
    caption = "Kills per death, pooled over games, with 95% intervals."
    return Table(title, ("Map", "Games", *methods), rows, caption, printed=True)
