"""Suitability maps (Podee et al.): a net, fitted to kills and deaths, that rates the ground for a team's soldiers."""
