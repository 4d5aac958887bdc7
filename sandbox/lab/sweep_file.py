"""The CSV file of a running sweep. Only one sweep writes to it, and no row is lost if something else does."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from sandbox.content.files import save_atomically, within
from sandbox.lab.spreadsheet import to_lines
from sandbox.lab.sweep_plan import Plan
from sandbox.lab.sweep_sheet import Row, Sheet
from sandbox.tactics.errors import SandboxError


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keep other sweeps from this file. The system lifts the lock if the process is killed."""
    from filelock import FileLock, Timeout

    marker = path.resolve().with_name(f".{path.resolve().stem}.sweep.lock")
    with within(path):
        try:
            (lock := FileLock(marker)).acquire(timeout=0)
        except Timeout:
            raise SandboxError("another sweep is writing to it; wait for that one, or choose another name") from None
    try:
        yield
    finally:
        with suppress(OSError):
            marker.unlink()
        lock.release()


def free_name(path: Path, word: str) -> Path:
    """A name beside `path` that no file has, such as `rows-rescued-1.csv`."""
    names = (path.with_stem(f"{path.stem}-{word}-{number}") for number in count(1))
    return next(name for name in names if not name.exists())


@contextmanager
def writing(path: Path, plan: Plan, sheet: Sheet, rows: dict[int, Row]) -> Iterator[Callable[[Row], None]]:
    """Start the file afresh with `rows`, and give a function that appends a row which has been added to them."""

    def save(target: Path) -> os.stat_result:
        plan.save_beside(target)
        save_atomically(target, to_lines([sheet.columns, *(rows[game].values() for game in sorted(rows))]))
        return target.stat()

    size = (first := save(path)).st_size

    def check_untouched() -> None:
        with suppress(FileNotFoundError):
            if os.path.samestat(now := path.stat(), first) and now.st_size == size:
                return
        save(rescue := free_name(path, "rescued"))
        raise SandboxError(
            f"{path} was replaced, changed or removed while the sweep was writing to it. All {len(rows):,} rows so far "
            f"are in {rescue}; give that as the output to go on"
        )

    def append(row: Row) -> None:
        nonlocal size
        check_untouched()
        with within(f"cannot save {path}"):
            size += file.write(to_lines([row.values()]).encode())
            file.flush()

    with path.open("ab") as file:
        yield append
    check_untouched()
    if list(rows) != sorted(rows):  # Rows that a spreadsheet had filtered out have been added at the end.
        save(path)
