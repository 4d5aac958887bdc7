"""Group tactics for real-time strategy games. Importing this package loads neither pygame nor numba.

The names below are the public interface. Everything else may change between releases.
"""

from importlib import import_module
from typing import Any

# Each name is imported on first use, so that a program pays only for the parts it calls.
_PUBLIC = {
    "Attack": "world.orders",
    "Counters": "advisers.counters.adviser",
    "Move": "world.orders",
    "SandboxError": "tactics.errors",
    "SteeringSettings": "tactics.steering",
    "Stop": "world.orders",
    "Tune": "world.orders",
    "cell_costs": "tactics.influence",
    "find_route": "tactics.routing",
    "flow_field": "tactics.routing",
    "flock_strength": "tactics.influence",
    "influence_map": "tactics.influence",
    "register_commander": "advisers.commanders",
    "register_falloff": "tactics.influence",
    "register_objective": "advisers.counters.models",
    "run": "lab.running",
    "start_game": "advisers.commanders",
    "steer": "tactics.steering",
    "sweep": "lab.sweeping",
    "unit_strength": "tactics.influence",
    "load_map": "content.map_file",
    "load_roster": "content.roster_file",
    "make_map": "content.terrain",
    "load_settings": "content.settings_file",
    "load_scenario": "content.scenario_file",
    "suitability_map": "advisers.suitability.maps",
    "train_suitability": "lab.suitability.training",
    "train_som": "tactics.som",
}
__all__ = sorted(_PUBLIC)


def __getattr__(name: str) -> Any:
    if name not in _PUBLIC:
        raise AttributeError(f"module 'sandbox' has no attribute {name!r}")
    return getattr(import_module(f"sandbox.{_PUBLIC[name]}"), name)


def __dir__() -> list[str]:
    return __all__
