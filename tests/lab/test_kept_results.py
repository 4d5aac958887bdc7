"""Whatever happens to a sweep or a trace, what was already measured is kept."""

import csv
import re
import time

import psutil
import pytest

import sandbox
from sandbox.lab.opening import open_game
from sandbox.lab.spreadsheet import read_rows

VARY = {"sew": [0.5, 8]}


@pytest.fixture
def sweep(duel, tmp_path):
    """Sweeps into `rows.csv`, unless told otherwise."""
    return lambda games, **more: sandbox.sweep(
        duel, VARY, **{"games": games, "output": tmp_path / "rows.csv", "jobs": 1} | more
    )


def once_playing(action):
    """A watcher that acts once, when some rows have been written."""
    pending = [action]
    return lambda text, share: text.startswith("Playing") and share > 0.3 and pending and pending.pop()()


def save_as(path, delimiter, change=lambda text: text, above=(), extra=()):
    header, *rows = csv.reader(path.read_text().splitlines())
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows(
            [*above, [*header, *extra], *([*map(change, row), *extra] for row in rows)]
        )


def decimal_commas(text):
    return re.sub(r"^(\d+)\.(\d+)$", r"\1,\2", text)


def test_a_second_sweep_is_kept_from_the_file_of_one_that_is_running(sweep, tmp_path):
    refusals = []

    def start_again():
        with pytest.raises(sandbox.SandboxError, match="another sweep is writing") as refusal:
            sweep(3)
        refusals.append(refusal)

    rows = sweep(3, watch=once_playing(start_again))
    assert len(refusals) == 1
    assert len(read_rows(tmp_path / "rows.csv")[1]) == len(rows) == 6
    assert len(sweep(4)) == 8


@pytest.mark.parametrize("mishap", ["replaced", "cut", "removed"])
def test_rows_are_rescued_when_their_file_is_taken_away(sweep, tmp_path, mishap):
    path, other = tmp_path / "rows.csv", tmp_path / "other.csv"
    other.write_text("mine\n")
    action = {"replaced": lambda: other.replace(path), "cut": lambda: path.write_text("mine\n"), "removed": path.unlink}
    if psutil.WINDOWS and mishap != "cut":
        pytest.skip("Windows does not let go of a file that is open")
    with pytest.raises(sandbox.SandboxError, match=r"All 3 rows so far are in .*rows-rescued-1\.csv"):
        sweep(3, watch=once_playing(action[mishap]))
    assert mishap == "removed" or path.read_text() == "mine\n"
    assert len(read_rows(tmp_path / "rows-rescued-1.csv")[1]) == 3
    assert sweep(3, output=tmp_path / "rows-rescued-1.csv") == sweep(3, output=None)


@pytest.mark.parametrize("delimiter", [",", ";", "\t"])
@pytest.mark.parametrize("change", [str.upper, decimal_commas, lambda cell: cell + ".0" * (cell in set("01234"))])
def test_rows_that_a_spreadsheet_has_saved_open_and_resume(sweep, tmp_path, delimiter, change):
    path, said = tmp_path / "rows.csv", set()
    first = sweep(2)
    save_as(path, delimiter, change)
    game = open_game(path, row=3)
    game.play()
    assert (game.scenario.settings.sew, game.world.state_hash()) == (0.5, first[2]["state_hash"])
    rows = sweep(3, watch=lambda text, _: said.add(text))
    assert [row["hp_0"] for row in rows[:4]] == [row["hp_0"] for row in first]
    assert len(read_rows(path)[1]) == 6
    assert delimiter != ";" or "Playing games 5 to 6" in said  # Elsewhere, a figure such as 1,250 is played again.


@pytest.mark.parametrize("edit", [{"above": [["My results"], []]}, {"extra": ["note"]}])
def test_what_the_user_has_added_is_kept_in_a_copy(sweep, tmp_path, edit, caplog):
    sweep(1)
    save_as(path := tmp_path / "rows.csv", ";", **edit)
    edited = path.read_bytes()
    assert len(sweep(2)) == 4
    assert (tmp_path / "rows-edited-1.csv").read_bytes() == edited
    assert "rows-edited-1.csv" in caplog.text


def test_rows_that_a_spreadsheet_has_dropped_or_spoilt_are_played_again(sweep, tmp_path):
    sweep(3)
    whole = (path := tmp_path / "rows.csv").read_text()
    header, *lines = whole.splitlines()
    spoilt = lines[1].rsplit(",", 1)[0] + ",1.23457E+15"
    path.write_text("\n".join([header, lines[4], spoilt, lines[0]]))
    sweep(3)
    assert path.read_text() == whole


@pytest.mark.parametrize("other", [{"games": 1}, {"games": 2, "seed": 9}])
def test_nobody_is_advised_to_delete_results(sweep, other):
    sweep(2)
    with pytest.raises(sandbox.SandboxError, match="another name") as refusal:
        sweep(**other)
    assert "delete" not in str(refusal.value)


def test_a_failed_trace_leaves_the_old_one(cli, duel, plugin, tmp_path):
    (trace := tmp_path / "t.csv").write_text("the old trace")
    plugin.write_text(plugin.read_text().replace("world.tick % 100 == 0", "1 / (20 - world.tick) > 9"))
    before = set(tmp_path.iterdir())
    result = cli("run", duel, "--plugin", plugin, "--set", "commander.1.kind=wanderer", "--trace", trace)
    assert (result.code, trace.read_text(), set(tmp_path.iterdir())) == (2, "the old trace", before)


@pytest.mark.parametrize("flag", ["--trace", "--record"])
def test_no_other_output_takes_the_place_of_a_sweep(cli, duel, sweep, tmp_path, flag):
    sweep(1)
    before = (tmp_path / "rows.csv").read_bytes()
    assert "results of a sweep" in cli("run", duel, flag, tmp_path / "rows.csv").err
    assert (tmp_path / "rows.csv").read_bytes() == before


def test_workers_end_with_a_killed_sweep(duel, spawn, tmp_path):
    path = tmp_path / "rows.csv"
    process = spawn("-m", "sandbox", "sweep", duel, "--games", 10_000, "--jobs", 2, "-o", path)
    while process.poll() is None and not (path.exists() and path.read_text().count("\n") > 2):
        time.sleep(0.05)
    workers = psutil.Process(process.pid).children(recursive=True)
    process.kill()  # It is not waited for, as a careless parent would not.

    def running():
        return [each for each in psutil.wait_procs(workers, 0.1)[1] if each.status() != psutil.STATUS_ZOMBIE]

    deadline = time.monotonic() + 30
    while (left := running()) and time.monotonic() < deadline:
        pass
    for each in left:
        each.kill()
    assert len(workers) >= 2 and not left
