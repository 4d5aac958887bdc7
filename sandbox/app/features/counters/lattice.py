"""The picture of a SOM: regions of nodes with one main unit type, and the brighter the better a node suits."""

import time
from collections.abc import Callable, Iterator

import numpy as np
import pygame
from pygame import Surface

from sandbox.advisers.counters.figures import TYPE_COLOURS
from sandbox.advisers.counters.training import train_lattice
from sandbox.app.features.counters.model import CounterModel
from sandbox.app.features.counters.question import Question
from sandbox.app.kit import cards, shapes, theme
from sandbox.app.kit.layout import Column
from sandbox.app.kit.theme import px
from sandbox.app.kit.widgets import Position
from sandbox.app.session.jobs import Job
from sandbox.app.shell.dialogs import Dialog
from sandbox.app.shell.parts import Part
from sandbox.app.view import sprites
from sandbox.tactics.arrays import Floats, Integers
from sandbox.tactics.selection import Choice
from sandbox.tactics.som import SomSettings

LARGE = 456
MARGIN = 4
"""Room for the ring round a node at the edge."""
MIN_SPRITE = 16
"""Pixels. In smaller regions the colour alone tells the type."""
MAX_SPRITE = 72
DIMMEST = 0.35
MIN_SHARE = 0.05
REPLAY_SECONDS = 10.0
TIP = "The SOM. Colour is a node's main unit type; the brighter, the better against this enemy."


class Lattice(Part):
    needs = (CounterModel, Question)
    _replay: Job | None = None
    _frame: tuple[int, Floats] | None = None
    """The iteration and the lattice of a training that is being watched."""

    def begin(self) -> None:
        if self._replay:
            self._replay.cancel()

    def update(self) -> None:
        if not self.app.dialogs:
            self.begin()

    def _shown(self) -> tuple[Floats | None, Choice | None]:
        model, proposal = self.app.part(CounterModel), self.app.part(Question).proposal
        if self._replay and self._replay.running and self._frame:
            return self._frame[1], None
        if proposal:
            return proposal.choice.lattice, proposal.choice
        return model.counters.lattices[model.level] if model.counters else next(iter(model.growing.copy()), None), None

    def _state(self) -> object:
        mixes, choice = self._shown()
        return None if mixes is None else mixes.tobytes(), choice

    def _colour(self, kind: int) -> pygame.Color:
        kinds = max(self.app.part(CounterModel).levels.values(), key=len)
        return pygame.Color(TYPE_COLOURS[kinds.index(kind) % len(TYPE_COLOURS)])

    def add_to(self, column: Column, side: int, click: Callable[[], object] | None = None) -> None:
        def explain(position: Position) -> str:
            return self._explain(position, px(side)) + ("\nClick to enlarge." if click else "")

        column.picture(
            side, self._paint, self._state, width=side, explain=explain, click=click and (lambda *_: click())
        )

    def add_key(self, column: Column) -> None:
        """The colours of the types that lead some node."""
        column.picture(lambda width: self._key(width).height, self._paint_key, self._state, tip=TIP)

    def _leaders(self) -> list[int]:
        mixes = self._shown()[0]
        return [] if mixes is None else np.unique(mixes.argmax(axis=-1)).tolist()

    def _key(self, width: int) -> Surface:
        names = self.session.world.roster.names
        entries = [(names[kind], self._colour(kind)) for kind in self._leaders()]
        return _key_picture(entries, self._shown()[1] is not None, width)

    def _paint_key(self, surface: Surface) -> None:
        surface.blit(self._key(surface.width))

    def _paint(self, surface: Surface) -> None:
        shapes.rounded(surface, theme.WELL, surface.get_rect(), px(3))
        mixes, choice = self._shown()
        if mixes is None:
            return
        roster, pitch = self.session.world.roster, (surface.height - 2 * px(MARGIN)) / len(mixes)

        def middle(row: int, column: int) -> tuple[float, float]:
            return px(MARGIN) + (column + 0.5) * pitch, px(MARGIN) + (row + 0.5) * pitch

        def edge(place: int) -> int:
            return px(MARGIN) + round(place * pitch)

        merit, leaders = (
            mixes.max(axis=-1) if choice is None else _suitability(choice.node_scores),
            mixes.argmax(axis=-1),
        )
        colours, gap = {kind: self._colour(kind) for kind in self._leaders()}, int(pitch >= MIN_SPRITE)
        for (row, column), kind in np.ndenumerate(leaders):
            square = edge(column), edge(row), edge(column + 1) - edge(column) - gap, edge(row + 1) - edge(row) - gap
            surface.fill(theme.WELL.lerp(colours[kind], DIMMEST + (1 - DIMMEST) * float(merit[row, column])), square)
        for kind, row, column, room in _regions(leaders):
            if (side := round(min(2 * room * pitch, surface.height / 4, px(MAX_SPRITE)))) >= MIN_SPRITE:
                sprite = sprites.portrait(roster, roster.names[kind], self.session.team, side)
                surface.blit(sprite, sprite.get_rect(center=middle(row, column)).clamp(surface.get_rect()))
        if choice:
            shapes.ring(surface, theme.SELECTED, middle(*choice.best_node), pitch / 2 + px(3))

    def _explain(self, position: Position, side: int) -> str:
        mixes, choice = self._shown()
        if mixes is None:
            return TIP
        column, row = ((np.array(position) - px(MARGIN)) * len(mixes) // (side - 2 * px(MARGIN))).clip(
            0, len(mixes) - 1
        )
        mix, names = mixes[row, column], self.session.world.roster.names
        shares = [f"{mix[kind]:.0%} {theme.spoken(names[kind]).lower()}" for kind in np.argsort(-mix)]
        words = f"Node {column}, {row}: " + ", ".join(shares[: max(1, int((mix >= MIN_SHARE).sum()))])
        if choice:
            best = " This is the best node." if choice.best_node == (row, column) else ""
            words += f"\nIt scores {choice.node_scores[row, column]:.3g}; lower is better.{best}"
        return f"{words}\n{TIP}"

    def enlarge(self) -> None:
        if self.app.part(CounterModel).need() or self.app.part(CounterModel).growing:
            self.app.dialogs.show(Dialog("The self-organising map", self._build_large, {"Close": None}, 740))

    def _build_large(self, body: Column) -> None:
        model, row = self.app.part(CounterModel), body.row(gap=18, top=True)
        self.add_to(row, LARGE)
        side = row.column()
        tip = "Train this map again from random mixes, slowly enough to watch"
        side.button("Watch it train", self._watch_training, tip, enabled=lambda: model.counters is not None)
        side.text(self._caption, "body", theme.TEXT)
        self.add_key(body)

    def _caption(self) -> str:
        choice = self._shown()[1]
        if self._replay and self._replay.running and self._frame:
            if self.app.part(CounterModel).model == "battle":
                return (
                    f"Iteration {self._frame[0]:,}. The best answer to a random enemy is drawn, and the node most like "
                    "it moves towards it, with its neighbours. The neighbourhood shrinks as training goes on."
                )
            return (
                f"Iteration {self._frame[0]:,}. An enemy is drawn at random, and the best node and its neighbours "
                "mutate towards a better answer. The neighbourhood shrinks as training goes on."
            )
        words = "Each node is a mix of units, and the edges wrap round. "
        if choice is None:
            return words + "Brighter nodes are purer. Select some enemies to see how each suits them."
        words += "The brighter a node, the better it suits this enemy. The best is ringed"
        return words + (", and the answer is that node with a few units exchanged." if choice.refined else ".")

    def _watch_training(self) -> None:
        model, settings = self.app.part(CounterModel), SomSettings()
        counters, level = model.counters, model.level
        assert counters

        def work(job: Job) -> None:
            iterations = iter(range(settings.iterations + 1))

            def show(lattice: Floats) -> None:
                self._frame = (iteration := next(iterations)), lattice.copy()
                # Most happens early, so each tenfold of iterations gets the same time.
                time.sleep(
                    0 if self.app.synchronous else REPLAY_SECONDS / np.log(settings.iterations) / (iteration + 2)
                )

            train_lattice(counters.roster, counters.objective, level, settings, 0, job.watch, show)

        self.begin()
        self._frame, self._replay = None, self.app.jobs.start("", work, lambda _: None)


@theme.cached
def _key_picture(entries: list[tuple[str, pygame.Color]], rated: bool, width: int) -> Surface:
    pieces = []
    for name, colour in entries:
        (swatch := Surface((px(8), px(8)))).fill(colour)
        pieces.append(cards.flow([swatch, theme.text(theme.spoken(name), "tiny", theme.MUTED)], px(3)))
    pieces.append(theme.text("Brighter is better · best is ringed" if rated else " ", "tiny"))
    return cards.flow(pieces, px(8), width)


def _regions(leaders: Integers) -> Iterator[tuple[int, int, int, float]]:
    """For each patch of nodes that one type leads: the type, the innermost node, and the room there, in nodes."""
    from scipy import ndimage

    for kind in np.unique(leaders).tolist():
        patches, count = ndimage.label(leaders == kind)
        room = ndimage.distance_transform_edt(np.pad(patches, 1))[1:-1, 1:-1]
        for row, column in ndimage.maximum_position(room, patches, range(1, count + 1)):
            yield kind, row, column, float(room[row, column]) - 0.5 * (room[row, column] == 1)


def _suitability(scores: Floats) -> Floats:
    """The share of the nodes that are no better. By rank, since a few hopeless nodes would flatten any scale."""
    return 1 - np.searchsorted(np.sort(scores, axis=None), scores) / scores.size
