"""The simulation: state, orders, the tick, combat, sight and games."""
