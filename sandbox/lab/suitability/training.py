"""The pipeline: gather samples with the random commander, fit several nets, and keep the one that defends best."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import count, islice
from pathlib import Path

from sandbox.advisers.suitability.nets import LABELS, Net, shipped_net, usable_inputs
from sandbox.content.scenario import Scenario
from sandbox.lab.batch import checked_jobs, each_result
from sandbox.lab.running import prepared
from sandbox.lab.suitability.drills import DRILLS_PER_GAME, has_flags, mirrored
from sandbox.lab.suitability.fitting import fit, has_both, split_by_game, validate
from sandbox.lab.suitability.games import Samples, Tally, defend, gather, kills_per_death
from sandbox.lab.suitability.group_training import SPOTS_PER_SITE, fit_group, gather_site, score
from sandbox.tactics import arguments as check
from sandbox.tactics.errors import SandboxError
from sandbox.tactics.progress import Watcher, unwatched
from sandbox.tactics.settings import SettingGroup, setting
from sandbox.world.rules import RULES_VERSION

_FIRST_SEED = 1 << 40
"""Training plays seeds from here on, so that the small ones that people type are always fresh."""
_SEEDS_PER_RECIPE = 1 << 20
_SAMPLES_PER_BATCH = 400
_BARREN_GAMES = 24
"""Games after which to give up, if there are still no kills or no deaths."""
_GLIMPSE = 0.25

Pupil = Callable[[Net | None, Sequence[Samples]], object]
"""Is shown the games so far after each batch, with a net fitted to them once there are both kills and deaths."""


@dataclass(frozen=True)
class Recipe(SettingGroup):
    inputs: str = setting("auto", "Inputs", "What the net is told; auto is paper or battle", choices=("auto", *LABELS))
    samples: int = setting(5000, "Samples", "Kills and deaths to gather in each round; or drills", low=100, high=1e6)
    rounds: int = setting(1, "Rounds", "After the first, the net's own commander gathers the samples", low=1, high=10)
    nets: int = setting(4, "Nets", "Nets to fit, each from another start", low=1, high=100)
    trials: int = setting(8, "Trials", "Games, or tens of drills, that each net plays", low=1, high=10_000)
    mirror: bool = setting(False, "Mirror", "Play each map mirrored too, so that the net favours neither hand")
    invented: float = setting(
        0.0, "Invented", "The share of a group's drills on made-up maps and rosters", low=0, high=1
    )
    seed: int = setting(0, "Seed", "Seed of the training", low=0, high=2**20)


def train_suitability(
    *scenarios: Scenario | str | Path,
    jobs: int | None = None,
    watch: Watcher = unwatched,
    pupil: Pupil | None = None,
    **settings: object,
) -> Net:
    """Train a net on one or more scenarios. `settings` are those of `Recipe`, and the net's `recipe` has its scores."""
    jobs, watch = checked_jobs(jobs), check.function("watch", watch)
    pupil = None if pupil is None else check.function("pupil", pupil)
    stages, recipe = [prepared(scenario) for scenario in scenarios], Recipe().changed(settings)
    inputs = _inputs_for(stages, recipe.inputs)
    names = [stage.source.stem if stage.source else stage.title for stage in stages]
    stages += [mirrored(stage) for stage in stages if recipe.mirror]
    about = {"scenarios": names, "settings": asdict(recipe) | {"inputs": inputs}, "rules_version": RULES_VERSION}
    method = "paper" if inputs == "paper" else "best"
    seeds = count(_FIRST_SEED + recipe.seed * _SEEDS_PER_RECIPE)
    calls = ((stages[seed % len(stages)], seed) for seed in seeds)
    if inputs == "group":
        net = _train_for_groups(calls, recipe, jobs, watch, pupil)
        return replace(net, recipe={**about, **net.recipe})
    trials = list(islice(calls, recipe.trials * (1 if has_flags(stages[0]) else DRILLS_PER_GAME)))
    games: list[Samples] = []

    def collect(text: str, gatherer: str, net: Net | None) -> None:
        found, batch = 0, 2
        while found < recipe.samples or not all(map(has_both, split_by_game(games))):
            watch(text, min(found / recipe.samples, 0.99))
            for game in each_result(gather, [(*call, inputs, gatherer, net) for call in islice(calls, batch)], jobs):
                games.append(game)
                found += len(game.marks)
                watch(text, min(found / recipe.samples, 0.99))
            if len(games) >= _BARREN_GAMES and not all(map(has_both, split_by_game(games))):
                raise SandboxError(f"{len(games)} games gave too few kills or deaths of team 0 to learn from")
            if pupil:
                pupil(fit(inputs, games, recipe.seed, _GLIMPSE) if has_both(games) else None, tuple(games))
            # Batches grow with the samples, and never depend on the workers, so neither does the net.
            batch = min(2 * batch, max(2, len(games) * max(_SAMPLES_PER_BATCH, found // 8) // max(found, 1)))
        watch(text, 1.0)

    def play(text: str, how: str, net: Net | None) -> list[Tally]:
        return list(each_result(defend, [(*call, how, net) for call in trials], jobs, watch, text))

    collect("Gathering kills and deaths", "random", None)
    for number in range(2, recipe.rounds + 1):
        collect(f"Gathering, round {number}", method, fit(inputs, split_by_game(games)[0], recipe.seed))
    training, validation = split_by_game(games)
    nets = []
    for number in range(recipe.nets):
        watch("Fitting nets", number / recipe.nets)
        nets.append(fit(inputs, training, recipe.seed * recipe.nets + number))
    watch("Fitting nets", 1.0)
    played = [kills_per_death(play(f"Trying net {number}", method, net)) for number, net in enumerate(nets, 1)]
    chosen = nets[played.index(max(played))]
    scores, constant = validate(chosen, training, validation)
    report = {
        **about,
        "games": len(games),
        "training_samples": sum(len(game.labels) for game in training),
        "validation_samples": sum(len(game.labels) for game in validation),
        "validation": scores._asdict(),
        "constant_guess": constant._asdict(),
        "kills_per_death": {"nets": played, "random": kills_per_death(play("Trying random posts", "random", None))},
    }
    return replace(chosen, recipe=report)


def _train_for_groups(
    calls: Iterator[tuple[Scenario, int]], recipe: Recipe, jobs: int | None, watch: Watcher, pupil: Pupil | None
) -> Net:
    sites: list[Samples] = []
    wanted = [(*call, recipe.invented) for call in islice(calls, -(-recipe.samples // SPOTS_PER_SITE))]
    for site in each_result(gather_site, wanted, jobs, watch, "Playing drills"):
        sites.append(site)
        if pupil and len(sites) >= 4 and len(sites).bit_count() <= 2:  # Ever more seldom.
            pupil(fit_group(*split_by_game(sites), recipe.seed, 1, _GLIMPSE / 2), tuple(sites))
    training, validation = split_by_game(sites)
    watch("Fitting nets", 0.0)
    net = fit_group(training, validation, recipe.seed, recipe.nets, min(recipe.samples / 5000, 1.0))
    watch("Fitting nets", 1.0)
    sizes = {"training_samples": len(training) * SPOTS_PER_SITE, "validation_samples": len(validation) * SPOTS_PER_SITE}
    # A net for one map has to beat the shipped one there. A general one is meant to take its place.
    rival = {} if recipe.invented else {"shipped": score(shipped_net("group"), validation)}
    return replace(net, recipe={**net.recipe, "games": len(sites) * SPOTS_PER_SITE, **sizes, **rival})


def _inputs_for(stages: Sequence[Scenario], wanted: str) -> str:
    if stages and wanted == "group":
        return wanted
    usable = {usable_inputs(stage.rules) for stage in stages}
    if len(usable) != 1:
        raise SandboxError("name at least one scenario; and either all of them or none may have `line_of_sight`")
    (choices,) = usable
    if wanted not in (*choices, "auto"):
        raise SandboxError(
            f"the '{wanted}' inputs do not suit this scenario's rules; use {' or '.join(choices)} or group"
        )
    return choices[0] if wanted == "auto" else wanted
