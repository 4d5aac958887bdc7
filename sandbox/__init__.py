"""Group tactics for real-time strategy games. Importing this package loads neither pygame nor numba.

The names below are the public interface. Everything else may change between releases.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.2.0"

# Each name is imported on first use, so that a program pays only for the parts it calls.
_PUBLIC = {
    "Act": "world.orders",
    "Attack": "world.orders",
    "Counters": "advisers.counters.adviser",
    "Crowd": "world.crowd",
    "Move": "world.orders",
    "Place": "world.orders",
    "Remove": "world.orders",
    "SandboxError": "tactics.errors",
    "SteeringSettings": "tactics.steering",
    "Stop": "world.orders",
    "Tune": "world.orders",
    "cell_costs": "tactics.influence_maps",
    "chokepoints": "tactics.chokes",
    "distance_field": "tactics.routing",
    "find_route": "tactics.routing",
    "flock_strength": "tactics.influence_maps",
    "flow_field": "tactics.routing",
    "influence_map": "tactics.influence_maps",
    "load_map": "content.map_file",
    "load_roster": "content.roster_file",
    "load_scenario": "content.scenario_file",
    "load_settings": "content.settings_file",
    "make_map": "content.terrain",
    "nearest_safe": "tactics.routing",
    "parallel_env": "rl.environment",
    "random_battle": "rl.battles",
    "register_commander": "advisers.commanders",
    "register_falloff": "tactics.influence_maps",
    "register_objective": "advisers.counters.models",
    "run": "lab.running",
    "start_game": "advisers.commanders",
    "steer": "tactics.flocking",
    "suitability_map": "advisers.suitability.maps",
    "sweep": "lab.sweeping",
    "train_som": "tactics.som",
    "train_suitability": "lab.suitability.training",
    "unit_strength": "tactics.influence_maps",
}

if TYPE_CHECKING:
    # Editors and type checkers run no code, so they need the same names as plain imports.
    from sandbox.advisers.commanders import register_commander as register_commander
    from sandbox.advisers.commanders import start_game as start_game
    from sandbox.advisers.counters.adviser import Counters as Counters
    from sandbox.advisers.counters.models import register_objective as register_objective
    from sandbox.advisers.suitability.maps import suitability_map as suitability_map
    from sandbox.content.map_file import load_map as load_map
    from sandbox.content.roster_file import load_roster as load_roster
    from sandbox.content.scenario_file import load_scenario as load_scenario
    from sandbox.content.settings_file import load_settings as load_settings
    from sandbox.content.terrain import make_map as make_map
    from sandbox.lab.running import run as run
    from sandbox.lab.suitability.training import train_suitability as train_suitability
    from sandbox.lab.sweeping import sweep as sweep
    from sandbox.rl.battles import random_battle as random_battle
    from sandbox.rl.environment import parallel_env as parallel_env
    from sandbox.tactics.chokes import chokepoints as chokepoints
    from sandbox.tactics.errors import SandboxError as SandboxError
    from sandbox.tactics.flocking import steer as steer
    from sandbox.tactics.influence_maps import cell_costs as cell_costs
    from sandbox.tactics.influence_maps import flock_strength as flock_strength
    from sandbox.tactics.influence_maps import influence_map as influence_map
    from sandbox.tactics.influence_maps import register_falloff as register_falloff
    from sandbox.tactics.influence_maps import unit_strength as unit_strength
    from sandbox.tactics.routing import distance_field as distance_field
    from sandbox.tactics.routing import find_route as find_route
    from sandbox.tactics.routing import flow_field as flow_field
    from sandbox.tactics.routing import nearest_safe as nearest_safe
    from sandbox.tactics.som import train_som as train_som
    from sandbox.tactics.steering import SteeringSettings as SteeringSettings
    from sandbox.world.crowd import Crowd as Crowd
    from sandbox.world.orders import Act as Act
    from sandbox.world.orders import Attack as Attack
    from sandbox.world.orders import Move as Move
    from sandbox.world.orders import Place as Place
    from sandbox.world.orders import Remove as Remove
    from sandbox.world.orders import Stop as Stop
    from sandbox.world.orders import Tune as Tune
else:
    __all__ = sorted(_PUBLIC)

    def __getattr__(name: str) -> Any:
        if name not in _PUBLIC:
            raise AttributeError(f"module 'sandbox' has no attribute {name!r}")
        globals()[name] = getattr(import_module(f"sandbox.{_PUBLIC[name]}"), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return __all__
