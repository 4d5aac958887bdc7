"""The manual says what the code does. Its Python examples run as doctests."""

import re
from importlib import import_module
from pathlib import Path

import pytest

from sandbox.content.settings import Settings

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").glob("*.md"))]
FALLOFFS = ["plateau", "halving", "linear", "quadratic"]


def text_of(page):
    return (ROOT / page).read_text(encoding="utf-8")


@pytest.mark.parametrize(("name", "declared"), Settings.declarations().items())
def test_the_table_of_settings_follows_their_declarations(name, declared):
    # Other tests register falloffs of their own.
    span = ", ".join(FALLOFFS if name == "falloff" else declared.choices)
    span = span or f"{declared.low:g} to {declared.high:,.0f} {declared.unit}"
    span = "true, false" if isinstance(declared.default, bool) else span.strip()
    default = str(declared.default).lower().removesuffix(".0")
    assert f"| `{name}` | {default} | {span} | {declared.meaning} |" in text_of("docs/concepts.md")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text_of(page)):
        file = page.parent / target if target else page
        assert file.exists()
        if anchor:
            headings = re.findall(r"^#+ (.+)", text_of(file), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_every_function_that_the_papers_page_names_exists():
    names = re.findall(r"`((?:tactics|world|advisers|lab)\.[\w.]+)\.(\w+)`", text_of("docs/papers.md"))
    assert len(names) > 10
    for module, name in names:
        assert hasattr(import_module(f"sandbox.{module}"), name)


def commands_for(shell):
    blocks = re.findall(rf"^```{shell}\n(.*?)^```", text_of("README.md"), re.MULTILINE | re.DOTALL)
    return [command.split() for block in blocks for command in re.split(r"[;\n]", re.sub("#.*", "", block).strip())]


def test_the_readmes_commands_need_nothing_on_the_path_but_python_and_have_twins_for_powershell_5():
    unix, twins = commands_for("sh"), []
    assert len(unix) > 3
    for program, *arguments in unix:
        assert "&&" not in arguments and (program == "python3" or program.startswith(".venv/bin/"))
        twins.append([program.replace("python3", "py").replace(".venv/bin/", ".\\.venv\\Scripts\\"), *arguments])
    assert commands_for("powershell") == twins
