"""How slow work says how far it has got."""

from collections.abc import Callable

Watcher = Callable[[str, float], object]
"""Is told what is being done, and the share of it that is finished. It may raise to cancel."""


def unwatched(text: str, share: float) -> None:
    """The watcher that does nothing."""
