"""Finding things to play: the gallery, recent files, the file picker, and the files behind the game on show."""
