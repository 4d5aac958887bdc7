"""The window: camera, input, drawing, overlays, side panel and editor."""
