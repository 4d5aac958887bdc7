"""Short lessons, and the pictures in which each mechanism can be stepped through."""
