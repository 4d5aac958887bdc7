"""A first game on a bare map: the player's mixed group, an enemy camp, and towers on the way between them."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import cycle, islice, takewhile

import numpy as np

from sandbox.content.placement import Mask, nearest_open_cell, walk_from
from sandbox.content.roster import Roster, UnitType
from sandbox.content.scenario import NEW_RULES, Group, Scenario, Victory
from sandbox.content.settings import Settings
from sandbox.content.terrain import Cell, Terrain
from sandbox.tactics.portable import length
from sandbox.tactics.regions import label_regions

ARMY, GUARDS, TOWERS = 12, 6, 3
_KINDS_IN_ARMY = 4
_LONGEST_MARCH = 130.0
"""Cells. On a large map the game takes place in one part of it."""
_ELBOW_ROOM = 3
"""Cells from the nearest obstacle that a group or a tower should have."""
_BORDER = 0.12
"""The share of the map, along each edge, that the window's hints and legends may cover."""
_TOWER_SHARES = (0.5, 0.45, 0.55, 0.4, 0.6, 0.35, 0.65, 0.3, 0.7)
"""Places along the march to try for the towers, best first."""
_TOWER_MARGIN = 5
_TOWER_SPACING = 3
_CELLS_PER_UNIT = 8


def skirmish(terrain: Terrain, roster: Roster) -> Scenario:
    """Two armies and some towers, all on the map's largest piece of connected ground."""
    from scipy.ndimage import distance_transform_cdt

    movers = [unit for unit in roster.units if unit.speed > 0]
    fighters = [unit for unit in movers if unit.attacks and not unit.flying][:_KINDS_IN_ARMY] or movers[:1]
    labels = label_regions(terrain.passable)
    sizes = np.bincount(labels.ravel(), minlength=2)[1:]
    if not fighters or sizes.max() < 2:
        return Scenario(terrain, roster, terrain.name, rules=NEW_RULES)
    ground = labels == sizes.argmax() + 1
    room = distance_transform_cdt(np.pad(ground, 1))[1:-1, 1:-1]
    route = _march(terrain, ground, room)

    share = min(1.0, sizes.max() / (_CELLS_PER_UNIT * (ARMY + GUARDS + TOWERS)))
    army, guards, towers = max(int(ARMY * share), 1), max(int(GUARDS * share), 1), int(TOWERS * share)
    groups = [Group("army", 0, route[0], _mix(fighters, army)), Group("camp", 1, route[-1], _mix(fighters[:2], guards))]
    tower = next((unit for unit in roster.units if unit.speed == 0 and unit.attacks), None)
    if tower and towers:
        reach = tower.reach() + _TOWER_MARGIN
        sites = _spread(ground, _tower_site(route, ground, room, reach), towers)
        groups += [Group(f"tower {number}", 1, site, {tower.name: 1}) for number, site in enumerate(sites, 1)]
    return Scenario(
        terrain,
        roster,
        terrain.name,
        seconds=300.0,
        settings=Settings(sew=army),
        groups=tuple(groups),
        victory=Victory(destroy=("camp",)),
        rules=NEW_RULES,
        hint="Drag a box round your army, then click the enemy camp. Move SEW to change the route.",
    )


def _mix(kinds: Sequence[UnitType], count: int) -> dict[str, int]:
    return dict(Counter(unit.name for unit in islice(cycle(kinds), count)))


def _spread(ground: Mask, centre: Cell, count: int) -> list[Cell]:
    """Cells about a centre that leave a way between them; fewer if there is no room."""
    sites: list[Cell] = []
    for cell in _distances(ground, centre, 2 * _TOWER_SPACING):
        if len(sites) < count and all(math.dist(cell, site) >= _TOWER_SPACING for site in sites):
            sites.append(cell)
    return sites


def _distances(ground: Mask, start: Cell, farthest: float) -> dict[Cell, float]:
    return dict(takewhile(lambda entry: entry[1] <= farthest, walk_from(ground, start)))


def _far_end(distances: dict[Cell, float], room: np.ndarray) -> Cell:
    """A cell that is far by foot, far as the crow flies, has room for a group, and is not at the map's edge."""
    cells = np.array(list(distances))
    far = np.fromiter(distances.values(), float) + 2 * length(*(cells - cells[0]).T)
    sides = np.array(room.shape[::-1])
    far *= np.minimum((np.minimum(cells + 0.5, sides - cells - 0.5) / sides).min(axis=1), _BORDER) + _BORDER
    x, y = cells[(far * (2 + np.minimum(room[cells[:, 1], cells[:, 0]], _ELBOW_ROOM))).argmax()].tolist()
    return x, y


def _march(terrain: Terrain, ground: Mask, room: np.ndarray) -> list[Cell]:
    """The shortest walk from where the player starts to where the enemy camps."""
    starts = [cell for start in terrain.starts[:8] if (cell := nearest_open_cell(ground, start))]
    if starts:
        home = starts[0]
    else:
        centre = (terrain.width // 2, terrain.height // 2)
        home = _far_end(_distances(ground, nearest_open_cell(ground, centre) or centre, _LONGEST_MARCH / 2), room)
    distances = _distances(ground, home, _LONGEST_MARCH)
    camp = _far_end(distances, room)
    rivals = [start for start in starts if distances.get(start, 0) > distances[camp] / 2]
    route = [max(rivals, key=distances.__getitem__, default=camp)]
    while route[-1] != home:
        x, y = route[-1]
        around = [(x + across - 1, y + down - 1) for across, down in np.ndindex(3, 3)]
        steps = [cell for cell in around if cell in distances and ground[y, cell[0]] and ground[cell[1], x]]
        route.append(min(steps, key=distances.__getitem__))
    return route[::-1] if starts or home < route[0] else route


def _tower_site(route: list[Cell], ground: Mask, room: np.ndarray, reach: float) -> Cell:
    """A place on the route that leaves the player alone at the start and, if the map allows, can be walked round."""
    span = int(1.5 * _LONGEST_MARCH)
    left, top = max(route[0][0] - span, 0), max(route[0][1] - span, 0)
    nearby = ground[top : route[0][1] + span, left : route[0][0] + span]
    rows, columns = np.ogrid[top : top + nearby.shape[0], left : left + nearby.shape[1]]

    def merit(site: Cell) -> tuple[float, bool, int]:
        labels = label_regions(nearby & (length(columns - site[0], rows - site[1]) > reach))
        home, camp = (labels[y - top, x - left] for x, y in (route[0], route[-1]))
        peace = min(math.dist(site, route[0]), reach + _TOWER_MARGIN)
        return peace, bool(home and home == camp), min(int(room[site[1], site[0]]), _ELBOW_ROOM)

    return max((route[int(share * len(route))] for share in _TOWER_SHARES), key=merit)
