"""What reads a world and proposes orders: counter-groups, suitability, forecasts, computer commanders."""
