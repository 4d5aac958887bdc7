"""Many games at once: batches, training, the papers' experiments and reports."""
