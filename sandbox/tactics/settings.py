"""How a setting is declared. Sliders, `--set`, validation and the manual's table all read the declaration."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, fields, replace
from numbers import Real
from typing import Any, Self

from sandbox.tactics.errors import SandboxError, unknown

Value = bool | int | float | str
_SWITCH_WORDS = {"true": True, "on": True, "yes": True, "false": False, "off": False, "no": False}


@dataclass(frozen=True)
class Declaration:
    """One setting. Its type is that of its default."""

    default: Value
    label: str
    meaning: str
    unit: str = ""
    low: float = -math.inf
    high: float = math.inf
    choices: Collection[str] = ()

    def check(self, name: str, value: object) -> Value:
        """`value` as this setting's type. Text, as typed on a command line, is parsed."""
        if isinstance(self.default, str):
            if self.choices and str(value).casefold() not in self.choices:
                raise unknown(name, str(value), self.choices)
            return str(value).casefold() if self.choices else str(value)
        if isinstance(self.default, bool):
            if str(value).casefold() not in _SWITCH_WORDS:
                raise SandboxError(f"{name} must be true or false, not {value!r}")
            return _SWITCH_WORDS[str(value).casefold()]
        whole = isinstance(self.default, int)
        try:
            number = float(value) if isinstance(value, Real | str) and not isinstance(value, bool) else math.nan
        except (ValueError, OverflowError):
            number = math.nan
        if not self.low <= number <= self.high or (whole and not number.is_integer()):
            kind = "a whole number" if whole else "a number"
            raise SandboxError(f"{name} must be {kind} from {self.low:g} to {self.high:g}, not {value!r}")
        return int(number) if whole else number


def setting(default: Value, label: str, meaning: str, **limits: Any) -> Any:
    """Declare a field of a `SettingGroup`."""
    return field(default=default, metadata={"declaration": Declaration(default, label, meaning, **limits)})


@dataclass(frozen=True)
class SettingGroup:
    """Base of the frozen dataclasses whose fields are declared with `setting`. Values are checked on creation."""

    def __post_init__(self) -> None:
        for name, declaration in self.declarations().items():
            object.__setattr__(self, name, declaration.check(name, getattr(self, name)))

    @classmethod
    def declarations(cls) -> dict[str, Declaration]:
        return {each.name: each.metadata["declaration"] for each in fields(cls)}

    def changed(self, changes: Mapping[str, object]) -> Self:
        """A copy with some values replaced."""
        known = self.declarations()
        for name in changes:
            if str(name).casefold() not in known:
                raise unknown("setting", name, known)
        return replace(self, **{name.casefold(): value for name, value in changes.items()})
