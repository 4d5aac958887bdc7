"""Drawing a game into a rectangle: camera, ground, units and effects."""
