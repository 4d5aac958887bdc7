"""The forecast's chance of success, beside what then happens over many seeds.

What happens is found without the forecast's code: the order is scripted, and the scenario's own victory rule judges it.
"""

import sys
from dataclasses import replace

import numpy as np

from sandbox import load_map, load_roster, run, start_game
from sandbox.advisers.forecast import forecast
from sandbox.content.scenario import Group, Scenario, ScriptedOrder, Victory
from sandbox.content.settings import Settings
from sandbox.lab.batch import each_result
from sandbox.tactics.regions import label_regions
from sandbox.world.game import Game, ticks_in
from sandbox.world.orders import Attack, Move

ORDERS, MIN_OPEN, MAX_ERROR = 100, 0.3, 0.10
"""At least that share of the orders must have open odds."""
OPEN_ODDS = (0.2, 0.8)
REAL_GAMES, REAL_SEED = 100, 1000
PILOT_GAMES = 8
MAPS = ("three_crossings", "forest", "river_crossings", "walled_town")
TROOPS = ("archer", "swordman", "armored_swordman", "horseman", "daemon", "battlemage", "drake_rider", "ornithopter")
MAX_GUARDS = 16


def situation(random: np.random.Generator) -> Scenario:
    """A mixed army with random settings, sent at some guards or to their post. There are no guards yet."""
    terrain = load_map(random.choice(MAPS))
    regions = label_regions(terrain.passable)
    cells = np.argwhere(regions == np.bincount(regions[regions > 0]).argmax())[:, ::-1]
    start = random.choice(cells)
    post = tuple(random.choice(cells[np.abs(np.hypot(*(cells - start).T) - 28) < 6]).tolist())
    army = {str(kind): int(random.integers(1, 5)) for kind in random.choice(TROOPS, 3)}
    attacks, time = random.random() < 0.5, float(random.integers(5))
    return Scenario(
        terrain,
        load_roster("glest"),
        seconds=300,
        settings=Settings(
            sew=float(2 ** random.uniform(-1, 5)),
            flocking=bool(random.random() < 0.8),
            influence=bool(random.random() < 0.8),
        ),
        groups=(Group("army", 0, tuple(start.tolist()), army), Group("guards", 1, post, {})),
        orders=(ScriptedOrder(time, "army", attack="guards") if attacks else ScriptedOrder(time, "army", post),),
        victory=Victory(destroy=("guards",)) if attacks else Victory(reach=post),
    )


def with_a_guard_more(scenario: Scenario, random: np.random.Generator) -> Scenario:
    army, guards = scenario.groups
    kind = "defense_tower" if random.random() < 0.1 else str(random.choice(TROOPS))
    return replace(
        scenario, groups=(army, replace(guards, units={**guards.units, kind: guards.units.get(kind, 0) + 1}))
    )


def share_won(scenario: Scenario, games: int) -> float:
    return sum(result.winner == 0 for result in run(scenario, games=games, jobs=1)) / games


def share_won_from(start: Game) -> float:
    """A seed also decides where units stand, which a forecast can see. So these games share one start."""
    games = [start.copy() for _ in range(REAL_GAMES)]
    for seed, game in enumerate(games, REAL_SEED):
        game.reseed(seed)
    return sum(game.play().winner == 0 for game in games) / REAL_GAMES


def order_number(number: int) -> Scenario:
    """Most fights are foregone, so for every other order guards are added until a few trial games disagree."""
    random = np.random.default_rng(number)
    while True:
        scenario = situation(random)
        for _ in range(MAX_GUARDS if number % 2 else random.integers(1, MAX_GUARDS // 2)):
            scenario = with_a_guard_more(scenario, random)
            if number % 2 and (won := share_won(scenario, PILOT_GAMES)) < OPEN_ODDS[1]:
                break
        if not number % 2 or OPEN_ODDS[0] < won < OPEN_ODDS[1]:
            return scenario


def measure(number: int) -> tuple[float, float]:
    """The forecast, and what happened."""
    scenario = order_number(number)
    [scripted], game = scenario.orders, start_game(replace(scenario, orders=()))
    game.advance(ticks_in(scripted.time))
    army, guards = (tuple(game.world.group(name).tolist()) for name in ("army", "guards"))
    order = Move(army, scripted.to) if scripted.to else Attack(army, guards)
    *_, [prospect] = forecast(game, order, [scenario.settings.sew])
    return prospect.chance, share_won_from(start_game(scenario))


def main(orders: int = ORDERS) -> None:
    chances, real = np.array(list(each_result(measure, [(number,) for number in range(orders)]))).T
    errors, is_open = np.abs(chances - real), (OPEN_ODDS[0] <= real) & (real <= OPEN_ODDS[1])
    verdict = {True: "met", False: "MISSED"}
    print(
        f"Forecast of {orders} orders: off by {100 * errors.mean():.1f} points on average "
        f"(at most {100 * MAX_ERROR:g}: {verdict[errors.mean() <= MAX_ERROR]}), "
        f"and by {100 * errors.max():.0f} at worst.\n"
        f"{is_open.sum()} have odds of 20% to 80% "
        f"(at least {MIN_OPEN:.0%} of the orders: {verdict[is_open.mean() >= MIN_OPEN]}), "
        f"and those are off by {100 * errors[is_open].mean():.1f}.\n"
        f"The best constant answer is off by {100 * np.abs(real - np.median(real)).mean():.1f}."
    )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
