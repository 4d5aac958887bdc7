"""The results of `sandbox reproduce` as a marked part of a Markdown page, which the next run replaces."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from textwrap import fill

from sandbox.content.files import read_text, save_atomically, within
from sandbox.lab.claim_table import caveats, claim_table, claims_of
from sandbox.lab.experiments import command_for
from sandbox.lab.findings import Bench, Findings, shown
from sandbox.tactics.errors import SandboxError

BEGIN, END = "<!-- results -->", "<!-- end of results -->"
_LINE = 128
_CLAIM_ID = re.compile(r"\b[ep]\d(\.\w+)+")


def text_around(page: Path) -> tuple[str, str]:
    """What stands before and after the marked part. A new page has nothing else."""
    with within(page):
        if not page.parent.is_dir():
            raise SandboxError(f"there is no folder {page.parent}")
        if not page.exists():
            return "", "\n"
        before, _, rest = read_text(page).partition(BEGIN)
        if END not in rest:
            raise SandboxError(f"put the lines {BEGIN} and {END} where the results belong, or choose a new name")
        return before, rest.partition(END)[2]


def write_results(page: Path, findings: Mapping[str, Findings], bench: Bench) -> None:
    def line(cells: Sequence[object]) -> str:
        return f"| {' | '.join(map(shown, cells))} |"

    table, (before, after) = claim_table(claims_of(findings)), text_around(page)
    lines = [
        f"{table.title}, as measured by `{command_for(findings, bench)}`.",
        "",
        line(table.columns),
        "|---" * len(table.columns) + "|",
        *map(line, table.rows),
        "",
        *(fill(each, _LINE, initial_indent="- ", subsequent_indent="  ") for each in caveats(findings)),
    ]
    results = _CLAIM_ID.sub(r"`\g<0>`", "\n".join(lines))
    save_atomically(page, f"{before}{BEGIN}\n{results}\n{END}{after}")
