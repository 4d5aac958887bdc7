"""Which shipped figure plays a unit type, and how its weapons look and sound. Any roster gets a fitting cast."""

import re
import weakref
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from enum import IntEnum
from functools import lru_cache, wraps
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from sandbox.app.view import sheets
from sandbox.content.roster import Roster, UnitType, Weapon

T = TypeVar("T")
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
    "initiate": "priest monk medic healer cleric shaman druid",
    "battlemage": "mage wizard witch sorcerer warlock",
    "archer": "archer bow longbow ranger",
}
FIGHTERS = {
    "initiate": SHOOTERS["initiate"],
    "camel_rider": "camel",
    "knight": "knight paladin cavalier cataphract",
    "horseman": "lancer",
    "scout": MOUNTS + " scout hussar",
    "ram": "ram siege",
    "battle_machine": "mech robot walker golem",
    "beast": "beast wolf dog hound bear boar lion elephant zergling animal",
    "daemon": "demon daemon devil imp monster",
    "worker": "worker villager peasant peon miner builder",
    "pikeman": "pike spear halberd hoplite",
    "axeman": "axe huskarl viking berserk raider orc",
    "armored_swordman": "champion guard heavy armored armoured",
    "swordman": "sword militia legion footman",
    "warrior": "warrior eagle jaguar club",
}
"""Each figure, and the beginnings of the words that call for it. The first that fits is taken."""
UNDERSTUDIES = (
    ("swordman", "axeman", "armored_swordman", "warrior", "pikeman"),
    ("knight", "scout", "horseman", "camel_rider"),
    ("archer", "crossbowman", "skirmisher"),
    ("battlemage", "archmage", "initiate"),
    ("soldier", "technician"),
    ("catapult", "cannon", "ballista"),
    ("tank", "battle_machine"),
    ("beast", "daemon"),
    ("ornithopter", "drake_rider", "airship"),
    ("house", "hall"),
)
"""Figures that can stand in for each other, so that two types of one roster do not look the same."""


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


def _named(unit: UnitType) -> str | None:
    mobile = FLIERS if unit.flying else SHOOTERS if unit.reach() > MELEE_RANGE else FIGHTERS
    choices = mobile if unit.speed else BUILDINGS
    return _called_for(unit.name, choices) or _called_for(" ".join(unit.tags), choices)


def _by_figures(unit: UnitType) -> str:
    if not unit.speed:
        return "keep" if unit.radius > 1 else "defense_tower" if unit.attacks else "house"
    if unit.flying:
        return "airship" if unit.speed < SLOW else "ornithopter"
    if not unit.attacks:
        return "worker"
    if unit.reach() <= MELEE_RANGE:
        return "knight" if unit.speed > FAST else "swordman"
    if any(weapon.splash for weapon in unit.attacks):
        return "catapult" if unit.speed < SLOW else "battlemage"
    if any(_called_for(weapon.type, {"gun": _MISSILE_TYPES[Style.BULLET]}) for weapon in unit.attacks):
        return "soldier"
    return "horse_archer" if unit.speed > FAST else "archer"


@lru_cache(maxsize=1024)
def figure_for(unit: UnitType) -> str:
    """The figure that it asks for or is named after; else one that suits its name, its tags, or its figures."""
    for name in (unit.sprite, unit.name.casefold()):
        if name in sheets.names():
            return name
    return _named(unit) or _by_figures(unit)


def _once_a_roster(work: Callable[[Roster], T]) -> Callable[[Roster], T]:
    """A roster has no hash, so what is worked out from it is kept by its identity, for as long as it lives."""
    kept: dict[int, T] = {}

    @wraps(work)
    def remembered(roster: Roster) -> T:
        if id(roster) not in kept:
            kept[id(roster)] = work(roster)
            weakref.finalize(roster, kept.pop, id(roster))
        return kept[id(roster)]

    return remembered


@_once_a_roster
def cast(roster: Roster) -> tuple[UnitType, ...]:
    """Its types, each with a sprite. Those that ask for a figure, or are named for one, have the first claim to it."""
    parts, taken = list(roster.units), Counter[str]()

    def claim(kind: int) -> tuple[bool, bool]:
        unit = parts[kind]
        return not (unit.sprite or unit.name.casefold() in sheets.names()), not _named(unit)

    for kind in sorted(range(len(parts)), key=claim):
        figure = figure_for(unit := parts[kind])
        if claim(kind)[0]:
            others = next((figures for figures in UNDERSTUDIES if figure in figures), ())
            figure = min((figure, *others), key=taken.__getitem__)
        parts[kind] = replace(unit, sprite=unit.sprite or figure)
        taken[parts[kind].sprite] += 1
    return tuple(parts)


def style_of(unit: UnitType, weapon: Weapon) -> Style:
    figure = figure_for(unit)
    if not weapon.projectile_speed and (weapon.range <= MELEE_RANGE or figure in ("horseman", "pikeman")):
        return Style.CLUB if figure in _BLUNT else Style.BLADE
    by_figure = (style for style, figures in _MISSILES.items() if figure in figures)
    by_type = _called_for(weapon.type, {style.name: stems for style, stems in _MISSILE_TYPES.items()})
    return next(by_figure, Style[by_type] if by_type else Style.BOLT if weapon.splash else Style.ARROW)


@_once_a_roster
def styles_of(roster: Roster) -> NDArray[np.intp]:
    """By weapon, numbered as in events and in `world.figures.weapons`."""
    return np.array([style_of(unit, weapon) for unit in cast(roster) for weapon in unit.attacks], np.intp)
