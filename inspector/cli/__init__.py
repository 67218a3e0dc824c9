"""The command line."""

from inspector.cli.arguments import main

__all__ = ["main"]
