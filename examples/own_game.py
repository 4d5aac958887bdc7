"""A small pygame game of your own on `Crowd`: get the caravan to the yellow ring, past the tower.

    python examples/own_game.py

To tune it: `sandbox examples/own_game/level.tmx`, drop units.toml on the window, and save from the Flock tab.
"""

from pathlib import Path

import numpy as np
import pygame

import sandbox

FILES = Path(__file__).parent / "own_game"
CELL, BAR, CARAVAN, RADIUS = 24, 32, 120, 0.35
HELP = "Click: go there     Right drag: build a wall     C: caution is {}     R: start again"

level = sandbox.load_map(FILES / "level.tmx")
roster = sandbox.load_roster(FILES / "units.toml")
settings = sandbox.load_settings(FILES / "settings.toml")

# The objects placed in Tiled say who stands where.
ours, theirs = ([thing for thing in level.markers if thing.properties["team"] == team] for team in ("0", "1"))
walker, guard, post, flag = roster[ours[0].name], roster[theirs[0].name], np.add(theirs[0].at, 0.5), theirs[-1].at

# The tower's influence, weighed against an escort of six, makes the ground about it dear.
danger = sandbox.unit_strength(guard.hp, guard.damage())
zeta = sandbox.influence_map(level.passable.shape, post, danger, guard.reach(), guard.sight, settings.falloff)
strength = sandbox.flock_strength([walker.hp] * 6, [walker.damage()] * 6, settings.sew)
costs = sandbox.cell_costs(zeta, strength, roster.scale)


class Caravan:
    """The game's own rules. All the walking is the crowd's."""

    def __init__(self, cautious: bool = True) -> None:
        self.passable, self.crowd = level.passable.copy(), sandbox.Crowd(level.passable)
        places = np.add(ours[0].at, np.random.default_rng(0).uniform(-3, 4, (CARAVAN, 2)))
        self.crowd.add(places, speed=walker.speed, radius=RADIUS)
        self.cautious, self.saved, self.reload = cautious, 0, 0.0
        self.shot = post
        self.send(flag)

    def send(self, goal: tuple[int, int]) -> None:
        self.goal = goal
        self.crowd.move(self.crowd.ids, goal, costs if self.cautious else None, settings)

    def build(self, x: int, y: int) -> None:
        self.passable[y, x] = False
        self.crowd.set_passable(self.passable)

    def update(self, seconds: float) -> None:
        self.crowd.step(seconds)
        home = np.linalg.norm(self.crowd.positions - flag - 0.5, axis=1) < 4
        self.saved += int(home.sum())
        self.crowd.remove(home)
        if self.goal == flag and self.crowd.arrived.any():  # Those whose place is outside the ring close up.
            self.crowd.move(self.crowd.arrived, flag)
        self.reload -= seconds
        near = np.flatnonzero(np.linalg.norm(self.crowd.positions - post, axis=1) < guard.reach())
        if len(near) and self.reload <= 0:
            self.shot, self.reload = self.crowd.positions[near[0]], 0.5
            self.crowd.remove(near[0])


def draw(screen: pygame.Surface, ground: pygame.Surface, font: pygame.font.Font, game: Caravan) -> None:
    screen.fill("#20242b")
    screen.blit(ground, (0, 0))
    for y, x in np.argwhere(level.passable & ~game.passable).tolist():
        pygame.draw.rect(screen, "#6b6560", (x * CELL, y * CELL, CELL - 1, CELL - 1), border_radius=3)
    pygame.draw.circle(screen, "#f2d24c", ((flag[0] + 0.5) * CELL, (flag[1] + 0.5) * CELL), 4 * CELL, 2)
    pygame.draw.circle(screen, "#c0392b", (post * CELL).tolist(), guard.reach() * CELL, 2)
    pygame.draw.circle(screen, "#c0392b", (post * CELL).tolist(), 0.8 * CELL)
    if game.reload > 0.35:
        pygame.draw.line(screen, "white", (post * CELL).tolist(), (game.shot * CELL).tolist(), 2)
    ids = game.crowd.ids
    for at, velocity in zip(game.crowd.positions[ids] * CELL, game.crowd.velocities[ids], strict=True):
        pygame.draw.circle(screen, "#2f6fd0", at.tolist(), RADIUS * CELL)
        pygame.draw.line(screen, "white", at.tolist(), (at + 3 * velocity).tolist(), 2)
    score = f"Saved {game.saved}, lost {CARAVAN - game.saved - len(ids)}          "
    line = font.render(score + HELP.format("on" if game.cautious else "off"), True, "white")
    screen.blit(line, (10, level.height * CELL + 8))


def main() -> None:
    game, clock = Caravan(), pygame.time.Clock()
    game.update(0.01)  # The first step ever compiles the engine, so it comes before the window.
    pygame.init()
    screen, font = pygame.display.set_mode((level.width * CELL, level.height * CELL + BAR)), pygame.font.Font(None, 24)
    pygame.display.set_caption(level.title)
    colours = np.where(level.passable.T[..., None], (126, 160, 92), (44, 78, 84))
    ground = pygame.transform.scale_by(pygame.surfarray.make_surface(colours), CELL)
    while not pygame.event.peek(pygame.QUIT):
        x, y = (each // CELL for each in pygame.mouse.get_pos())
        on_map = level.contains((x, y))
        for event in pygame.event.get(exclude=pygame.QUIT):
            if event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT and on_map:
                game.send((x, y))
            elif event.type == pygame.KEYDOWN and event.key == pygame.K_c:
                game.cautious = not game.cautious
                game.send(game.goal)
            elif event.type == pygame.KEYDOWN and event.key == pygame.K_r:
                game = Caravan(game.cautious)
        if pygame.mouse.get_pressed()[2] and on_map:
            game.build(x, y)
        game.update(min(clock.tick(60) / 1000, 0.1))
        draw(screen, ground, font, game)
        pygame.display.flip()


if __name__ == "__main__":
    main()
