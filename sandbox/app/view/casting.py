"""Which shipped figure plays a unit type, and how its weapons look and sound. Any roster gets a fitting cast."""

import re
import zlib
from enum import IntEnum
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from sandbox.app.view import sheets
from sandbox.content.roster import UnitType, Weapon

MELEE_RANGE = 2.0
"""Cells. A weapon that reaches no further is held, not thrown."""
FAST, SLOW = 3.5, 1.8
"""Cells a second, for a type whose name and tags say nothing."""
BUILDINGS = {
    "wall": "wall gate palisade barricade",
    "keep": "keep castle fort citadel stronghold base headquarters hq nexus palace centre center",
    "defense_tower": "tower turret outpost bunker",
    "house": "house hut farm mill depot store",
    "hall": "hall barrack stable range workshop factory temple market",
}
FLIERS = {"airship": "airship zeppelin balloon blimp carrier cruiser bomber", "drake_rider": "dragon drake wyvern"}
MOUNTS = "cavalry horse rider mounted"
SHOOTERS = {
    "horse_archer": MOUNTS + " mangudai",
    "ballista": "ballista scorpion",
    "cannon": "cannon bombard mortar artillery howitzer",
    "tank": "tank vehicle",
    "catapult": "catapult mangonel onager trebuchet siege",
    "battle_machine": "mech robot walker golem goliath dragoon stalker colossus",
    "skirmisher": "skirmisher javelin slinger thrower peltast",
    "crossbowman": "crossbow arbalest",
    "technician": "musket arquebus grenadier engineer flame",
    "soldier": "soldier marine rifle gun trooper sniper",
    "initiate": "priest monk healer cleric shaman druid",
    "battlemage": "mage wizard witch sorcerer warlock",
    "archer": "archer bow ranger",
}
FIGHTERS = {
    "camel_rider": "camel",
    "knight": "knight paladin cavalier cataphract",
    "horseman": "lancer",
    "scout": MOUNTS + " scout hussar",
    "ram": "ram siege",
    "battle_machine": "mech robot walker golem",
    "beast": "beast wolf dog hound bear boar lion zergling animal",
    "daemon": "demon daemon devil imp monster",
    "worker": "worker villager peasant peon miner builder",
    "pikeman": "pike spear halberd hoplite",
    "axeman": "axe huskarl viking berserk raider orc",
    "armored_swordman": "champion guard heavy armored armoured",
    "swordman": "sword militia legion footman",
    "warrior": "warrior eagle jaguar club",
}
"""Each figure, and the beginnings of the words that call for it. The first that fits is taken."""


class Style(IntEnum):
    """A kind of weapon. In lower case, its name is that of its sound."""

    BLADE = 0
    CLUB = 1
    ARROW = 2
    BOLT = 3
    STONE = 4
    BULLET = 5
    SHELL = 6
    FIRE = 7


_BLUNT = ("ram", "beast", "daemon", "warrior", "battle_machine", "worker")
_MISSILES = {
    Style.BOLT: ("ballista", "skirmisher"),
    Style.STONE: ("catapult",),
    Style.BULLET: ("soldier",),
    Style.SHELL: ("cannon", "tank", "technician", "airship"),
    Style.FIRE: ("battlemage", "initiate", "archmage", "drake_rider", "daemon"),
}
_MISSILE_TYPES = {Style.FIRE: "fire flame magic spell plasma", Style.BULLET: "bullet gun laser", Style.SHELL: "explos"}


def _called_for(text: str, choices: dict[str, str]) -> str | None:
    words = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).casefold())
    return next(
        (name for name, stems in choices.items() if any(word.startswith(tuple(stems.split())) for word in words)), None
    )


def names_a_base(name: str) -> bool:
    return not {"base", "camp", "keep", "headquarters", "hq"}.isdisjoint(re.findall(r"[^\W_]+", name.casefold()))


def _by_figures(unit: UnitType) -> tuple[str, ...]:
    """The figures that would do for such a unit."""
    splash = any(weapon.splash for weapon in unit.attacks)
    if not unit.speed:
        return ("keep",) if unit.radius > 1 else ("defense_tower",) if unit.attacks else ("house", "hall")
    if unit.flying:
        return ("airship",) if unit.speed < SLOW else ("ornithopter",)
    if not unit.attacks:
        return ("worker",)
    if unit.reach() <= MELEE_RANGE:
        return ("knight", "scout", "beast") if unit.speed > FAST else ("swordman", "axeman", "armored_swordman")
    if splash:
        return ("catapult", "cannon") if unit.speed < SLOW else ("battlemage", "technician")
    if any(_called_for(weapon.type, {"gun": _MISSILE_TYPES[Style.BULLET]}) for weapon in unit.attacks):
        return ("soldier",)
    return ("horse_archer",) if unit.speed > FAST else ("archer", "crossbowman", "skirmisher")


@lru_cache(maxsize=1024)
def figure_for(unit: UnitType) -> str:
    """The figure that it asks for or is named after; else one that suits its name, its tags, or its figures."""
    for name in (unit.sprite, unit.name.casefold()):
        if name in sheets.names():
            return name
    mobile = FLIERS if unit.flying else SHOOTERS if unit.reach() > MELEE_RANGE else FIGHTERS
    choices, fitting = mobile if unit.speed else BUILDINGS, _by_figures(unit)
    named = _called_for(unit.name, choices) or _called_for(" ".join(unit.tags), choices)
    # The name picks among equals, so that like types seldom look alike.
    return named or fitting[zlib.crc32(unit.name.encode()) % len(fitting)]


def style_of(unit: UnitType, weapon: Weapon) -> Style:
    figure = figure_for(unit)
    if weapon.range <= MELEE_RANGE or figure in ("horseman", "pikeman"):
        return Style.CLUB if figure in _BLUNT else Style.BLADE
    by_figure = (style for style, figures in _MISSILES.items() if figure in figures)
    by_type = _called_for(weapon.type, {style.name: stems for style, stems in _MISSILE_TYPES.items()})
    return next(by_figure, Style[by_type] if by_type else Style.BOLT if weapon.splash else Style.ARROW)


@lru_cache(maxsize=8)
def styles_of(units: tuple[UnitType, ...]) -> NDArray[np.intp]:
    """By weapon, numbered as in events and in `world.figures.weapons`."""
    return np.array([style_of(unit, weapon) for unit in units for weapon in unit.attacks], np.intp)
