"""The routes that a paused game's latest orders will get, since it plans none until it ticks again."""

from concurrent.futures import Future
from functools import partial
from typing import TYPE_CHECKING

from sandbox.app.session.worker import Worker
from sandbox.world.records import BEAT_TICKS
from sandbox.world.world import World

if TYPE_CHECKING:
    from sandbox.app.session.session import Session

_WORKER = Worker()


def _played_on(world: World) -> World:
    """An attack first picks its target, and its route follows at the next beat."""
    world.advance(2 * BEAT_TICKS)
    return world


class PendingRoutes:
    def __init__(self) -> None:
        self.world: World | None = None
        """A copy that has played on a little, while the game is paused just after an order."""
        self._coming: Future[World] | None = None
        self._made_for = (0, 0)

    def update(self, session: "Session", synchronous: bool) -> None:
        log, tick = session.game.log, session.world.tick
        if not (session.paused and session.ordered_at == tick):
            self.world = self._coming = None
            self._made_for = (0, 0)
            return
        if not self._coming and self._made_for != (tick, len(log)):
            self._made_for = (tick, len(log))
            self._coming = _WORKER.submit(partial(_played_on, session.world.copy()), synchronous)
        if self._coming and (synchronous or self._coming.done()):
            self.world, self._coming = self._coming.result(), None
