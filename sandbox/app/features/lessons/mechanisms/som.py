"""A small SOM, trained before the reader's eyes: the enemy that is drawn, the winner, and its neighbourhood."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

import numpy as np
import pygame
from pygame import Rect, Surface, Vector2

from sandbox.advisers.counters import figures
from sandbox.app.features.lessons.mechanisms.mechanism import Page, Scrubbed
from sandbox.app.kit import cards, shapes, theme
from sandbox.app.kit.layout import Column
from sandbox.app.kit.theme import px
from sandbox.app.view import sprites
from sandbox.tactics.arrays import Floats
from sandbox.tactics.errors import SandboxError
from sandbox.tactics.objectives import rate
from sandbox.tactics.som import MAX_STEPS, Round, SomSettings, apportion, organise

SETTINGS = SomSettings(side=8, units=10)
ROUNDS_A_TYPE, MAX_ROUNDS, PLAYING_SECONDS = 30, 400, 15
PHASES = DRAWN, WINNER, NEIGHBOURS, CHANGED = range(4)
SLOW_ROUNDS = 6
SIDE_WIDTH = 190
FADED = 0.72
NEARBY = pygame.Color("#7f9cff")
KEY = [(theme.SELECTED, "The winning node"), (NEARBY, "Its neighbourhood")]

NODES = Page(
    "Every node is an army",
    "A self-organizing map, or SOM, learns which army answers which. Each circle is a node: a mix of unit types, drawn "
    "as a pie. They start at random, and know nothing. Step reads the next node, or point at one.",
    detail="A node holds a share for each unit type, and the shares add up to 1. The nodes never move: training "
    "changes what they hold.",
)
ROUND = Page(
    "One round of training",
    "Step goes through a round. An enemy is drawn at random. The node that does best against it wins. The nodes round "
    "the winner are picked. Each of those tries small random changes, and keeps any that does no worse against it.",
    KEY,
    "No battle is played. A node's score is worked out from the units' figures: the damage that it would do, against "
    "what it would take.\n\nA textbook SOM picks the node most like its input. This one picks the node that "
    "best beats it.",
)
TRAINING = Page(
    "Regions form",
    "Press Run. Since neighbours learn from the same enemies, they grow alike, and each kind of answer gets a region. "
    "The neighbourhood shrinks as training goes on, so late rounds leave other regions alone. The edges wrap round.",
    KEY,
    "Each round is the four steps of the page before. The left edge is next to the right, and the top to the bottom, "
    "so a region that runs off one side goes on at the other.",
)
ASKING = Page(
    "Ask the trained map",
    "To answer an enemy, nothing more is learned: every node is scored against it, and the best is the counter-group. "
    "The better a node does, the brighter it is. Step shows another enemy, and another region lights up.",
    KEY[:1],
    f"Each node is first rounded to an army of {SETTINGS.units} whole units. Of nodes that tie, the first is ringed.",
)


class Som(Scrubbed):
    label = "Self-organizing map"
    pages = (NODES, ROUND, TRAINING, ASKING)

    def prepare(self) -> None:
        world = self.session.world
        self.roster, levels = world.roster, figures.tech_levels(world.roster)
        self.kinds = levels.get(figures.fitting_level(self.roster, {n for g in world.groups for n in g.units}), [])
        if len(self.kinds) < 2:
            raise SandboxError("A SOM chooses among unit types, and this roster has fewer than two to recruit.")
        self.objective, self.seed = figures.paper_objective(self.roster), 0
        self._pure = np.eye(len(self.roster.units))[self.kinds] * SETTINGS.units
        known = world.view(self.session.team)
        enemy = np.bincount(known.kinds[known.hostile], minlength=len(self.roster.units))
        self.questions = [*self._pure, *([enemy.astype(float)] if enemy.any() else [])]
        self._train()

    def _train(self) -> None:
        self.rounds: list[Round] = []
        random = np.random.default_rng(self.seed)
        settings = replace(SETTINGS, iterations=min(ROUNDS_A_TYPE * len(self.kinds), MAX_ROUNDS))
        training = organise(self.objective, self._pure[None], settings, random, self.kinds, self.rounds.append)
        self.lattices = [maps[0].copy() for maps in training]
        """Before the first round, and after each."""

    def _start_afresh(self) -> None:
        self.seed += 1
        self._train()

    def turn_page(self) -> None:
        self.counted, self.last, self.steps_a_second = {
            NODES.title: ("Node", SETTINGS.side**2 - 1, 1.0),
            ROUND.title: ("Step", SLOW_ROUNDS * len(PHASES) - 1, 0.6),
            TRAINING.title: ("Round", len(self.rounds), len(self.rounds) / PLAYING_SECONDS),
            ASKING.title: ("Enemy", len(self.questions) - 1, 0.5),
        }[self.page.title]
        self.first_number = int(self.page is not TRAINING)
        self.go_to(0)

    def moment(self) -> tuple[Floats, Round | None, int]:
        """The lattice on show, the round that it is in, and the phase of that round."""
        if self.page is ASKING:
            enemy, armies = self.questions[self.position], apportion(self.lattices[-1], SETTINGS.units)
            scores = rate(self.objective, armies, enemy)
            return armies / SETTINGS.units, Round(enemy, scores, np.zeros(scores.shape, np.int64)), WINNER
        if self.page is ROUND:
            number, phase = divmod(self.position, len(PHASES))
            return self.lattices[number + (phase == CHANGED)], self.rounds[number], phase
        if self.page is TRAINING and self.position:
            return self.lattices[self.position], self.rounds[self.position - 1], CHANGED
        return self.lattices[0], None, DRAWN

    def build_controls(self, column: Column) -> None:
        column.button("Other random start", self._start_afresh, "Train again from other random mixes and enemies")

    def _spoken(self, counts: Floats) -> str:
        """With no line break between a number and its type."""
        return figures.spoken(figures.to_group(self.roster.names, counts)).replace(" × ", "\N{NBSP}×\N{NBSP}")

    def reading(self) -> str:
        pointed = self._pointed_at()
        return self._progress() + (f"\n\nThe node under the pointer is {self._army(pointed)}." if pointed else "")

    def _army(self, node: tuple[int, int]) -> str:
        return self._spoken(apportion(self.moment()[0][node], SETTINGS.units))

    def _progress(self) -> str:
        _, now, phase = self.moment()
        if not now and self.page is NODES:
            army = self._army(divmod(self.position, SETTINGS.side))
            return f"As an army of {SETTINGS.units}, the ringed node is {army}."
        if not now:
            return "No round has been played yet."
        enemy, learners = self._spoken(now.enemy), np.count_nonzero(now.steps)
        best = self._army(_winner(now))
        if self.page is ASKING:
            return f"Against {enemy}, the best node answers {best}."
        if self.page is TRAINING:
            return f"The enemy was {enemy}, and {learners} of the {now.steps.size} nodes learned from it."
        before = self.lattices[self.position // len(PHASES)][_winner(now)]
        since = "still" if self._spoken(apportion(before, SETTINGS.units)) == best else "now"
        return [
            f"1. An enemy is drawn: {enemy}.",
            f"2. Every node is scored against it, and the brighter the better. The winner is {best}.",
            f"3. The winner gets {MAX_STEPS} tries at a change, and its neighbours fewer, the farther off they are. "
            "The edges wrap round, so some neighbours may be on the far side.",
            f"4. Those {learners} nodes kept each change that did no worse against it. The winner is {since} {best}.",
        ][phase]

    def _board(self) -> Rect:
        """Where the lattice goes."""
        room = self.app.view.rect.inflate(-px(24), -px(24))
        side = max(min(room.height, room.width - px(SIDE_WIDTH)), SETTINGS.side) // SETTINGS.side * SETTINGS.side
        return Rect(0, 0, side, side).move_to(center=(room.centerx + px(SIDE_WIDTH) / 2, room.centery))

    def _pointed_at(self) -> tuple[int, int] | None:
        board, hover = self._board(), self.app.hover
        if not (hover and board.collidepoint(hover.position)):
            return None
        x, y = (Vector2(hover.position) - board.topleft) * SETTINGS.side // board.width
        return int(y), int(x)

    def _colour(self, kind: int) -> pygame.Color:
        return pygame.Color(figures.TYPE_COLOURS[self.kinds.index(kind) % len(figures.TYPE_COLOURS)])

    def draw(self, surface: Surface) -> None:
        surface.fill(theme.WELL, self.app.view.rect)
        board, (lattice, now, phase) = self._board(), self.moment()
        pitch, merit = board.width // SETTINGS.side, np.ones(lattice.shape[:2])
        if now and phase == WINNER:
            merit = (now.scores.max() - now.scores) / (np.ptp(now.scores) or 1)
        marked = divmod(self.position, SETTINGS.side) if self.page is NODES else None
        for node in np.ndindex(merit.shape):
            square = Rect(board.left + node[1] * pitch, board.top + node[0] * pitch, pitch, pitch)
            tries = int(now.steps[node]) if now and phase >= NEIGHBOURS else 0
            if tries:
                glow = theme.WELL.lerp(NEARBY, 0.2 + 0.7 * tries / MAX_STEPS)
                shapes.rounded(surface, glow, square.inflate(-2, -2))
            self._draw_pie(
                surface, lattice[node], Vector2(square.center), 0.39 * pitch, FADED * (1 - float(merit[node]) ** 2)
            )
            if tries and phase == NEIGHBOURS:
                shapes.tag(surface, str(tries), (square.centerx, square.centery + px(11)), style="bold")
            if node == marked or (now and phase >= WINNER and node == _winner(now)):
                shapes.ring(surface, theme.SELECTED, square.center, 0.5 * pitch)
        self._draw_side(surface, Rect(board.left - px(SIDE_WIDTH), board.top, px(SIDE_WIDTH - 16), board.height), now)

    def _draw_pie(self, surface: Surface, mix: Floats, centre: Vector2, radius: float, faded: float) -> None:
        slices = [
            (tuple(self._colour(kind).lerp(theme.WELL, faded)), float(mix[kind]))
            for kind in np.flatnonzero(mix > 0.005).tolist()
        ]
        pie = _pie(tuple(slices), max(round(radius), 1))
        surface.blit(pie, pie.get_rect(center=centre))

    def _draw_side(self, surface: Surface, area: Rect, now: Round | None) -> None:
        """The colour of each type and, below, the enemy."""
        top = area.top
        for line in self._side_lines(now, area.width, min(px(34), area.height // (len(self.kinds) + 7))):
            top = surface.blit(line, (area.left, top)).bottom + px(4)

    def _side_lines(self, now: Round | None, width: int, side: int) -> Iterator[Surface]:
        units, team = self.roster.units, self.session.team
        yield theme.text("Unit types", "bold", theme.ACCENT)
        for kind in self.kinds:
            badge = Surface((side, side), pygame.SRCALPHA)
            shapes.rounded(badge, self._colour(kind), badge.get_rect())
            badge.blit(sprites.portrait(self.roster, units[kind].name, team, side))
            yield cards.flow(
                [badge, theme.text(theme.shortened(theme.spoken(units[kind].name), "body", width - side))], 6
            )
        if now:
            yield Surface((1, px(14)), pygame.SRCALPHA)
            yield theme.text("The enemy", "bold", theme.BAD)
            shown = apportion(now.enemy / now.enemy.sum(), SETTINGS.units).astype(int)
            army = [
                sprites.portrait(self.roster, units[kind].name, int(team == 0), width // 4)
                for kind in np.repeat(range(len(units)), shown)
            ]
            yield cards.flow(army, 0, width)
            yield theme.text(self._spoken(now.enemy), "body", theme.TEXT, width)


def _winner(now: Round) -> tuple[int, int]:
    return divmod(int(now.scores.argmin()), len(now.scores))


@lru_cache(maxsize=2 * SETTINGS.side**2)
def _pie(slices: tuple[tuple[tuple[int, ...], float], ...], radius: int) -> Surface:
    """From each slice's colour and share. It is drawn large and shrunk, for smooth edges."""
    large, turned = Surface((6 * radius, 6 * radius), pygame.SRCALPHA), -90.0
    large.fill((*theme.WELL[:3], 0))
    centre = Vector2(3 * radius)
    for colour, share in slices:
        turns = np.linspace(turned, turned := turned + 360 * share, math.ceil(48 * share) + 1)
        rim = [centre + Vector2(3 * radius - 1, 0).rotate(turn) for turn in turns]
        pygame.draw.polygon(large, colour, [centre, *rim])
    return pygame.transform.smoothscale(large, (2 * radius, 2 * radius))
