"""Finding things to play: the gallery, and the files behind the game on show."""
