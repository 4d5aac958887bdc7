"""Paints any square of a map at any zoom. Each pixel depends only on its place on the map, so squares join exactly."""

from functools import cache, lru_cache, reduce
from typing import Any

import numpy as np
import pygame
from numpy.typing import NDArray
from PIL import Image
from pygame import Rect, Surface

from sandbox.app.view import relief
from sandbox.app.view.sprites import shipped_picture
from sandbox.content.terrain import Terrain, Tile
from sandbox.tactics.regions import label_regions

Field = NDArray[np.floating]

FLAT_COLOURS = {
    Tile.GROUND: (112, 146, 84),
    Tile.WALL: (88, 80, 78),
    Tile.TREES: (48, 96, 58),
    Tile.WATER: (52, 112, 150),
    Tile.ROAD: (172, 148, 108),
    Tile.SAND: (212, 196, 146),
    Tile.BRIDGE: (160, 118, 74),
    Tile.FORD: (126, 176, 178),
    Tile.MARSH: (74, 108, 100),
    Tile.BRUSH: (98, 128, 46),
}
DRY_GRASS, FOREST_FLOOR, WET_SAND = (140, 160, 92), (52, 84, 54), (190, 180, 132)
SHALLOWS, DEEPS, FOAM = (80, 154, 174), (38, 92, 136), (214, 236, 234)
MUD, POOL, UNDERGROWTH = (82, 96, 66), (84, 138, 146), (78, 106, 50)
CRAG, CLIFF = (142, 130, 116), (92, 80, 72)
WALL_TOP, ROOF, WALL_FACE, RAIL = (178, 174, 164), (116, 122, 134), (96, 92, 92), (92, 64, 42)
FACE_HEIGHT = 0.42
ROCK = len(Tile)
"""A look that is no tile: a wall whose outline is ragged."""
RAGGED = 0.3
"""Corners for each cell of a wall's outline, above which it is rock."""
CONIFERS_FROM, TREE_SIDE = 3, 1.9
SCATTER = {Tile.GROUND: ("tuft",) * 7 + ("flowers", "pebbles"), Tile.ROAD: ("pebbles",), Tile.FORD: ("pebbles",) * 4}
REEDS, BUSH_SIDE = 0.3, 1.4
"""The share of a marsh's cells that have reeds, and a bush's size in cells."""
SCATTER_SLOTS, MIN_SCATTER_ZOOM = 64, 9
"""Each of a tile's `SCATTER` stands on one cell in so many, once a cell has so many pixels."""
REACH = 4
"""Cells: how far away a tile can change a pixel."""
_NOISE_SIDE = 128


@lru_cache(maxsize=2)
def looks(terrain: Terrain) -> NDArray[np.uint8]:
    """The tiles, with `ROCK` for the walls that are, and brush wherever there is cover."""
    blocked = terrain.tiles == Tile.WALL
    # A map whose tiles are two cells wide, as Glest's are, has half as many corners for the same shape.
    edges = np.concatenate(
        [np.diff(each, axis=0).sum(axis=1)[: len(each) // 2 * 2 - 2] for each in (blocked, blocked.T)]
    )
    grain = 2 if 10 * edges[::2].sum() < edges[1::2].sum() else 1
    walls = label_regions(blocked)
    quarters = (walls[:-1, :-1], walls[:-1, 1:], walls[1:, :-1], walls[1:, 1:])
    filled = sum((each > 0).astype(np.uint8) for each in quarters)
    corners, outline = (
        np.bincount(reduce(np.maximum, [each[where] for each in quarters]), minlength=walls.max() + 1)
        for where in (filled & 1 > 0, filled & 3 > 0)
    )
    tiles = np.where((grain * corners > RAGGED * outline)[walls], np.uint8(ROCK), terrain.tiles)
    if terrain.own_cover is not None:
        tiles[terrain.cover & terrain.passable] = Tile.BRUSH
    return tiles


def overview(terrain: Terrain) -> Surface:
    """The whole map at a pixel a cell."""
    picture = pygame.image.frombytes(terrain.tiles.tobytes(), (terrain.width, terrain.height), "P")
    picture.set_palette([FLAT_COLOURS[tile] for tile in Tile])
    relief.shade_overview(picture := picture.convert(32), terrain)
    return picture


@cache
def _noise_table() -> Field:
    return np.random.default_rng(0).uniform(-1, 1, (_NOISE_SIDE, _NOISE_SIDE)).astype(np.float32)


def _sample(table: Field, xs: Field, ys: Field, eased: bool = True) -> Field:
    """`table` interpolated at every (y, x), wrapping at its edges."""
    for at in (xs, ys):
        whole = np.floor(at)
        part, below = (at - whole)[:, None], whole.astype(np.intp)
        table = table.T.copy()
        slopes = (np.concatenate((table[1:], table[:1])) - table).take(below, 0, mode="wrap")
        slopes *= part * part * (3 - 2 * part) if eased else part
        table = table.take(below, 0, mode="wrap")
        table += slopes
    return table


def _fraction(values: Field) -> Field:
    """As `values % 1`, in a tenth of the time."""
    return values - np.floor(values)


def _blurred(table: Field) -> Field:
    """The two outermost rows and columns come out wrong; `REACH` keeps them out of the picture."""
    table = table.copy()
    for turned in (table, table.T, table, table.T):
        turned[1:-1] = (turned[2:] + turned[1:-1] + turned[:-2]) / 3
    return table


@lru_cache(maxsize=32)
def _scaled(name: str, side: int) -> Surface:
    return pygame.transform.smoothscale(shipped_picture(name), (side, side))


def paint(terrain: Terrain, zoom: float, area: Rect) -> Surface:
    """The pixels `area` of the whole map's picture at `zoom` pixels a cell."""
    return _Square(terrain, zoom, area).paint()


def ink(terrain: Terrain, zoom: float, area: Rect) -> Surface | None:
    """What to multiply `area` by, so that banks, brush and marsh show through a heat layer. None if it has none."""
    return _Square(terrain, zoom, area).ink()


def cut(art: Image.Image, terrain: Terrain, zoom: float, area: Rect) -> Surface:
    """As `paint`, from a map's own picture."""
    area = area.clip(0, 0, round(terrain.width * zoom), round(terrain.height * zoom))
    across, down = art.width / (terrain.width * zoom), art.height / (terrain.height * zoom)
    box = (
        area.left * across,
        area.top * down,
        min(area.right * across, art.width),
        min(area.bottom * down, art.height),
    )
    # Pixel art stays crisp when it is much enlarged.
    part = art.resize(area.size, Image.Resampling.NEAREST if across < 0.5 else Image.Resampling.HAMMING, box)
    picture = pygame.image.frombytes(part.convert("RGB").tobytes(), area.size, "RGB").convert(32)
    if terrain.own_elevation is not None and area:
        relief.multiply(pygame.surfarray.pixels3d(picture), _Square(terrain, zoom, area).slopes())
    return picture


class _Square:
    def __init__(self, terrain: Terrain, zoom: float, area: Rect) -> None:
        self.terrain, self.zoom, self.area = terrain, zoom, area
        self.xs = ((np.arange(area.left, area.right) + 0.5) / zoom).astype(np.float32)
        self.ys = ((np.arange(area.top, area.bottom) + 0.5) / zoom).astype(np.float32)
        self.left, self.top = int(self.xs[0]) - REACH, int(self.ys[0]) - REACH
        columns = np.arange(self.left, int(self.xs[-1]) + REACH + 1).clip(0, terrain.width - 1)
        rows = np.arange(self.top, int(self.ys[-1]) + REACH + 1).clip(0, terrain.height - 1)
        self.part = np.ix_(rows, columns)
        self.tiles = looks(terrain)[self.part]
        self.counts = np.bincount(self.tiles.ravel(), minlength=ROCK + 1)
        self.pixels = np.empty((3, area.height, area.width), np.float32)
        self.broad = 0.65 * self.noise(0.11) + 0.35 * self.noise(0.37)
        self.medium = self.noise(1.3)
        self.fine = self.noise(min(5.0, zoom / 2.5))

    def noise(self, across: float, down: float = 0, shift: float = 0) -> Field:
        return _sample(_noise_table(), (self.xs + shift + 31) * across, (self.ys + shift) * (down or across))

    def cover(self, *tiles: int, blur: bool = False, right: float = 0, down: float = 0, eased: bool = False) -> Field:
        """How much each pixel, or a point beside it, is within these tiles: 0 to 1, and a half at their edge."""
        table = np.array([tile in tiles for tile in range(ROCK + 1)], np.float32)[self.tiles]
        xs, ys = self.xs - (self.left + 0.5 - right), self.ys - (self.top + 0.5 - down)
        return _sample(_blurred(table) if blur else table, xs, ys, eased)

    def patch(self, *tiles: int) -> Field:
        """As `cover`, with a worn outline."""
        return 0.55 * self.cover(*tiles) + 0.45 * self.cover(*tiles, blur=True) + 0.08 * self.medium + 0.05 * self.fine

    def edge(self, cover: Field, level: float = 0.5, soft: float = 0) -> Field:
        """1 where `cover` is above `level`, fading over `soft`, and over a pixel at least."""
        steepness = 1 / max(soft, 1.3 / self.zoom)
        amount = cover * steepness
        amount += 0.5 - level * steepness
        return amount.clip(0, 1, out=amount)

    def mix(self, colour: tuple[int, ...], amount: Field) -> None:
        change = np.empty_like(self.broad)
        for channel, value in zip(self.pixels, colour, strict=True):
            channel += np.multiply(np.subtract(value, channel, out=change), amount, out=change)

    def has(self, *tiles: int) -> bool:
        return bool(self.counts[list(tiles)].any())

    def paint(self) -> Surface:
        self.pixels[:] = np.reshape(FLAT_COLOURS[Tile.GROUND], (3, 1, 1))
        self.mix(DRY_GRASS, (0.3 + 0.7 * self.broad + 0.1 * self.medium).clip(-0.2, 1))
        if self.has(Tile.SAND):
            # Sand runs on under the roads and walls that border it, so that no grass shows between them.
            under = self.cover(Tile.ROAD, Tile.WALL, ROCK) * (5 * self.cover(Tile.SAND, blur=True)).clip(0, 1)
            self.mix(FLAT_COLOURS[Tile.SAND], self.edge(self.patch(Tile.SAND) + under, 0.44, 0.16))
        if self.has(Tile.MARSH):
            self.marsh()
        if self.has(Tile.BRUSH):
            self.mix(UNDERGROWTH, 0.85 * self.edge(self.patch(Tile.BRUSH), 0.42, 0.2))
        if self.has(Tile.ROAD):
            road = self.patch(Tile.ROAD, Tile.BRIDGE, Tile.FORD)
            self.pixels *= 1 - 0.08 * self.edge(road, 0.3, 0.3)
            self.mix(FLAT_COLOURS[Tile.ROAD], self.edge(road, 0.44, 0.16))
            self.pixels *= 1 + self.edge(road, 0.8, 0.5) * (0.05 + 0.04 * self.broad)
        if self.has(Tile.TREES):
            self.mix(FOREST_FLOOR, self.edge(self.cover(Tile.TREES, right=-0.2, down=-0.2), 0.42, 0.7))
        self.pixels *= 1 + 0.035 * self.fine + 0.02 * self.medium
        if self.terrain.own_elevation is not None:
            self.pixels *= self.slopes()
        if self.has(Tile.WATER, Tile.FORD, Tile.BRIDGE):
            self.water()
        if self.has(Tile.BRIDGE):
            self.bridges()
        if self.has(Tile.WALL):
            self.walls()
        if self.has(ROCK):
            self.rocks()
        picture = self.picture()
        if self.zoom >= MIN_SCATTER_ZOOM:
            self.scatter(picture)
        self.plants(picture)
        self.trees(picture)
        return picture

    def ink(self) -> Surface | None:
        hilly = self.terrain.own_elevation is not None and np.ptp(self.terrain.elevation[self.part])
        if not (hilly or self.has(Tile.MARSH, Tile.BRUSH)):
            return None
        self.pixels[:] = 255
        if hilly:
            _, rise, line = self.terraces()
            walked = 1 - self.edge(self.cover(Tile.WALL, ROCK, Tile.TREES, Tile.WATER), 0.4, 0.3)
            self.pixels *= 1 - walked * (0.28 * line - 0.2 * np.tanh(rise).clip(max=0))
        if self.has(Tile.MARSH):
            self.pixels *= 1 - 0.22 * self.edge(self.patch(Tile.MARSH), 0.42, 0.2) * (1 - self.edge(self.pools(), 0.02))
        picture, plants = self.picture(), Surface(self.area.size, pygame.SRCALPHA)
        self.plants(plants)
        plants.fill((85, 85, 85), special_flags=pygame.BLEND_RGB_ADD)
        picture.blit(plants)
        return picture

    def picture(self) -> Surface:
        channels = self.pixels.clip(0, 255, out=self.pixels).astype(np.uint8)
        return pygame.image.frombuffer(np.stack(list(channels), axis=-1).data, self.area.size, "RGB").convert(32)

    def slopes(self) -> Field:
        """Each level is a terrace, with a bank that is lit or shaded and a dark line along its foot."""
        table = self.terrain.elevation[self.part].astype(np.float32)
        if not np.ptp(table):
            return relief.light(self.terrain, table[:1, :1], np.zeros((1, 1), np.float32))
        terrace, rise, line = self.terraces()
        return relief.light(self.terrain, terrace, rise) * (1 - 0.3 * line)

    def terraces(self) -> tuple[Field, Field, Field]:
        """For each pixel: its level, its rise away from the sun, and how far it is on the line at a bank's foot."""
        table = self.terrain.elevation[self.part].astype(np.float32)
        table = 0.35 * table + 0.65 * _blurred(table)

        def height(right: float, down: float) -> Field:
            return _sample(table, self.xs - (self.left + 0.5 - right), self.ys - (self.top + 0.5 - down), False)

        here = height(0, 0) + 0.03 * self.medium
        across, down = height(0.4, 0) - height(-0.4, 0), height(0, 0.4) - height(0, -0.4)
        steepness = np.hypot(across, down) / 0.8 + 1e-3
        # In cells, how far uphill a pixel is from the nearest place where the level changes.
        uphill = (_fraction(here) - 0.5) / steepness
        bank = (1 - np.abs(uphill) / 0.8).clip(0, 1)
        line = (1.3 - np.abs(uphill + 0.1) * min(self.zoom, 14)).clip(0, 1) * (1.6 - steepness).clip(0, 1)
        terrace = np.floor(here) + (0.5 + uphill * 1.5).clip(0, 1)
        return terrace, (0.6 * across + 0.8 * down) * (1.3 + 2.0 * bank), line

    def pools(self) -> Field:
        """The depth of a marsh's water, which is negative on its mud."""
        return np.minimum(0.4 * self.noise(0.8, 1.7) + 0.06 * self.fine, self.patch(Tile.MARSH) - 0.6)

    def marsh(self) -> None:
        """Dark mud with standing pools, whose pale rims still show under an overlay."""
        self.mix(MUD, self.edge(self.patch(Tile.MARSH), 0.42, 0.2))
        depth = self.pools()
        self.pixels *= 1 - 0.25 * self.edge(depth, -0.06, 0.05)
        self.mix(POOL, self.edge(depth, 0.02))
        self.mix(FOAM, 0.3 * self.edge(depth, 0.02) * (1 - self.edge(depth, 0.1, 0.1)))

    def water(self) -> None:
        wet = (Tile.WATER, Tile.FORD, Tile.BRIDGE)
        wide = self.cover(*wet, blur=True)
        shore = 0.72 * self.cover(*wet) + 0.28 * wide + 0.06 * self.medium
        self.mix(WET_SAND, self.edge(shore + 0.04 * self.fine, 0.17, 0.16))
        water = self.edge(shore, 0.46)
        self.mix(SHALLOWS, water)
        self.mix(DEEPS, water * (1.9 * wide - 0.95 + 0.18 * self.broad).clip(0, 1))
        if self.has(Tile.FORD):
            ford = water * self.edge(self.cover(Tile.FORD), 0.4, 0.6)
            self.mix(FLAT_COLOURS[Tile.FORD], ford)
            self.mix(WET_SAND, ford * 0.55 * self.edge(self.medium + 0.3 * self.fine, 0.35, 0.9))
        ripples = self.edge(self.noise(0.9, min(4.0, self.zoom / 3)) + 0.3 * self.broad, 0.72, 0.3)
        self.mix(FOAM, water * (0.6 * (1 - self.edge(shore, 0.56, 0.14)) + 0.13 * ripples))

    def bridges(self) -> None:
        """Planks lie across the way over, which runs towards the nearer dry land."""
        self.pixels *= 1 - 0.3 * self.edge(self.cover(Tile.BRIDGE, right=-0.15, down=-0.3, eased=True), soft=0.4)
        deck = self.edge(self.cover(Tile.BRIDGE, eased=True), 0.3)
        water = (self.tiles == Tile.WATER).astype(np.float32)
        beside = [sum(np.roll(water, step, axis) for step in (-3, -2, -1, 1, 2, 3)) for axis in (0, 1)]
        eastward = _sample(np.asarray(beside[0] - beside[1]), self.xs - self.left - 0.5, self.ys - self.top - 0.5) >= 0
        along = 3 * np.where(eastward, self.xs, self.ys[:, None])
        self.mix(FLAT_COLOURS[Tile.BRIDGE], deck)
        self.pixels *= 1 + deck * (
            0.07 * np.sin(np.floor(along) * 2.4) - 0.22 * (1 - self.edge(_fraction(along) / 3, 0.05))
        )
        self.mix(RAIL, deck * self.edge(self.cover(Tile.WATER, eased=True), 0.3))

    def walls(self) -> None:
        """Masonry, with a sunken roof where it is thick. The front face stays inside the blocked cells."""

        def wall(right: float, down: float) -> Field:
            return self.cover(Tile.WALL, right=right, down=down, eased=True)

        self.pixels *= 1 - 0.36 * self.edge(wall(-0.35, -0.3), 0.4, 0.7)
        body = self.edge(np.maximum(wall(0, 0), wall(0, 0.12)), 0.42)
        top = body * self.edge(wall(0, FACE_HEIGHT), 0.42)
        north_west, south_east = wall(-0.6, -0.5), wall(0.6, 0.6 + FACE_HEIGHT)
        roof = top * self.edge(np.minimum.reduce([north_west, south_east, wall(0.6, -0.5), wall(-0.6, 1)]))
        course = 2 * self.ys[:, None]
        joint = np.minimum(course % 1 / 2, _fraction(self.xs + np.floor(course) / 2))
        self.mix(WALL_FACE, body)
        self.mix(WALL_TOP, top)
        self.mix(ROOF, roof)
        rim = top * (1 - self.edge(np.minimum(wall(-0.12, 0), wall(0, FACE_HEIGHT + 0.12)), 0.42))
        shade = 0.2 * (1 - self.edge(joint, 0.04)) + 0.25 * roof * (1 - self.edge(wall(-0.85, -0.75), soft=0.5))
        self.pixels *= 1 + body * (0.04 * self.fine + 0.05 * self.medium - shade) + 0.14 * rim
        self.pixels *= 1 - 1.4 * body * (1 - body)

    def rocks(self) -> None:
        """Crags in terraces, lit from the upper left, above a streaked cliff."""

        def mass(right: float, down: float) -> Field:
            wide = self.cover(ROCK, blur=True, right=right, down=down)
            return 0.8 * self.cover(ROCK, right=right, down=down) + 0.2 * wide + 0.09 * self.noise(1.3, shift=down)

        def terrace(shift: float) -> Field:
            wide = self.cover(ROCK, blur=True, right=shift, down=shift + FACE_HEIGHT)
            height = 2.4 * wide + 1.5 * self.noise(0.17, shift=shift) + 0.5 * self.noise(0.7, shift=shift)
            return np.floor(height) + self.edge(_fraction(height), 0.5, 0.2)

        self.pixels *= 1 - 0.36 * self.edge(mass(-0.4, -0.35), 0.4, 0.6)
        body = self.edge(mass(0, 0), 0.4)
        top, level = body * self.edge(mass(0, 1.3 * FACE_HEIGHT), 0.45), terrace(0)
        self.mix(CLIFF, body)
        self.mix(CRAG, top)
        relief = 0.04 * (level - 2) + 0.2 * (terrace(0.3) - level) + 0.04 * self.fine
        self.pixels *= 1 + top * relief + (body - top) * 0.2 * self.noise(min(4.0, self.zoom / 3), 0.5)
        self.pixels *= 1 - 1.4 * body * (1 - body)

    def cells(self, where: NDArray[np.bool_]) -> tuple[NDArray[Any], ...]:
        """Their rows and columns on the map, and for each, three numbers from -1 to 1 that are always the same."""
        rows, columns = np.nonzero(where)
        rows, columns = rows + self.top, columns + self.left
        return rows, columns, *(_noise_table()[(rows + 17 * n) % _NOISE_SIDE, columns % _NOISE_SIDE] for n in range(3))

    def scatter(self, picture: Surface) -> None:
        for tile, names in SCATTER.items():
            rows, columns, across, down, pick = self.cells(_blurred(np.float32(1) * (self.tiles == tile)) > 0.75)
            slots = (np.abs(pick) * SCATTER_SLOTS).astype(int)
            xs, ys = np.floor((columns + 0.4 * across) * self.zoom), np.floor((rows + 0.4 * down) * self.zoom)
            for index in np.flatnonzero(slots < len(names)):
                place = (xs[index] - self.area.left, ys[index] - self.area.top)
                picture.blit(_scaled(names[slots[index]], round(self.zoom)), place)

    def plants(self, picture: Surface) -> None:
        """Reeds on some of a marsh, and a bush on every cell of brush: low and apart, unlike trees."""
        for tile, share, names in ((Tile.MARSH, REEDS, ("reeds",) * 2), (Tile.BRUSH, 1, ("bush_0", "bush_1"))):
            rows, columns, across, down, pick = self.cells(self.tiles == tile)
            side = round(self.zoom * BUSH_SIDE)
            xs = np.floor((columns + 0.5 + 0.22 * across) * self.zoom - side / 2).astype(int) - self.area.left
            ys = np.floor((rows + 0.4 + 0.22 * down) * self.zoom - side / 2).astype(int) - self.area.top
            for index in np.flatnonzero(np.abs(pick) <= share):
                picture.blit(_scaled(names[int(pick[index] > 0)], side), (xs[index], ys[index]))

    def trees(self, picture: Surface) -> None:
        rows, columns, across, down, pick = self.cells(self.tiles == Tile.TREES)
        stand = _noise_table()[(rows + 3 * down).astype(int) // 7 % _NOISE_SIDE, columns // 7 % _NOISE_SIDE]
        kinds = np.where(
            stand + 0.6 * pick > 0.15, CONIFERS_FROM + (pick > 0), np.abs(pick) ** 2 * (CONIFERS_FROM - 0.01)
        )
        sides = np.round(self.zoom * TREE_SIDE * np.where(across * down > 0, 1, 0.85)).astype(int)
        xs = np.floor((columns + 0.5 + 0.2 * across) * self.zoom - sides / 2).astype(int) - self.area.left
        ys = np.floor((rows + 0.8 + 0.15 * down) * self.zoom - sides * 0.8).astype(int) - self.area.top
        trees = map(_scaled, (f"tree_{int(kind)}" for kind in kinds.tolist()), sides.tolist())
        picture.fblits(zip(trees, zip(xs.tolist(), ys.tolist(), strict=True), strict=True))
