"""The commander that posts its soldiers about its flag or, with no flag, about where they began."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from sandbox.advisers.suitability.nets import Net, best_inputs, load_net, shipped_net
from sandbox.advisers.suitability.posts import MAX_POSTED, RULES, Post, area_for, best_posts, posts_by_rule
from sandbox.advisers.suitability.situation import Situation
from sandbox.content.scenario import CommanderSpec, Rules, Scenario
from sandbox.tactics.settings import SettingGroup, setting
from sandbox.world.orders import Order
from sandbox.world.records import BEAT_TICKS
from sandbox.world.world import World

METHODS = {
    "random": "A random position and facing: the paper's baseline",
    "paper": "The best of 20 random positions, and the best facing, by the paper's net",
    "position": "The paper's position, with a random facing",
    "facing": "A random position, with the paper's facing",
    "approach": "A random position, facing the way to the enemy's base",
    "best": "The best posts for the team as a whole, by a net that knows the ground",
}


@dataclass(frozen=True)
class DefenderSettings(SettingGroup):
    method: str = setting("paper", "Defence", "How each soldier's post is chosen", choices=METHODS.keys())
    net: str = setting("", "Net", "The file of a net from `sandbox train suitability`, in place of the shipped one")


def inputs_of(method: str, rules: Rules) -> str:
    """Which net a method goes by."""
    return best_inputs(rules) if method == "best" else "paper"


class Defender:
    def __init__(self, spec: CommanderSpec, scenario: Scenario, seed: int, net: Net | None = None) -> None:
        """`net` takes the place of the one that the settings name."""
        settings = DefenderSettings().changed(spec.settings)
        self.team, self.method = spec.team, settings.method
        inputs, folder = inputs_of(self.method, scenario.rules), scenario.source.parent if scenario.source else Path()
        self.net = net or (load_net(folder / settings.net, inputs) if settings.net else shipped_net(inputs))
        self.random = np.random.default_rng([seed, spec.team])
        self.posts: dict[int, Post] = {}
        """A soldier keeps its post for as long as it lives."""
        self.next_tick = 0

    def decide(self, world: World) -> list[Order]:
        units = world.units
        own = np.flatnonzero(units["alive"] & units["mobile"] & (units["team"] == self.team)).tolist()
        # A missed beat means that a player has had the team, and may have moved anyone.
        self.posts = {unit: self.posts[unit] for unit in own if unit in self.posts and world.tick == self.next_tick}
        self.next_tick = world.tick + BEAT_TICKS
        idle = [unit for unit in own if unit not in self.posts][:MAX_POSTED]
        if not idle:
            return []
        situation = Situation.of(world, self.team)
        area = area_for(world.terrain, len(own), situation.home)
        if self.method == "best":
            if self.posts:
                situation = situation.posted(*zip(*self.posts.values(), strict=True))
            posts = best_posts(situation, idle, area, self.net)
        else:
            posts = posts_by_rule(RULES[self.method], situation, idle, area, self.net, self.random)
        self.posts |= {post.unit: post for post in posts}
        return [post.order() for post in posts]
