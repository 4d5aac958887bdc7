"""The one error that bad input raises, and help in wording it."""

from collections.abc import Iterable
from difflib import get_close_matches


class SandboxError(ValueError):
    """Input that cannot be used. The message names the cause and, where it can, the fix."""


def unknown(what: str, name: object, known: Iterable[str]) -> SandboxError:
    """The error for a name that is not one of `known`.

    >>> print(unknown("unit", "archr", ["archer", "swordman"]))
    unknown unit 'archr'; did you mean 'archer'?
    """
    names = sorted(known)
    close = get_close_matches(str(name).casefold(), names, n=1)
    hint = f"did you mean '{close[0]}'?" if close else f"choose from {', '.join(names) or 'none'}"
    return SandboxError(f"unknown {what} '{name}'; {hint}")
