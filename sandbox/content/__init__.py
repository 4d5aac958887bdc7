"""Terrain, rosters, scenarios and settings as values, with one reader per file format."""
