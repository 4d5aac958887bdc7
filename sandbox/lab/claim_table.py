"""Claims as a table to read, and as data."""

import math
from collections.abc import Sequence
from typing import Any

from sandbox.lab.findings import Claim, Table

HOLDS, MISSES = "holds", "MISS"


def claim_table(claims: Sequence[Claim]) -> Table:
    columns = ("Id", "Claim", "Published", "Ours", "95% interval", "Holds if", "Verdict")
    rows = [
        (
            claim.id,
            claim.text,
            claim.wording or claim.show(claim.published),
            claim.show(value),
            "" if math.isnan(low) else f"{claim.show(low)} to {claim.show(high)}",
            claim.band,
            HOLDS if claim.holds else MISSES,
        )
        for claim in claims
        for value, low, high in [claim.measured]
    ]
    return Table(f"{sum(claim.holds for claim in claims)} of {len(claims)} claims hold", columns, rows)


def claim_data(claim: Claim) -> dict[str, Any]:
    """Fit for JSON, which has no NaN or infinity."""
    measured, low, high = (float(value) if math.isfinite(value) else None for value in claim.measured)
    words = {"id": claim.id, "claim": claim.text, "holds_if": claim.band, "reason": claim.reason}
    return words | {"published": claim.published, "measured": measured, "interval": [low, high], "holds": claim.holds}
