"""Tuned settings in a file of their own. It is a scenario's `[settings]` table, so it can be pasted into one."""

from pathlib import Path

import tomli_w

from sandbox.content import shipped, validation
from sandbox.content.files import read_text, save_atomically, within
from sandbox.content.roster_file import ROSTER_KEYS
from sandbox.content.settings import Settings
from sandbox.tactics.errors import SandboxError

FORMAT = 2


def load_settings(path: str | Path) -> Settings:
    """The settings in a file that the window saved. Any that it leaves out have their defaults."""
    path = shipped.resolve(path)
    with within(path):
        data = validation.parse_toml(read_text(path))
        validation.check_format(data, FORMAT)
        if [key.casefold() for key in data] != ["settings"]:
            raise SandboxError("a settings file has one table, [settings], and nothing else but format")
        with within("settings"):
            return Settings().changed(validation.checked(validation.Table, *data.values()))


def save_settings(settings: Settings, path: Path) -> None:
    """Every value is written, so that the file outlives a change of default. Only a settings file is replaced."""
    if path.is_file() and toml_kind(path) != "settings":
        raise SandboxError(f"cannot save {path}: it holds something other than settings; choose another name")
    save_atomically(path, tomli_w.dumps({"format": FORMAT, "settings": validation.to_table(settings, defaults=True)}))


def toml_kind(path: Path) -> str:
    """Whether a TOML file is a "roster", "settings" or a "scenario", going by its tables."""
    with within(path):
        keys = {key.casefold() for key in validation.parse_toml(read_text(path))} - {"format"}
    return "roster" if keys & ROSTER_KEYS else "settings" if keys == {"settings"} else "scenario"
