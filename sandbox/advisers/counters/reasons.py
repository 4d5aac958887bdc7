"""Why a group was chosen, in a line, from the figures that its objective really used."""

import numpy as np

from sandbox.advisers.counters.figures import can_hit
from sandbox.content.roster import Roster
from sandbox.tactics.arrays import Floats
from sandbox.tactics.battle_objective import BattleObjective, Matchups
from sandbox.tactics.objectives import Objective, PaperObjective

VERDICTS = ((-0.7, "Should win easily"), (-0.25, "Should win"), (0.25, "A close fight"), (np.inf, "Likely to lose"))
"""The battle objective's score, and what is said below it."""
NOTABLE_RANGE = 2.0
"""Cells."""
NOTABLE_SPLASH = 0.5


def explain(roster: Roster, objective: Objective, ours: Floats, theirs: Floats, score: float) -> str:
    if isinstance(objective, PaperObjective):
        pairs = ours.sum() * theirs.sum()
        dealt, taken = objective.score(np.array([ours, theirs]), np.array([theirs, ours])) / pairs
        opening, facts = "By the damage table", [f"deals ×{dealt:.2g} on average and takes ×{taken:.2g}"]
    elif isinstance(objective, BattleObjective):
        verdict = next(words for limit, words in VERDICTS if score < limit)
        opening = "Cannot win outright" if objective.matchups.out_of_reach(ours, theirs).any() else verdict
        facts = _battle_facts(objective.matchups, ours, theirs)
    else:
        opening, facts = "By your objective", [f"scores {score:.3g}"]
    return f"{opening}: {'; '.join(facts + _out_of_reach(roster, ours, theirs))}."


def _battle_facts(matchups: Matchups, ours: Floats, theirs: Floats) -> list[str]:
    threat = matchups.threat(np.array([ours, theirs]), np.array([theirs, ours]))
    (our_seconds, their_seconds), (our_range, their_range) = threat.seconds, threat.range
    facts = [f"needs {our_seconds:.0f} s of fire" + (f" to their {their_seconds:.0f} s" if threat.exposed[1] else "")]
    if threat.exposed[1] and our_range - their_range >= NOTABLE_RANGE:
        facts.append(f"outranges them by {our_range - their_range:.0f} cells")
    if threat.splash[0] >= NOTABLE_SPLASH and theirs.sum() > 1:
        facts.append("splash hits several at once")
    return facts


def _out_of_reach(roster: Roster, ours: Floats, theirs: Floats) -> list[str]:
    hits = can_hit(roster)
    harmless = int(theirs @ (hits @ ours == 0))
    safe = [roster.names[kind].replace("_", " ") for kind in np.flatnonzero((theirs > 0) & (ours @ hits == 0))]
    facts = []
    if harmless:
        facts.append("none of them can hit it" if harmless == theirs.sum() else f"{harmless} of them cannot hit it")
    if safe:
        facts.append(f"it cannot hit their {' or '.join(safe)}")
    return facts
