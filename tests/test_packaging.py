"""What pyproject.toml promises is true on every system. The workflow runs the whole suite at the lowest bounds."""

import ast
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
REQUIRED = [Requirement(line) for line in PROJECT["dependencies"]]
UNIX_ONLY = {"fcntl", "grp", "pty", "pwd", "resource", "termios"}


def imported_under(*folders):
    names = set()
    for path in (path for folder in folders for path in (ROOT / folder).rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                names |= {each.name for each in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                names.add(node.module)
    return {name.partition(".")[0] for name in names}


@pytest.mark.parametrize(
    ("name", "version", "system", "allowed"),
    [
        ("typer", "0.16", ("linux", "x86_64"), False),
        ("numba", "0.63", ("darwin", "x86_64"), False),
        ("numba", "0.62.1", ("darwin", "x86_64"), True),
        ("numba", "0.63", ("darwin", "arm64"), True),
        ("numba", "0.99", ("win32", "AMD64"), False),
    ],
)
def test_pip_may_not_pick_a_version_that_cannot_work(name, version, system, allowed):
    system = dict(zip(("sys_platform", "platform_machine"), system, strict=True))
    applying = [each for each in REQUIRED if each.name == name and (not each.marker or each.marker.evaluate(system))]
    assert all(version in each.specifier for each in applying) == allowed


def test_every_package_that_is_imported_is_declared():
    extras = [Requirement(line) for extra in ("dask", "rl") for line in PROJECT["optional-dependencies"][extra]]
    declared = {canonicalize_name(name) for each in REQUIRED + extras for name in (each.name, *each.extras)}
    owners = packages_distributions()
    for module in imported_under("sandbox") - sys.stdlib_module_names - {"sandbox"}:
        assert declared & set(map(canonicalize_name, owners.get(module, [module]))), module


def test_nothing_imports_a_module_that_windows_lacks():
    assert not imported_under("sandbox", "benchmarks", "examples", "docs", "assets", "tests") & UNIX_ONLY
