"""Any scenario as a PettingZoo environment. docs/agents.md is its manual."""
