"""Runs any program in a test: with no window, on the virtual clock, and the same every time."""

from retro.testing.driver import Driver, start

__all__ = ["Driver", "start"]
