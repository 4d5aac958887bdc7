"""The laboratory in the window: rewind, forecast, compare, explain, replays and pictures."""
