"""The algorithms, over plain arrays. Nothing here knows about worlds, files or windows."""
