"""What is drawn on the map to explain a decision. Each shows what the algorithm really computed."""
