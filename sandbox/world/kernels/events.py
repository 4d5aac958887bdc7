"""Reporting what happens."""

from sandbox.tactics.compiling import inner
from sandbox.world.records import NOBODY, Record, Scratch, State


@inner
def report(state: State, scratch: Scratch, happening: int, unit: int, other: int) -> Record:
    """Add an event, and return it for the caller to say where it happened. The caller has made sure of room."""
    globals_ = state.globals[0]
    event = scratch.events[globals_["events"]]
    globals_["events"] += 1
    event["tick"], event["type"], event["unit"], event["other"] = globals_["tick"], happening, unit, other
    event["attack"], event["amount"] = NOBODY, 0.0
    return event
