"""Showing how far a long command has got."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout


@contextmanager
def progress_bars() -> Iterator[Callable[[str, float], None]]:
    """Gives `watch(text, share)`, which shows a bar on standard error for each text; in a log, a line.

    Whatever a plug-in prints meanwhile goes there too, which leaves standard output to the result.
    """
    from rich.console import Console
    from rich.progress import Progress, TaskID

    console, bars = Console(stderr=True), dict[str, TaskID]()
    progress = Progress(console=console, transient=True, redirect_stdout=False, disable=not console.is_terminal)
    with progress, redirect_stdout(sys.stderr):

        def watch(text: str, share: float) -> None:
            if text not in bars:
                if share >= 1:
                    return
                bars[text] = progress.add_task(text, total=1)
                if progress.disable:
                    console.print(text)
            progress.update(bars[text], completed=share, visible=share < 1)

        yield watch
