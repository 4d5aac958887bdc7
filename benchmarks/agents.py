"""`parallel_env` beside SMAX: python -m benchmarks.agents PYTHON, where PYTHON has JaxMARL installed.

JaxMARL pins its own numpy and scipy, so it lives in a virtual environment of its own, and runs this file as a server.
Each side plays one environment of ranged units against a scripted enemy, with random actions and half a second to a
step. Observations, masks and resets are timed, and only living agents count.
"""

import os
import subprocess
import sys
import time
from functools import partial
from statistics import median

BATTLES = ((27, 30, 3.0), (5, 5, 0.5))
"""Agents, enemies, and the least ratio."""
STEPS, ROUNDS = 1000, 5


def serve_smax(units: int, enemies: int) -> None:
    """For each line of input, play `STEPS` steps and print the agent-steps a second."""
    import jax
    import jax.numpy as jnp
    from jaxmarl.environments.smax import HeuristicEnemySMAX, smax_env

    env = HeuristicEnemySMAX(
        scenario=smax_env.Scenario(jnp.zeros(units + enemies, jnp.uint8), units, enemies, False, False),
        walls_cause_death=False,
    )

    @jax.jit
    def step(key, state, count):
        key, choosing, stepping = jax.random.split(key, 3)
        masks = env.get_avail_actions(state)
        picks = jax.random.categorical(choosing, jnp.log(jnp.stack([masks[agent] for agent in env.agents]) * 1.0))
        count += state.state.unit_alive[:units].sum()
        observations, state, *_ = env.step(stepping, state, dict(zip(env.agents, picks, strict=True)))
        return key, state, count, jnp.stack([observations[agent] for agent in env.agents])

    key = jax.random.PRNGKey(0)
    state = env.reset(key)[1]
    for _ in sys.stdin:
        count, started = jnp.int32(0), time.process_time()
        for _ in range(STEPS):
            key, state, count, observations = step(key, state, count)
            observations.block_until_ready()
        print("rate", int(count) / (time.process_time() - started), flush=True)


def our_rate(env) -> float:
    count, spent = 0, 0.0
    for _ in range(STEPS):
        actions, started = env.baseline("random") if env.agents else {}, time.process_time()
        if actions:
            env.step(actions)
        else:
            env.reset()
        count, spent = count + len(actions), spent + time.process_time() - started
    return count / spent


def main(python: str) -> None:
    import sandbox
    from benchmarks.timing import print_row

    # With one thread, no processor time goes to threads that only wait.
    flags = {"JAX_PLATFORMS": "cpu", "XLA_FLAGS": "--xla_cpu_multi_thread_eigen=false intra_op_parallelism_threads=1"}
    for units, enemies, least in BATTLES:
        env = sandbox.parallel_env(partial(sandbox.random_battle, units=units, enemies=enemies, types="archer"))
        env.reset(seed=0)
        command, pipes = (
            [python, "-P", __file__, str(units), str(enemies)],
            dict.fromkeys(("stdin", "stdout"), subprocess.PIPE),
        )
        with subprocess.Popen(command, env=os.environ | flags, text=True, **pipes) as smax:
            rates = []
            for _ in range(ROUNDS + 1):
                print(file=smax.stdin, flush=True)
                answer = next((line for line in smax.stdout if line.startswith("rate")), None)
                if answer is None:
                    raise SystemExit(f"{python} could not run SMAX")
                rates.append((our_rate(env), float(answer.split()[1])))
        ours, theirs = map(median, zip(*rates[1:], strict=True))
        detail = f"{ours:,.0f} and {theirs:,.0f} agent-steps a second"
        print_row(f"parallel_env, {units} against {enemies}, beside SMAX", detail, ours / theirs, least)


if __name__ == "__main__":
    match sys.argv[1:]:
        case [python]:
            main(python)
        case [units, enemies]:
            serve_smax(int(units), int(enemies))
        case _:
            raise SystemExit(__doc__)
