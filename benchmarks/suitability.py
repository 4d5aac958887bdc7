"""How the shipped suitability nets do on maps that they were not trained on: `python -m benchmarks.suitability`."""

from dataclasses import replace

import numpy as np

from benchmarks.parts import run_parts
from benchmarks.standing import hills
from sandbox.advisers.commanders import start_game
from sandbox.advisers.suitability.nets import shipped_net
from sandbox.cli.printing import print_table
from sandbox.content import open_scenario
from sandbox.content.scenario import Scenario
from sandbox.content.terrain import Terrain, Tile
from sandbox.lab.findings import Bench
from sandbox.lab.suitability.contests import Results, contest, contest_table
from sandbox.lab.suitability.drills import READY_SECONDS, mirrored, staged
from sandbox.lab.suitability.games import Tally, kills_per_death, play_out, start_defence
from sandbox.world.game import ticks_in
from sandbox.world.orders import Stop
from sandbox.world.records import BEAT_TICKS

FLAG_MAPS = ("flag_bridge", "flag_ruins", "flag_open")
BATTLE_MAPS = ("canyon", "forest", "islands", "three_crossings")


def gated(seed: int) -> Scenario:
    """A new map with one approach: a wall with a gate somewhere before the flag, and rocks on the way to it."""
    random, model = np.random.default_rng(seed), open_scenario("flag_gate")
    tiles = np.zeros_like(model.terrain.tiles)
    for x, y, width, height in random.integers((34, 2, 2, 2), (66, 44, 6, 6), (10, 4)):
        tiles[y : y + height, x : x + width] = Tile.TREES
    home, base, wall, gate, width = random.integers((18, 15, 24, -3, 3), (33, 36, 29, 4, 6)).tolist()
    tiles[:, wall : wall + 2] = Tile.WALL
    tiles[home + gate - width // 2 :, wall : wall + 2][:width] = Tile.GROUND
    rows = home, base
    return replace(
        model,
        terrain=Terrain(tiles),
        flags=tuple(replace(flag, at=(flag.at[0], rows[flag.team])) for flag in model.flags),
        groups=tuple(replace(group, at=(group.at[0], rows[group.team])) for group in model.groups),
    )


def held_out(names: tuple[str, ...], *nets: str) -> dict[str, Scenario]:
    if used := {name for net in nets for name in shipped_net(net).recipe["scenarios"]}.intersection(names):
        raise SystemExit(f"a shipped net was trained on {', '.join(sorted(used))}")
    return {name: open_scenario(name) for name in names}


def verdict(results: Results, method: str, times: float, *rivals: str) -> None:
    def beats(row: dict) -> bool:
        return all(kills_per_death(row[method]) > times * kills_per_death(row[rival]) for rival in rivals)

    wins = sum(map(beats, results.values()))
    print(f"{method} has over {times:g} times the figure of {' and '.join(rivals)} on {wins} of {len(results)} maps")


def flags(bench: Bench) -> None:
    maps = held_out(FLAG_MAPS, "paper", "sight")
    maps |= {f"{name}, mirrored": mirrored(scenario) for name, scenario in maps.items()}
    maps |= {f"new gate {seed}": gated(seed) for seed in range(3)}
    maps |= {f"new gate {seed}, mirrored": mirrored(gated(seed)) for seed in range(3, 6)}
    results = contest(bench, maps, ("random", "paper", "approach", "best"), bench.seeds(8))
    print_table(contest_table("Capture the flag", results))
    verdict(results, "paper", 3, "random")
    verdict(results, "best", 1, "paper", "approach")


def drill(scenario: Scenario, seed: int, method: str) -> Tally:
    """The defenders stay one flock; or take posts; or take posts and are then made one flock again, as S does."""
    stage, (how, _, regrouped) = staged(scenario, seed)[0], method.partition(", ")
    game = start_game(stage, seed) if how == "one flock" else start_defence(stage, seed, how)
    if regrouped:
        game.advance(ticks_in(READY_SECONDS) - BEAT_TICKS)
        game.order(Stop(tuple(game.world.living(0).tolist())))
    return play_out(game)


def battles(bench: Bench) -> None:
    methods = ("random", "best", "random, regrouped", "best, regrouped", "one flock")
    results = contest(bench, held_out(BATTLE_MAPS, "battle"), methods, bench.seeds(100), drill)
    print_table(contest_table("Ordinary battles", results))
    verdict(results, "best", 1.3, "random")


if __name__ == "__main__":
    run_parts(__doc__, hills, flags, battles)
