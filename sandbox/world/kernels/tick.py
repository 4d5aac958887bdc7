"""The tick: the one loop that the window, batches and training all run."""

from sandbox.tactics.compiling import kernel
from sandbox.world.kernels.collisions import collide
from sandbox.world.kernels.combat import fight
from sandbox.world.kernels.engagement import choose_foes, choose_quarries, take_census
from sandbox.world.kernels.flags import move_flags
from sandbox.world.kernels.motion import move, stride
from sandbox.world.kernels.perception import look, sort_by_team
from sandbox.world.kernels.thinking import think
from sandbox.world.records import THINK_TICKS, Scratch, State, Tables


@kernel
def run_ticks(state: State, tables: Tables, scratch: Scratch, until: int, stop_at_death: bool) -> None:
    """Run to tick `until`. Stops sooner if the list of events is half full or, if asked, after a tick with a death."""
    clock = state.clock[0]
    deaths = clock["deaths"]
    while clock["tick"] < until and 2 * clock["events"] < len(scratch.events):
        # Under line of sight, aiming takes fractions of a second, so units look in every tick.
        if clock["tick"] % THINK_TICKS == 0 or clock["line_of_sight"]:
            sort_by_team(state.units, clock["count"], scratch.far)
            look(state, tables, scratch.far)
            take_census(state, tables)
            choose_quarries(state, tables, scratch.far)
            choose_foes(state, tables, scratch.far)
        stride(state, scratch.near)
        collide(state, scratch.near)
        move(state, tables)
        think(state, tables, scratch.near)
        fight(state, tables, scratch.near, scratch.events)
        move_flags(state, scratch.events)
        clock["tick"] += 1
        if stop_at_death and clock["deaths"] > deaths:
            break
