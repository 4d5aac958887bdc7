"""Learn to fight five against five by policy gradient, with numpy alone, and plot the curve.

    python examples/learning.py

It needs the extra `rl`, and writes learning.png and learning.replay. `sandbox learning.replay` shows the result.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

import sandbox

Array = NDArray[Any]
UPDATES, BATCH, RATE, DISCOUNT = 100, 8, 0.25, 0.95
UNSEEN = range(10**6, 10**6 + 100)
MOVES = np.array([(0, -1), (0, 1), (1, 0), (-1, 0)])
FEATURES = 11

env = sandbox.parallel_env(sandbox.random_battle)
chance = np.random.default_rng(0)


def features_of(observations: Array) -> Array:
    """[agent, action, feature]. All agents and all actions share one weight for each feature."""
    parts = env.split(observations)
    reloading, enemies, allies = parts["own"][:, 2:3], parts["enemies"], parts["allies"]
    nearest = enemies[np.arange(len(enemies)), np.where(enemies[..., 0], enemies[..., 3], np.inf).argmin(axis=1)]
    closing = nearest[:, 4:6] @ MOVES.T / (nearest[:, 3:4] + 1e-6)
    features = np.zeros((len(enemies), 6 + enemies.shape[1], FEATURES))
    moves, attacks = features[:, 2:6], features[:, 6:]
    features[:, 1, 0] = 1  # stop
    moves[..., 1], moves[..., 2], moves[..., 3] = closing, closing * reloading, closing * nearest[:, 2:3]
    moves[..., 4] = allies[..., 4:6].mean(axis=1) @ MOVES.T
    attacks[..., 5], attacks[..., 6] = 1, reloading
    attacks[..., 7:10] = enemies[..., [2, 3, 6]]  # in range, distance and HP
    attacks[..., 10] = enemies[..., 3] == nearest[:, 3:4]
    return features


def act(weights: Array, seen: Mapping[str, Any]) -> tuple[dict[str, int], Array]:
    """Actions drawn from a softmax over the open ones, and the gradient of their log probability."""
    features = features_of(np.array([seen[agent]["observation"] for agent in env.agents]))
    scores = np.where([seen[agent]["action_mask"] for agent in env.agents], features @ weights, -np.inf)
    actions = (scores + chance.gumbel(size=scores.shape)).argmax(axis=1)
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    shares = np.eye(odds.shape[1])[actions] - odds / odds.sum(axis=1, keepdims=True)
    return dict(zip(env.agents, actions.tolist(), strict=True)), np.tensordot(shares, features)


def play(policy: Array | str, seed: int) -> tuple[Array, Array, bool]:
    """One episode by some weights or a baseline's name: each step's reward and gradient, and whether it was won."""
    (seen, infos), rewards, gradients = env.reset(seed=seed), [], []
    while env.agents:
        actions, gradient = (env.baseline(policy), np.zeros(0)) if isinstance(policy, str) else act(policy, seen)
        seen, earned, _, _, infos = env.step(actions)
        rewards.append(max(earned.values()))  # The whole team earns the same.
        gradients.append(gradient)
    return np.array(rewards), np.array(gradients), any(info["won"] for info in infos.values())


def learn(updates: int) -> tuple[Array, list[float]]:
    """REINFORCE with RMSprop. Each battle is played twice, and each play is the other's baseline."""
    weights, squares, curve = np.zeros(FEATURES), np.zeros(FEATURES), []
    for update in range(updates):
        step, returns = np.zeros(FEATURES), []
        for seed in range(update * BATCH // 2, (update + 1) * BATCH // 2):
            pair = [play(weights, seed) for _ in range(2)]
            for (rewards, gradients, _), (others, _, _) in (pair, pair[::-1]):
                ahead = np.arange(max(len(rewards), len(others))) - np.arange(len(rewards))[:, None]
                discounts = np.where(ahead >= 0, DISCOUNT**ahead, 0)
                step += (discounts[:, : len(rewards)] @ rewards - discounts[:, : len(others)] @ others) @ gradients
                returns.append(rewards.sum())
        squares += (step**2 - squares) / min(update + 1, 10)
        weights += RATE * step / (np.sqrt(squares) + 1e-8)
        curve.append(float(np.mean(returns)))
    return weights, curve


def main() -> None:
    weights, curve = learn(UPDATES)
    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.add_subplot(xlabel="Episodes", ylabel="Return", title="Five against five, a new battle each time")
    episodes = BATCH * np.arange(1, UPDATES + 1)
    axes.plot(episodes, curve, ".", color="C3", alpha=0.3)
    axes.plot(episodes[4:-4], np.convolve(curve, np.ones(9) / 9, "valid"), color="C3", label="learning")
    policies: dict[str, Array | str] = {"random": "random", "nearest": "nearest", "micro": "micro", "learned": weights}
    returns = {}
    for number, (name, policy) in enumerate(policies.items()):
        games = [play(policy, seed) for seed in UNSEEN]
        returns[name], wins = np.array([game[0].sum() for game in games]), sum(game[2] for game in games)
        axes.axhline(returns[name].mean(), color=f"C{number}", linestyle="--", label=f"{name}, unseen seeds")
        print(f"{name:8} return {returns[name].mean():4.1f}, wins {wins} of {len(UNSEEN)} unseen seeds")
    print(f"learned earns more than random in {(returns['learned'] > returns['random']).sum()} of them")
    axes.legend(loc="lower right", ncols=2)
    figure.savefig("learning.png", dpi=110)
    env.save_replay("learning.replay")


if __name__ == "__main__":
    main()
