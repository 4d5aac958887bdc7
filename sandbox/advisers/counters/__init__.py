"""Counter-groups: what to send against an enemy, how to share an army among several, and what to build next."""
