"""Capture the flag."""

from sandbox.tactics.compiling import as_int64, step
from sandbox.world.kernels.events import report
from sandbox.world.records import (
    FLAG_CAPTURED,
    FLAG_DROPPED,
    FLAG_RETURNED,
    FLAG_TAKEN,
    NEVER,
    NOBODY,
    Scratch,
    State,
    Tables,
)

_TOUCH = 1.2
"""Cells within which a flag is taken or delivered."""


@step
def move_flags(state: State, tables: Tables, scratch: Scratch) -> None:
    globals_, units, flags = state.globals[0], state.units, state.flags
    for number in range(len(flags)):
        flag = flags[number]
        happening, carrier = NOBODY, flag["carrier"]
        if carrier == NOBODY:
            if flag["dropped"] != NEVER and globals_["tick"] - flag["dropped"] >= globals_["flag_return"]:
                happening = FLAG_RETURNED
            for index in range(globals_["count"]):
                unit = units[index]
                near = (unit["x"] - flag["x"]) ** 2 + (unit["y"] - flag["y"]) ** 2 < _TOUCH**2
                if near and unit["alive"] and unit["mobile"] and unit["team"] != flag["team"]:
                    happening, carrier = FLAG_TAKEN, index
        elif not units[carrier]["alive"]:
            happening = FLAG_DROPPED
        else:
            flag["x"], flag["y"] = units[carrier]["x"], units[carrier]["y"]
            for own in range(len(flags)):
                near = (flags[own]["home_x"] - flag["x"]) ** 2 + (flags[own]["home_y"] - flag["y"]) ** 2 < _TOUCH**2
                if near and flags[own]["team"] == units[carrier]["team"]:
                    happening = FLAG_CAPTURED
        if happening == NOBODY:
            continue
        event = report(state, scratch, as_int64(happening), carrier, number)
        event["x"] = event["other_x"] = flag["x"]
        event["y"] = event["other_y"] = flag["y"]
        flag["carrier"] = carrier if happening == FLAG_TAKEN else NOBODY
        flag["dropped"] = globals_["tick"] if happening == FLAG_DROPPED else NEVER
        if happening in (FLAG_CAPTURED, FLAG_RETURNED):
            flag["x"], flag["y"] = flag["home_x"], flag["home_y"]
        if happening == FLAG_CAPTURED:
            globals_["score"][units[carrier]["team"]] += 1
