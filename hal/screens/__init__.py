"""The screen, as a terminal at the far end of a line can show it."""
