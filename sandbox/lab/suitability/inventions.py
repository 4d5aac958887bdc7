"""Made-up maps and rosters, so that a net meets more kinds of ground and army than any game has."""

from typing import Any

import numpy as np
import scipy
from numpy.random import Generator

from sandbox.content.roster import Roster, UnitType, Weapon
from sandbox.content.terrain import Terrain, Tile
from sandbox.tactics.arrays import Floats

_SIDE = 88
_ARMORS = ("light", "heavy", "wood")


def invent_map(random: Generator) -> Terrain:
    """Hills, woods, brush and slow ground in random amounts, and perhaps a river or a wall with a few ways through."""

    def noise(smallest: float, largest: float) -> Floats:
        field = scipy.ndimage.gaussian_filter(
            random.normal(size=(_SIDE, _SIDE)), random.uniform(smallest, largest), mode="wrap"
        )
        return (field - field.mean()) / field.std()

    def patches(most: float, smallest: float, largest: float) -> Any:
        field = noise(smallest, largest)
        return field > np.quantile(field, 1 - random.uniform(0, most))

    tiles = np.zeros((_SIDE, _SIDE), np.uint8)
    for tile, most in ((Tile.SAND, 0.15), (Tile.ROAD, 0.1), (Tile.MARSH, 0.08), (Tile.FORD, 0.1), (Tile.BRUSH, 0.25)):
        tiles[patches(most, 1.5, 5)] = tile
    tiles[patches(0.4, 1.5, 6)] = Tile.TREES
    tiles[random.random(tiles.shape) < random.choice([0, 0, 0.02, 0.06])] = Tile.TREES
    for _ in range(random.choice([0, 0, 1, 2])):
        barrier, crossing = (Tile.WATER, Tile.FORD) if random.random() < 0.6 else (Tile.WALL, Tile.GROUND)
        line = np.abs(noise(12, 20)) < random.uniform(0.06, 0.16)
        tiles[line] = np.where(noise(2, 4) > 0.8, crossing, barrier)[line]
    levels = np.floor(noise(3, 10) * random.uniform(0.4, 2.0) + random.random())
    # Some maps are a plain with hills on it, and others roll all over.
    return Terrain(tiles).with_layers(elevation=np.maximum(levels, random.choice([-9, 0])))


def invent_roster(random: Generator) -> Roster:
    """Eight types that move, and a tower."""

    def spread(middle: float, times: float) -> float:
        return float(middle * times ** random.uniform(-1, 1))

    pace, longest, lethality = spread(1.8, 1.8), spread(9, 1.6), spread(0.09, 1.8)
    units = []
    for number in range(9):
        tower, hp = number == 8, spread(100, 2)
        ranged = tower or random.random() < 0.55
        reach = longest * random.uniform(1 if tower else 0.5, 1.15) if ranged else random.choice([0.5, 1, 1, 2, 3])
        rate, splash = spread(0.5 if ranged else 0.8, 1.8), random.choice([0, 0, 0, 1, 2]) * ranged * (not tower)
        weapon = Weapon(
            "shot" if ranged else "blow",
            damage := spread(100 * lethality * (0.65 if ranged else 1.2) / rate, 1.5) + 2,
            float(reach),
            rate,
            variance=damage * random.choice([0, 0.3, 0.5]),
            splash=float(splash),
            hits=("land", "air") if ranged else ("land",),
            min_range=2.0 * (splash > 1 and random.random() < 0.5),
            projectile_speed=float(random.choice([0, 0, 14])) * ranged,
        )
        units.append(
            UnitType(
                f"type_{number}",
                hp * (5 if tower else 1),
                str(random.choice(_ARMORS)),
                0.0 if tower else spread(pace, 1.3) * random.choice([0.7, 1, 1, 1, 1.8]),
                max(reach + 2, spread(10, 1.4)),
                armor=random.uniform(0, 3),
                flying=bool(ranged and not tower and random.random() < 0.1),
                radius=0.9 if tower else 0.4,
                attacks=(weapon,),
            )
        )
    table = {kind: {armor: spread(1, 1.4) for armor in _ARMORS} for kind in ("shot", "blow")}
    return Roster("invented", tuple(units), table)
