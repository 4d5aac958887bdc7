"""Printing a table."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sandbox.lab.findings import Table

_WIDTH_IN_A_LOG = 200


def print_table(table: "Table") -> None:
    import rich.box
    import rich.table
    from rich.console import Console

    from sandbox.lab.findings import shown

    console = Console(markup=False, emoji=False, highlight=False)
    if not console.is_terminal:
        console.width = _WIDTH_IN_A_LOG
    printed = rich.table.Table(box=rich.box.SIMPLE_HEAD, pad_edge=False, show_edge=False, collapse_padding=True)
    for column in table.columns:
        printed.add_column(column, overflow="fold")
    for row in table.rows:
        printed.add_row(*map(shown, row))
    console.print(printed)
