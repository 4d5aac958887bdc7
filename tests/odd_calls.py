"""Give every public call odd arguments, and print each fault: NUMBA_BOUNDSCHECK=1 python -m tests.odd_calls [NAME]...

It runs in a process of its own, since bounds checking is chosen before numba loads, and since a fault may be a crash.
"""

import dataclasses
import faulthandler
import gc
import inspect
import math
import re
import sys
import warnings
from fractions import Fraction
from functools import cache
from pathlib import Path

import numpy as np
from numba.core.dispatcher import Dispatcher

import sandbox
from sandbox.tactics.kernel_cache import KernelCache

OPEN = np.ones((9, 12), bool)
OPEN[:7, 6] = False
COST = np.where(OPEN, 1.0 + np.arange(12) % 3, np.inf)
ZETA = np.arange(108.0).reshape(9, 12)
ROWS = np.array([(1.0, 1.0), (2.0, 4.0), (3.0, 2.0)])
SPEAR = {"hp": 10, "speed": 2, "sight": 9, "cost": 1, "attack": [{"type": "x", "damage": 5, "range": 1, "rate": 1}]}
GROUPS = [{"name": f"g{team}", "team": team, "at": [2 + 7 * team, 2], "units": {"spear": 3}} for team in (0, 1)]
TABLE = {"size": [12, 9], "seconds": 1, "roster": {"unit": {"spear": SPEAR}}, "group": GROUPS}
DUEL = sandbox.load_scenario(TABLE)
ARMY, ENEMY = {"archer": 4, "swordman": 2}, {"horseman": 3}
SETTINGS = Path(__file__).parents[1] / "examples" / "own_game" / "settings.toml"

NONSENSE = [object(), 1j, math.nan]
"""No argument of any call means anything by these."""
ODD = [None, True, 0, 1, -1, 2.5, 1e-320, 1e300, -1e300, 2**70, 10**400, math.inf, Fraction(1, 3), np.uint8(1)]
ODD += ["", "é", "1", "a\0", b"ab", Path("no such"), [], [[]], (), {}, {1: 2}, {"a": None}, {"archer": -1}, {1, 2}]
ODD += [[None], ["a", "b"], [(1, 2), (3,)], (1, math.nan), (-1, -1), (12, 9), (1e18, 0), [2**63], [{}], [{"archer": 1}]]
ODD += [np.ma.masked_all(2), np.zeros(2, "i4,i4"), np.array(["a"]), np.zeros(2, "M8[s]")]
VALUES = [0, 1, 1, 2, 3, 8, -1, 0.5, 11.999999999, 255, 1e307, math.inf, -math.inf, math.nan]


def random_array(chance, like):
    """Half the time it has the shape of the good value, which gets it past the first check."""
    shape = tuple(chance.choice([0, 1, 2, 3, 9, 12], chance.integers(4)))
    if isinstance(like, np.ndarray | tuple) and chance.random() < 0.5:
        shape = np.shape(like)
    # A lone 1e9 would be a fair number of ticks to ask for, and a long wait.
    values = chance.choice(chance.choice(VALUES + [1e9] * bool(shape), 3), shape)
    return np.asarray(values).astype(chance.choice(["?", "u1", "i2", "i8", "u8", "f2", "f4", "f8", ">f8", "O"]))


def other_forms(value):
    """The same value, as other programs would hold it."""
    if isinstance(value, bool):
        return [np.bool_(value)]
    if isinstance(value, int | float):
        return [np.float32(value), float(value), *([np.uint8(value), np.int64(value)] if value % 1 == 0 else [])]
    if isinstance(value, dict) and all(type(each) is int for each in value.values()):
        return [{np.str_(key): kind(each) for key, each in value.items()} for kind in (np.uint8, float)]
    if not isinstance(value, np.ndarray | tuple):
        return [np.str_(value)] if isinstance(value, str) else []
    array = np.array(value)
    frozen = np.broadcast_to(array, array.shape)
    forms = [array.tolist(), frozen, np.asfortranarray(array), array.repeat(2, axis=-1)[..., ::2]]
    kinds = [] if array.dtype == bool else ["u1", "i2", "f2", "f4", ">f8", "O"]
    return forms + [array.astype(kind) for kind in kinds if (array.astype(kind) == array).all()]


def plain(value):
    """A result as lists and numbers, which can be compared."""
    if isinstance(value, sandbox.Crowd):
        value.step(1)
        assert value._world.terrain.passable[tuple(value.positions[value.ids].astype(int).T[::-1])].all()
        return plain([value.positions[value.ids], value.arrived])
    if hasattr(value, "world"):
        value.advance(12)
        return plain([value.world.state_hash(), value.world.units[["x", "y", "hp"]]])
    if hasattr(value, "possible_agents"):
        return plain([value.reset(seed=0), value.step(value.baseline("random"))])
    if hasattr(value, "suitability"):
        return plain(value.suitability)
    if isinstance(value, sandbox.Counters):
        return plain(value.propose(ENEMY))
    if dataclasses.is_dataclass(value):
        return [plain(getattr(value, each.name)) for each in dataclasses.fields(value) if each.compare]
    if isinstance(value, np.ndarray | np.generic):
        assert value.dtype.kind != "f" or not np.isnan(value).any(), "the answer has NaN"
        return value.tolist() if value.dtype.kind != "V" else plain(value.tolist())
    if isinstance(value, list | tuple | dict):
        return [plain(each) for each in (value.items() if isinstance(value, dict) else value)]
    assert value == value, "the answer has NaN"
    return value if isinstance(value, int | float | str) else type(value).__name__


def game():
    return _game().copy()


@cache
def _game():
    return sandbox.start_game(DUEL)


def crowd():
    made = sandbox.Crowd(OPEN)
    made.move(made.add(ROWS), (9, 2))
    return made


def environment():
    made = sandbox.parallel_env(DUEL)
    made.reset(seed=0)
    return made


def cycle(ours, theirs):
    return -(ours * np.roll(theirs, 1, axis=1)).sum(axis=1)


OWNERS = {
    "Crowd": crowd,
    "Counters": cache(lambda: sandbox.Counters("balanced")),
    "game": game,
    "world": lambda: game().world,
    "env": environment,
    "som": cache(lambda: sandbox.train_som(cycle, np.eye(3), side=2, iterations=1)),
    "roster": cache(lambda: sandbox.load_roster("balanced")),
}
ORDERS = ("Act", "Attack", "Move", "Place", "Remove", "Stop", "Tune")
CALLS = {
    "Act": {"units": (0, 1), "headings": (1, 0), "targets": (3, 4)},
    "Attack": {"units": (0, 1), "targets": (3, 4), "settings": {"sew": 4}},
    "Move": {"units": (0, 1), "to": (3, 7), "facing": 90},
    "Place": {"team": 1, "at": (3, 7), "units": {"spear": 2}},
    "Remove": {"units": (0, 1)},
    "Stop": {"units": (0, 1)},
    "Tune": {"units": (0, 1), "settings": {"sew": 4}},
    "Counters": {"roster": "balanced"},
    "Counters.propose": {"enemy": ENEMY, "size": 4, "budget": 200, "have": ARMY, "tech_level": 1},
    "Counters.at_equal_cost": {"enemy": ENEMY, "have": ARMY},
    "Counters.enough": {"enemy": ENEMY, "have": ARMY},
    "Counters.predict": {"group": ARMY, "enemy": ENEMY},
    "Counters.judge": {"group": ARMY, "enemy": ENEMY},
    "Counters.share": {"army": ARMY, "enemies": [ENEMY, ARMY]},
    "Crowd": {"passable": OPEN},
    "Crowd.add": {"positions": ROWS + 3, "speed": 2, "radius": 0.25},
    "Crowd.move": {"ids": (0, 2), "goal": (9, 8), "cost": COST},
    "Crowd.remove": {"ids": (0, 2)},
    "Crowd.stop": {"ids": (0, 2)},
    "Crowd.set_passable": {"passable": OPEN[::-1, ::-1]},
    "Crowd.step": {"seconds": 0.5},
    "SteeringSettings": {},
    "cell_costs": {"zeta": ZETA, "strength": 50},
    "chokepoints": {"passable": OPEN},
    "distance_field": {"cost": COST, "goals": ROWS},
    "find_route": {"cost": COST, "start": (1, 1), "goal": (10, 2)},
    "flock_strength": {"hp": (200, 100), "damage": (100, 200), "sew": 4},
    "flow_field": {"cost": COST, "goal": (10, 2)},
    "influence_map": {"shape": (9, 12), "positions": ROWS, "strengths": (1, 2, 3), "ranges": 2, "sights": 5},
    "load_map": {"name": "river_crossings"},
    "load_roster": {"name": "balanced"},
    "load_scenario": {"name": TABLE},
    "load_settings": {"path": SETTINGS},
    "make_map": {"passable": OPEN, "speed": OPEN + 1.0, "elevation": ZETA, "cover": OPEN},
    "nearest_safe": {"cost": COST, "zeta": ZETA, "start": (9, 8), "limit": 20},
    "parallel_env": {"scenario": DUEL},
    "env.reset": {"seed": 1},
    "env.step": {"actions": {"team0_unit0": 3}},
    "env.baseline": {"name": "nearest", "team": 0},
    "random_battle": {"seed": 1},
    "register_commander": {"kind": "mine", "maker": cycle},
    "register_falloff": {"name": "mine", "falloff": cycle},
    "register_objective": {"name": "mine", "maker": cycle},
    "roster.multiplier": {"attack_type": "piercing", "armor_type": "leather"},
    "roster.__getitem__": {"name": "archer"},
    "run": {"scenario": DUEL, "jobs": 1},
    "start_game": {"scenario": DUEL, "seed": 3},
    "game.advance": {"ticks": 20},
    "game.order": {"order": sandbox.Stop(0)},
    "world.group": {"name": "g0"},
    "world.living": {"team": 1},
    "world.view": {"team": 1},
    "steer": {"positions": ROWS, "headings": (1, 0), "route": ROWS},
    "suitability_map": {"game": game(), "units": (0, 1)},
    "sweep": {"scenario": DUEL, "vary": {"sew": 4}, "games": 1, "jobs": 1},
    "train_som": {"objective": cycle, "enemies": np.eye(3), "side": 2, "iterations": 2, "units": 5},
    "som.answer": {"enemy": (1, 2, 3), "size": 4},
    "unit_strength": {"hp": (200, 100), "damage": 100},
}
LEFT_OUT = {"sweep(scheduler)", "env.reset(options)"}
"""Any text is the address of a cluster, which would be called; and PettingZoo has `options` ignored."""


def bound(name):
    owner, _, method = name.rpartition(".")
    target = OWNERS[owner]() if owner else sandbox
    return target, getattr(target, method)


def answer(name, arguments):
    """What a call gives, and what then becomes of the game or crowd that it changed."""
    target, function = bound(name)
    result = function(**arguments)
    if name in ORDERS:
        (target := game()).order(result)
    return plain([result, target if name.startswith(("Crowd.", "game.", *ORDERS)) else None])


def faults_of(name, chance):
    good = CALLS[name]
    right, parameters = answer(name, good), inspect.signature(bound(name)[1]).parameters.values()
    defaults = {each.name: each.default for each in parameters if each.kind != each.VAR_KEYWORD}
    for key, value in (defaults | good).items():
        trials = [(each, "same") for each in other_forms(value)] + [(each, "refused") for each in NONSENSE]
        trials += [(each, "any") for each in (*ODD, *(random_array(chance, value) for _ in range(12)))]
        for odd, wanted in trials if f"{name}({key})" not in LEFT_OUT else ():
            call = " ".join(f"{name}({key}={odd!r:.70})".split())
            print(call, file=sys.stderr)  # After a crash, the last line says where.
            try:
                given = answer(name, good | {key: odd})
            except sandbox.SandboxError as error:
                if wanted == "same":
                    yield f"{call} is refused: {error}"
                elif wanted == "refused" and not _names(name, key, str(error)):
                    yield f"{call} is refused without the argument's name: {error}"
            except Exception as error:
                yield f"{call} raises {error!r:.150}"
            else:
                if wanted == "refused" or (wanted == "same" and given != right):
                    yield f"{call} gives {given!r:.80}"


def _names(name, key, message):
    """A `name` is spoken of as what it is the name of."""
    return any(word in message for word in (key, *(re.split("[._]", name) if key in ("name", "path") else ())))


def compiled():
    """The number of versions of each kernel that Python has called."""
    kernels = [each for each in gc.get_objects() if type(each).__mro__[1:2] == (Dispatcher,)]
    return {each: len(each.overloads) for each in kernels if isinstance(each._cache, KernelCache) and each.overloads}


if __name__ == "__main__":
    faulthandler.enable()
    warnings.simplefilter("ignore")
    names = sys.argv[1:] or CALLS
    for each in names:
        answer(each, CALLS[each])
    before = compiled()
    for number, each in enumerate(CALLS):
        for fault in faults_of(each, np.random.default_rng(number)) if each in names else ():
            print(fault, flush=True)
    for kernel, count in before.items():
        if len(kernel.overloads) > count:
            print(f"{kernel.__name__} was compiled again, for {kernel.signatures[-1]}")
