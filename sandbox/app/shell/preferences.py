"""What the window remembers between launches."""

import tomllib
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

import tomli_w
from platformdirs import user_config_path

from sandbox.content.files import read_text, save_atomically
from sandbox.tactics.errors import SandboxError
from sandbox.tactics.settings import SettingGroup, setting

FORMAT = 2
MIN_SIZE = (960, 600)
MAX_SIDE = 8192
FULL_HD = (1920, 1080)


@dataclass(frozen=True)
class Preferences(SettingGroup):
    text_size: int = setting(100, "Text size", "The size of all text and controls", unit="%", low=85, high=150)
    left_click_orders: bool = setting(
        True, "Left click gives orders too", "Off, only the right button gives orders and a left click deselects"
    )
    health_bars: bool = setting(False, "Always show health bars", "Off, only hurt units have them")
    volume: int = setting(70, "Volume", "The loudness of all sounds", unit="%", low=0, high=100)
    muted: bool = setting(False, "Mute", "No sound at all. Ctrl+M switches it")
    tour_offered: bool = setting(False, "Tour offered", "Whether the guided tour has been offered")
    width: int = setting(1280, "Width", "The window's width", unit="pixels", low=MIN_SIZE[0], high=MAX_SIDE)
    height: int = setting(720, "Height", "The window's height", unit="pixels", low=MIN_SIZE[1], high=MAX_SIDE)

    def size_on(self, desktop: tuple[int, int]) -> tuple[int, int]:
        """The window's size. Until the user has chosen one, it grows with a fine screen, where it would be tiny."""
        chosen = (self.width, self.height) != (Preferences.width, Preferences.height)
        growth = 1 if chosen else max(min(desktop[0] / FULL_HD[0], desktop[1] / FULL_HD[1]), 1)
        return min(round(self.width * growth), desktop[0]), min(round(self.height * growth), desktop[1])


def _path() -> Path:
    return user_config_path("rts-sandbox") / "preferences.toml"


def load_preferences() -> Preferences:
    """What was saved. A value that cannot be used gives way to its default: preferences never stop a launch."""
    preferences = Preferences()
    with suppress(OSError, ValueError):
        for name, value in tomllib.loads(read_text(_path())).items():
            with suppress(SandboxError):
                preferences = preferences.changed({name: value})
    return preferences


def save_preferences(preferences: Preferences) -> None:
    with suppress(OSError, SandboxError):
        _path().parent.mkdir(parents=True, exist_ok=True)
        save_atomically(_path(), tomli_w.dumps({"format": FORMAT} | asdict(preferences)))
