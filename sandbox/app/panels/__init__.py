"""What the side panel, the toolbar and their dialogs hold."""
