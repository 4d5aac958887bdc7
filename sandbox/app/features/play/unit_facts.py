"""A unit type's figures in words, for tooltips and the hover card."""

from collections.abc import Iterator, Mapping

from sandbox.app.kit import theme
from sandbox.app.kit.theme import figure
from sandbox.content.roster import UnitType, Weapon


def _listed(figures: Mapping[str, float], form: str) -> str:
    return ", ".join(form.format(figure(amount), name.replace("_", " ")) for name, amount in figures.items() if amount)


def cells(count: float, per: str = "") -> str:
    return f"{figure(count)} {'cell' if count == 1 else 'cells'}{per}" * bool(count)


def strike(weapon: Weapon) -> str:
    """A weapon in a few words."""
    reach = f"{figure(weapon.min_range)} to " * bool(weapon.min_range) + figure(weapon.range)
    return f"{figure(weapon.damage)} {weapon.type} damage at range {reach}"


def facts(unit: UnitType) -> Iterator[tuple[str, str]]:
    """Names and values, without those that the type does not have."""
    armor = _listed(unit.armor, "{} {}") if isinstance(unit.armor, Mapping) else figure(unit.armor) * bool(unit.armor)
    regained = f", regains {figure(unit.shield_regeneration)} a second" * bool(unit.shield_regeneration)
    rows = [
        ("HP", figure(unit.hp) + f", regains {figure(unit.regeneration)} a second" * bool(unit.regeneration)),
        ("Shield", (figure(unit.shield) + regained) * bool(unit.shield)),
        ("Armor", ", ".join(filter(None, (unit.armor_type, armor)))),
        ("Flies" if unit.flying else "Walks", cells(unit.speed, " a second")),
        ("Counts as", ", ".join(unit.tags).replace("_", " ")),
    ]
    for weapon in unit.attacks:
        rows += [
            (f"Hits {' and '.join(weapon.hits)}", strike(weapon)),
            ("Bonus", _listed(weapon.bonus, "+{} {}")),
            ("Splash", cells(weapon.splash)),
            ("Shot flies", cells(weapon.projectile_speed, " a second")),
        ]
    return (row for row in rows if row[1])


def describe(unit: UnitType) -> str:
    return "\n".join([theme.spoken(unit.name), *(f"{name}: {value}" for name, value in facts(unit))])
