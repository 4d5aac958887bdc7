"""What the mouse does on the map, one tool to a file."""
