"""What the player is shown when a game is decided."""
