"""What the window can do, a folder to a feature. Each has its own overlays, tools and sections of the panel."""
