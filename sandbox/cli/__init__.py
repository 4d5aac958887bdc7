"""The `sandbox` command."""

from sandbox.cli.entry import main

__all__ = ["main"]
