"""One picture for each mechanism, made from the game in hand."""
