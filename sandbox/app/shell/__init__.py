"""The window itself: its frame loop, input, toolbar, dialogs and preferences, and the kinds of part that it holds."""
