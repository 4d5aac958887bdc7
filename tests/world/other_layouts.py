"""Each fight case again, on other ground, in another direction, and with other units."""

import numpy as np

import sandbox

ROSTER = {
    "extends": "glest",
    "unit": {
        "barn": {"hp": 30000, "armor_type": "wood", "speed": 0, "sight": 4, "radius": 1.1},
        "mortar": {
            "hp": 700,
            "armor_type": "wood",
            "speed": 1.1,
            "sight": 22,
            "attack": [{"type": "fire", "damage": 160, "range": 20, "rate": 0.6}],
        },
        "ballista": {
            "hp": 500,
            "armor_type": "wood",
            "speed": 1.4,
            "sight": 17,
            "attack": [{"type": "fire", "damage": 260, "range": 15, "rate": 0.4}],
        },
    },
}
STAND, PLAIN = {"stance": "stand"}, {"micro": False}


def group(name, team, at, settings=None, time=0, **units):
    return {"name": name, "team": team, "at": list(at), "units": units, "settings": settings or {}, "time": time}


def order(name, what, time=0, queue=False):
    return {"time": time, "group": name, "queue": queue} | (
        {"attack": what} if isinstance(what, str) else {"to": list(what)}
    )


def scene(groups, orders=(), shut=None, seconds=90, **rules):
    y, x = np.mgrid[:72, :64]
    ground = sandbox.make_map(~shut(x, y) if shut else x >= 0)
    tables = {"map": ground, "roster": sandbox.load_roster(ROSTER), "seconds": seconds, "rules": rules}
    return sandbox.load_scenario(tables | {"group": groups, "order": list(orders)})


def _harmless(*orders):
    foe = group("foe", 1, (8, 8), PLAIN, time=5, archer=4)
    groups = [group("barn", 1, (36, 38), barn=1), group("us", 0, (32, 32), armored_swordman=7), foe]
    return scene(groups, [order("foe", "us", 5), *orders])


def _ring(x, y):
    return (np.hypot(x - 30, y - 34) > 2.5) & (np.hypot(x - 30, y - 34) < 7)


LAYOUTS = {
    "retreat": lambda: scene(
        [group("foe", 1, (48, 14), drake_rider=8), group("us", 0, (33, 32), {"sew": 1e6}, daemon=15)],
        [order("us", "foe"), order("us", (6, 64), 4)],
    ),
    "lure": lambda: scene(
        [
            group("towers", 1, (42, 44), defense_tower=4),
            group("bait", 1, (37, 39), STAND, archer=1),
            group("us", 0, (30, 31), {"sew": 1000}, armored_swordman=5, daemon=5),
        ]
    ),
    "no_answer": lambda: scene(
        [group("foe", 1, (20, 55), ornithopter=1), group("us", 0, (34, 36), armored_swordman=14)], [order("foe", "us")]
    ),
    "no_answer_c": lambda: scene(
        [group("foe", 1, (50, 66), mortar=3), group("us", 0, (24, 22), daemon=9)],
        [order("foe", "us")],
        lambda x, y: abs(x + y - 60) < 3,
    ),
    "focus": lambda: scene(
        [
            group("foe", 1, (38, 44), STAND, battlemage=1),
            group("screen", 1, (35, 41), STAND, battle_machine=2, daemon=5),
            group("us", 0, (14, 12), archer=9, drake_rider=4),
        ],
        [order("us", "foe")],
    ),
    "harmless": _harmless,
    "harmless_c": lambda: _harmless(order("us", "foe", 16)),
    "unreachable": lambda: scene(
        [
            group("isle", 1, (30, 34), daemon=3),
            group("rest", 1, (52, 60), daemon=2),
            group("us", 0, (40, 6), horseman=6),
        ],
        [order("us", "isle"), order("us", "rest", queue=True)],
        _ring,
    ),
    "hidden": lambda: scene(
        [group("foe", 1, (20, 18), {"stance": "passive"}, horseman=1), group("us", 0, (12, 11), armored_swordman=9)],
        [order("foe", (4, 68), 0.5), order("us", "foe", 0.5), order("us", (50, 8), 0.5, True)],
        lambda x, y: (abs(y - 30) < 2) & (x < 34),
        seconds=120,
        line_of_sight=True,
    ),
    "escort": lambda: scene(
        [group("foe", 1, (44, 52), airship=3), group("us", 0, (12, 10), daemon=10, archer=3)], [order("us", "foe")]
    ),
    "stall": lambda: scene(
        [group("foe", 1, (10, 60), STAND, daemon=3), group("us", 0, (50, 14), STAND, drake_rider=5)],
        [order("us", "foe")],
    ),
    "shoot_across": lambda: scene(
        [group("foe", 1, (22, 34), daemon=4), group("us", 0, (10, 6), archer=5)],
        [order("us", "foe")],
        lambda x, y: (abs(y - 24 - x / 4) < 2) & (x < 58),
    ),
    "plug": lambda: scene(
        [group("us", 0, (14, 10), archer=9, horseman=4), group("plug", 0, (14, 32), time=4, barn=1)],
        [order("us", (16, 56))],
        lambda x, y: (abs(y - 32) <= 1) & (abs(x - 14) > 1) & (abs(x - 44) > 1),
    ),
    "post": lambda: scene(
        [group("foe", 1, (34, 37), archer=1), group("us", 0, (29, 31), daemon=9)],
        shut=lambda x, y: (abs(x + y - 65) <= 1) & (abs(x - y) < 14),
    ),
    "splash": lambda: scene(
        [group("foe", 1, (40, 50), barn=1), group("us", 0, (20, 20), daemon=16, catapult=3)], [order("us", "foe")]
    ),
    "standoff": lambda: scene(
        [group("foe", 1, (14, 58), defense_tower=4), group("us", 0, (48, 12), ballista=24)], [order("us", "foe")]
    ),
    "neighbours": lambda: scene(
        [
            group("foe", 1, (44, 60), PLAIN, drake_rider=4),
            group("friends", 0, (25, 28), horseman=8),
            group("us", 0, (30, 33), daemon=3),
        ],
        [order("foe", "us")],
    ),
    "flipflop": lambda: scene(
        [group("foe", 1, (18, 40), STAND, horseman=10), group("us", 0, (30, 5), {"sew": 60}, armored_swordman=7)],
        [order("us", (34, 68)), *(order("foe", (46 - 28 * (leg % 2), 40), queue=leg > 0) for leg in range(30))],
        lambda x, y: (abs(y - 35) <= 1) & (abs(x - 10) > 2) & (abs(x - 54) > 2),
        seconds=240,
    ),
}
