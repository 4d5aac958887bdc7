"""Counter-groups in the window: the question and its answer, the lattice, tests, plans and recruiting."""
