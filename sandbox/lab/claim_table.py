"""Claims as a table to read, and as data."""

import math
from collections.abc import Sequence
from typing import Any

from sandbox.lab.findings import Claim, Table
from sandbox.lab.intervals import Estimate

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
    words = {"id": claim.id, "claim": claim.text, "holds_if": claim.band, "reason": claim.reason}
    return words | {"published": claim.published, **estimate_data(claim.measured), "holds": claim.holds}


def estimate_data(estimate: Estimate) -> dict[str, Any]:
    """Fit for JSON, which has no NaN or infinity."""
    value, low, high = (float(each) if math.isfinite(each) else None for each in estimate)
    return {"measured": value, "interval": [low, high]}
