"""The compiled tick, a file for each of its parts."""
