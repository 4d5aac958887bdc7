"""Claims as a table to read, and as data."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from sandbox.lab.findings import Claim, Findings, Table
from sandbox.lab.intervals import Estimate

HOLDS, MISSES = "holds", "MISS"


def claim_table(claims: Sequence[Claim]) -> Table:
    columns = ("Id", "Claim", "Published", "Ours", "95% interval", "Baseline", "Holds if", "Verdict")
    rows = [
        (
            claim.id,
            claim.text,
            claim.wording or claim.show(claim.published),
            claim.show(value),
            "" if math.isnan(low) else f"{claim.show(low)} to {claim.show(high)}",
            f"{claim.show(claim.baseline.measured.value)}: {claim.baseline.name}",
            claim.band,
            HOLDS if claim.holds else MISSES,
        )
        for claim in claims
        for value, low, high in [claim.measured]
    ]
    return Table(f"{sum(claim.holds for claim in claims)} of {len(claims)} claims hold", columns, rows)


def claims_of(findings: Mapping[str, Findings]) -> list[Claim]:
    return [claim for found in findings.values() for claim in found.claims]


def caveats(findings: Mapping[str, Findings]) -> list[str]:
    """Everything that qualifies the verdicts: misses, figures unlike the papers', and bands that are easy to meet."""
    claims = claims_of(findings)

    def counted(chosen: Sequence[Claim], words: str) -> list[str]:
        ids = ", ".join(claim.id for claim in chosen)
        return [f"In {len(chosen)} of {len(claims)} claims {words}: {ids}."] if chosen else []

    # A claim with no lower end says that something fails, so it is no surprise if the baseline fails too.
    easy = [claim for claim in claims if claim.baseline_passes and math.isfinite(claim.low)]
    return [
        *(f"{claim.id} does not hold. {claim.reason}" for claim in claims if not claim.holds),
        *counted([claim for claim in claims if claim.differs], "the published figure lies outside our interval"),
        *counted(easy, "the baseline is within the band too"),
        *(f"{name}: {caveat}" for name, found in findings.items() for caveat in found.caveats),
    ]


def claim_data(claim: Claim) -> dict[str, Any]:
    words = {"id": claim.id, "claim": claim.text, "holds_if": claim.band, "reason": claim.reason}
    baseline = {"name": claim.baseline.name, **estimate_data(claim.baseline.measured), "holds": claim.baseline_passes}
    figures = {"published": claim.published, **estimate_data(claim.measured), "baseline": baseline}
    return words | figures | {"holds": claim.holds}


def estimate_data(estimate: Estimate) -> dict[str, Any]:
    """Fit for JSON, which has no NaN or infinity."""
    value, low, high = (float(each) if math.isfinite(each) else None for each in estimate)
    return {"measured": value, "interval": [low, high]}
