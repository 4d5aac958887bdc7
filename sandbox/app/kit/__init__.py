"""The theme and a small kit of pygame-gui widgets that lay themselves out."""
