"""The editor of maps and scenarios. `strokes` and `document` know nothing of the window."""
