"""Playing: selecting and ordering, the flock's settings, the clock, and the overlays that explain movement."""
