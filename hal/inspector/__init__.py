"""A look inside a running machine: its video memory, registers, ports and interrupts."""

from hal.inspector.inspector import Inspector

__all__ = ["Inspector"]
