"""The report of `sandbox reproduce`: one HTML file that needs no other."""

import base64
from collections.abc import Mapping, Sequence
from html import escape

from sandbox.content.shipped import ASSETS
from sandbox.lab.claim_table import HOLDS, MISSES, caveats, claim_table, claims_of
from sandbox.lab.experiments import command_for
from sandbox.lab.findings import Bench, Findings, Plot, Table, shown
from sandbox.lab.plotting import render

_TITLE = "Reproducing two papers on group tactics"
_PAPERS = (
    "Experiments e1 to e6: Preuss et al., <cite>Intelligent Group Movement and Selection in Realtime Strategy "
    "Games</cite>. Experiment p2: Podee, Kotrajaras and Kijsirikul, <cite>Adaptive strategic decision point extraction "
    "from Influence maps in games</cite>."
)
_VERDICTS = {HOLDS: ' class="holds"', MISSES: ' class="miss"'}


def report(findings: Mapping[str, Findings], bench: Bench) -> str:
    size = "at the published sizes" if bench.games is None else f"with {bench.games:,} games a condition"
    links = "".join(f'<a href="#{name}">{name}: {escape(found.title)}</a>' for name, found in findings.items())
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{_TITLE}</title>
<style>{(ASSETS / "report.css").read_text(encoding="utf-8")}</style>
<header>
<h1>{_TITLE}</h1>
<p>{_PAPERS}</p>
<p>Measured by RTS Sandbox {size}:
<code>{command_for(findings, bench)} -o DIR</code></p>
<nav>{links}</nav>
</header>
<main>
<section>{_table(claim_table(claims_of(findings)), "h2")}{_list(caveats(findings))}</section>
{"".join(_section(name, found) for name, found in findings.items())}
</main>
</html>
"""


def _list(lines: Sequence[str]) -> str:
    return f"<ul>{''.join(f'<li>{escape(line)}</li>' for line in lines)}</ul>" if lines else ""


def _section(name: str, found: Findings) -> str:
    exhibits = [_table(each) if isinstance(each, Table) else _plot(each) for each in found.exhibits]
    return f"""<section id="{name}">
<h2><span>{name}</span> {escape(found.title)}</h2>
<p>{escape(found.method)} The {len(found.rows):,} rows are in <code>{name}.csv</code>.</p>
{_table(claim_table(found.claims))}{_list(found.caveats)}{"".join(exhibits)}</section>
"""


def _table(table: Table, heading: str = "h3") -> str:
    head = "".join(f"<th>{escape(column)}</th>" for column in table.columns)
    rows = [
        "".join(f"<td{_VERDICTS.get(text, '')}>{escape(text)}</td>" for text in map(shown, row)) for row in table.rows
    ]
    body = f"<table><thead><tr>{head}</tr></thead><tbody>{''.join(f'<tr>{row}</tr>' for row in rows)}</tbody></table>"
    return _figure(table, body, heading)


def _plot(plot: Plot) -> str:
    picture = base64.b64encode(render(plot, "svg")).decode()
    return _figure(plot, f'<img alt="{escape(plot.title)}" src="data:image/svg+xml;base64,{picture}">')


def _figure(exhibit: Table | Plot, body: str, heading: str = "h3") -> str:
    caption = exhibit.caption and f"<figcaption>{escape(exhibit.caption)}</figcaption>"
    return f"<figure><{heading}>{escape(exhibit.title)}</{heading}><div>{body}</div>{caption}</figure>\n"
