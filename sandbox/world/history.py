"""A game's past, for rewinding: copies taken now and then, and the orders that lead on from them."""

from sandbox.world.game import Entry, Game
from sandbox.world.records import TICKS_PER_SECOND

MAX_SNAPSHOTS = 120
MAX_BYTES = 128 * 2**20


class History:
    """When the copies are too many or too large, every other one goes, and new ones come half as often."""

    def __init__(self, game: Game) -> None:
        self.snapshots = [game.copy()]
        self.interval = TICKS_PER_SECOND
        self.orders: list[Entry] = [*game.log, *reversed(game.ahead)]
        self.start = game.world.tick
        self.end = game.recorded_end[0] if game.recorded_end else game.world.tick
        """The last tick that has been played or recorded."""

    @property
    def size(self) -> int:
        """Bytes in the copies' arrays, some of which they share."""
        return sum({id(array): array.nbytes for game in self.snapshots for array in game.world.state}.values())

    def note(self, game: Game) -> None:
        """Keep up with the game. After a rewind, a new order replaces all that followed."""
        tick, count = game.world.tick, len(game.log)
        if count and (count > len(self.orders) or game.log[-1] is not self.orders[count - 1]):
            self._branch(game)
        self.end = max(self.end, tick)
        if tick >= self.snapshots[-1].world.tick + self.interval:
            self.snapshots.append(game.copy())
            while len(self.snapshots) > MAX_SNAPSHOTS or (len(self.snapshots) > 2 and self.size > MAX_BYTES):
                self.snapshots, self.interval = self.snapshots[::2], 2 * self.interval

    def before(self, tick: int) -> Game:
        """A game at `tick` or somewhat earlier, which will play on as this one did. Advance it to get there."""
        earlier = [game for game in self.snapshots if game.world.tick <= tick] or self.snapshots[:1]
        game = earlier[-1].copy()
        game.follow(self.orders[len(game.log) :])
        return game

    def _branch(self, game: Game) -> None:
        shared = min(len(game.log), len(self.orders))
        while shared and game.log[shared - 1] is not self.orders[shared - 1]:
            shared -= 1
        fork = game.log[shared][0]
        self.snapshots = [each for each in self.snapshots if each.world.tick <= fork]
        for each in self.snapshots:
            each.recorded_end = None
        self.orders[shared:], self.end = game.log[shared:], game.world.tick
