"""The game on show: its clock, the selection, ticking ahead, the route preview and background jobs. No drawing."""
