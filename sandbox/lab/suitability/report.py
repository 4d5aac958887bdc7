"""What a training measured, for people to read."""

from sandbox.advisers.suitability.nets import Net
from sandbox.lab.findings import Table

_SCORES = {"accuracy": ("Right answers", ".0%"), "log_loss": ("Log loss", ".3f"), "auc": ("AUC", ".3f")}


def validation_table(net: Net) -> Table:
    """`net` is one that `train_suitability` has just made."""
    rows = [
        (label, *(format(net.recipe[who][name], form) for who in ("validation", "constant_guess")))
        for name, (label, form) in _SCORES.items()
    ]
    return Table("Validation", ("On games left out", "Net", "Constant guess"), rows)


def trails_shipped(net: Net) -> bool:
    """Whether the shipped net erred less on the drills that this one was tested on."""
    try:
        return bool(net.recipe["shipped"]["log_loss"] < net.recipe["validation"]["log_loss"])
    except (KeyError, TypeError):
        return False


def summary(net: Net) -> str:
    found = net.recipe
    try:
        if net.inputs == "group":
            words = (
                f"Learned from {found['games']:,} drills. It names the winner of "
                f"{found['validation']['accuracy']:.0%} of new ones. Ignoring the ground gets "
                f"{found['ground_ignored']['accuracy']:.0%}"
            )
            return words + (f", and the shipped net {found['shipped']['accuracy']:.0%}." if "shipped" in found else ".")
        played = found["kills_per_death"]
        return (
            f"Fitted to {found['training_samples']:,} samples. It foretells {found['validation']['accuracy']:.0%} of "
            f"{found['validation_samples']:,} new ones, and a constant guess "
            f"{found['constant_guess']['accuracy']:.0%}. In trials its posts made {max(played['nets']):.2f} kills per "
            f"death, and random ones {played['random']:.2f}."
        )
    except (KeyError, TypeError, ValueError):
        return "Its file does not say how it was trained."
