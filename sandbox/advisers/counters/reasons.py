"""Why a group was chosen, in a line, from the figures that its objective really used."""

from dataclasses import replace

import numpy as np

from sandbox.advisers.counters.figures import can_hit
from sandbox.content.roster import Roster
from sandbox.tactics.arrays import Floats
from sandbox.tactics.battle_objective import BattleObjective
from sandbox.tactics.lanchester import Threat
from sandbox.tactics.objectives import Objective, PaperObjective, rate
from sandbox.world.figures import figures_of

LIKELY = 0.7
"""A fight is close unless one side has this chance."""
EASY = 0.7
"""The share of its HP that a group keeps in an easy win."""
NOTABLE_RATIO = 1.3
NOTABLE_RANGE = 2.0
"""Cells."""
NOTABLE_SHARE = 0.4
MAX_FACTS = 3


def percent(chance: float) -> str:
    """No net is certain, so only what is impossible reads 0%.

    >>> percent(0.9999), percent(0.002), percent(0)
    ('99%', '1%', '0%')
    """
    return f"{min(max(chance, 0.01), 0.99) if chance else 0:.0%}"


def explain(roster: Roster, objective: Objective, ours: Floats, theirs: Floats) -> str:
    if isinstance(objective, BattleObjective):
        opening, facts = _battle(roster, objective, ours, theirs)
    elif isinstance(objective, PaperObjective):
        pairs = ours.sum() * theirs.sum()
        dealt, taken = objective.score(np.array([ours, theirs]), np.array([theirs, ours])) / pairs
        opening, facts = "By the damage table", [f"deals ×{dealt:.2g} on average and takes ×{taken:.2g}"]
        facts += _harmless(roster, ours, theirs) + _safe(roster, ours, theirs)
    else:
        opening, facts = "By your objective", [f"scores {float(rate(objective, ours, theirs)):.3g}"]
        facts += _harmless(roster, ours, theirs) + _safe(roster, ours, theirs)
    return f"{opening}: {'; '.join(facts)}." if facts else f"{opening}."


def _battle(roster: Roster, objective: BattleObjective, ours: Floats, theirs: Floats) -> tuple[str, list[str]]:
    """The verdict, and only facts that speak for it. A close fight has one from each side."""
    sides = np.array([ours, theirs])
    (chance,), (left,), _ = objective.odds(ours[None], theirs[None])
    (their_chance,) = replace(objective, health=objective.health[::-1]).odds(theirs[None], ours[None]).chance
    health, enemy_health = objective.health
    threat = objective.matchups.threat(sides, sides[::-1], np.array([enemy_health, health]))
    pros = _harmless(roster, ours, theirs) + ["they are wounded"] * (NOTABLE_RATIO * enemy_health < health)
    pros += _advantages(roster, threat, sides, 0)
    cons = ["it is wounded"] * (NOTABLE_RATIO * health < enemy_health) + _advantages(roster, threat, sides, 1)
    if safe := _safe(roster, ours, theirs):
        return "Cannot win outright", safe
    if chance >= LIKELY:
        return f"Should win{' easily' if left >= EASY else ''} ({percent(chance)})", pros[:MAX_FACTS]
    odds = f"({percent(chance)} to win)"
    if chance <= 1 - LIKELY and their_chance > 1 - LIKELY:
        return f"Likely to lose {odds}", cons[:MAX_FACTS]
    if chance <= 1 - LIKELY and threat.splashed_seconds[0] > objective.matchups.time_limit / 2:
        return f"Too slow to finish {odds}", [f"needs {threat.splashed_seconds[0]:.0f} s of fire"]
    if chance <= 1 - LIKELY:
        return f"Unlikely to win {odds}", cons[:MAX_FACTS]
    return f"A close fight {odds}", [f"{pros[0]}, but {cons[0]}"] if pros and cons else []


def _advantages(roster: Roster, threat: Threat, sides: Floats, side: int) -> list[str]:
    """What speaks for our side (0) or for theirs (1), the weightiest first."""
    other, facts = 1 - side, []

    def add(holds: object, for_us: str, for_them: str) -> None:
        if holds:
            facts.append((for_us, for_them)[side])

    if not threat.exposed[side]:
        return []
    bite, beyond = _bite(roster, sides[side], sides[other]), threat.range[side] - threat.range[other]
    resists = 0 < _bite(roster, sides[other], sides[side]) < 1 / NOTABLE_RATIO**2
    add(
        bite > NOTABLE_RATIO, f"hits them ×{bite:.2g} as hard as most types", f"they hit it ×{bite:.2g} as hard as most"
    )
    add(resists, "its armor stops much of their damage", "their armor stops much of its damage")
    if threat.exposed[other]:
        seconds, kites = threat.splashed_seconds, threat.kiting[side] > NOTABLE_SHARE
        add(kites, "outranges and outruns them", "they outrange and outrun it")
        cells = f"by {beyond:.0f} cells"
        add(not kites and beyond >= NOTABLE_RANGE, f"outranges them {cells}", f"they outrange it {cells}")
        race = f"({seconds[side]:.0f} s of fire against {seconds[other]:.0f} s)"
        faster = threat.exposed[side] > 1 - 1e-9 and NOTABLE_RATIO * seconds[side] < seconds[other] > 2
        add(faster, f"kills faster {race}", f"they kill faster {race}")
        inside = threat.too_near[other] > NOTABLE_SHARE
        add(inside, "gets inside their minimum range", "they get inside its minimum range")
    splashes = threat.splash[side] > NOTABLE_SHARE and sides[other].sum() > 1
    add(splashes, "its splash hits several at once", "their splash hits several at once")
    add(sides[side].sum() > NOTABLE_RATIO * sides[other].sum(), "outnumbers them", "they outnumber it")
    return facts


def _bite(roster: Roster, attackers: Floats, targets: Floats) -> float:
    """The harm of these attackers' hits on these targets, against that on the median type that each can hit."""
    harm = figures_of(roster).harm[attackers > 0]
    usual = np.array([np.median(row[row > 0]) if row.any() else 1 for row in harm])
    pairs = attackers[attackers > 0, None] * targets * (harm > 0)
    return float((pairs * harm / usual[:, None]).sum() / (pairs.sum() or 1))


def _harmless(roster: Roster, ours: Floats, theirs: Floats) -> list[str]:
    count = int(theirs @ (can_hit(roster) @ ours == 0))
    return [f"{count} of them cannot hit it" if count < theirs.sum() else "none of them can hit it"] if count else []


def _safe(roster: Roster, ours: Floats, theirs: Floats) -> list[str]:
    kinds = np.flatnonzero((theirs > 0) & (ours @ can_hit(roster) == 0))
    names = " or ".join(roster.names[kind].replace("_", " ") for kind in kinds)
    return [f"it cannot hit their {names}"] if names else []
