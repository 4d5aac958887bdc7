"""A test battle, shown in place of the map while the player's game waits."""

from collections.abc import Callable

from pygame import Surface

from sandbox.app.kit import cards, theme
from sandbox.app.kit.theme import px
from sandbox.app.session.session import Session
from sandbox.app.shell.parts import Pointer, Tool
from sandbox.app.view.map_view import MapView
from sandbox.world.game import Game


class Arena(Tool):
    covers_map = True
    shows_overlays = False

    def begin(self) -> None:
        if self.app.tool is self:
            self.app.use()

    def show(self, game: Game, caption: Callable[[Game], str]) -> None:
        self._caption, self._then = caption, self.app.time
        self.view = MapView(Session(game), self.app.view.rect)
        self.view.health_bars = True
        self.view.session.set_fog(False)
        self.app.use(self)

    def hint(self) -> str:
        return "A test battle · Click or press Esc to go back to your game"

    def press(self, pointer: Pointer) -> None:
        self.app.use()

    def update(self) -> None:
        if self.app.tool is self:
            battle = self.view.session
            battle.speed, battle.paused = self.session.speed, bool(self.app.dialogs)
            battle.advance(self.app.time - self._then, self.app.synchronous)
            self._then = self.app.time

    def draw(self, surface: Surface) -> None:
        self.view.camera.move_to(self.app.view.rect)
        self.view.draw(surface, (), self.app.synchronous)
        game = self.view.session.game
        words = self._caption(game)
        if game.outcome:
            words += {0: ". Won", 1: ". Lost", None: ". No winner"}[game.outcome.winner]
            words += f" after {game.outcome.seconds:.0f} s."
        card = cards.notice(words, "bold", theme.TEXT, self.view.rect.width - px(40))
        surface.blit(card, card.get_rect(midtop=(self.view.rect.centerx, self.view.rect.top + px(8))))
